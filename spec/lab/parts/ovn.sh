# shellcheck shell=bash
# OVN's databases and northd, which speak over Unix sockets only, and Octavia's provider for them.

# ovn COMMAND ARGUMENT...: OVN's programs would also log to syslog.
ovn() { "${CLEAN[@]}" "$1" -vsyslog:off "${@:2}"; }

prepare_ovn() {
  local side
  for side in nb sb; do
    rm -f "$STATE/ovn-$side.db"
    ovn ovsdb-tool create "$STATE/ovn-$side.db" "/usr/share/ovn/ovn-$side.ovsschema"
  done
}

# The rows that ovn-controller writes when it first starts.
prepare_chassis() {
  ovn ovn-sbctl --db="unix:$RUN/ovn-sb.sock" --if-exists chassis-del lab
  ovn ovn-sbctl --db="unix:$RUN/ovn-sb.sock" \
    -- --id=@encap create Encap type=geneve ip=127.0.0.1 chassis_name=lab \
    -- --id=@chassis create Chassis name=lab hostname=lab encaps=@encap \
    other_config:ovn-cms-options=enable-chassis-as-gw 'other_config:ovn-bridge-mappings="public:br-ex"' \
    -- create Chassis_Private name=lab chassis=@chassis
}

start_ovn() {
  local side
  once ovn
  for side in nb sb; do
    start "ovn-$side" ovsdb-server -vsyslog:off --remote="punix:$RUN/ovn-$side.sock" \
      --unixctl="$RUN/ovn-$side.ctl" "$STATE/ovn-$side.db"
    await "ovn-$side" ovn "ovn-${side}ctl" --db="unix:$RUN/ovn-$side.sock" init
  done
  once chassis
  start ovn-northd ovn-northd -vsyslog:off --unixctl="$RUN/ovn-northd.ctl" \
    --ovnnb-db="unix:$RUN/ovn-nb.sock" --ovnsb-db="unix:$RUN/ovn-sb.sock"
  start ovn-chassis "${LABCTL[@]}" run lab_chassis
}

start_ovn_provider() {
  # The provider looks for the agent's sockets only here. This /run is the lab's own.
  ln -s "$RUN" /run/octavia
  service octavia-agent octavia.cmd.driver_agent
  await_log octavia-agent 'OVN provider agent has started'
}
