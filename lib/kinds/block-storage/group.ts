import type { Cloud } from '../../openstack/cloud.js';
import { cinderVersion } from '../../openstack/microversions.js';
import { plural } from '../../text.js';
import { byId, deleting, isFound, step } from '../answers.js';
import { index } from '../inventory.js';
import type { Kind, Link } from '../kind.js';
import { volumesByGroup } from '../relations.js';
import { commonOf, describe, type Resource } from '../resources.js';
import { busyIn, listCinder } from './cinder.js';

declare module '../resources.js' {
  interface Shapes {
    'volume-group': object;
    'group-snapshot': { groupId: string };
  }
}

/** The microversion that has both groups and their snapshots. */
const HAS_GROUPS = 14;
const headers = cinderVersion(HAS_GROUPS);
const AT_VERSION = ['--os-volume-api-version', `3.${HAS_GROUPS}`];

const snapshotsByGroupSnapshot = index('snapshot', ({ groupSnapshotId }) => [groupSnapshotId]);

export const groupSnapshotRemoval = ({ id }: Resource): string[] => [
  ...AT_VERSION,
  'volume',
  'group',
  'snapshot',
  'delete',
  id,
];

/** The headers for a list, or nothing if this Cinder has no groups. One that hides its version is asked all the same. */
async function listingHeaders(cloud: Cloud): Promise<{ headers?: typeof headers } | undefined> {
  const newest = await cloud.cinderNewest();
  return newest === undefined ? { headers } : newest >= HAS_GROUPS ? {} : undefined;
}

export const volumeGroup: Kind<'volume-group'> = {
  service: 'block-storage',
  milestone: 'waiting-ports-release',
  mayHold: (resource) => resource.kind === 'volume' && !!resource.groupId,

  async list(cloud) {
    const version = await listingHeaders(cloud);
    if (!version) return [];
    const items = await listCinder(cloud, 'groups', (cinder, page) =>
      cinder.GET('/groups/detail', { ...page, ...version }),
    );
    return items.map((item) => ({
      kind: 'volume-group',
      ...commonOf(item, cloud.projectOf('block-storage', item.id, item.project_id)),
    }));
  },

  exists: (cloud, { id }) => isFound(cloud.blockStorage.GET('/groups/{id}', { ...byId(id), headers })),
  reads: ['volume'],
  neededBy: ({ id }, { inventory }) => [...inventory.where(volumesByGroup, id)],
  underWay: busyIn(['creating', 'updating', 'deleting']),

  obstacle({ id, status }, { inventory }) {
    const canBeDeleted =
      status === 'available' || (status === 'error' && inventory.where(volumesByGroup, id).length === 0);
    return canBeDeleted ? undefined : { why: `Cinder shows it as ${status}, and only an administrator can reset that` };
  },

  // Never `delete-volumes`: each volume is judged by itself.
  remove({ id }, { inventory }) {
    const members = inventory.where(volumesByGroup, id).map((volume) => volume.id);
    const request = { ...byId(id), headers };
    if (members.length === 0) {
      const body = { delete: { 'delete-volumes': false } };
      return [deleting((cloud) => cloud.blockStorage.POST('/groups/{id}/action', { ...request, body }))];
    }
    const body = { group: { remove_volumes: members.join(',') } };
    const does = `take ${plural(members.length, 'volume')} out of it`;
    return [step(does, (cloud) => cloud.blockStorage.PUT('/groups/{id}', { ...request, body }))];
  },
};

export const groupSnapshot: Kind<'group-snapshot'> = {
  service: 'block-storage',
  milestone: 'waiting-ports-release',
  data: true,
  mayHold: (resource) =>
    resource.kind === 'volume-group' || (resource.kind === 'snapshot' && !!resource.groupSnapshotId),

  async list(cloud) {
    const version = await listingHeaders(cloud);
    if (!version) return [];
    const items = await listCinder(cloud, 'group_snapshots', (cinder, page) =>
      cinder.GET('/group_snapshots/detail', { ...page, ...version }),
    );
    return items.map((item) => ({
      kind: 'group-snapshot',
      ...commonOf(item, cloud.projectOf('block-storage', item.id, item.project_id)),
      groupId: item.group_id,
    }));
  },

  exists: (cloud, { id }) => isFound(cloud.blockStorage.GET('/group_snapshots/{id}', { ...byId(id), headers })),
  reads: ['snapshot'],
  holds: [
    { kind: 'volume-group', ids: ({ groupId }) => [groupId], how: 'the source of', freeWith: groupSnapshotRemoval },
  ],

  links: (item, { inventory }) =>
    inventory
      .where(snapshotsByGroupSnapshot, item.id)
      .map((to): Link => ({ to, action: 'delete', reason: `a part of ${describe(item)}`, implicit: true })),
  neededBy: ({ id }, { inventory }) => [...inventory.where(snapshotsByGroupSnapshot, id)],

  underWay: busyIn(['creating', 'deleting']),
  fault: ({ status }) => (status.startsWith('error') ? `Cinder shows it as ${status}` : undefined),
  remove: ({ id }) => [
    deleting((cloud) => cloud.blockStorage.DELETE('/group_snapshots/{id}', { ...byId(id), headers })),
  ],
};
