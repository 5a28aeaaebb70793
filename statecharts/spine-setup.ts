import { assign, fromPromise, type ParameterizedObject } from 'xstate';
import { LONGEST_TIMER_MS } from '../lib/duration.js';
import type { Phase } from '../lib/engine/jobs.js';
import type { RoundRequest } from '../lib/engine/project-run.js';
import type { Cause, Halt, RoundResult } from '../lib/engine/round-result.js';
import type { Run } from '../lib/engine/run.js';
import type { Milestone } from '../lib/kinds/kind.js';
import type { ModelState } from '../lib/owners/juju/controller/model-states.js';
import type { JujuTerms } from '../lib/owners/juju/destroy-request.js';
import type { BuilderTerms } from './ask-builder.js';
import { unprovided, withNextDelay, withResult, type Subject, type WaitContext } from './waiting.js';

export interface Input extends Subject {
  deadlineMs?: number | undefined;
  /** Absent if no Juju controller is to be asked. */
  juju?: JujuTerms | undefined;
  /** Absent if no management cluster or Magnum is to be asked. */
  builder?: BuilderTerms | undefined;
  /** The controller holds the only credentials for models elsewhere. */
  isNeededElsewhere?: boolean | undefined;
  /** The nodes or stacks, which have a machine each. */
  children?: (Subject & { id: string; patienceMs?: number })[];
}

/** Small, plain and free of secrets: clients and tokens stay behind the actors. */
export interface Context extends Input, WaitContext {
  /** The top-level states entered so far. */
  states: string[];
  /** The phase of the latest round. */
  phase?: Phase | undefined;
  /** The actors of the hosted models that are being removed. */
  hosted: string[];
  /** How asking the owner has ended the run. It takes effect after one more listing, so that the report is true. */
  ownerHalt?: Halt | undefined;
  overdue?: boolean;
  error?: string | undefined;
}

export type ChartEvent =
  | { type: 'interrupt' }
  | { type: 'news'; state: ModelState; awaiting: string[] }
  | { type: `xstate.done.actor.${string}`; actorId: string }
  | { type: `xstate.error.actor.${string}`; error: unknown };

type Args = { context: Context };

export const setting = <Params extends ParameterizedObject['params'] = undefined>(
  change: (context: Context, params: Params, event: ChartEvent) => Partial<Context>,
) =>
  assign<Context, ChartEvent, Params, ChartEvent, never>(({ context, event }, params) =>
    change(context, params, event),
  );

/** The named actors, actions, guards and delays that every teardown's chart has. */
export const spineSetup = {
  types: {} as { context: Context; input: Input; events: ChartEvent },
  actors: { round: unprovided<RoundResult, RoundRequest>() },
  actions: {
    record: setting(({ states }, state: string) => ({ states: [...states, state] })),
    remember: setting((context, { result, phase }: { result: RoundResult; phase: Phase }) => ({
      ...withResult(context, { ...result, halt: result.halt ?? context.ownerHalt }),
      phase,
    })),
    chooseDelay: setting(withNextDelay),
    noteOwnerHalt: setting((_, { halt }: { halt: Halt | undefined }) => ({ ownerHalt: halt })),
    noteOverdue: setting(() => ({ overdue: true })),
    noteError: setting((_, __, event) => {
      const error = 'error' in event ? event.error : undefined;
      return { error: error instanceof Error ? error.stack : String(error) };
    }),
  },
  guards: {
    isDue: ({ context }: Args, phase: Phase) => context.phase !== phase,
    isCleared: ({ context: { result } }: Args, milestones: readonly Milestone[]) =>
      milestones.every((milestone) => result?.left[milestone] === 0),
    isFinished: ({ context: { phase, result } }: Args, its: Phase) =>
      phase === its && (result!.pending === 0 || result!.gaveUp),
    isHalted: ({ context }: Args, outcome: Halt['outcome']) => context.result?.halt?.outcome === outcome,
    endsWithLoss: ({ context: { phase, result } }: Args, its: Phase) =>
      phase === its && !!result!.hasLoss && (result!.proven || result!.gaveUp),
    isProven: ({ context }: Args) => context.phase === 'verify' && context.result!.proven,
    mustGiveUp: ({ context }: Args, phase: Phase) => context.phase === phase && context.result!.gaveUp,
    hasWorkLeft: ({ context: { phase, result } }: Args) =>
      phase === 'verify' && Object.values(result!.left).some((count) => count > 0),
    waitsFor: ({ context }: Args, cause: Cause) => context.result?.cause === cause,
    hasDeadline: ({ context }: Args) => context.deadlineMs !== undefined,
    hasNobodyToAsk: ({ context }: Args) => !context.juju && !context.children?.length,
  },
  delays: {
    backoff: ({ context }: Args) => context.delayMs,
    deadline: ({ context }: Args) => Math.min(context.deadlineMs ?? Infinity, LONGEST_TIMER_MS),
  },
};

export const roundsOf = (run: Run) =>
  fromPromise<RoundResult, RoundRequest>(({ input, signal }) => run.round({ ...input, signal }));
