import { assign, fromPromise, setup } from 'xstate';
import { formatDuration } from '../lib/duration.js';
import { freshPatience, noting, type Patience } from '../lib/engine/patience.js';
import { waitResult, type Cause, type Halt, type RoundResult } from '../lib/engine/round-result.js';
import type { Run } from '../lib/engine/run.js';
import { messageOf, UserError } from '../lib/errors.js';
import { hindrancesTo, type Builder, type BuilderNews } from '../lib/kubernetes/builder.js';
import {
  backoff,
  calling,
  NO_WAIT_YET,
  ofOutput,
  unprovided,
  withNextDelay,
  withResult,
  type WaitContext,
} from './waiting.js';

/** With --force, the builder is given up on after this long with no progress. */
const GRACE_MS = 60_000;

export interface BuilderTerms {
  name: string;
  force: boolean;
  patienceMs: number;
  /** We clear its way before it is asked. */
  clearsFirst: boolean;
  /** The cloud is proven clean, and only its own records are left. */
  isProven?: boolean;
}

type News = Omit<BuilderNews, 'is'> & { is: BuilderNews['is'] | 'hindered' };

export interface BuilderContext extends WaitContext, BuilderTerms {
  patience: Patience;
  is?: News['is'] | 'failing';
  hasBeenAsked?: boolean;
  /** How far the cloud has come, and how far it had when the builder was last told. */
  progress?: number;
  wokenAt?: number | undefined;
  /** Why the latest request failed. */
  refusal?: string | undefined;
  halt?: Halt | undefined;
}

function waitingFor(context: BuilderContext, lines: string[], sign: string, cause: Cause) {
  const patience = noting(context.patience, [sign]);
  const capMs = context.force && !context.isProven ? GRACE_MS : undefined;
  return { ...withResult(context, waitResult(patience, lines, cause, capMs)), patience };
}

const onError = <const Target>(target: Target) =>
  ({
    target,
    actions: { type: 'noteError', params: ({ event }: { event: { error: unknown } }) => event.error },
  }) as const;
const IF_HALTED = { target: 'stopped', guard: 'isHalted' } as const;

/**
 * Has a management cluster or Magnum delete what it built, while we clear what blocks it. It runs a second time once
 * the cloud is proven clean, for the builder's own records. Its output is the end of the run, if it is one.
 */
export const askBuilder = setup({
  types: { context: {} as BuilderContext, input: {} as BuilderTerms, output: {} as { halt: Halt | undefined } },
  actors: {
    secure: unprovided<RoundResult>(),
    clear: unprovided<RoundResult>(),
    look: unprovided<News, { isProven: boolean }>(),
    ask: unprovided<void>(),
    wake: unprovided<void>(),
    stopRebuilding: unprovided<void>(),
    release: unprovided<void>(),
  },
  actions: {
    noteRound: assign(({ context }, { progress, halt }: RoundResult) => ({
      patience: noting(context.patience, [`cloud ${progress}`]),
      halt,
      progress,
    })),
    noteWoken: assign({ wokenAt: ({ context }) => context.progress }),
    noteNews: assign(({ context }, { is, lines, sign }: News) => ({
      ...waitingFor(
        context,
        [...lines, ...(context.refusal ? [context.refusal] : [])],
        sign,
        is === 'working' ? 'deleting' : 'in-use',
      ),
      is,
      hasBeenAsked: context.hasBeenAsked || is === 'working',
    })),
    noteAsked: assign({ hasBeenAsked: true, refusal: undefined }),
    noteError: assign(({ context }, error: unknown) => {
      const refusal = `${context.name}: ${messageOf(error)}`;
      const halt = error instanceof UserError ? ({ outcome: 'stuck', reason: refusal } as const) : undefined;
      return { ...waitingFor(context, [refusal], 'failing', 'api'), is: 'failing' as const, refusal, halt };
    }),
    chooseDelay: assign(({ context }) => withNextDelay(context)),
    stopTheRun: assign(({ context: { name, is, result, force, hasBeenAsked, isProven } }) => {
      const what =
        is === 'hindered'
          ? `${name} was not asked${hasBeenAsked ? ' again' : ''}`
          : `${isProven ? 'the cloud is clean, but ' : ''}${name} has made no progress for ${formatDuration(result!.idleMs)}`;
      const hint = force || is === 'hindered' ? '' : "; to do the rest from the cloud's side, give --force";
      return { halt: { outcome: 'stuck', reason: `${what} (${result!.awaiting.join('; ')})${hint}` } as const };
    }),
  },
  guards: {
    isHalted: ({ context }) => !!context.halt,
    isProven: ({ context }) => !!context.isProven,
    is: ({ context }, is: News['is']) => context.is === is,
    mustGiveUp: ({ context }) => context.result!.gaveUp,
    mayGoOnAlone: ({ context }) =>
      context.result!.gaveUp && context.force && !context.isProven && !!context.hasBeenAsked,
    isWakingDue: ({ context }) => context.wokenAt !== context.progress,
    mayClear: ({ context }) => context.clearsFirst || !!context.hasBeenAsked,
  },
  delays: { backoff: ({ context }) => context.delayMs },
}).createMachine({
  id: 'ask-builder',
  context: ({ input }) => ({ ...input, ...NO_WAIT_YET, label: input.name, patience: freshPatience(input.patienceMs) }),
  output: ({ context: { halt } }) => ({ halt }),
  initial: 'starting',
  states: {
    starting: { always: [{ target: 'looking', guard: 'isProven' }, 'securing'] },
    securing: {
      description: 'Stamp and protect all that must not be lost with what the builder deletes.',
      invoke: { src: 'secure', onDone: { target: 'looking', actions: ofOutput('noteRound') } },
    },
    looking: {
      description: 'Ask the builder what it still has, and check that it would delete nothing that must stay.',
      invoke: {
        src: 'look',
        input: ({ context }) => ({ isProven: !!context.isProven }),
        onDone: { target: 'judging', actions: ofOutput('noteNews') },
        onError: onError('judging'),
      },
    },
    judging: {
      always: [
        IF_HALTED,
        { target: 'released', guard: { type: 'is', params: 'gone' } },
        { target: 'stopping-rebuilds', guard: 'mayGoOnAlone' },
        { target: 'stopped', guard: 'mustGiveUp', actions: 'stopTheRun' },
        { target: 'releasing', guard: 'isProven' },
        { target: 'requesting', guard: { type: 'is', params: 'unasked' } },
        { target: 'clearing-the-way', guard: 'mayClear' },
        'waiting-to-ask',
      ],
    },
    requesting: {
      description: 'Ask the builder to delete it.',
      invoke: {
        src: 'ask',
        onDone: { target: 'waiting-for-builder', actions: 'noteAsked' },
        onError: onError('waiting-to-ask'),
      },
    },
    'clearing-the-way': {
      description: 'Delete what the cluster made for itself, which its builder does not know of.',
      invoke: { src: 'clear', onDone: { target: 'judging-clearing', actions: ofOutput('noteRound') } },
    },
    'judging-clearing': { always: [{ target: 'waking', guard: 'isWakingDue' }, 'waiting-for-builder'] },
    waking: {
      description: 'The cloud has changed, so have the builder try again now.',
      invoke: {
        src: 'wake',
        onDone: { target: 'waiting-for-builder', actions: 'noteWoken' },
        onError: 'waiting-for-builder',
      },
    },
    'waiting-to-ask': backoff('The builder does not answer, or may not be asked yet.', 'starting'),
    'waiting-for-builder': backoff('The builder is deleting what it built.', 'starting'),
    'stopping-rebuilds': {
      description: 'Make sure that the builder will not rebuild what is deleted.',
      invoke: {
        src: 'stopRebuilding',
        onDone: 'going-on-alone',
        onError: { target: 'stopped', actions: [onError('').actions, 'stopTheRun'] },
      },
    },
    releasing: {
      description: 'The cloud is proven clean, so have the builder drop its records.',
      invoke: { src: 'release', onDone: 'waiting-for-builder', onError: onError('waiting-to-ask') },
    },
    released: { type: 'final', description: 'The builder has no record of it.' },
    'going-on-alone': { type: 'final', description: "The run goes on from the cloud's side." },
    stopped: { type: 'final', description: 'The run cannot go on without the builder.' },
  },
});

export function askBuilderFor(run: Run, builder: Builder): typeof askBuilder {
  return askBuilder.provide({
    actors: {
      secure: fromPromise(({ signal }) => run.round({ phase: 'secure', signal })),
      clear: fromPromise(({ signal }) => run.round({ phase: 'remove', signal })),
      look: calling(builder, async ({ isProven }): Promise<News> => {
        const news = (builder.news = await builder.look());
        if (news.is === 'working') run.noteOwnerAsked();
        const lines = news.is === 'unasked' && !isProven ? await hindrancesTo(builder) : [];
        return lines.length > 0 ? { is: 'hindered', lines, sign: news.sign } : news;
      }),
      ask: calling(builder, () => (run.noteOwnerAsked(), builder.ask())),
      wake: calling(builder, async () => builder.wake?.()),
      stopRebuilding: calling(builder, async () => {
        await builder.stopRebuilding();
        run.setup.notes?.push(`Went on without ${builder.name}, which had stalled: ${builder.news!.lines.join('; ')}.`);
      }),
      release: calling(builder, () => builder.release()),
    },
  });
}
