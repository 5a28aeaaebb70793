import { chooseAction, fault, forbidden } from '../core/faults.js';
import { accepted, type Call, type Routes } from '../core/service.js';
import { detachForUser } from './attachments.js';
import { attachments, findAttachment, findSnapshot, findVolume, invalidVolume } from './store.js';
import type { Stored, Volume } from './store.js';
import { deleteVolume } from './volumes.js';

type Action<T> = (call: Call, row: T, argument: Record<string, string | undefined>) => void;

const attachmentsOf = ({ cloud }: Call, { id }: Stored) => attachments(cloud).where('volume', id);

const resetStatus =
  (kind: string): Action<Stored> =>
  (call, row, { status = row.status }) => {
    if (!call.caller.admin) throw forbidden(`volume_extension:${kind}_admin_actions:reset_status`);
    if (status === 'in-use' && attachmentsOf(call, row).length === 0) {
      throw fault(400, 'Cannot reset-state to in-use because volume does not have any attachments.');
    }
    row.status = status;
  };

// Both roll-backs answer 202 whether or not they did anything.
const VOLUME_ACTIONS: Record<string, Action<Volume>> = {
  'os-reset_status': (call, volume, argument) => {
    if (call.caller.admin && argument.status === 'deleting') throw fault(400, 'Cannot reset-state to deleting');
    resetStatus('volume')(call, volume, argument);
  },
  'os-force_delete': (call, volume) => void deleteVolume(call, volume, { force: true }),
  'os-reserve': (_, volume) => {
    if (volume.status !== 'available') throw invalidVolume('Volume status must be available to reserve.');
    volume.status = 'attaching';
  },
  'os-unreserve': (call, volume) => {
    if (volume.status === 'attaching') volume.status = attachmentsOf(call, volume).length > 0 ? 'in-use' : 'available';
  },
  'os-begin_detaching': (_, volume) => {
    if (volume.status !== 'in-use') {
      throw invalidVolume(
        "Unable to detach volume. Volume status must be 'in-use' and attach_status must be 'attached' to detach.",
      );
    }
    volume.status = 'detaching';
  },
  'os-roll_detaching': (_, volume) => {
    if (volume.status === 'detaching') volume.status = 'in-use';
  },
  'os-detach': (call, volume, { attachment_id }) => {
    const [attachment, another] = attachment_id ? [findAttachment(call, attachment_id)] : attachmentsOf(call, volume);
    if (another) throw invalidVolume('Volume is attached to more than one instance. An attachment_id is needed.');
    if (attachment) detachForUser(call, attachment);
    else volume.status = 'available';
  },
};

export const actionRoutes: Routes = {
  'POST /volumes/:id/action': (call, id) => {
    const [action, argument] = chooseAction(call, VOLUME_ACTIONS);
    action(call, findVolume(call, id), argument);
    return accepted;
  },
  'POST /snapshots/:id/action': (call, id) => {
    const [action, argument] = chooseAction(call, { 'os-reset_status': resetStatus('snapshot') });
    action(call, findSnapshot(call, id), argument);
    return accepted;
  },
};
