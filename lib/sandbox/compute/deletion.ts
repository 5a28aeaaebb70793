import { knob, type Cloud } from '../core/cloud.js';
import type { Call } from '../core/service.js';
import { releaseDisks } from './disks.js';
import { unplug } from './interfaces.js';
import { change, checkUnlocked, fail, type Server } from './store.js';

/** The share of a deletion that passes before the ports are free. For the rest, the server shows as DELETED. */
const DESTROYING = 0.95;

/** Frees ports and volumes. Returns false, with the server in ERROR, if Neutron keeps one of Nova's ports. */
function cleanUp(cloud: Cloud, server: Server): boolean {
  try {
    unplug(cloud, server);
  } catch {
    fail(cloud, server, 500, 'Conflict');
    return false;
  }
  releaseDisks(cloud, server);
  return true;
}

/** The compute host's part of a deletion. */
export function terminate(cloud: Cloud, server: Server): void {
  const seconds = cloud.deleteSeconds(server.metadata);
  cloud.timeline.after(seconds * DESTROYING, () => {
    if (server.vmState === 'deleted') return;
    if (++server.deleteAttempts <= knob(server.metadata, 'delete-fails')) {
      return fail(cloud, server, 400, 'Failed to power off instance: lab-delete-fails is set');
    }
    if (!cleanUp(cloud, server)) return;
    change(cloud, server, { vmState: 'deleted', taskState: null });
    cloud.timeline.after(seconds * (1 - DESTROYING), () => change(cloud, server, { gone: true }));
  });
}

export function deleteServer(call: Call, server: Server, { force = false } = {}): void {
  const { cloud } = call;
  checkUnlocked(call, server);
  // A repeat is accepted and does nothing, even a forced one while the server is being soft-deleted.
  if (server.taskState?.endsWith('deleting') || server.vmState === 'deleted') return;
  const soft = !force && server.launched !== null && knob(server.metadata, 'soft-delete') === 1;

  if (!server.hasHost) {
    // With no host the API finishes the job, and a soft delete leaves only its state on the deleted row.
    if (cleanUp(cloud, server)) change(cloud, server, { vmState: soft ? 'soft-delete' : 'deleted', gone: true });
  } else if (soft) {
    change(cloud, server, { taskState: 'soft-deleting' });
    cloud.timeline.after(cloud.deleteSeconds(server.metadata) / 10, () =>
      change(cloud, server, { vmState: 'soft-delete', taskState: null }),
    );
  } else {
    change(cloud, server, { taskState: 'deleting' });
    // A build is not interrupted: it starts the termination when it ends.
    if (server.vmState !== 'building') terminate(cloud, server);
  }
}
