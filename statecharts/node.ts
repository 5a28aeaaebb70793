import type { AnyStateMachine } from 'xstate';
import { chartParts, type Work } from './parts.js';
import { askingSteps } from './round.js';
import { spine } from './spine.js';

/** Removes nodes from a cluster: the instance first, and its Node and Machine last. */
export function nodeChart(work: Work): AnyStateMachine {
  const chart = chartParts(work);
  const reclaiming = {
    description: "Until the nodes are drained, their sets lowered, and the cluster's controllers have had their turn.",
    initial: 'stamping',
    states: { ...askingSteps(chart, 'reclaimed'), reclaimed: { type: 'final' } },
  } as const;
  return spine(chart, 'node', reclaiming, 'deleting-nodes');
}
