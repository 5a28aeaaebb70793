import { defineTable } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { accepted, fieldsOf, type Routes } from '../core/service.js';
import { readRoutes } from './listing.js';
import { findVolume, newStored, type VolumeOrSnapshot } from './store.js';

type Backup = VolumeOrSnapshot & { volume_id: string; is_incremental: boolean; has_dependent_backups: boolean };

const backups = defineTable<Backup>({ volume: (row) => row.volume_id });
const parents = new WeakMap<Backup, Backup>();
const { find, routes } = readRoutes('/backups', 'backup', backups, 'os-backup-project-attr:project_id');

export const backupRoutes: Routes = {
  ...routes,
  'POST /backups': (call) => {
    const fields = fieldsOf<Backup & { incremental: boolean }>(call, 'backup', fault);
    const { id: volume_id } = findVolume(call, fields.volume_id);
    const parent = fields.incremental ? backups(call.cloud).where('volume', volume_id).at(-1) : undefined;
    const backup = backups(call.cloud).add({
      ...newStored(call, fields),
      volume_id,
      is_incremental: !!parent,
      has_dependent_backups: false,
    });
    if (parent) parents.set(backup, Object.assign(parent, { has_dependent_backups: true }));
    return { status: 202, body: { backup: { id: backup.id } } };
  },
  'DELETE /backups/:id': (call, id) => {
    const backup = find(call, id);
    if (backup.has_dependent_backups) throw fault(400, 'Invalid backup: Incremental backups exist for this backup.');
    backup.status = 'deleting';
    call.cloud.timeline.after(call.cloud.deleteSeconds() / 10, () => {
      backups(call.cloud).remove(backup);
      Object.assign(parents.get(backup) ?? {}, { has_dependent_backups: false });
    });
    return accepted;
  },
};
