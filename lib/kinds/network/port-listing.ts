import { chunks } from '../../maps.js';
import type { components } from '../../openstack/api/network.generated.js';
import type { Cloud } from '../../openstack/cloud.js';
import type { ListContext } from '../kind.js';
import { balancerIdInAdditionalVip } from '../load-balancer/vips.js';
import { basicsOf, COMMON_FIELDS, IDS_A_REQUEST, limitFor, listNeutron, NETWORK_FIELDS } from './neutron.js';
import type { ResourceOf } from '../resources.js';
import { sharingWith } from '../sharing.js';

type Listed = ResourceOf<'port' | 'router-interface'>;

const fields = [
  ...COMMON_FIELDS,
  'device_id',
  'device_owner',
  'security_groups',
  'network_id',
  'fixed_ips',
  'qos_policy_id',
];
const ROUTER_INTERFACE = /^network:(router_interface(_distributed)?|ha_router_replicated_interface)$/;

function toResource(item: components['schemas']['Port'], keepsAddresses: boolean): Listed {
  const basics = { ...basicsOf(item), subnetIds: item.fixed_ips.map((address) => address.subnet_id) };
  const { device_id: deviceId, device_owner: deviceOwner } = item;
  if (ROUTER_INTERFACE.test(deviceOwner)) return { kind: 'router-interface', ...basics, routerId: deviceId };
  const { network_id: networkId, security_groups: groupIds = [], revision_number: revision } = item;
  const port: Listed = { kind: 'port', ...basics, networkId, deviceId, deviceOwner, groupIds, revision };
  if (keepsAddresses || balancerIdInAdditionalVip(port.name))
    port.addresses = item.fixed_ips.map((one) => one.ip_address);
  return port;
}

/** The project's ports and router interfaces and, where networks may go, other projects' on its networks. */
export async function listPorts(cloud: Cloud, { previous, scope, needsMembers }: ListContext): Promise<Listed[]> {
  const share = sharingWith(previous);
  const list = (filter?: { network_id: string[] } | { device_id: string[] }) =>
    listNeutron(cloud, 'ports', (item) => share(toResource(item, !!needsMembers)), {
      filter,
      fields,
      limit: limitFor(previous.count('port')),
    });
  if (!scope.has('network') || cloud.isEverywhere) return list();

  async function guests(): Promise<Listed[]> {
    const networks = await listNeutron(cloud, 'networks', ({ id }) => id, { fields: NETWORK_FIELDS });
    const batches = chunks(networks, IDS_A_REQUEST).map((batch) => list({ network_id: batch }));
    return (await Promise.all(batches)).flat();
  }

  /** A router can be attached by another project's port, which only an administrator is shown. */
  async function interfaces(): Promise<Listed[]> {
    const routers = cloud.session.isAdmin ? await listNeutron(cloud, 'routers', ({ id }) => id) : [];
    const batches = chunks(routers, IDS_A_REQUEST).map((batch) => list({ device_id: batch }));
    return (await Promise.all(batches)).flat().filter(({ kind }) => kind === 'router-interface');
  }

  const listings = await Promise.all([list(), guests(), interfaces()]);
  return [...new Map(listings.flat().map((item) => [item.id, item])).values()];
}
