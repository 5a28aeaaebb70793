import { defineTable, type Cloud } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { accepted, fieldsOf, ok, type Routes } from '../core/service.js';
import { readRoutes } from './listing.js';
import { findVolume, newStored, snapshots, volumes, type VolumeOrSnapshot } from './store.js';

type GroupSnapshot = VolumeOrSnapshot & { group_id: string };

const groups = defineTable<VolumeOrSnapshot>();
const groupSnapshots = defineTable<GroupSnapshot>({ group: (row) => row.group_id });
const ofGroups = readRoutes('/groups', 'group', groups, 'project_id');
const ofSnapshots = readRoutes('/group_snapshots', 'group_snapshot', groupSnapshots, 'project_id');

const membersOf = (cloud: Cloud, id: string) => [...volumes(cloud).walk('newer')].filter((one) => one.group_id === id);

export const groupRoutes: Routes = {
  ...ofGroups.routes,
  ...ofSnapshots.routes,
  'GET /types': () => ok({ volume_types: [{ id: 'default', name: '__DEFAULT__' }] }),
  'POST /groups': (call) => {
    const { id } = groups(call.cloud).add(newStored(call, fieldsOf(call, 'group', fault)));
    return { status: 202, body: { group: { id } } };
  },
  'PUT /groups/:id': (call, id) => {
    ofGroups.find(call, id);
    const { remove_volumes: ids = '' } = fieldsOf<{ remove_volumes: string }>(call, 'group', fault);
    for (const one of ids.split(',')) findVolume(call, one).group_id = undefined;
    return accepted;
  },
  'POST /groups/:id/action': (call, id) => {
    const group = ofGroups.find(call, id);
    if (groupSnapshots(call.cloud).first('group', id)) throw fault(400, 'Invalid Group: Group has existing snapshots.');
    if (membersOf(call.cloud, id).length > 0)
      throw fault(
        400,
        `Invalid Group: Group ${id} still contains volumes. The delete-volumes flag is required to delete it.`,
      );
    groups(call.cloud).remove(group);
    return accepted;
  },
  'POST /group_snapshots': (call) => {
    const fields = fieldsOf<GroupSnapshot>(call, 'group_snapshot', fault);
    const { id: group_id } = ofGroups.find(call, fields.group_id);
    const { id } = groupSnapshots(call.cloud).add({ ...newStored(call, fields), group_id });
    for (const volume of membersOf(call.cloud, group_id))
      snapshots(call.cloud).add({ ...newStored(call, fields), volume_id: volume.id, group_snapshot_id: id });
    return { status: 202, body: { group_snapshot: { id } } };
  },
  'DELETE /group_snapshots/:id': (call, id) => {
    groupSnapshots(call.cloud).remove(ofSnapshots.find(call, id));
    for (const one of [...snapshots(call.cloud).walk('newer')])
      if (one.group_snapshot_id === id) snapshots(call.cloud).remove(one);
    return accepted;
  },
};
