import type { AnyStateMachine } from 'xstate';
import { modelChart } from './model.js';
import { chartParts, type Work } from './parts.js';
import { askingSteps, step } from './round.js';
import { spine } from './spine.js';

/** Removes a Juju controller: its hosted models side by side, and then whatever is left, its own servers included. */
export function controllerChart(work: Work): AnyStateMachine {
  const chart = chartParts(work, modelChart(work));
  return spine(chart, 'controller', {
    description: 'Until the controller is powered off and its hosted models are done or stuck.',
    initial: 'stamping',
    states: {
      ...askingSteps(chart, 'powering-off'),
      'powering-off': step(chart, 'stop', 'hosted-models', 'A running controller would start replacements.'),
      'hosted-models': {
        description: 'One model chart for each hosted model.',
        entry: 'startParts',
        on: { 'xstate.done.actor.*': { actions: 'forgetPart' } },
        always: { target: 'reclaimed', guard: 'hostsNothing' },
      },
      reclaimed: { type: 'final' },
    },
  });
}
