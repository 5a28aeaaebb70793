// The kinds that only a whole project's teardown deletes, built and listed through the API on the sandbox or the lab.
import { randomUUID } from 'node:crypto';
import { holdings } from './cluster-scene.js';
import { stacksIn } from './stack-scene.js';

const CINDER = { 'OpenStack-API-Version': 'volume 3.64' };
const MANILA = { 'X-OpenStack-Manila-API-Version': '2.73' };
const HEADERS = { volume: CINDER, sharev2: MANILA };

/** For each kind: its service, its path, the key of a list, and the key of one item in a body. */
const EXTRAS = {
  backup: ['volume', '/backups', 'backups', 'backup'],
  'volume-group': ['volume', '/groups', 'groups', 'group'],
  'group-snapshot': ['volume', '/group_snapshots', 'group_snapshots', 'group_snapshot'],
  'volume-transfer': ['volume', '/os-volume-transfer', 'transfers', 'transfer'],
  share: ['sharev2', '/shares', 'shares', 'share'],
  'share-snapshot': ['sharev2', '/snapshots', 'snapshots', 'snapshot'],
  'share-network': ['sharev2', '/share-networks', 'share_networks', 'share_network'],
  zone: ['dns', '/v2/zones', 'zones'],
  secret: ['key-manager', '/v1/secrets', 'secrets'],
  'secret-container': ['key-manager', '/v1/containers', 'containers'],
  'rbac-policy': ['network', '/v2.0/rbac-policies', 'rbac_policies', 'rbac_policy'],
  'address-group': ['network', '/v2.0/address-groups', 'address_groups', 'address_group'],
  'address-scope': ['network', '/v2.0/address-scopes', 'address_scopes', 'address_scope'],
  'qos-policy': ['network', '/v2.0/qos/policies', 'policies', 'policy'],
  'vpn-service': ['network', '/v2.0/vpn/vpnservices', 'vpnservices', 'vpnservice'],
  'vpn-connection': ['network', '/v2.0/vpn/ipsec-site-connections', 'ipsec_site_connections', 'ipsec_site_connection'],
  'vpn-endpoint-group': ['network', '/v2.0/vpn/endpoint-groups', 'endpoint_groups', 'endpoint_group'],
  'ike-policy': ['network', '/v2.0/vpn/ikepolicies', 'ikepolicies', 'ikepolicy'],
  'ipsec-policy': ['network', '/v2.0/vpn/ipsecpolicies', 'ipsecpolicies', 'ipsecpolicy'],
  'firewall-group': ['network', '/v2.0/fwaas/firewall_groups', 'firewall_groups', 'firewall_group'],
  'firewall-policy': ['network', '/v2.0/fwaas/firewall_policies', 'firewall_policies', 'firewall_policy'],
  'firewall-rule': ['network', '/v2.0/fwaas/firewall_rules', 'firewall_rules', 'firewall_rule'],
};

const idOf = (item) => item.id ?? (item.container_ref ?? item.secret_ref).split('/').at(-1);

export async function listExtra(tenant, kind: string, query = '') {
  const [service, path, plural] = EXTRAS[kind];
  if (!tenant.endpoint(service)) return [];
  const all = [];
  const isByOffset = service === 'key-manager' || service === 'sharev2';
  for (let next = `${path}${(service in HEADERS) ? '/detail' : ''}?${query}`; next;) {
    const { status, body } = await tenant.call(
      service,
      'GET',
      next + (isByOffset ? `&limit=100&offset=${all.length}` : ''),
      undefined,
      HEADERS[service],
    );
    // The lab has no firewalls.
    if (status === 404 && kind.startsWith('firewall')) return [];
    if (status !== 200) throw new Error(`Listing ${kind} answered ${status}: ${JSON.stringify(body)}`);
    all.push(...body[plural]);
    const link = body.links?.next ?? body[`${plural}_links`]?.find(({ rel }) => rel === 'next')?.href;
    next = isByOffset ? body[plural].length > 0 && next : link;
  }
  return all
    .filter(({ project_id: id = tenant.projectId }) => id === tenant.projectId)
    .map((item) => ({ ...item, id: idOf(item) }));
}

/** Makes one, waits until it is ready, and gives its id. */
export async function make(tenant, kind: string, fields: object): Promise<string> {
  const [service, path, , key] = EXTRAS[kind];
  const body = await tenant.must(service, 'POST', path, key ? { [key]: fields } : fields, HEADERS[service]);
  const id = idOf(key ? body[key] : body);
  if (service === 'network' || service === 'key-manager') return id;
  await tenant.until(`${kind} ${id} is ready`, async () => {
    const { status = '' } = (await listExtra(tenant, kind)).find((one) => one.id === id);
    if (/error/i.test(status)) throw new Error(`${kind} ${id} is in ${status}`);
    return !/creating|pending/i.test(status);
  });
  return id;
}

/** By id, the kind and name of each resource that `holdings` leaves out. */
export async function extrasIn(tenant): Promise<Record<string, object>> {
  const found = {};
  const note = (kind: string, items) => items.forEach(({ id, name }) => (found[id] = { kind, name }));
  await Promise.all(Object.keys(EXTRAS).map(async (kind) => note(kind, await listExtra(tenant, kind))));
  note('share', await listExtra(tenant, 'share', 'is_soft_deleted=true'));
  for (const { id, port_forwardings: some } of await tenant.list('floating-ip')) {
    if (some?.length)
      note(
        'port-forwarding',
        (await tenant.must('network', 'GET', `/v2.0/floatingips/${id}/port_forwardings`)).port_forwardings,
      );
  }
  const records = tenant.endpoint('dns')
    ? (await tenant.must('dns', 'GET', '/v2/reverse/floatingips')).floatingips
    : [];
  note(
    'ptr-record',
    records.filter(({ ptrdname }) => ptrdname),
  );
  return found;
}

/** All that a project has, but its default security group. */
export async function everythingIn(tenant): Promise<Record<string, object>> {
  const stacks = (await stacksIn(tenant))
    .filter(({ project = tenant.projectId }) => project === tenant.projectId)
    .map(({ id, stack_name: name }) => [id, { kind: 'stack', name }]);
  const all = Object.entries({ ...(await holdings(tenant)), ...(await extrasIn(tenant)) });
  return Object.fromEntries([...all, ...stacks].filter(([, { name }]) => name !== 'default'));
}

async function volumeWith(tenant, fields: object) {
  const id = await tenant.create('volume', { size: 1, ...fields }, CINDER);
  return (await tenant.untilStatus('volume', id, 'available')).id;
}

export const extrasOf = (tenant) => ({
  volumeWith: (fields: object) => volumeWith(tenant, fields),

  /** A full backup and two increments. */
  async backups(volume: string) {
    const ids = [];
    for (const incremental of [false, true, true]) {
      ids.push(await make(tenant, 'backup', { name: 'nightly', volume_id: volume, incremental }));
      await tenant.untilStatus('volume', volume, 'available');
    }
    return ids;
  },

  async volumeGroup(metadata = {}) {
    const { id: type } = (await tenant.must('volume', 'GET', '/types')).volume_types.find(
      ({ name }) => name === '__DEFAULT__',
    );
    const group = await make(tenant, 'volume-group', { name: 'db', group_type: 'lab', volume_types: [type] });
    const volume = await volumeWith(tenant, { name: 'member', group_id: group, volume_type: type, metadata });
    return { group, volume, snapshot: () => make(tenant, 'group-snapshot', { name: 'db', group_id: group }) };
  },

  transfer: (volume: string) => make(tenant, 'volume-transfer', { name: 'gift', volume_id: volume }),

  async share({ network, subnet }, fields = {}) {
    const shareNetwork = await make(tenant, 'share-network', {
      name: 'files',
      neutron_net_id: network,
      neutron_subnet_id: subnet,
    });
    const share = await make(tenant, 'share', {
      name: 'files',
      size: 1,
      share_proto: 'NFS',
      share_network_id: shareNetwork,
      ...fields,
    });
    return { shareNetwork, share, snapshot: () => make(tenant, 'share-snapshot', { name: 'files', share_id: share }) };
  },

  /** No two projects can have a zone of the same name. */
  async zones() {
    const name = `z${randomUUID().slice(0, 8)}.example.org.`;
    const zone = (one: string) => make(tenant, 'zone', { name: one, email: 'a@example.org' });
    return [await zone(name), await zone(`sub.${name}`)];
  },

  async ptr(address: string) {
    await tenant.must('dns', 'PATCH', `/v2/reverse/floatingips/RegionOne:${address}`, { ptrdname: 'web.example.org.' });
    return `RegionOne:${address}`;
  },

  async secrets() {
    const secret = await make(tenant, 'secret', { name: 'key', payload: 'text', payload_content_type: 'text/plain' });
    const secret_refs = [{ name: 'key', secret_ref: `${tenant.endpoint('key-manager')}/v1/secrets/${secret}` }];
    return {
      secret,
      container: await make(tenant, 'secret-container', { name: 'keys', type: 'generic', secret_refs }),
    };
  },

  async forwarding(address: string, port: string) {
    const [{ ip_address: internal_ip_address }] = (await tenant.get('port', port)).fixed_ips;
    const port_forwarding = {
      protocol: 'tcp',
      external_port: 2222,
      internal_port: 22,
      internal_port_id: port,
      internal_ip_address,
    };
    return (await tenant.must('network', 'POST', `/v2.0/floatingips/${address}/port_forwardings`, { port_forwarding }))
      .port_forwarding.id;
  },

  shareWith: (network: string, target: string, action = 'access_as_shared') =>
    make(tenant, 'rbac-policy', { object_type: 'network', object_id: network, action, target_tenant: target }),

  async addressGroup(group: string) {
    const id = await make(tenant, 'address-group', { name: 'office', addresses: ['192.0.2.0/24'] });
    const security_group_rule = { security_group_id: group, direction: 'ingress', remote_address_group_id: id };
    await tenant.must('network', 'POST', '/v2.0/security-group-rules', { security_group_rule });
    return id;
  },

  async scopedPool() {
    const address_scope_id = await make(tenant, 'address-scope', { name: 'scope', ip_version: 4 });
    return tenant.create('subnet-pool', { name: 'pool', prefixes: ['10.250.0.0/16'], address_scope_id });
  },

  async vpn(router: string, subnet: string) {
    const service = await make(tenant, 'vpn-service', { name: 'vpn', router_id: router });
    const connection = await make(tenant, 'vpn-connection', {
      ...{ name: 'vpn', vpnservice_id: service, peer_address: '192.0.2.1', peer_id: '192.0.2.1', psk: 'psk' },
      ikepolicy_id: await make(tenant, 'ike-policy', { name: 'vpn' }),
      ipsecpolicy_id: await make(tenant, 'ipsec-policy', { name: 'vpn' }),
      local_ep_group_id: await make(tenant, 'vpn-endpoint-group', {
        name: 'here',
        type: 'subnet',
        endpoints: [subnet],
      }),
      peer_ep_group_id: await make(tenant, 'vpn-endpoint-group', {
        name: 'there',
        type: 'cidr',
        endpoints: ['192.0.2.0/24'],
      }),
    });
    return { service, connection };
  },

  async firewall(port: string) {
    const firewall_rules = [await make(tenant, 'firewall-rule', { name: 'wall' })];
    const ingress_firewall_policy_id = await make(tenant, 'firewall-policy', { name: 'wall', firewall_rules });
    return make(tenant, 'firewall-group', { name: 'wall', ingress_firewall_policy_id, ports: [port] });
  },
});

/** One of each of those kinds that a member can make and delete, each tied to something that it holds. */
export async function addExtras(tenant, { firewall = true } = {}) {
  const add = extrasOf(tenant);
  const home = await tenant.homeNetwork();
  const router = await tenant.homeRouter();
  const [port, group] = [await tenant.port({ name: 'ssh' }), await tenant.group({ name: 'office' })];
  const address = await tenant.floatingIp();
  await Promise.all([
    tenant.volume({ name: 'db' }).then(add.backups),
    add.volumeGroup().then(({ snapshot }) => snapshot()),
    add.volumeWith({ name: 'encrypted', volume_type: 'encrypted' }),
    add.share(home).then(({ snapshot }) => snapshot()),
    add.zones(),
    add.secrets(),
    add.ptr(address),
    add.forwarding(address, port),
    add.shareWith(home.network, tenant.projectId),
    add.addressGroup(group),
    add.scopedPool(),
    add.vpn(router, home.subnet),
    firewall && add.firewall(port),
  ]);
  return { group, port, address };
}
