import { allOffsets } from '../../openstack/paging.js';
import { byId, deleting, isFound } from '../answers.js';
import type { Kind } from '../kind.js';
import { commonOf } from '../resources.js';

declare module '../resources.js' {
  interface Shapes {
    'server-group': { memberIds: readonly string[] };
  }
}

export const serverGroup: Kind<'server-group'> = {
  service: 'compute',
  milestone: 'waiting-ports-release',

  async list(cloud) {
    const compute = await cloud.compute();
    const items = await allOffsets('compute', 'server_groups', (query) =>
      compute.GET('/os-server-groups', { params: { query: { ...query, ...(cloud.isAway && { all_projects: '1' }) } } }),
    );
    return items.map(({ id, name, members, project_id: projectId }) => ({
      kind: 'server-group',
      ...commonOf({ id, name }, cloud.projectOf('compute', id, projectId)),
      memberIds: members,
    }));
  },

  exists: async (cloud, { id }) => isFound((await cloud.compute()).GET('/os-server-groups/{id}', byId(id))),

  reads: ['server'],

  // Nova would not object, but a server that stays would lose its placement rule.
  heldBy: ({ memberIds }, { inventory }) =>
    memberIds.flatMap((id) => inventory.get('server', id) ?? []).map((by) => ({ by, how: 'places' })),

  remove: ({ id }) => [deleting(async (cloud) => (await cloud.compute()).DELETE('/os-server-groups/{id}', byId(id)))],
};
