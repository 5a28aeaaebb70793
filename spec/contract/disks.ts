import { microversion } from '../../lib/sandbox/tenant.js';
import { refusal, remove, SLOW, statusOf, type Clauses } from './clause.js';

const VOLUMES = 'os-extended-volumes:volumes_attached';

export const attachmentsOf = async (tenant, volume: string) =>
  (await tenant.must('volume', 'GET', `/attachments?volume_id=${volume}`, undefined, microversion('volume', '3.27')))
    .attachments;

export const deleteAttachment = (tenant, id: string) =>
  tenant.call('volume', 'DELETE', `/attachments/${id}`, undefined, microversion('volume', '3.27'));

const spare = (tenant, server: string, volumeId: string, version = '2.85') =>
  tenant.call(
    'compute',
    'PUT',
    `/servers/${server}/os-volume_attachments/${volumeId}`,
    { volumeAttachment: { volumeId, delete_on_termination: false } },
    microversion('compute', version),
  );

export const disks: Clauses = {
  async 'a root volume has no name or metadata, cannot be detached, and goes with its server'(t, { tenant }) {
    const server = await tenant.server({ rootVolume: true });
    const root = await tenant.rootVolumeOf(server);
    t.like(await tenant.get('server', server), { image: '', [VOLUMES]: [{ id: root, delete_on_termination: true }] });
    const volume = await tenant.get('volume', root);
    t.like(volume, { name: '', bootable: 'true', attachments: [{ server_id: server, device: '/dev/sda' }] });
    t.deepEqual(volume.metadata, {});
    t.is(
      refusal(await tenant.call('compute', 'DELETE', `/servers/${server}/os-volume_attachments/${root}`)),
      '400 badRequest: Cannot detach a root device volume',
    );
    await remove(tenant, 'server', server);
    await tenant.untilGone('volume', root);
  },

  async 'a root volume with a snapshot outlives its server'(t, { tenant }) {
    const server = await tenant.server({ rootVolume: true });
    const root = await tenant.rootVolumeOf(server);
    await tenant.snapshot(root);
    await remove(tenant, 'server', server);
    t.like(await tenant.get('volume', root), { status: 'available' });
  },

  async 'delete_on_termination can be cleared from 2.85, even on a locked server'(t, { tenant }) {
    const [server, data] = [await tenant.server({ rootVolume: true }), await tenant.volume()];
    const root = await tenant.rootVolumeOf(server);
    await tenant.attach(server, data, { deleteOnTermination: true });
    await tenant.act('server', server, 'lock');
    t.is(await statusOf(spare(tenant, server, root, '2.84')), 400);
    for (const volume of [root, data]) t.is(await statusOf(spare(tenant, server, volume)), 202);
    await tenant.act('server', server, 'unlock');
    await remove(tenant, 'server', server);
    for (const volume of [root, data]) t.like(await tenant.get('volume', volume), { status: 'available' });
  },

  async "a server's volume can be neither deleted nor detached in Cinder until the server has gone"(t, { tenant }) {
    const volume = await tenant.volume();
    const server = await tenant.server({ volumes: [volume], metadata: SLOW });
    const [attachment] = await attachmentsOf(tenant, volume);
    t.like(attachment, { status: 'attached', instance: server });
    t.is(
      refusal(await deleteAttachment(tenant, attachment.id)),
      `409 conflictingRequest: ConflictNovaUsingAttachment: Detach volume from instance ${server} using the Compute API`,
    );
    t.is(await statusOf(tenant.act('volume', volume, 'os-detach', {})), 409);
    t.is(await statusOf(tenant.call('volume', 'DELETE', `/volumes/${volume}?cascade=true`)), 400);
    await tenant.delete('server', server);
    t.is(await statusOf(tenant.delete('volume', volume)), 400);
    await tenant.untilGone('server', server);
    t.like(await tenant.get('volume', volume), { status: 'available' });
  },

  async "a shelved server's volume is reserved and names no server, and nothing guards its attachment"(t, { tenant }) {
    const [volume, other] = [await tenant.volume(), await tenant.volume()];
    const server = await tenant.server({ state: 'SHELVED_OFFLOADED', volumes: [volume, other] });
    const shown = await tenant.get('volume', volume);
    t.deepEqual([shown.status, shown.attachments], ['reserved', []]);
    t.deepEqual((await tenant.get('server', server))[VOLUMES].map(({ id }) => id).sort(), [volume, other].sort());
    const [attachment] = await attachmentsOf(tenant, other);
    t.like(attachment, { status: 'reserved', instance: server });
    t.is(await statusOf(deleteAttachment(tenant, attachment.id)), 200);
    t.is(await statusOf(spare(tenant, server, volume)), 202);
    await remove(tenant, 'server', server);
    t.like(await tenant.get('volume', volume), { status: 'available' });
  },

  async 'a volume that fails to detach stays in use by a server that has gone'(t, { tenant }) {
    const [volume, healthy] = [await tenant.volume({ metadata: { 'lab-detach-fails': '1' } }), await tenant.volume()];
    const server = await tenant.server({ volumes: [volume, healthy] });
    t.is(await statusOf(tenant.call('compute', 'DELETE', `/servers/${server}/os-volume_attachments/${healthy}`)), 202);
    await tenant.untilStatus('volume', healthy, 'available');
    await remove(tenant, 'server', server);
    t.like(await tenant.get('volume', volume), { status: 'in-use', attachments: [{ server_id: server }] });
    const [{ id }] = await attachmentsOf(tenant, volume);
    t.is(await statusOf(deleteAttachment(tenant, id)), 500);
    await tenant.must('volume', 'DELETE', `/volumes/${volume}/metadata/lab-detach-fails`);
    t.is(await statusOf(deleteAttachment(tenant, id)), 200);
    t.like(await tenant.get('volume', volume), { status: 'available' });
  },
};
