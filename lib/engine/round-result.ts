import { kindOf } from '../kinds/index.js';
import { MILESTONES, type Milestone } from '../kinds/kind.js';
import { describe, pluralOf } from '../kinds/resources.js';
import { holderGraph, isOutstanding, prospectOf } from '../plan/holders.js';
import type { Entry, Plan } from '../plan/plan.js';
import type { Attempts } from './attempts.js';
import type { Job } from './jobs.js';
import type { Observer } from './observer.js';
import { timeOf, type Patience } from './patience.js';

export type Cause = 'deleting' | 'in-use' | 'api';

/** What a round tells its chart. Small, plain and free of secrets, since it becomes the chart's context. */
export interface RoundResult {
  /** How many claims each milestone still waits for. */
  left: Record<Milestone, number>;
  /** How much of the phase's own work is unfinished. */
  pending: number;
  /** Nothing is left, and a complete listing that began after the last write shows it. */
  proven: boolean;
  /** Waiting longer is pointless: all that is left is hopeless, or patience has run out. */
  gaveUp: boolean;
  cause: Cause;
  /** The first few things that are awaited, in words. */
  awaiting: string[];
  /** The first failure among them. */
  lastError?: string;
  /** Grows with progress. */
  progress: number;
  idleMs: number;
  /** Its poll cost the cloud next to nothing, so the next may come sooner. */
  isCheap?: boolean;
  /** Until patience runs out, or writes under way need a newer listing. */
  remainingMs: number;
  /** The patience that has run out, if that is why it gave up. */
  spentPatienceMs?: number;
  /** Something that was to stay may have been deleted, so the run cannot end well. */
  hasLoss?: boolean;
  halt?: Halt;
}

/** The run must end here. */
export interface Halt {
  outcome: 'failed' | 'stuck';
  reason: string;
}

export interface Wait {
  cause: Cause;
  /** Lazy, since few of thousands are ever shown. */
  say: () => string;
  error?: string;
}

const SHOWN = 5;

export function countLeft(entries: Entry[]): Record<Milestone, number> {
  const left = Object.fromEntries(MILESTONES.map((milestone) => [milestone, 0])) as Record<Milestone, number>;
  for (const entry of entries)
    if (entry.action !== 'keep') left[kindOf((entry.delegated && entry.whole) || entry.resource).milestone]++;
  return left;
}

function waitOnWrite({ resource }: Entry, key: string, attempts: Attempts): Wait {
  const { failure, count = 0 } = attempts.get(key) ?? {};
  const fault = count > 1 ? kindOf(resource).fault?.(resource) : undefined;
  const cause = !failure ? 'deleting' : failure.severity === 'try-again' ? 'api' : 'in-use';
  return {
    cause,
    error: failure?.why ?? fault,
    say: () => `${describe(resource)}: ${failure?.why ?? fault ?? (count > 0 ? 'requested' : 'not requested yet')}`,
  };
}

export const waitsOnJobs = (jobs: Job[], attempts: Attempts): Wait[] =>
  jobs.map(({ entry, key }) => waitOnWrite(entry, key, attempts));

/** All that is still worth waiting for. An entry that waits for another of ours is covered by that one. */
export function waitsOnEntries(entries: Entry[], plan: Plan, attempts: Attempts): Wait[] {
  return entries.filter(isOutstanding).flatMap((entry): Wait[] => {
    const { resource, standing } = entry;
    if (standing.is === 'free') return [waitOnWrite(entry, entry.key, attempts)];
    if (standing.is === 'going') return [{ cause: 'deleting', say: () => `${describe(resource)}: ${standing.why}` }];
    if (standing.is === 'uncertain') return [{ cause: 'api', say: () => `${describe(resource)}: ${standing.why}` }];
    if (prospectOf(entry, plan) !== 'foreign') return [];
    const say = (): string => `${describe(resource)}: held by ${describe(holderGraph(plan).causeOf(resource)!)}`;
    return [{ cause: 'in-use', say }];
  });
}

export const waitsOnListings = (observer: Observer): Wait[] =>
  observer.failed
    .filter(([, { transient }]) => transient)
    .map(([kind, { reason }]) => ({
      cause: 'api',
      error: reason,
      say: () => `the list of ${pluralOf(kind)}: ${reason}`,
    }));

/** Deletions set the pace while any is under way; a failing listing or write is paced on its own meanwhile. */
export const mostPressing = (causes: Cause[]): Cause =>
  (['deleting', 'api', 'in-use'] as const).find((cause) => causes.includes(cause)) ?? 'deleting';

export function summarise(waits: Wait[]): Pick<RoundResult, 'cause' | 'awaiting' | 'lastError'> {
  const cause = mostPressing(waits.map((wait) => wait.cause));
  const first = waits.filter((wait) => wait.cause === cause).slice(0, SHOWN);
  return { cause, awaiting: first.map(({ say }) => say()), lastError: waits.find(({ error }) => error)?.error };
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Work that goes on side by side, as one. It has given up only when nothing is still worth waiting for. */
export function merge(results: RoundResult[]): RoundResult {
  const left = countLeft([]);
  for (const milestone of MILESTONES) left[milestone] = sum(results.map((result) => result.left[milestone]));
  const busy = results.filter(({ pending, gaveUp, awaiting }) => !gaveUp && pending + awaiting.length > 0);
  const first = <Key extends keyof RoundResult>(key: Key) => results.find((result) => result[key] !== undefined)?.[key];
  return {
    left,
    pending: sum(results.map(({ pending }) => pending)),
    proven: results.every(({ proven }) => proven),
    gaveUp: busy.length === 0 && results.some(({ gaveUp }) => gaveUp),
    cause: mostPressing(busy.map(({ cause }) => cause)),
    awaiting: busy.flatMap(({ awaiting }) => awaiting),
    lastError: first('lastError'),
    progress: sum(results.map(({ progress }) => progress)),
    idleMs: busy.length > 0 ? Math.min(...busy.map(({ idleMs }) => idleMs)) : 0,
    isCheap: busy.length > 0 && busy.every(({ isCheap }) => isCheap),
    remainingMs: Math.min(...busy.map(({ remainingMs }) => remainingMs), Number.MAX_SAFE_INTEGER),
    spentPatienceMs: first('spentPatienceMs'),
    hasLoss: first('hasLoss'),
    halt: first('halt'),
  };
}

/** A wait for a living owner, in the terms of a round. */
export function waitResult(patience: Patience, awaiting: string[], cause: Cause, capMs?: number): RoundResult {
  const { isSpent, ...time } = timeOf(patience, capMs);
  const [pending, progress] = [awaiting.length, patience.seen.length];
  const spentPatienceMs = isSpent ? patience.limitMs : undefined;
  return { ...merge([]), ...time, awaiting, cause, pending, progress, proven: false, gaveUp: isSpent, spentPatienceMs };
}
