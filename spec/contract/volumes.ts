import { refusal, remove, SLOW, statusOf, type Clauses } from './clause.js';
import { attachmentsOf, deleteAttachment } from './disks.js';

const UNDELETABLE =
  '400 badRequest: Invalid volume: Volume status must be available or error or error_restoring or error_extending ' +
  'or error_managing and must not be migrating, attached, belong to a group, have snapshots, awaiting a transfer, ' +
  'or be disassociated from snapshots after volume transfer.';

const status = async (tenant, volume: string) => (await tenant.get('volume', volume)).status;

const stranded = (stuck, { shown, afterRollBacks }): Clauses => ({
  async [`a volume left ${stuck} by a lost server is freed by deleting its attachment`](t, { tenant }) {
    const volume = await tenant.volume();
    const attachment = await tenant.strand(volume, stuck);
    t.is(await status(tenant, volume), stuck);
    t.is((await tenant.get('volume', volume)).attachments.length, shown);
    t.like(await attachmentsOf(tenant, volume), [{ id: attachment, volume_id: volume }]);
    t.is(refusal(await tenant.delete('volume', volume)), UNDELETABLE);
    for (const action of ['os-unreserve', 'os-roll_detaching']) {
      t.is(await statusOf(tenant.act('volume', volume, action)), 202);
    }
    t.is(await status(tenant, volume), afterRollBacks);
    t.is(await statusOf(deleteAttachment(tenant, attachment)), 200);
    t.is(await status(tenant, volume), 'available');
    t.is(await statusOf(deleteAttachment(tenant, attachment)), 404);
  },
});

export const volumes: Clauses = {
  ...stranded('reserved', { shown: 0, afterRollBacks: 'reserved' }),
  ...stranded('attaching', { shown: 0, afterRollBacks: 'in-use' }),
  ...stranded('in-use', { shown: 1, afterRollBacks: 'in-use' }),
  ...stranded('detaching', { shown: 1, afterRollBacks: 'in-use' }),

  async 'with no attachment record, only os-detach frees a volume from every stuck status'(t, { tenant, asAdmin }) {
    const [volume, admin] = [await tenant.volume(), (await asAdmin()).tenant];
    const outcomes = {};
    for (const stuck of ['reserved', 'attaching', 'detaching']) {
      outcomes[stuck] = [];
      for (const action of ['os-unreserve', 'os-roll_detaching', 'os-detach']) {
        t.is(await statusOf(admin.act('volume', volume, 'os-reset_status', { status: stuck })), 202);
        t.is(await statusOf(tenant.act('volume', volume, action, {})), 202);
        outcomes[stuck].push(await status(tenant, volume));
      }
    }
    t.deepEqual(outcomes, {
      reserved: ['reserved', 'reserved', 'available'],
      attaching: ['available', 'attaching', 'available'],
      detaching: ['detaching', 'in-use', 'available'],
    });
    t.is(await statusOf(admin.act('volume', volume, 'os-reset_status', { status: 'in-use' })), 400);
    await admin.act('volume', volume, 'os-reset_status', { status: 'detaching' });
    await tenant.act('volume', volume, 'os-roll_detaching');
    await tenant.act('volume', volume, 'os-detach', {});
    t.is(await status(tenant, volume), 'available');
  },

  async 'a member can neither force a delete nor reset a status'(t, { tenant }) {
    const volume = await tenant.volume();
    t.regex(refusal(await tenant.act('volume', volume, 'os-force_delete')), /^403 forbidden: .*:force_delete /);
    const reset = await tenant.act('volume', volume, 'os-reset_status', { status: 'error' });
    t.regex(refusal(reset), /^403 forbidden: .*:reset_status /);
  },

  async 'a volume that is being deleted refuses a second delete'(t, { tenant }) {
    const volume = await tenant.volume({ metadata: SLOW });
    t.is(await statusOf(tenant.delete('volume', volume)), 202);
    t.is(await status(tenant, volume), 'deleting');
    t.is(await statusOf(tenant.call('volume', 'POST', `/volumes/${volume}/metadata`, { metadata: { a: '' } })), 200);
    t.is(refusal(await tenant.delete('volume', volume)), UNDELETABLE);
    await tenant.untilGone('volume', volume);
    t.is(refusal(await tenant.delete('volume', volume)), `404 itemNotFound: Volume ${volume} could not be found.`);
  },

  async 'a snapshot holds its volume unless the delete cascades'(t, { tenant }) {
    const volume = await tenant.volume();
    const [first, second] = [await tenant.snapshot(volume), await tenant.snapshot(volume)];
    await remove(tenant, 'snapshot', first);
    t.is(refusal(await tenant.delete('snapshot', first)), `404 itemNotFound: Snapshot ${first} could not be found.`);
    t.is(refusal(await tenant.delete('volume', volume)), UNDELETABLE);
    t.is(await statusOf(tenant.call('volume', 'DELETE', `/volumes/${volume}?cascade=True`)), 202);
    await tenant.untilGone('volume', volume);
    t.is(await tenant.get('snapshot', second), undefined);
  },

  async 'metadata is merged, keeps empty values, and is refused only in two statuses'(t, { tenant, asAdmin }) {
    const metadata = { mark: 'x', other: 'y' };
    const volume = await tenant.volume({ metadata });
    const snapshot = await tenant.snapshot(volume, { metadata });
    const clear = (path: string) => tenant.call('volume', 'POST', `${path}/metadata`, { metadata: { mark: '' } });
    for (const [kind, id] of Object.entries({ volume, snapshot })) {
      t.is(await statusOf(clear(`/${kind}s/${id}`)), 200);
      t.deepEqual((await tenant.get(kind, id)).metadata, { mark: '', other: 'y' });
    }
    const admin = (await asAdmin()).tenant;
    const expected = { maintenance: 400, uploading: 400, error: 200, error_deleting: 200, creating: 200 };
    for (const [state, answer] of Object.entries(expected)) {
      t.is(await statusOf(admin.act('volume', volume, 'os-reset_status', { status: state })), 202);
      t.is(await statusOf(clear(`/volumes/${volume}`)), answer, state);
    }
  },
};
