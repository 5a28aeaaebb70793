import { allPages } from '../../openstack/paging.js';
import { byId, step, unlessGone } from '../answers.js';
import type { Kind } from '../kind.js';
import { commonOf } from '../resources.js';

declare module '../resources.js' {
  interface Shapes {
    /** Its id is `REGION:FLOATING_IP_ID`. */
    'ptr-record': { floatingIpId: string };
  }
}

const ONE = '/v2/reverse/floatingips/{id}';

/** Designate finds one only through its floating IP, so it is deleted first. */
export const ptrRecord: Kind<'ptr-record'> = {
  service: 'dns',
  milestone: 'waiting-ports-release',
  // Neutron deletes a floating IP whether or not it has one.
  mayHold: () => false,

  async list(cloud) {
    const items = await allPages('dns', 'floatingips', (query) =>
      cloud.dns.GET('/v2/reverse/floatingips', { params: { query } }),
    );
    return items.flatMap(({ id, ptrdname: name, action: status }) =>
      name
        ? {
            kind: 'ptr-record',
            ...commonOf({ id, name, status }, cloud.projectId),
            floatingIpId: id.split(':').at(-1)!,
          }
        : [],
    );
  },

  exists: async (cloud, { id }) => !!(await unlessGone(cloud.dns.GET(ONE, byId(id))))?.data!.ptrdname,
  reads: ['floating-ip'],
  holds: [
    {
      kind: 'floating-ip',
      ids: ({ floatingIpId }) => [floatingIpId],
      how: 'named by',
      freeWith: ({ id }) => ['ptr', 'record', 'unset', id],
    },
  ],
  underWay: ({ status }) => (status === 'DELETE' ? 'Designate is deleting it' : undefined),
  remove: ({ id }) => [step('unset it', (cloud) => cloud.dns.PATCH(ONE, { ...byId(id), body: { ptrdname: null } }))],
};
