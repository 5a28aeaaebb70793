import { assign, fromPromise, setup } from 'xstate';
import { formatDuration } from '../lib/duration.js';
import { freshPatience, noting, type Patience } from '../lib/engine/patience.js';
import { waitResult, type Cause, type Halt, type RoundResult } from '../lib/engine/round-result.js';
import type { Run } from '../lib/engine/run.js';
import { JujuError, type Meaning } from '../lib/owners/juju/api/errors.js';
import {
  hindranceTo,
  isBlind,
  type DestroyRequest,
  type Hindrance,
  type JujuTerms,
} from '../lib/owners/juju/destroy-request.js';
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

/** After this many calls in a row with no answer, a controller that we can do without counts as dead. */
const SILENT_CALLS = 3;
/** How often in a row we list again, when listings age while we wait for a slower one or the controller. */
const LOOKS = 3;

export interface JujuContext extends WaitContext, JujuTerms {
  /** It starts once the stamps have first held. */
  patience?: Patience;
  /** A request that is `sent` may have arrived. */
  request: 'unsent' | 'sent' | 'answered';
  looks: number;
  silentCalls: number;
  trouble?: Hindrance['is'] | Meaning | undefined;
  /** How the run ends if we give up now. What is binding stops a forced run too. */
  ifGivenUp?: Halt & { isBinding: boolean };
  halt?: Halt | undefined;
}

const awaiting = (context: JujuContext, lines: string[], cause: Cause = 'deleting') =>
  withResult(context, waitResult(context.patience!, lines, cause));

const unprotected = ({ request }: JujuContext, lines: string[]): JujuContext['ifGivenUp'] => ({
  outcome: 'stuck',
  reason: `the controller was not asked${request === 'unsent' ? '' : ' again'}, since it would delete what unmoor could not protect: ${lines.join('; ')}`,
  isBinding: true,
});

const mustStopKilling = ({ mustBeLetIn, request, trouble }: JujuContext): boolean =>
  !!mustBeLetIn && request !== 'answered' && (trouble === 'logged-out' || trouble === 'no-route');

const ON_ERROR = {
  target: 'judging-error',
  guard: 'isJujuError',
  actions: { type: 'noteError', params: ({ event }: { event: { error: unknown } }) => event.error as JujuError },
} as const;
const GIVE_UP = { target: 'giving-up', guard: 'mustGiveUp' } as const;

/** Has a Juju controller destroy something, and waits until it has. Its output is the end of the run, if it is one. */
export const askJuju = setup({
  types: { context: {} as JujuContext, input: {} as JujuTerms, output: {} as { halt: Halt | undefined } },
  actors: {
    secure: unprovided<RoundResult>(),
    list: unprovided<void, { isFirstLook: boolean }>(),
    check: unprovided<Hindrance | undefined>(),
    send: unprovided<void>(),
    poll: unprovided<string[]>(),
  },
  actions: {
    noteSecuring: assign(({ context }, round: RoundResult) => {
      const lines = round.awaiting.length > 0 ? round.awaiting : ['stamps and protections are being written'];
      const own = context.patience && waitResult(context.patience, lines, round.cause);
      const result = { ...round, ...(own && !round.gaveUp && own), pending: round.pending };
      return { ...withResult(context, result), halt: round.halt, ifGivenUp: unprotected(context, lines) };
    }),
    startPatience: assign({ patience: ({ context }) => context.patience ?? freshPatience(context.patienceMs) }),
    noteHindrance: assign(({ context }, hindrance: Hindrance | undefined) => {
      const { is, lines = [] } = hindrance ?? {};
      const wait =
        is === 'doubtful'
          ? awaiting(context, [`Juju is not asked yet, since it would delete ${lines[0]}`], 'api')
          : awaiting(context, lines);
      return { ...wait, trouble: is, ifGivenUp: unprotected(context, lines) };
    }),
    countLook: assign({ looks: ({ context }) => context.looks + 1 }),
    noteRequest: assign((_, request: JujuContext['request']) => ({ request })),
    noteCountdown: assign(({ context }, lines: string[]) => {
      const patience = noting(context.patience!, lines);
      const reason = `controller ${context.controllerName} has made no progress for ${formatDuration(context.patienceMs)} (${lines.join('; ')})`;
      const ifGivenUp = { outcome: 'stuck', reason, isBinding: false } as const;
      return { ...awaiting({ ...context, patience }, lines), patience, silentCalls: 0, ifGivenUp };
    }),
    noteError: assign(({ context }, { meaning, message }: JujuError) => {
      const reason = `controller ${context.controllerName}: ${message}`;
      const isBinding = context.request !== 'answered' && ['blocked', 'has-storage', 'has-models'].includes(meaning);
      const migrated = `the model has been migrated, so nothing more is touched (${reason})`;
      return {
        ...awaiting(context, [reason], 'api'),
        trouble: meaning,
        silentCalls: meaning === 'unreachable' ? context.silentCalls + 1 : 0,
        ifGivenUp: { outcome: 'failed', reason, isBinding } as const,
        halt: meaning === 'migrated' ? ({ outcome: 'failed', reason: migrated } as const) : undefined,
      };
    }),
    chooseDelay: assign(({ context }) => ({ ...withNextDelay(context), looks: 0 })),
    stopTheRun: assign(({ context }) => {
      const { outcome, reason, isBinding } = context.ifGivenUp!;
      const hint =
        context.mode === 'kill' || (context.mode === 'cooperative' && !isBinding)
          ? '; to go on without it, give --force'
          : '';
      return { halt: { outcome, reason: reason + hint } };
    }),
    sayWhyAlone: () => undefined,
  },
  guards: {
    isJujuError: ({ event }) => 'error' in event && event.error instanceof JujuError,
    isHalted: ({ context }) => !!context.halt,
    awaitsNothing: ({ context }) => context.result!.pending === 0,
    mustGiveUp: ({ context }) => context.result!.gaveUp,
    troubleIs: ({ context }, trouble: Hindrance['is']) => context.trouble === trouble,
    mayListAgain: ({ context }) => context.trouble === 'outdated' && context.looks < LOOKS,
    hasBeenAsked: ({ context }) => context.request === 'answered',
    isRefused: ({ context: { request, trouble, mode } }) =>
      request !== 'answered' && (mode === 'kill' || (trouble !== 'unreachable' && trouble !== 'try-again')),
    isDead: ({ context: { mode, silentCalls } }) => ['forced', 'kill'].includes(mode) && silentCalls >= SILENT_CALLS,
    mayGoOnAlone: ({ context }) =>
      context.mode === 'kill' ? !mustStopKilling(context) : context.mode === 'forced' && !context.ifGivenUp!.isBinding,
  },
  delays: { backoff: ({ context }) => context.delayMs },
}).createMachine({
  id: 'ask-juju',
  context: ({ input }) => ({
    ...input,
    ...NO_WAIT_YET,
    label: `Juju controller ${input.controllerName}`,
    request: 'unsent',
    looks: 0,
    silentCalls: 0,
  }),
  output: ({ context: { halt } }) => ({ halt }),
  initial: 'securing',
  states: {
    securing: {
      description: 'Stamp and protect all that must not be lost with what Juju deletes.',
      invoke: { src: 'secure', onDone: { target: 'judging-protection', actions: ofOutput('noteSecuring') } },
    },
    'judging-protection': {
      always: [
        { target: 'stopped', guard: 'isHalted' },
        { target: 'checking', guard: 'awaitsNothing' },
        GIVE_UP,
        'waiting-for-protection',
      ],
    },
    'waiting-for-protection': backoff('Juju is not asked until the stamps, protections and releases hold.', 'securing'),
    checking: {
      description: 'Connect, and check that Juju would delete nothing that must stay.',
      entry: 'startPatience',
      invoke: {
        src: 'check',
        onDone: { target: 'judging-request', actions: ofOutput('noteHindrance') },
        onError: ON_ERROR,
      },
    },
    'judging-request': {
      always: [
        { target: 'requesting', guard: 'awaitsNothing' },
        { target: 'listing', guard: 'mayListAgain' },
        { target: 'giving-up', guard: { type: 'troubleIs', params: 'objection' } },
        GIVE_UP,
        { target: 'waiting-for-protection', guard: { type: 'troubleIs', params: 'unreleased' } },
        'waiting-for-listings',
      ],
    },
    'waiting-for-listings': backoff('Juju is not asked while a listing of the cloud fails or is too old.', 'listing'),
    listing: {
      description: 'List the cloud again.',
      invoke: {
        src: 'list',
        input: ({ context }) => ({ isFirstLook: context.looks === 0 }),
        onDone: { target: 'securing', actions: 'countLook' },
      },
    },
    requesting: {
      description: 'Ask Juju to destroy it.',
      entry: { type: 'noteRequest', params: 'sent' },
      invoke: {
        src: 'send',
        onDone: { target: 'polling', actions: { type: 'noteRequest', params: 'answered' } },
        onError: ON_ERROR,
      },
    },
    polling: {
      description: 'Ask Juju what it still has.',
      invoke: {
        src: 'poll',
        onDone: { target: 'judging-countdown', actions: ofOutput('noteCountdown') },
        onError: ON_ERROR,
      },
    },
    'judging-countdown': { always: [{ target: 'released', guard: 'awaitsNothing' }, GIVE_UP, 'waiting-for-juju'] },
    'waiting-for-juju': backoff('Juju is still removing machines, applications or storage.', 'polling'),
    'judging-error': {
      always: [
        { target: 'stopped', guard: 'isHalted' },
        { target: 'giving-up', guard: 'isRefused' },
        { target: 'giving-up', guard: 'isDead' },
        GIVE_UP,
        'waiting-for-answer',
      ],
    },
    'waiting-for-answer': backoff('The controller does not answer, or answers with an error.', [
      { target: 'polling', guard: 'hasBeenAsked' },
      { target: 'securing' },
    ]),
    'giving-up': {
      always: [
        { target: 'going-on-alone', guard: 'mayGoOnAlone', actions: 'sayWhyAlone' },
        { target: 'stopped', actions: 'stopTheRun' },
      ],
    },
    released: { type: 'final', description: 'Juju has removed all that it knows of.' },
    'going-on-alone': { type: 'final', description: "The run goes on from the cloud's marks alone." },
    stopped: { type: 'final', description: 'The run cannot go on without Juju.' },
  },
});

export function askJujuFor(run: Run, request: DestroyRequest | undefined): typeof askJuju {
  if (!request) return askJuju;
  const {
    projects,
    setup: { notes },
  } = run;
  return askJuju.provide({
    actors: {
      secure: fromPromise(({ signal }) => run.round({ phase: 'secure', signal })),
      list: fromPromise(async ({ input: { isFirstLook }, signal }) => {
        const due = projects.filter((project) => !project.isCurrent || (isFirstLook && isBlind(project)));
        await Promise.all(
          due.map((one) => (isFirstLook ? one.round({ phase: 'relist', signal }) : one.renewExpired())),
        );
      }),
      check: calling(request, () => hindranceTo(request, projects)),
      send: calling(request, () => (run.noteOwnerAsked(), request.send())),
      poll: calling(request, () => request.poll()),
    },
    actions: {
      sayWhyAlone: ({ context }) => notes?.push(`Went on without the controller: ${context.ifGivenUp!.reason}.`),
    },
  });
}
