import type { AnyStateMachine } from 'xstate';
import { MILESTONES, type Milestone } from '../lib/kinds/kind.js';
import type { ChartParts, StateConfig } from './parts.js';
import { round } from './round.js';

const entering = (state: string) =>
  [
    { type: 'record', params: state },
    { type: 'announce', params: state },
  ] as const;

const ending = (state: string, description: string) =>
  ({ id: state, type: 'final', description, entry: entering(state) }) as const;

/** The states that every teardown passes through. Charts differ in how they reclaim. */
export function spine(
  chart: ChartParts,
  id: string,
  reclaiming: StateConfig,
  { networks = false } = {},
): AnyStateMachine {
  // A milestone is no barrier: its rounds remove whatever is free, of any kind.
  const milestone = (name: Milestone, next: string, description: string) =>
    chart.createStateConfig({
      ...round(chart, 'remove', [
        { target: 'cleared', guard: { type: 'isCleared', params: name } },
        { target: '#stuck', guard: { type: 'isExhausted', params: 'remove' } },
      ]),
      id: name,
      description,
      entry: entering(name),
      onDone: next,
    });

  const milestones = MILESTONES.filter((name) => networks || name !== 'deleting-networks');

  return chart.createMachine({
    id,
    context: ({ input }) => ({
      part: input.part,
      states: [],
      outlook: undefined,
      phase: undefined,
      waits: 0,
      delayMs: 0,
      hosted: [],
      overdue: false,
      error: undefined,
    }),
    on: { interrupt: '.interrupted' },
    after: { deadline: { target: '.stuck', guard: 'hasDeadline', actions: 'noteOverdue' } },
    initial: 'reclaiming',
    states: {
      reclaiming: { ...reclaiming, entry: entering('reclaiming'), onDone: 'deleting-instances' },
      'deleting-instances': milestone('deleting-instances', 'waiting-ports-release', 'Until the servers are gone.'),
      'waiting-ports-release': milestone(
        'waiting-ports-release',
        'deleting-secgroups',
        'Until trunks, ports, addresses and volumes are released or gone.',
      ),
      'deleting-secgroups': milestone(
        'deleting-secgroups',
        networks ? 'deleting-networks' : 'verifying',
        'Until the security groups are gone.',
      ),
      ...(networks && {
        'deleting-networks': milestone(
          'deleting-networks',
          'verifying',
          'Until routers, networks and stacks are gone.',
        ),
      }),
      verifying: {
        ...round(chart, 'verify', [
          { target: 'cleared', guard: 'isProven' },
          { target: '#deleting-instances', guard: { type: 'hasWorkLeft', params: milestones } },
          { target: '#stuck', guard: { type: 'isExhausted', params: 'verify' } },
        ]),
        description: 'Until a complete listing, begun after the last write, shows nothing of ours.',
        entry: entering('verifying'),
        onDone: 'done',
      },
      done: ending('done', 'Verified gone.'),
      stuck: ending('stuck', 'All possible work is done, and something is left or unchecked.'),
      interrupted: ending('interrupted', 'Stopped by the user. The same command finishes the job.'),
      failed: ending('failed', 'The owner refused or could not be reached, or unmoor itself is at fault.'),
    },
  });
}
