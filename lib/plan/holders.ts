import { kindOf } from '../kinds/index.js';
import type { Hold } from '../kinds/kind.js';
import { keyOf, type Resource } from '../kinds/resources.js';
import type { Entry, Plan } from './plan.js';

/** One link in a chain of holders, with all that holds the holder in turn. */
export interface Holder extends Hold {
  /** Absent when the holder is foreign. */
  entry: Entry | undefined;
  holders: Holder[];
}

export const isOutstanding = ({ standing }: Entry): boolean => standing.is !== 'kept';

/** Whether this teardown means to get the holder out of the way. */
export const isOurs = ({ entry }: Holder): boolean => entry?.action === 'delete' || entry?.action === 'release';

/** The tree of all that holds a resource, ours or foreign. */
export function holdersOf(resource: Resource, plan: Plan, path: readonly Resource[] = []): Holder[] {
  const entry = plan.entries.get(keyOf(resource));
  const planned = entry && entry.action !== 'keep';
  if (planned && entry.standing.is !== 'held') return [];
  const holds = entry?.standing.is === 'held' ? entry.standing.holds : kindOf(resource).holds(resource, plan.view);
  const walked = [...path, resource];
  return holds
    .filter(({ by }) => !walked.includes(by))
    .map((hold) => ({ ...hold, entry: plan.entries.get(keyOf(hold.by)), holders: holdersOf(hold.by, plan, walked) }));
}

export const flatten = (holders: Holder[]): Holder[] => holders.flatMap((one) => [one, ...flatten(one.holders)]);

/**
 * What an outstanding entry comes down to:
 * - `hopeless`: it, or something that holds it, is left for good;
 * - `foreign`: someone else must let go;
 * - `ours`: our own work will free it.
 */
export type Prospect = 'hopeless' | 'foreign' | 'ours';

export function prospectOf(entry: Entry, plan: Plan): Prospect {
  if (entry.standing.is !== 'held') return entry.standing.is === 'left' ? 'hopeless' : 'ours';
  const holders = flatten(holdersOf(entry.resource, plan));
  if (holders.some((holder) => holder.entry?.standing.is === 'left')) return 'hopeless';
  return holders.every(isOurs) ? 'ours' : 'foreign';
}
