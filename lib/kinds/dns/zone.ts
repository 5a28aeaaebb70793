import { allPages } from '../../openstack/paging.js';
import { byId, deleting, isFound } from '../answers.js';
import { index } from '../inventory.js';
import type { Kind } from '../kind.js';
import { commonOf } from '../resources.js';

declare module '../resources.js' {
  interface Shapes {
    zone: { poolId: string | undefined; isShared: boolean };
  }
}

/** Each zone under every name above its own. */
const zonesByAncestor = index('zone', ({ name, poolId }) =>
  [...name.matchAll(/\.(?=.)/g)].map(({ index: at }) => `${poolId} ${name.slice(at + 1).toLowerCase()}`),
);

export const zone: Kind<'zone'> = {
  service: 'dns',
  milestone: 'waiting-ports-release',
  data: true,

  async list(cloud) {
    const items = await allPages('dns', 'zones', (query) => cloud.dns.GET('/v2/zones', { params: { query } }));
    return items.map((item) => ({
      kind: 'zone',
      ...commonOf(item, item.project_id),
      status: item.action === 'NONE' ? item.status : `${item.status} (${item.action})`,
      poolId: item.pool_id,
      isShared: item.shared ?? false,
    }));
  },

  exists: (cloud, { id }) => isFound(cloud.dns.GET('/v2/zones/{id}', byId(id))),

  heldBy: ({ name, poolId }, { inventory }) =>
    inventory
      .where(zonesByAncestor, `${poolId} ${name.toLowerCase()}`)
      .map((by) => ({ by, how: 'the parent of', freeWith: ['zone', 'delete', by.id] })),

  underWay: ({ status }) => (status === 'PENDING (DELETE)' ? 'Designate is deleting it' : undefined),
  fault: ({ status }) =>
    status === 'ERROR (DELETE)' ? 'Designate failed to delete it from its name servers' : undefined,
  remove: ({ id }) => [deleting((cloud) => cloud.dns.DELETE('/v2/zones/{id}', byId(id)))],
};
