import { byId, deleting } from '../answers.js';
import { busyIn, holdsOfClones, inCinder, listCinder, setMetadata } from './cinder.js';
import { groupSnapshotRemoval } from './group.js';
import type { Kind } from '../kind.js';
import { commonOf } from '../resources.js';

declare module '../resources.js' {
  interface Shapes {
    snapshot: { volumeId: string; groupSnapshotId: string | undefined };
  }
}

const BUSY = ['creating', 'deleting', 'backing-up', 'restoring', 'unmanaging'];

export const snapshot: Kind<'snapshot'> = {
  ...inCinder,

  async list(cloud) {
    const items = await listCinder(cloud, 'snapshots', (cinder, page) => cinder.GET('/snapshots/detail', page));
    return items.map((item) => ({
      kind: 'snapshot',
      ...commonOf(item, cloud.projectOf('block-storage', item.id, item['os-extended-snapshot-attributes:project_id'])),
      description: item.description ?? '',
      metadata: item.metadata,
      volumeId: item.volume_id,
      groupSnapshotId: item.group_snapshot_id ?? undefined,
    }));
  },

  reads: ['volume', 'group-snapshot'],

  heldBy(item, view) {
    if (view.actionOn(item) === 'release') return [];
    const by = view.inventory.get('group-snapshot', item.groupSnapshotId);
    return [
      ...(by ? [{ by, how: 'a part of', freeWith: groupSnapshotRemoval(by) }] : []),
      ...holdsOfClones(item, view),
    ];
  },

  holds: [
    {
      kind: 'volume',
      ids: ({ volumeId }) => [volumeId],
      how: 'the source of',
      freeWith: ({ id }) => ['volume', 'snapshot', 'delete', id],
    },
  ],

  underWay: busyIn(BUSY),
  release: (item, { metadata = {} }) => [{ does: 'release it', send: setMetadata(item, metadata) }],
  remove: ({ id }) => [deleting((cloud) => cloud.blockStorage.DELETE('/snapshots/{id}', byId(id)))],
};
