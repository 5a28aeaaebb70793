import { setup } from 'xstate';
import type { DestroyRequest } from '../lib/owners/juju/destroy-request.js';
import { askJuju, askJujuFor } from './ask-juju.js';
import { listingAgain, stamping } from './round.js';
import type { Chart } from './run.js';
import { roundsOf, spineSetup, type Context } from './spine-setup.js';
import { RECLAIMING, SPINE_ROOT, spineStates } from './spine.js';
import { ofOutput } from './waiting.js';

export const ASKING_JUJU = {
  description: 'Until the Juju controller has done its share, or the run must do without it.',
  invoke: {
    src: 'askJuju',
    input: ({ context }: { context: Context }) => context.juju!,
    onDone: { target: 'listing-again', actions: ofOutput('noteOwnerHalt') },
  },
} as const;

/** Removes one Juju model. Machines and sweeps go the same way. */
export const modelMachine = setup({ ...spineSetup, actors: { ...spineSetup.actors, askJuju } }).createMachine({
  id: 'model',
  ...SPINE_ROOT,
  states: {
    reclaiming: {
      ...RECLAIMING,
      description: 'Until the claims are stamped and Juju has let go.',
      states: {
        stamping: stamping([{ target: 'reclaimed', guard: 'hasNobodyToAsk' }, { target: 'asking-juju' }]),
        'asking-juju': ASKING_JUJU,
        'listing-again': listingAgain('reclaimed'),
        reclaimed: { type: 'final' },
      },
    },
    ...spineStates(),
  },
});

export const modelChart: Chart<DestroyRequest> = (run, request) => ({
  machine: modelMachine.provide({ actors: { round: roundsOf(run), askJuju: askJujuFor(run, request) } }),
  input: { juju: request?.terms },
});
