import type { components } from '../openstack/api/network.generated.js';
import type { Cloud } from '../openstack/cloud.js';
import { allPages } from '../openstack/paging.js';
import type { ListContext } from './kind.js';
import { basicsOf, COMMON_FIELDS } from './neutron.js';
import type { Port, RouterInterface } from './resources.js';

const fields = [
  ...COMMON_FIELDS,
  'device_id',
  'device_owner',
  'security_groups',
  'revision_number',
  'network_id',
  'fixed_ips',
];
const ROUTER_INTERFACE = /^network:(router_interface(_distributed)?|ha_router_replicated_interface)$/;
/** Keeps a URL under the usual limit of 8 KiB. */
const NETWORKS_A_REQUEST = 100;

function toResource(item: components['schemas']['Port']): Port | RouterInterface {
  const basics = { ...basicsOf(item), subnetIds: (item.fixed_ips ?? []).map((address) => address.subnet_id) };
  const [deviceId, deviceOwner] = [item.device_id ?? '', item.device_owner ?? ''];
  if (ROUTER_INTERFACE.test(deviceOwner)) return { kind: 'router-interface', ...basics, routerId: deviceId };
  const { network_id: networkId = '', security_groups: groupIds = [], revision_number: revision } = item;
  return { kind: 'port', ...basics, networkId, deviceId, deviceOwner, groupIds, revision };
}

/** The project's ports and router interfaces and, where networks may go, other projects' on its networks. */
export async function listPorts(cloud: Cloud, { scope }: ListContext): Promise<(Port | RouterInterface)[]> {
  const list = (filter: { project_id?: string; network_id?: string[] }) =>
    allPages('network', 'ports', (page) =>
      cloud.network.GET('/v2.0/ports', { params: { query: { ...filter, fields, ...page } } }),
    );

  async function guests(): Promise<components['schemas']['Port'][]> {
    const query = { project_id: cloud.projectId, fields: ['id'] };
    const networks = await allPages('network', 'networks', (page) =>
      cloud.network.GET('/v2.0/networks', { params: { query: { ...query, ...page } } }),
    );
    const batches = [];
    while (networks.length > 0)
      batches.push(list({ network_id: networks.splice(0, NETWORKS_A_REQUEST).map(({ id }) => id) }));
    return (await Promise.all(batches)).flat();
  }

  const listings = await Promise.all([list({ project_id: cloud.projectId }), scope.has('network') ? guests() : []]);
  return [...new Map(listings.flat().map((item) => [item.id, item])).values()].map(toResource);
}
