# shellcheck shell=bash
# Settles the release, and runs 2025.1 inside a folder that holds Debian 13. Zed runs on the host's Debian 12.

if [[ -f $LAB_DIR/settings && ${1:-} != install ]]; then
  HELD=$(sed -n 's/^LAB_RELEASE=//p' "$LAB_DIR/settings")
  [[ ${LAB_RELEASE:=${HELD:=zed}} == "${HELD:=zed}" ]] || die "$LAB_DIR holds $HELD, not $LAB_RELEASE; set LAB_DIR"
fi
[[ ${LAB_RELEASE:=zed} =~ ^(zed|2025\.1)$ ]] || die "LAB_RELEASE must be zed or 2025.1"
ROOT=$(realpath -m "${LAB_ROOT:-/var/lib/unmoor-lab/$LAB_RELEASE}")

has_ovn() { [[ $LAB_RELEASE != zed ]]; }

# debootstrap removes its own folder last.
is_bootstrapped() { [[ -x $ROOT/usr/bin/apt-get && ! -e $ROOT/debootstrap ]]; }

bootstrap() {
  [[ -e $ROOT/debootstrap || -z $(ls -A "$ROOT" 2>/dev/null) ]] || die "$ROOT is not empty; set LAB_ROOT"
  PACKAGES=(debootstrap debian-archive-keyring)
  install_packages
  mkdir -p "$ROOT"
  debootstrap --variant=minbase trixie "$ROOT" ${LAB_MIRROR:+"$LAB_MIRROR"}
}

# share DIRECTORY OPTIONS: show one of the host's directories at the same path inside.
share() { mkdir -p "$1" "$ROOT$1" && mount -o "$2" "$1" "$ROOT$1"; }

# Only apt may ask a name server. Erlang would look up the host's name.
stop_lookups() {
  hostname localhost
  sed 's/^hosts:.*/hosts: files/' "$ROOT/etc/nsswitch.conf" >"$ROOT/run/nsswitch.conf"
  mount --bind "$ROOT/run/nsswitch.conf" "$ROOT/etc/nsswitch.conf"
  mount --bind /dev/null "$ROOT/etc/resolv.conf"
}

# enter_release VERB...: run this script again, first in namespaces of its own, and then inside the folder.
# Nothing is mounted for the host, so removing the folder never reaches the host's files.
enter_release() {
  [[ $LAB_RELEASE != zed && ${LAB_STAGE:-} != inside ]] || return 0
  export LAB_DIR LAB_RELEASE
  if [[ ${LAB_STAGE:-} != "unshared-$$" ]]; then
    ((EUID == 0)) || die "$LAB_RELEASE needs root, to enter $ROOT"
    [[ $ROOT != / ]] || die "LAB_ROOT must be a folder of its own"
    LAB_STAGE=unshared-$$ exec unshare --mount --uts --propagation private "$HERE/lab" "$@"
  fi
  if ! is_bootstrapped; then
    [[ $1 == install ]] || die "packages are missing; run: LAB_RELEASE=$LAB_RELEASE $0 install"
    bootstrap
  fi
  [[ $(cat "$ROOT/etc/debian_version") == 13.* ]] || die "$ROOT does not hold Debian 13; set LAB_ROOT"
  local name
  mount -t proc proc "$ROOT/proc"
  for name in tmp run dev/shm; do mount -t tmpfs tmpfs "$ROOT/$name"; done
  share "$HERE" bind,ro
  if [[ $1 == install ]]; then
    mount --bind -o ro /etc/resolv.conf "$ROOT/etc/resolv.conf"
  else
    share "$LAB_DIR" bind
    stop_lookups
  fi
  exec chroot "$ROOT" /usr/bin/env -u TMPDIR -u LC_ALL LAB_STAGE=inside LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$HERE/lab" "$@"
}
