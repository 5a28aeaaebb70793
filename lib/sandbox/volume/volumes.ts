import type { Cloud } from '../core/cloud.js';
import { fault, forbidden } from '../core/faults.js';
import { accepted, fieldsOf, ok, type Call, type Routes } from '../core/service.js';
import { addSecret, forgetSecret } from '../key-manager/service.js';
import { list } from './listing.js';
import {
  attachments,
  findVolume,
  invalidVolume,
  isBusy,
  isTrue,
  newStored,
  snapshots,
  volumes,
  type Volume,
} from './store.js';

const DELETABLE = ['available', 'error', 'error_restoring', 'error_extending', 'error_managing'];

export const addVolume = (call: Call, fields: object, bootable = false): Volume =>
  volumes(call.cloud).add({ ...newStored(call, fields), user_id: call.caller.userId, bootable: String(bootable) });

/** Starts the deletion, or returns false if anything forbids it. */
export function tryDeleteVolume(cloud: Cloud, volume: Volume, { cascade = false, force = false } = {}): boolean {
  const children = snapshots(cloud).where('volume', volume.id);
  const isAttached = attachments(cloud).first('volume', volume.id);
  if (
    isAttached ||
    volume.group_id ||
    (!force && !DELETABLE.includes(volume.status)) ||
    (!cascade && children.length > 0)
  )
    return false;
  for (const row of [volume, ...children]) row.status = 'deleting';
  forgetSecret(cloud, volume.encryption_key_id);
  cloud.timeline.after(cloud.deleteSeconds(volume.metadata), () => {
    if (isBusy(cloud, volume)) return void (volume.status = 'available');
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

const view = ({ cloud }: Call, { projectId, ...volume }: Volume) => ({
  ...volume,
  group_id: volume.group_id ?? null,
  encrypted: !!volume.encryption_key_id,
  availability_zone: 'nova',
  volume_type: '__DEFAULT__',
  snapshot_id: volume.snapshot_id ?? null,
  source_volid: volume.source_volid ?? null,
  multiattach: false,
  // Attachments that are only reserved or under way do not show here.
  attachments: attachments(cloud)
    .where('volume', volume.id)
    .filter(({ status }) => status === 'attached')
    .map(({ id, instance, device, attached_at }) => ({
      id: volume.id,
      attachment_id: id,
      volume_id: volume.id,
      server_id: instance,
      host_name: null,
      device,
      attached_at,
    })),
  'os-vol-tenant-attr:tenant_id': projectId,
});

const listWith = (call: Call, show: (volume: Volume) => object) =>
  list(call, { plural: 'volumes', table: volumes(call.cloud), find: findVolume, view: show });

export const volumeRoutes: Routes = {
  'GET /volumes': (call) => listWith(call, ({ id, name }) => ({ id, name })),
  'GET /volumes/detail': (call) => listWith(call, (volume) => view(call, volume)),
  'GET /volumes/:id': (call, id) => ok({ volume: view(call, findVolume(call, id)) }),
  'POST /volumes': (call) => {
    const fields = fieldsOf<Volume & { volume_type: string }>(call, 'volume', fault);
    const volume = addVolume(call, fields);
    const { group_id, snapshot_id, source_volid } = fields;
    const encryption_key_id =
      fields.volume_type === 'encrypted' ? addSecret(call, { secret_type: 'symmetric' }).id : undefined;
    volumes(call.cloud).update(volume, { group_id, snapshot_id, source_volid, encryption_key_id });
    return { status: 202, body: { volume: { ...view(call, volume), status: 'creating' } } };
  },
  'DELETE /volumes/:id': (call, id) =>
    deleteVolume(call, findVolume(call, id), {
      cascade: isTrue(call.query.get('cascade')),
      force: call.version >= 23 && isTrue(call.query.get('force')),
    }),
};
