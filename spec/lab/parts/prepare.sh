# shellcheck shell=bash
# What each service needs before its first start in a LAB_DIR.

# manage PROJECT MODULE ARGUMENT...
manage() { labctl run "$2" --config-file "$ETC/$1.conf" "${@:3}"; }
database() { local name; for name; do sql -e "DROP DATABASE IF EXISTS $name; CREATE DATABASE $name"; done; }

prepare_mariadb() {
  "${CLEAN[@]}" mariadb-install-db --defaults-file="$ETC/mariadb.cnf" --skip-test-db \
    --skip-name-resolve --force --auth-root-socket-user="$(id -un)"
}
prepare_keystone() {
  local key url=http://127.0.0.1:${PORT[keystone]}/v3
  database keystone
  install -d -m 700 "$STATE"/keystone/{fernet,credential}
  for key in "$STATE"/keystone/{fernet,credential}/{0,1}; do
    openssl rand -base64 32 | tr +/ -_ | tr -d '\n' >"$key"
  done
  manage keystone keystone.cmd.manage db_sync
  manage keystone keystone.cmd.manage bootstrap --bootstrap-password lab-password \
    --bootstrap-region-id RegionOne --bootstrap-{public,internal,admin}-url="$url"
}
prepare_placement() { database placement; manage placement placement.cmd.manage db sync; }
prepare_glance() { database glance; manage glance glance.cmd.manage db_sync; }
prepare_neutron() { database neutron; manage neutron neutron.db.migration.cli upgrade heads; }
prepare_nova() {
  database nova nova_api nova_cell0
  manage nova nova.cmd.manage api_db sync
  manage nova nova.cmd.manage cell_v2 map_cell0
  manage nova nova.cmd.manage cell_v2 create_cell --name cell1
  manage nova nova.cmd.manage db sync
}
prepare_cinder() { database cinder; manage cinder cinder.cmd.manage db sync; }
prepare_heat() { database heat; manage heat heat.cmd.manage db_sync; }
prepare_ironic() { database ironic; manage ironic ironic.cmd.dbsync create_schema; }
prepare_swift() { mkdir -p "$STATE/swift"; }
prepare_octavia() {
  database octavia
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=lab -days 3650 \
    -keyout "$STATE/octavia/ca.key" -out "$STATE/octavia/ca.pem"
  manage octavia octavia.db.migration.cli upgrade head
}
prepare_designate() { database designate; manage designate designate.cmd.manage database sync; }
prepare_designate_pool() { manage designate designate.cmd.manage pool update --file "$ETC/designate-pools.yaml"; }
prepare_manila() { database manila; manage manila manila.cmd.manage db sync; }
prepare_magnum() { database magnum; manage magnum magnum.cmd.db_manage upgrade; }
prepare_barbican() {
  database barbican
  # Barbican reads its configuration as it loads, and only from the usual places.
  mkdir -p "$STATE/.barbican"
  ln -sf "$ETC/barbican.conf" "$STATE/.barbican/"
  manage barbican barbican.cmd.barbican_manage db upgrade
}
