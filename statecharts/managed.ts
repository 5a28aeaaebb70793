import { setup } from 'xstate';
import type { Builder } from '../lib/kubernetes/builder.js';
import { askBuilder, askBuilderFor } from './ask-builder.js';
import { clusterChart } from './cluster.js';
import { listingAgain, stamping } from './round.js';
import type { Chart } from './run.js';
import { roundsOf, setting, spineSetup } from './spine-setup.js';
import { RECLAIMING, SPINE_ROOT, spineStates } from './spine.js';
import { ofOutput } from './waiting.js';

const spine = spineStates(['deleting-networks']);

/** Removes what a living builder has: a Cluster API cluster or some of its Machines, or a Magnum cluster. */
export const managedMachine = setup({
  ...spineSetup,
  actors: { ...spineSetup.actors, askBuilder },
  actions: {
    ...spineSetup.actions,
    takeOver: () => undefined,
    endWithOwnerHalt: setting(({ result, ownerHalt }) => ({ result: { ...result!, halt: ownerHalt } })),
  },
  guards: { ...spineSetup.guards, hasHalted: (_, { halt }: { halt?: unknown }) => !!halt },
}).createMachine({
  id: 'managed',
  ...SPINE_ROOT,
  states: {
    reclaiming: {
      ...RECLAIMING,
      description: 'Until the claims are stamped, and the builder has deleted what it built.',
      states: {
        stamping: stamping('asking-builder'),
        'asking-builder': {
          description: 'Until the builder has done its share, or the run must do without it.',
          invoke: {
            src: 'askBuilder',
            input: ({ context }) => context.builder!,
            onDone: [
              { target: 'listing-again', guard: ofOutput('hasHalted'), actions: ofOutput('noteOwnerHalt') },
              { target: 'listing-again', actions: 'takeOver' },
            ],
          },
        },
        'listing-again': listingAgain('reclaimed'),
        reclaimed: { type: 'final' },
      },
    },
    ...spine,
    verifying: { ...spine.verifying, onDone: 'deleting-records' },
    'deleting-records': {
      description: 'Until the builder has dropped its own records. Its finalizers come off only now.',
      entry: { type: 'record', params: 'deleting-records' },
      invoke: {
        src: 'askBuilder',
        input: ({ context }) => ({ ...context.builder!, isProven: true }),
        onDone: [
          { target: 'stuck', guard: ofOutput('hasHalted'), actions: [ofOutput('noteOwnerHalt'), 'endWithOwnerHalt'] },
          { target: 'done' },
        ],
      },
    },
  },
});

/** With no builder to ask, it is the plain chart of a cluster. */
export const managedChart: Chart<Builder> = (run, builder) => {
  if (!builder) return clusterChart(run);
  const { name, force, project, owner, inTheWay } = builder;
  return {
    machine: managedMachine.provide({
      actors: { round: roundsOf(run), askBuilder: askBuilderFor(run, builder) },
      actions: { takeOver: () => project.setOwner(owner) },
    }),
    input: { builder: { name, force, patienceMs: project.settings.patienceMs, clearsFirst: !!inTheWay } },
  };
};
