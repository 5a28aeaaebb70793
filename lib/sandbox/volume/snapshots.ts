import { fault } from '../core/faults.js';
import { accepted, fieldsOf, ok, type Routes } from '../core/service.js';
import { list } from './listing.js';
import { findSnapshot, findVolume, invalidVolume, isBusy, newStored, snapshots, type Snapshot } from './store.js';

const view = ({ projectId, ...shown }: Snapshot) => ({
  group_snapshot_id: null,
  ...shown,
  'os-extended-snapshot-attributes:project_id': projectId,
});

export const snapshotRoutes: Routes = {
  'GET /snapshots/detail': (call) =>
    list(call, { plural: 'snapshots', table: snapshots(call.cloud), find: findSnapshot, view }),
  'GET /snapshots/:id': (call, id) => ok({ snapshot: view(findSnapshot(call, id)) }),
  'POST /snapshots': (call) => {
    const fields = fieldsOf<Snapshot & { force: boolean }>(call, 'snapshot', fault);
    const { id: volumeId, status, size } = findVolume(call, fields.volume_id);
    if (status !== 'available' && !(fields.force && status === 'in-use')) {
      throw invalidVolume(`Volume ${volumeId} status must be available, but current status is: ${status}.`);
    }
    const snapshot = snapshots(call.cloud).add({ ...newStored(call, fields), volume_id: volumeId, size });
    return { status: 202, body: { snapshot: { ...view(snapshot), status: 'creating' } } };
  },
  'DELETE /snapshots/:id': (call, id) => {
    const { cloud } = call;
    const snapshot = findSnapshot(call, id);
    if (snapshot.group_snapshot_id || !['available', 'error'].includes(snapshot.status)) {
      throw fault(400, 'Invalid snapshot: Snapshot status must be available or error and must not be part of a group.');
    }
    snapshot.status = 'deleting';
    cloud.timeline.after(cloud.deleteSeconds() / 10, () => {
      if (isBusy(cloud, snapshot)) snapshot.status = 'available';
      else snapshots(cloud).remove(snapshot);
    });
    return accepted;
  },
};
