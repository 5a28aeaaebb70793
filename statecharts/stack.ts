import { fromPromise, setup, type AnyActorRef } from 'xstate';
import { askHeat, newsOf } from './ask-heat.js';
import { STAMPING_ONLY } from './cluster.js';
import { stamping, step } from './round.js';
import type { Chart } from './run.js';
import { spineSetup } from './spine-setup.js';
import { RECLAIMING, SPINE_ROOT, spineStates } from './spine.js';
import { advance } from './waiting.js';

const withHeat = setup({ ...spineSetup, actors: { ...spineSetup.actors, askHeat } });

const spawnStacks = withHeat.enqueueActions(({ context, enqueue }) => {
  for (const input of context.children ?? [])
    enqueue.spawnChild('askHeat', { id: input.id, systemId: input.id, input });
});

/** Removes Heat stacks. Its rounds clear what others have put in Heat's way, while a machine for each stack asks Heat. */
export const stackMachine = withHeat.createMachine({
  id: 'stack',
  ...SPINE_ROOT,
  entry: spawnStacks,
  states: { reclaiming: STAMPING_ONLY, ...spineStates(['deleting-networks']) },
});

/** Empties a project: the same, once whatever would make new resources has been powered off. */
export const projectMachine = withHeat.createMachine({
  id: 'project',
  ...SPINE_ROOT,
  entry: spawnStacks,
  states: {
    reclaiming: {
      ...RECLAIMING,
      description: 'Until the claims are stamped, and controllers and control planes are powered off.',
      states: {
        stamping: stamping('powering-off'),
        'powering-off': step('stop', 'A running controller or control plane would start replacements.', 'reclaimed'),
        reclaimed: { type: 'final' },
      },
    },
    ...spineStates(['deleting-networks']),
  },
});

const askingHeat =
  (chart: typeof stackMachine): Chart =>
  (run) => {
    const project = run.projects[0]!;
    const children = project
      .entriesOf(undefined)
      .filter(({ resource, delegated, action }) => resource.kind === 'stack' && !delegated && action === 'delete')
      .map(({ key, part, resource }) => ({ id: key, part, label: `stack ${resource.name}` }));
    const machine = chart.provide({
      actors: {
        round: fromPromise(async ({ input, signal, system }) => {
          const except = children.map(({ id }) => id).filter((id) => input.phase === 'remove' && system.get(id));
          const stacks = except.map((id) => system.get(id) as AnyActorRef);
          return (await Promise.all([run.round({ ...input, except, signal }), advance(stacks, 'look', signal)]))[0];
        }),
        askHeat: askHeat.provide({
          actors: {
            look: fromPromise(async ({ input }) => newsOf(await project.latestEntry(input))),
            request: fromPromise(({ input, signal }) => project.round({ ...input, phase: 'remove', signal })),
          },
        }),
      },
    });
    return { machine, input: { children } };
  };

export const stackChart = askingHeat(stackMachine);
export const projectChart = askingHeat(projectMachine as unknown as typeof stackMachine);
