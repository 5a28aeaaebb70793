import type { Cloud } from '../../openstack/cloud.js';
import { allPages } from '../../openstack/paging.js';
import { isFound, step, unlessGone } from '../answers.js';
import type { Kind, Step } from '../kind.js';
import { describe, type ResourceOf } from '../resources.js';

declare module '../resources.js' {
  interface Shapes {
    'port-forwarding': { floatingIpId: string; portId: string };
  }
}

type Forwarding = ResourceOf<'port-forwarding'>;

const ONE = '/v2.0/floatingips/{id}/port_forwardings/{forwarding}';
const byIds = ({ id, floatingIpId }: Forwarding) => ({ params: { path: { id: floatingIpId, forwarding: id } } });

/** A floating IP shows that it has some, but before 2023.1 neither their ids nor their ports. */
export async function forwardingsOf(cloud: Cloud, address: ResourceOf<'floating-ip'>): Promise<Forwarding[]> {
  const { id, name, projectId, createdAt } = address;
  const listing = allPages('network', 'port_forwardings', (query) =>
    cloud.network.GET('/v2.0/floatingips/{id}/port_forwardings', { params: { path: { id }, query } }),
  );
  return ((await unlessGone(listing)) ?? []).map((item) => ({
    kind: 'port-forwarding',
    id: item.id,
    name: `${item.protocol ?? 'port'} ${name}:${item.external_port ?? item.external_port_range ?? '?'}`,
    ...{ projectId, createdAt, status: '', tags: [], metadata: {} },
    floatingIpId: id,
    portId: item.internal_port_id,
  }));
}

export const forwardingRemoval = (item: Forwarding): Step =>
  step(`delete ${describe(item)}`, (cloud) => cloud.network.DELETE(ONE, byIds(item)));

export const portForwarding: Kind<'port-forwarding'> = {
  service: 'network',
  milestone: 'waiting-ports-release',
  list: 'floating-ip',
  exists: (cloud, item) => isFound(cloud.network.GET(ONE, byIds(item))),
  reads: ['port'],

  heldBy(item, view) {
    const by = view.inventory.get('port', item.portId);
    return by && !view.isMarked(item) ? [{ by, how: 'leads to', incidental: true }] : [];
  },

  holds: [
    {
      kind: 'floating-ip',
      ids: ({ floatingIpId }) => [floatingIpId],
      how: 'used by',
      freeWith: ({ id }, floatingIpId) => ['floating', 'ip', 'port', 'forwarding', 'delete', floatingIpId, id],
    },
  ],

  remove: (item) => [forwardingRemoval(item)],
};
