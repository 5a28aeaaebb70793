import type { AnyStateMachine } from 'xstate';
import { chartParts, type Work } from './parts.js';
import { askingSteps } from './round.js';
import { spine } from './spine.js';

/** Removes one Juju model, alone or as a part of its controller. Machines and sweeps go the same way. */
export function modelChart(work: Work): AnyStateMachine {
  const chart = chartParts(work);
  return spine(chart, 'model', {
    description: 'Until the claims are stamped and the owner has let go.',
    initial: 'stamping',
    states: { ...askingSteps(chart, 'reclaimed'), reclaimed: { type: 'final' } },
  });
}
