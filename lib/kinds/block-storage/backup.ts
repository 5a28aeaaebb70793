import { byId, isFound } from '../answers.js';
import { index } from '../inventory.js';
import { keyLinks, UNKNOWN_KEY } from '../key-manager/references.js';
import type { Kind } from '../kind.js';
import { commonOf, type ResourceOf } from '../resources.js';
import { busyIn, failedDeletion, listCinder } from './cinder.js';

declare module '../resources.js' {
  interface Shapes {
    backup: { volumeId: string; isIncremental: boolean; hasIncrements: boolean; fault: string | undefined };
  }
}

type Backup = ResourceOf<'backup'>;

/** The microversion from which a backup shows its key. */
const SHOWS_KEY = 64;

const backupsByVolume = index('backup', ({ volumeId }) => [volumeId]);

/** Cinder's times are whole seconds, and it does not show a backup's parent. */
const oldestFirst = (one: Backup, other: Backup): number =>
  (one.createdAt ?? 0) - (other.createdAt ?? 0) ||
  Number(one.isIncremental) - Number(other.isIncremental) ||
  Number(other.hasIncrements) - Number(one.hasIncrements) ||
  (one.id < other.id ? -1 : 1);

export const backup: Kind<'backup'> = {
  service: 'block-storage',
  milestone: 'waiting-ports-release',
  data: true,

  async list(cloud) {
    const items = await listCinder(cloud, 'backups', (cinder, page) => cinder.GET('/backups/detail', page));
    const hidesKeys = ((await cloud.cinderNewest()) ?? 0) < SHOWS_KEY;
    return items.map((item) => ({
      kind: 'backup',
      ...commonOf(item, cloud.projectOf('block-storage', item.id, item['os-backup-project-attr:project_id'])),
      metadata: item.metadata ?? {},
      volumeId: item.volume_id,
      isIncremental: item.is_incremental,
      hasIncrements: item.has_dependent_backups,
      fault: item.fail_reason ?? undefined,
      secretIds: item.encryption_key_id ? [item.encryption_key_id] : hidesKeys ? [UNKNOWN_KEY] : [],
    }));
  },

  exists: (cloud, { id }) => isFound(cloud.blockStorage.GET('/backups/{id}', byId(id))),

  heldBy(item, { inventory }) {
    if (!item.hasIncrements) return [];
    const later = inventory
      .where(backupsByVolume, item.volumeId)
      .filter((one) => one !== item && oldestFirst(item, one) < 0);
    const by = later.sort(oldestFirst).find(({ isIncremental }) => isIncremental);
    return by ? [{ by, how: 'the base of', freeWith: ['volume', 'backup', 'delete', by.id] }] : [];
  },

  links: keyLinks,
  underWay: busyIn(['creating', 'deleting', 'restoring']),
  obstacle: failedDeletion,
  fault: ({ status, fault }) => (status === 'error' && fault ? `Cinder failed: ${fault}` : undefined),

  // A 404 can mean that no backup service is running, which the user should read.
  remove: ({ id }) => [{ does: 'delete it', send: (cloud) => cloud.blockStorage.DELETE('/backups/{id}', byId(id)) }],
};
