import type { AnyStateMachine } from 'xstate';
import { chartParts, type Work } from './parts.js';
import { step } from './round.js';
import { spine } from './spine.js';

/** Removes an OpenShift cluster or a Heat stack, which have networks of their own. */
export function clusterChart(work: Work): AnyStateMachine {
  const chart = chartParts(work);
  const stamping = step(chart, 'prepare', 'reclaimed', 'Until what has no mark of its own is stamped.');
  const reclaiming = {
    description: 'Until the claims are stamped.',
    initial: 'stamping',
    states: { stamping, reclaimed: { type: 'final' } },
  } as const;
  return spine(chart, 'cluster', reclaiming, 'deleting-networks');
}
