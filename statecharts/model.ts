import type { AnyStateMachine } from 'xstate';
import { chartParts, type Work } from './parts.js';
import { preparation } from './round.js';
import { spine } from './spine.js';

/** Removes one Juju model, alone or as a part of its controller. */
export function modelChart(work: Work): AnyStateMachine {
  const chart = chartParts(work);
  return spine(chart, 'model', {
    ...preparation(chart, 'prepare'),
    description: 'Until what has no mark of its own is stamped.',
  });
}
