import { byId, deleting, isFound } from '../answers.js';
import type { Kind } from '../kind.js';
import { commonOf } from '../resources.js';
import { listCinder } from './cinder.js';

declare module '../resources.js' {
  interface Shapes {
    'volume-transfer': { volumeId: string };
  }
}

const ONE = '/os-volume-transfer/{id}';

export const volumeTransfer: Kind<'volume-transfer'> = {
  service: 'block-storage',
  milestone: 'waiting-ports-release',
  mayHold: ({ status }) => status === 'awaiting-transfer',

  async list(cloud) {
    const items = await listCinder(cloud, 'transfers', (cinder, page) =>
      cinder.GET('/os-volume-transfer/detail', page),
    );
    return items.map((item) => ({
      kind: 'volume-transfer',
      // One that is older than that field is nobody's to an administrator, and still holds its volume.
      ...commonOf(item, item.source_project_id ?? (cloud.isAway ? '' : cloud.projectId)),
      volumeId: item.volume_id,
    }));
  },

  exists: (cloud, { id }) => isFound(cloud.blockStorage.GET(ONE, byId(id))),

  holds: [
    {
      kind: 'volume',
      ids: ({ volumeId }) => [volumeId],
      how: 'offered to another project by',
      freeWith: ({ id }) => ['volume', 'transfer', 'request', 'delete', id],
    },
  ],

  remove: ({ id }) => [deleting((cloud) => cloud.blockStorage.DELETE(ONE, byId(id)))],
};
