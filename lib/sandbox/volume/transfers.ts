import { defineTable } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { accepted, fieldsOf, type Routes } from '../core/service.js';
import { readRoutes } from './listing.js';
import { findVolume, newStored, type VolumeOrSnapshot } from './store.js';

type Transfer = VolumeOrSnapshot & { volume_id: string };

const transfers = defineTable<Transfer>();
const { find, routes } = readRoutes('/os-volume-transfer', 'transfer', transfers, 'source_project_id');

export const transferRoutes: Routes = {
  ...routes,
  'POST /os-volume-transfer': (call) => {
    const fields = fieldsOf<Transfer>(call, 'transfer', fault);
    const volume = Object.assign(findVolume(call, fields.volume_id), { status: 'awaiting-transfer' });
    const { id } = transfers(call.cloud).add({ ...newStored(call, fields), volume_id: volume.id });
    return { status: 202, body: { transfer: { id } } };
  },
  'DELETE /os-volume-transfer/:id': (call, id) => {
    const transfer = find(call, id);
    findVolume(call, transfer.volume_id).status = 'available';
    transfers(call.cloud).remove(transfer);
    return accepted;
  },
};
