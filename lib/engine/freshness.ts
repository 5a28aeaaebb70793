import { kindNamed, kindOf } from '../kinds/index.js';
import type { View } from '../kinds/kind.js';
import type { KindName } from '../kinds/resources.js';
import { neededKinds } from '../plan/standings.js';
import { isGuarded, type Job } from './jobs.js';
import { listerOf, type Listing } from './observer.js';

/** How old a listing may be, from its start, when a write that rests on it leaves. */
const USABLE_MS = 10_000;
/**
 * Under a rate limit, listings queue, and take the place of writes. So for each one that must be renewed, they last as
 * long as the limit takes to serve this many requests.
 */
const REQUESTS = { crucial: 3, other: 30 };
const LONGEST_MS = 60_000;
const LEEWAY_MS = 1000;

/**
 * The listings that must be new even under a rate limit: that of the item itself, and those of the data that may go
 * with it. Nothing if all must, since the write lets a service delete by rules of its own.
 */
export function crucialTo(jobs: Job[], view: View): Set<KindName> | undefined {
  const crucial = new Set<KindName>();
  for (const { entry } of jobs.filter((job) => !isGuarded(job))) {
    const { resource } = entry;
    if (kindOf(resource).cascades) return undefined;
    for (const name of neededKinds(resource, view))
      if (name === resource.kind || kindNamed(name).data) crucial.add(listerOf(name));
  }
  return jobs.length > 0 ? crucial : undefined;
}

/** Until when writes may rest on some listings. */
export class Freshness {
  readonly expiresAt: number;
  private readonly expiries: { name: KindName; expiresAt: number; tookMs: number }[];

  /** @param intervalMs The time between two requests under the strictest rate limit, or 0. */
  constructor(listings: Map<KindName, Listing>, planningMs: number, intervalMs: number, crucial?: Set<KindName>) {
    this.expiries = [...listings].map(([name, { beganMs, tookMs }]) => {
      const isCrucial = crucial?.has(name) ?? true;
      const requests = isCrucial ? REQUESTS.crucial * (crucial ?? listings).size : REQUESTS.other * listings.size;
      // One that is slow to come and to be planned on lasts as long again, or nothing could ever be written.
      const usableMs = Math.max(USABLE_MS, 2 * (tookMs + planningMs), Math.min(requests * intervalMs, LONGEST_MS));
      return { name, tookMs, expiresAt: beganMs + usableMs };
    });
    this.expiresAt = Math.min(...this.expiries.map(({ expiresAt }) => expiresAt));
  }

  get isCurrent(): boolean {
    return performance.now() < this.expiresAt;
  }

  /** The listings that expire this soon, and the quicker ones that would expire while those are renewed. */
  expiring(withinMs: number): KindName[] {
    const limit = performance.now() + withinMs;
    const due = this.expiries.filter(({ expiresAt }) => expiresAt <= limit);
    const slowestMs = Math.max(...due.map(({ tookMs }) => tookMs));
    return this.expiries.flatMap(({ name, expiresAt, tookMs }) =>
      tookMs <= slowestMs && expiresAt <= limit + slowestMs + LEEWAY_MS ? name : [],
    );
  }
}
