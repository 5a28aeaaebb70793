import { MILESTONES, type Milestone } from '../lib/kinds/kind.js';
import { round } from './round.js';
import type { Context, Input } from './spine-setup.js';
import { NO_WAIT_YET } from './waiting.js';

const DESCRIPTIONS: Record<Milestone, string> = {
  'deleting-instances': 'Until the servers are deleted.',
  'waiting-ports-release': 'Until trunks, ports, floating IPs and volumes are released or deleted.',
  'deleting-secgroups': 'Until the security groups are deleted.',
  'deleting-networks': 'Until routers, networks and stacks are deleted.',
  'deleting-nodes': 'Until the Nodes and Machines are deleted.',
};
const IN_EVERY_CHART = MILESTONES.slice(0, 3);

const recording = (state: string) => ({ type: 'record', params: state }) as const;

export const ending = (state: string, description: string) =>
  ({ id: state, type: 'final', description, entry: recording(state) }) as const;

/** What can end a chart from any state. */
export const SPINE_ROOT = {
  context: ({ input }: { input: Input }): Context => ({ ...input, ...NO_WAIT_YET, states: [], hosted: [] }),
  initial: 'reclaiming',
  on: { interrupt: '.interrupted', 'xstate.error.actor.*': { target: '.failed', actions: 'noteError' } },
  after: { deadline: { target: '.stuck', guard: 'hasDeadline', actions: 'noteOverdue' } },
} as const;

/** Each chart has its own steps inside this. */
export const RECLAIMING = {
  entry: recording('reclaiming'),
  initial: 'stamping',
  onDone: 'deleting-instances',
} as const;

/**
 * The states that follow `reclaiming`.
 *
 * @param extra The chart's milestones beyond those that all have. The work of one that it lacks counts for the one before.
 * @param onEach The chart's own actions on entering each working state.
 */
export function spineStates<const Actions extends readonly unknown[] = []>(
  extra: Milestone[] = [],
  ...onEach: Actions
) {
  const names = MILESTONES.filter((name) => IN_EVERY_CHART.includes(name) || extra.includes(name));

  // A milestone is no barrier: its rounds remove whatever is free, of any kind.
  function milestone(name: Milestone, next: Milestone | undefined) {
    const covered = MILESTONES.slice(MILESTONES.indexOf(name), next && MILESTONES.indexOf(next));
    const exits = [
      { target: '#failed', guard: { type: 'endsWithLoss', params: 'remove' } },
      { target: 'cleared', guard: { type: 'isCleared', params: covered } },
      { target: '#stuck', guard: { type: 'mustGiveUp', params: 'remove' } },
    ] as const;
    const [description, onDone] = [DESCRIPTIONS[name], next ?? 'verifying'];
    return { ...round('remove', exits), id: name, description, entry: [recording(name), ...onEach], onDone } as const;
  }

  return {
    ...Object.fromEntries(names.map((name, index) => [name, milestone(name, names[index + 1])])),
    verifying: {
      ...round('verify', [
        { target: '#failed', guard: { type: 'endsWithLoss', params: 'verify' } },
        { target: 'cleared', guard: 'isProven' },
        { target: '#deleting-instances', guard: 'hasWorkLeft' },
        { target: '#stuck', guard: { type: 'mustGiveUp', params: 'verify' } },
      ]),
      description: 'Until a complete listing, begun after the last write, shows nothing of the owner.',
      entry: [recording('verifying'), ...onEach],
      onDone: 'done',
    },
    done: ending('done', 'A complete listing shows that nothing is left.'),
    stuck: ending('stuck', 'All possible work is done, and something is left or unchecked.'),
    interrupted: ending('interrupted', 'Stopped by the user. The same command finishes the job.'),
    failed: ending(
      'failed',
      'The owner refused or could not be reached, something that was to stay is lost, or unmoor itself is at fault.',
    ),
  } as const;
}
