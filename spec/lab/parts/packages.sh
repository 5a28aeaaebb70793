# shellcheck shell=bash
# Installs the release's packages.

PACKAGES=(
  python3-{keystone,neutron,nova,placement,glance,cinder,octavia,heat,ironic,swift,designate,barbican,manila,magnum}
  python3-neutron-vpnaas
  python3-{openstack,neutron,octavia,heat,ironic,designate,barbican,manila}client python3-{pymysql,memcache,yaml}
  mariadb-{server,client}-core rabbitmq-server memcached openssl procps
)
if has_ovn; then PACKAGES+=(ovn-central python3-ovn-octavia-provider); fi

missing_packages() {
  local name
  for name in "${PACKAGES[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || echo "$name"
  done
}

install_packages() {
  local missing policy=/usr/sbin/policy-rc.d
  mapfile -t missing < <(missing_packages)
  ((${#missing[@]})) || { say "all packages are installed"; return; }
  ((EUID == 0)) || die "install needs root"
  # No package may start its daemon, which would listen on every address.
  if [[ ! -e $policy ]]; then
    trap 'rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod +x "$policy"
  elif "$policy" rabbitmq-server start || (($? != 101)); then
    die "$policy lets packages start their daemons; make it exit 101 while installing"
  fi
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
  say "installed"
}
