import { kindOf } from '../kinds/index.js';
import type { Step } from '../kinds/kind.js';
import type { Owner } from '../plan/owner.js';
import { prospectOf } from '../plan/holders.js';
import type { Entry, Plan } from '../plan/plan.js';
import { stampSteps } from '../plan/stamping.js';
import type { Attempts } from './attempts.js';

/**
 * What a round may write:
 * - `prepare`: stamps and protections only;
 * - `secure`: the same, but all of them and until they hold, since the owner is about to delete things;
 * - `ask`: nothing, as the owner is at work;
 * - `relist`: nothing, but all is listed and the wait starts anew, since the owner has been at work;
 * - `stop`: only what stops a creator of new resources;
 * - `remove`: whatever is free;
 * - `verify`: nothing.
 */
export type Phase = 'prepare' | 'secure' | 'ask' | 'relist' | 'stop' | 'remove' | 'verify';

/** The writes for one entry, in order. With no steps, there is only something to wait for. */
export interface Job {
  entry: Entry;
  /** Where its attempts are filed. A job that is allowed to fail has a key of its own. */
  key: string;
  purpose: string;
  steps: Step[];
  /** It is tried once. If that fails, the removal that needs it tries again. */
  once?: boolean;
}

/**
 * Whether an older listing is less of a risk than usual. A stamp or a protection deletes nothing, and Neutron refuses
 * to delete what has changed.
 */
export function isGuarded({ entry, key, steps }: Job): boolean {
  const { resource, action, delegated, needsUnstamp, prepare } = entry;
  if (key === stampKey(entry.key)) return !needsUnstamp;
  if (steps === prepare) return true;
  const isDeletion = key === entry.key && action === 'delete' && !delegated;
  return isDeletion && !!kindOf(resource).checksRevision && resource.revision !== undefined;
}

const purposeOf = (steps: Step[]): string => [...new Set(steps.map(({ does }) => does))].join(', ');

const job = (entry: Entry, key: string, steps: Step[]): Job => ({
  entry,
  key,
  steps,
  purpose: purposeOf(steps),
});

const isActive = ({ standing }: Entry): boolean => ['free', 'held', 'going'].includes(standing.is);

export const stampKey = (key: string): string => `stamp ${key}`;

/** Stamps that tie a marked resource to its owner, or that come off, until the cloud has taken them. */
function ownerStamps(entries: Entry[], owner: Owner, attempts: Attempts): Job[] {
  return entries.flatMap((entry) => {
    const steps = !entry.via || entry.delegated || entry.needsUnstamp ? stampSteps(entry, owner) : [];
    if (steps.length === 0) return [];
    const key = stampKey(entry.key);
    const last = attempts.get(key);
    const settled =
      last?.purpose === purposeOf(steps) &&
      last.endedAt !== Infinity &&
      (entry.needsUnstamp ? last.failure?.severity !== 'try-again' : !last.failure);
    return settled ? [] : [job(entry, key, steps)];
  });
}

const removal = (entry: Entry): Job[] =>
  entry.standing.is === 'free' ? [job(entry, entry.key, [...entry.prepare, ...entry.standing.steps])] : [];

/** All that must hold before a living owner deletes things by its own rules. */
function securing(entries: Entry[], plan: Plan, stamps: Job[], attempts: Attempts): Job[] {
  // The owner would cut the link that we could keep. So what refuses its stamp is deleted first, if it can be.
  const goesFirst = ({ key, holdsLink, standing }: Entry): boolean =>
    !!holdsLink && standing.is === 'free' && attempts.get(stampKey(key))?.failure?.severity !== 'try-again';
  const isNeeded = ({ entry }: Job): boolean => !entry.unstamped || (!!entry.holdsLink && !goesFirst(entry));
  const jobs = entries.flatMap((entry) => {
    if (goesFirst(entry)) return removal(entry);
    const { resource, action, prepare } = entry;
    const kind = kindOf(resource);
    const handOver = action === 'delete' && isActive(entry) ? kind.handOver?.(resource) : [];
    // Juju deletes whatever still has its marks, attached or not.
    const release = action === 'release' && isActive(entry) ? kind.release?.(resource, entry.release!, plan.view) : [];
    const steps = [...prepare, ...(handOver ?? []), ...(release ?? [])];
    return steps.length > 0 ? [job(entry, entry.key, steps)] : [];
  });
  const awaited = ({ entry, ...rest }: Job): Job =>
    entry.unstamped && entry.standing.is === 'going' ? job(entry, entry.key, []) : { entry, ...rest };
  return [...stamps.filter(isNeeded).map(awaited), ...jobs];
}

/** The work of one phase among these entries, whether or not it is due yet. */
export function jobsFor(phase: Phase, entries: Entry[], plan: Plan, owner: Owner, attempts: Attempts): Job[] {
  switch (phase) {
    case 'prepare': {
      // A removal that may never happen gets its stamps later, if it does.
      const coming = entries.filter(
        (entry) =>
          entry.prepare.length > 0 && isActive(entry) && !entry.tentative && prospectOf(entry, plan) === 'ours',
      );
      const jobs = [
        ...ownerStamps(entries, owner, attempts),
        ...coming.map((entry) => job(entry, entry.key, entry.prepare)),
      ];
      return jobs.map((one) => ({ ...one, once: true }));
    }
    case 'secure':
      return securing(entries, plan, ownerStamps(entries, owner, attempts), attempts);
    case 'stop':
      return entries.flatMap((entry) => {
        const key = `stop ${entry.key}`;
        const mayStop =
          entry.creator && mayBeStopped(entry, plan) && attempts.get(key)?.failure?.severity !== 'hopeless';
        const steps = mayStop && kindOf(entry.resource).stop?.(entry.resource);
        return steps ? [job(entry, key, steps)] : [];
      });
    case 'remove': {
      const stamps = ownerStamps(entries, owner, attempts);
      // Once a stamp has failed, the plan holds just the link that it was to replace.
      const unanswered = new Set(stamps.flatMap(({ entry }) => (entry.unstamped ? [] : entry.part)));
      const isHopeful = ({ key }: Job): boolean => attempts.get(key)?.failure?.severity !== 'hopeless';
      return [...stamps.filter(isHopeful), ...entries.filter(({ part }) => !unanswered.has(part)).flatMap(removal)];
    }
    case 'ask':
    case 'relist':
    case 'verify':
      return [];
  }
}

/** A creator that only waits for a listing is stopped all the same. A locked one is not touched. */
function mayBeStopped({ resource, standing }: Entry, plan: Plan): boolean {
  return standing.is !== 'going' && !kindOf(resource).obstacle?.(resource, plan.view);
}
