// What every machine shares: how it shows a wait, how long it backs off, and how it gets its I/O.
import { fromPromise, waitFor, type AnyActorRef } from 'xstate';
import type { Cause, RoundResult } from '../lib/engine/round-result.js';

export interface Subject {
  /** The share of the owner that the machine answers for; all of it if absent. */
  part?: string | undefined;
  /** How the inspector names it. */
  label?: string | undefined;
}

export interface WaitContext extends Subject {
  /** What the machine last saw. */
  result?: RoundResult | undefined;
  /** Backoffs since the last progress. */
  attempt: number;
  delayMs: number;
}

export const NO_WAIT_YET = { attempt: 0, delayMs: 0 };

const BACKOFF: Record<Cause, { firstMs: number; factor: number; longestMs: number }> = {
  deleting: { firstMs: 250, factor: 1.25, longestMs: 5000 },
  'in-use': { firstMs: 500, factor: 1.5, longestMs: 10_000 },
  api: { firstMs: 1000, factor: 2, longestMs: 30_000 },
};
/** For deletions that can be watched at next to no cost. */
const WATCHING = { ...BACKOFF.deleting, factor: 1.03 };
const SHORTEST_MS = 100;

export const withResult = (context: WaitContext, result: RoundResult) => ({
  result,
  attempt: result.progress === context.result?.progress ? context.attempt : 0,
});

export function withNextDelay({ result, attempt }: WaitContext) {
  const { firstMs, factor, longestMs } =
    result!.cause === 'deleting' && result!.isCheap ? WATCHING : BACKOFF[result!.cause];
  const jittered = Math.min(firstMs * factor ** attempt, longestMs) * (0.8 + Math.random() * 0.4);
  return { delayMs: Math.round(Math.max(SHORTEST_MS, Math.min(jittered, result!.remainingMs))), attempt: attempt + 1 };
}

/** A wait that another chart ends. */
export const waiting = (description: string) => ({ description, tags: 'waiting' }) as const;

/** A wait that ends by itself. */
export const backoff = <const Next>(description: string, next: Next) =>
  ({ ...waiting(description), entry: 'chooseDelay', after: { backoff: next } }) as const;

/** An action or guard that is given what the invoked actor has returned. */
export const ofOutput = <const Name>(type: Name) =>
  ({ type, params: <Output>({ event }: { event: { output: Output } }) => event.output }) as const;

export const unprovided = <Output, Input = undefined>() =>
  fromPromise<Output, Input>(() => Promise.reject(new Error('this actor has not been provided')));

/** An actor that uses a living owner's client. It is stopped only when the run ends, so that closes the client. */
export const calling = <Output, Input = undefined>(
  client: { close(): void },
  call: (input: Input) => Promise<Output>,
) =>
  fromPromise<Output, Input>(({ input, signal }) => {
    signal.addEventListener('abort', () => client.close());
    return call(input);
  });

/** Has machines that keep in step with a chart's rounds do their share, and gives them time until each waits again. */
export const advance = (children: AnyActorRef[], type: string, signal: AbortSignal) =>
  Promise.all(
    children.map((child) => {
      child.send({ type });
      const rests = (snapshot: { status: string; hasTag(tag: string): boolean }): boolean =>
        snapshot.status !== 'active' || snapshot.hasTag('waiting');
      return waitFor(child, rests, { signal });
    }),
  );
