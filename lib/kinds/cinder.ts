import type { Cloud } from '../openstack/cloud.js';
import type { Obstacle, Step } from './kind.js';
import type { Snapshot, Volume } from './resources.js';

/** Policy can hide the project field. Cinder lists only the token's own project unless asked for all. */
export const projectOr = (shown: string | undefined, cloud: Cloud): string => shown ?? cloud.projectId;

export const setMetadata = ({ kind, id }: Volume | Snapshot, does: string, metadata: Record<string, string>): Step => ({
  does,
  send: (cloud) => cloud.blockStorage.POST(`/${kind}s/{id}/metadata`, { params: { path: { id } }, body: { metadata } }),
});

export function failedDeletion({ kind, id, status }: Volume | Snapshot): Obstacle | undefined {
  if (status !== 'error_deleting') return undefined;
  return {
    why: 'Cinder failed to delete it (error_deleting), and only an administrator can reset that',
    freeWith: [...(kind === 'volume' ? ['volume'] : ['volume', 'snapshot']), 'set', '--state', 'error', id],
  };
}
