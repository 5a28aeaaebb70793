import { randomUUID } from 'node:crypto';
import type { Cloud } from '../core/cloud.js';
import { fault, forbidden } from '../core/faults.js';
import { accepted, fieldsOf, ok, type Call, type Caller, type Routes } from '../core/service.js';
import { hasMetadata, list, type Filters } from './listing.js';
import { attachments, findVolume, invalidVolume, isTrue, snapshots, volumes, type Volume } from './store.js';

const DELETABLE = ['available', 'error', 'error_restoring', 'error_extending', 'error_managing'];

export function addVolume(cloud: Cloud, { projectId, userId }: Omit<Caller, 'admin'>, fields: Partial<Volume>): Volume {
  const { name = null, description = null, size = 1, metadata = {}, bootable = false, multiattach = false } = fields;
  return volumes(cloud).add({
    id: randomUUID(),
    projectId,
    userId,
    status: 'available',
    created: cloud.naiveTimestamp,
    name,
    description,
    size,
    metadata,
    bootable,
    multiattach,
  });
}

/** Starts the deletion, or returns false if anything forbids it. */
export function tryDeleteVolume(cloud: Cloud, volume: Volume, { cascade = false, force = false } = {}): boolean {
  const children = snapshots(cloud).where('volume', volume.id);
  const isAttached = attachments(cloud).first('volume', volume.id);
  if (isAttached || (!force && !DELETABLE.includes(volume.status)) || (!cascade && children.length > 0)) return false;
  for (const row of [volume, ...children]) row.status = 'deleting';
  cloud.timeline.after(cloud.deleteSeconds(volume.metadata), () => {
    for (const snapshot of children) snapshots(cloud).remove(snapshot);
    volumes(cloud).remove(volume);
  });
  return true;
}

export function deleteVolume(call: Call, volume: Volume, options: { cascade?: boolean; force?: boolean }) {
  if (options.force && !call.caller.admin) throw forbidden('volume_extension:volume_admin_actions:force_delete');
  if (tryDeleteVolume(call.cloud, volume, options)) return accepted;
  throw invalidVolume(
    `Volume status must be ${DELETABLE.join(' or ')} and must not be migrating, attached, belong to a group, ` +
      'have snapshots, awaiting a transfer, or be disassociated from snapshots after volume transfer.',
  );
}

const view = ({ cloud }: Call, volume: Volume) => ({
  id: volume.id,
  name: volume.name,
  description: volume.description,
  status: volume.status,
  size: volume.size,
  metadata: volume.metadata,
  availability_zone: 'nova',
  volume_type: '__DEFAULT__',
  snapshot_id: null,
  source_volid: null,
  created_at: volume.created,
  user_id: volume.userId,
  bootable: String(volume.bootable),
  multiattach: volume.multiattach,
  // Attachments that are only reserved or under way do not show here.
  attachments: attachments(cloud)
    .where('volume', volume.id)
    .filter(({ status }) => status === 'attached')
    .map(({ id, serverId, device, created }) => ({
      id: volume.id,
      attachment_id: id,
      volume_id: volume.id,
      server_id: serverId,
      host_name: null,
      device,
      attached_at: created,
    })),
  'os-vol-tenant-attr:tenant_id': volume.projectId,
});

const filters: Filters<Volume> = {
  name: (row, name) => row.name === name,
  status: (row, status) => row.status === status,
  bootable: (row, value) => row.bootable === isTrue(value),
  metadata: hasMetadata,
};

const listWith = (call: Call, show: (volume: Volume) => object) =>
  list(call, { plural: 'volumes', table: volumes(call.cloud), find: findVolume, filters, view: show });

export const volumeRoutes: Routes = {
  'GET /volumes': (call) => listWith(call, ({ id, name }) => ({ id, name })),
  'GET /volumes/detail': (call) => listWith(call, (volume) => view(call, volume)),
  'GET /volumes/:id': (call, id) => ok({ volume: view(call, findVolume(call, id)) }),
  'POST /volumes': (call) => {
    const volume = addVolume(call.cloud, call.caller, fieldsOf<Volume>(call, 'volume', fault));
    return { status: 202, body: { volume: { ...view(call, volume), status: 'creating' } } };
  },
  'DELETE /volumes/:id': (call, id) =>
    deleteVolume(call, findVolume(call, id), {
      cascade: isTrue(call.query.get('cascade')),
      force: call.version >= 23 && isTrue(call.query.get('force')),
    }),
};
