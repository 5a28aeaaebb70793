import { kindOf } from '../kinds/index.js';
import type { Step } from '../kinds/kind.js';
import type { Owner } from '../owners/owner.js';
import { prospectOf } from '../plan/holders.js';
import type { Entry, Plan } from '../plan/plan.js';
import { stampSteps } from '../plan/stamping.js';
import type { Attempts } from './attempts.js';

/**
 * What a round may write:
 * - `prepare`: stamps and protections only;
 * - `secure`: the same, but all of them and until they hold, since the owner is about to delete things;
 * - `ask`: nothing, as the owner is at work;
 * - `stop`: only what stops a creator of new resources;
 * - `remove`: whatever is free;
 * - `verify`: nothing.
 */
export type Phase = 'prepare' | 'secure' | 'ask' | 'stop' | 'remove' | 'verify';

/** The writes for one entry, in order. With no steps, there is only something to wait for. */
export interface Job {
  entry: Entry;
  /** Where its attempts are filed. A job that is allowed to fail has a key of its own. */
  key: string;
  purpose: string;
  steps: Step[];
}

const purposeOf = (steps: Step[]): string => [...new Set(steps.map(({ does }) => does))].join(', ');

const job = (entry: Entry, key: string, steps: Step[]): Job => ({
  entry,
  key,
  steps,
  purpose: purposeOf(steps),
});

const isActive = ({ standing }: Entry): boolean => ['free', 'held', 'going'].includes(standing.is);

/** Stamps that tie a marked resource to its owner, or that come off. Unless it is required, one that the cloud refuses holds up nothing. */
function ownerStamps(entries: Entry[], owner: Owner, attempts: Attempts): Job[] {
  return entries.flatMap((entry) => {
    const key = `stamp ${entry.key}`;
    const steps = !entry.via || entry.reprieved ? stampSteps(entry, owner) : [];
    const last = attempts.get(key);
    const settled =
      last?.purpose === purposeOf(steps) &&
      last.endedAt !== Infinity &&
      (entry.stamp === 'required' ? !last.failure : last.failure?.verdict !== 'try-again');
    return steps.length > 0 && !settled ? [job(entry, key, steps)] : [];
  });
}

/** The work of one phase among these entries, whether or not it is due yet. */
export function jobsFor(phase: Phase, entries: Entry[], plan: Plan, owner: Owner, attempts: Attempts): Job[] {
  switch (phase) {
    case 'prepare': {
      const untried = entries.filter((entry) => entry.prepare.length > 0 && !attempts.get(entry.key));
      // A removal that may never happen gets its stamps later, if it does.
      const coming = untried.filter(
        (entry) => isActive(entry) && !entry.tentative && prospectOf(entry, plan) === 'ours',
      );
      const stamps = ownerStamps(entries, owner, attempts).filter(({ key }) => !attempts.get(key));
      return [...stamps, ...coming.map((entry) => job(entry, entry.key, entry.prepare))];
    }
    case 'secure': {
      const jobs = entries.flatMap((entry) => {
        const handOver =
          entry.action === 'delete' && isActive(entry) ? (kindOf(entry.resource).handOver?.(entry.resource) ?? []) : [];
        // Juju releases the storage that it knows of, and then deletes whatever still has its marks.
        const release = entry.action === 'release' && entry.standing.is === 'free' ? entry.standing.steps : [];
        const steps = [...entry.prepare, ...handOver, ...release];
        return steps.length > 0 ? [job(entry, entry.key, steps)] : [];
      });
      return [...ownerStamps(entries, owner, attempts), ...jobs];
    }
    case 'stop':
      return entries.flatMap((entry) => {
        const key = `stop ${entry.key}`;
        const mayStop =
          entry.creator && mayBeStopped(entry, plan) && attempts.get(key)?.failure?.verdict !== 'hopeless';
        const steps = mayStop && kindOf(entry.resource).stop?.(entry.resource);
        return steps ? [job(entry, key, steps)] : [];
      });
    case 'remove': {
      const stamps = ownerStamps(entries, owner, attempts);
      const unstamped = new Set(stamps.map(({ entry }) => entry.part));
      const removals = entries.flatMap((entry) =>
        entry.standing.is === 'free' && !unstamped.has(entry.part)
          ? [job(entry, entry.key, [...entry.prepare, ...entry.standing.steps])]
          : [],
      );
      return [...stamps, ...removals];
    }
    case 'ask':
    case 'verify':
      return [];
  }
}

/** A creator that only waits for a listing is stopped all the same. A locked one is not touched. */
function mayBeStopped({ resource, standing }: Entry, plan: Plan): boolean {
  return standing.is !== 'going' && !kindOf(resource).obstacle?.(resource, plan.view);
}
