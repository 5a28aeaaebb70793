import type { Phase } from '../lib/engine/jobs.js';
import type { Outlook } from '../lib/engine/outlook.js';
import type { ChartParts, StateConfig } from './parts.js';

type Exit = Extract<NonNullable<StateConfig['always']>, { target?: unknown }>;

const backoff = (description: string) =>
  ({ description, entry: ['chooseDelay', 'announceWait'], after: { backoff: 'working' } }) as const;

/**
 * The inside of every working state: judge the latest outlook, back off, run a round, judge again.
 *
 * @param exits Tried in order before any waiting. The target `cleared` finishes the state.
 */
export const round = (chart: ChartParts, phase: Phase, exits: Exit[]) =>
  chart.createStateConfig({
    initial: 'judging',
    states: {
      judging: {
        always: [
          ...exits,
          { target: 'working', guard: { type: 'isDue', params: phase } },
          { target: 'backoff-api', guard: { type: 'waitsFor', params: 'api' } },
          { target: 'backoff-in-use', guard: { type: 'waitsFor', params: 'in-use' } },
          { target: 'backoff-deleting' },
        ],
      },
      working: {
        description: 'List the cloud, plan, and write whatever is due.',
        invoke: {
          src: 'round',
          input: ({ context }) => ({ phase, part: context.part }),
          onDone: {
            target: 'judging',
            actions: {
              type: 'remember',
              params: ({ event }: { event: { output: Outlook } }) => ({ outlook: event.output, phase }),
            },
          },
          onError: {
            target: '#failed',
            actions: { type: 'noteError', params: ({ event }: { event: { error: unknown } }) => event.error },
          },
        },
      },
      'backoff-deleting': backoff('The cloud has accepted our requests and is carrying them out.'),
      'backoff-in-use': backoff('Something holds a resource, or the cloud says that it is in use.'),
      'backoff-api': backoff('An API is throttling us or failing.'),
      cleared: { type: 'final' },
    },
  });

/** A round that runs until its own writes have had their effect or its time is up. Neither ends the teardown. */
export const preparation = (chart: ChartParts, phase: Phase) =>
  round(chart, phase, [{ target: 'cleared', guard: { type: 'isFinished', params: phase } }]);
