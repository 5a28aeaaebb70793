import type { Phase } from '../lib/engine/jobs.js';
import type { RoundResult } from '../lib/engine/round-result.js';
import type { Context } from './spine-setup.js';
import { backoff } from './waiting.js';

export const working = (phase: Phase, description: string) =>
  ({
    description,
    invoke: {
      src: 'round',
      input: ({ context }: { context: Context }) => ({ phase, part: context.part }),
      onDone: {
        target: 'judging',
        actions: {
          type: 'remember',
          params: ({ event }: { event: { output: RoundResult } }) => ({ result: event.output, phase }),
        },
      },
    },
  }) as const;

export const UNLESS_FAILED = { target: '#failed', guard: { type: 'isHalted', params: 'failed' } } as const;

/**
 * The inside of every working state: judge the latest result, back off, run a round, judge again.
 *
 * @param exits Tried in order before any waiting. The target `cleared` finishes the state.
 */
export const round = <const Exits extends readonly object[]>(phase: Phase, exits: Exits) =>
  ({
    initial: 'judging',
    states: {
      judging: {
        always: [
          UNLESS_FAILED,
          ...exits,
          { target: 'working', guard: { type: 'isDue', params: phase } },
          { target: 'backoff-api', guard: { type: 'waitsFor', params: 'api' } },
          { target: 'backoff-in-use', guard: { type: 'waitsFor', params: 'in-use' } },
          { target: 'backoff-deleting' },
        ],
      },
      working: working(phase, 'List the cloud, plan, and write whatever is due.'),
      'backoff-deleting': backoff('A request has been accepted, and is being carried out.', 'working'),
      'backoff-in-use': backoff('Something holds a resource, or the cloud says that it is in use.', 'working'),
      'backoff-api': backoff('An API is throttling requests or failing.', 'working'),
      cleared: { type: 'final' },
    },
  }) as const;

/** A step of reclaiming: it runs until its work has had its effect, or its time is up. */
export const step = <const Next>(phase: Phase, description: string, onDone: Next) =>
  ({
    ...round(phase, [{ target: 'cleared', guard: { type: 'isFinished', params: phase } }]),
    description,
    onDone,
  }) as const;

export const stamping = <const Next>(next: Next) =>
  step('prepare', 'Until what has no mark of its own is stamped.', next);

/** An owner has changed the cloud behind our listings, and the time that it took was not the cloud's. */
export const listingAgain = (onDone: string) =>
  ({
    description: 'See what the owner has left.',
    initial: 'working',
    states: {
      working: working('relist', 'List everything.'),
      judging: {
        always: [
          UNLESS_FAILED,
          { target: '#stuck', guard: { type: 'isHalted', params: 'stuck' } },
          { target: 'cleared' },
        ],
      },
      cleared: { type: 'final' },
    },
    onDone,
  }) as const;
