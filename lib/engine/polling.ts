import { KIND_NAMES, kindOf } from '../kinds/index.js';
import type { KindName } from '../kinds/resources.js';
import { thenYield } from '../late.js';
import type { Cloud } from '../openstack/cloud.js';
import type { Plan } from '../plan/plan.js';
import { neededKinds } from '../plan/standings.js';
import type { Ticks } from './attempts.js';
import { awaitedIn } from './awaited.js';
import { crucialTo, Freshness } from './freshness.js';
import type { Job } from './jobs.js';
import { listerOf, type Listing, type Observer } from './observer.js';
import { kindsWithNews } from './waking.js';

/** While there is something to write, a listing is renewed this long before it gets too old. */
export const RENEW_AHEAD_MS = 5000;
/** Under a rate limit the writes pause for a listing in any case, so nothing is gained by an early one. */
const RENEW_AHEAD_PACED_MS = 500;
const RENEWALS = 5;

/** Decides what to list and when, and keeps a plan of the latest listings. */
export class Polling {
  /** Set by the first `replan`. */
  plan!: Plan;
  /** The ticks at which the latest poll, and the latest complete listing, began. */
  polledAt = 0;
  thoroughAt = 0;
  /** Whether the latest poll got by with no listing. */
  wasCheap = false;
  /** The listings that the plan is of, and how long it took to make. */
  private basis!: [listings: Map<KindName, Listing>, planningMs: number];

  constructor(
    private readonly cloud: Cloud,
    private readonly observer: Observer,
    private readonly ticks: Ticks,
    private readonly makePlan: (earlier: Plan | undefined) => Plan,
  ) {}

  /** How long the plan's listings are good for these writes, or for any. */
  freshnessFor(jobs: Job[] = []): Freshness {
    const intervalMs = this.cloud.session.intervalMs();
    return new Freshness(...this.basis, intervalMs, intervalMs > 0 ? crucialTo(jobs, this.plan.view) : undefined);
  }

  /** How long until the listings behind these writes are to be renewed. */
  untilRenewal(jobs: Job[]): number {
    return this.freshnessFor(jobs).expiresAt - this.aheadMs - performance.now();
  }

  /** Whether the latest poll left out nothing. */
  get isThorough(): boolean {
    return this.thoroughAt >= this.polledAt;
  }

  /** Whether the plan is of a complete listing that began after this tick. */
  isCompleteSince(tick: number): boolean {
    const { observer } = this;
    const counts = (name: KindName): boolean => observer.isThorough(name) && observer.listedAt(name) > tick;
    const planned = this.plan.view.inventory === observer.inventory;
    return this.isThorough && observer.failed.length === 0 && planned && KIND_NAMES.every(counts);
  }

  replan(): void {
    const began = performance.now();
    this.plan = this.makePlan(this.plan);
    this.basis = [this.observer.listings, performance.now() - began];
  }

  /** @param beforePlanning Sees the listing first. */
  async listEverything(beforePlanning?: () => void): Promise<void> {
    this.polledAt = this.thoroughAt = this.ticks.next();
    await this.observe(KIND_NAMES, true);
    await thenYield(() => beforePlanning?.());
    await thenYield(() => this.replan());
    await this.settleDoubts();
  }

  /** Where listings disagree about a claim, the next one has the others to go by, and asks further. */
  async settleDoubts(): Promise<void> {
    const doubted = [...this.plan.entries.values()].filter(
      ({ resource, action }) => action !== 'keep' && kindOf(resource).doubt?.(resource, this.plan.view),
    );
    const names = [...doubted.map(({ resource }) => resource.kind), ...this.newSuspects()];
    if (names.length > 0) await this.list(names);
  }

  private newSuspects(): KindName[] {
    const doomed = [...this.plan.entries.values()].filter(({ action }) => action === 'delete');
    return this.observer.suspectHoldersOf(doomed.map(({ resource }) => resource));
  }

  /** Looks at what we are waiting for, and lists what has changed and what `writing` would soon find too old. */
  async poll(writing: Job[] | undefined, others: KindName[]): Promise<void> {
    const { observer } = this;
    this.polledAt = this.ticks.next();
    const { kinds, resources } = awaitedIn(this.plan);
    const names = [
      ...[...kinds, ...others, ...observer.failed.map(([name]) => name)].filter((name) => observer.isDue(name)),
      ...this.newSuspects(),
      ...(writing ? this.freshnessFor(writing).expiring(this.aheadMs) : []),
    ];
    const listers = new Set(names.map(listerOf));
    const unlisted = [...resources].filter(({ kind }) => !listers.has(listerOf(kind)) && observer.isDue(kind));
    const news = await kindsWithNews(this.cloud, observer, unlisted);
    this.wasCheap = names.length + news.length === 0;
    await this.list([...names, ...news]);
  }

  /**
   * With more to write than a rate limit allows, a poll only holds that up. So until the other listings are due, only
   * the crucial ones are renewed. Says whether that was enough.
   */
  async keepUpWith(writing: Job[]): Promise<boolean> {
    const crucial = crucialTo(writing, this.plan.view);
    const expiring = this.freshnessFor(writing).expiring(this.aheadMs);
    if (expiring.some((name) => !crucial?.has(name))) return false;
    if (expiring.length > 0) await this.list(expiring);
    return true;
  }

  /**
   * Polling is narrow, but no write rests on an old listing. What it cannot do without is listed in this very round,
   * and all else that the owner judges by is recent.
   *
   * @param toBeWritten The writes that are due, and those of them that are not in the queue yet.
   */
  async refreshFor(toBeWritten: () => { due: Job[]; unqueued: Job[] }): Promise<void> {
    const { observer } = this;
    for (let marginMs = this.aheadMs; ; marginMs = -Infinity) {
      const { due, unqueued } = toBeWritten();
      if (due.length === 0) return;
      const needed = new Set(unqueued.flatMap(({ entry }) => neededKinds(entry.resource, this.plan.view)));
      const unpolled = [...needed].filter(
        (name) => observer.listedAt(name) < this.polledAt && !observer.inventory.listFailures.has(name),
      );
      const stale = [...unpolled, ...this.freshnessFor(due).expiring(marginMs)];
      if (stale.length === 0) return this.renewExpired(due);
      await this.list(stale);
    }
  }

  /** Quick listings expire while a slow one runs. Each pass is quicker than the one before, so a few are enough. */
  async renewExpired(jobs?: Job[]): Promise<void> {
    for (let pass = 0; pass < RENEWALS && !this.freshnessFor(jobs).isCurrent; pass++)
      await this.list(this.freshnessFor(jobs).expiring(0));
  }

  private get aheadMs(): number {
    return this.cloud.session.pacing() === 'free' ? RENEW_AHEAD_MS : RENEW_AHEAD_PACED_MS;
  }

  private async list(names: KindName[]): Promise<void> {
    await this.observe(names, false);
    await thenYield(() => this.replan());
  }

  /** Once a whole has been deleted, only a listing begun after that tells which members it has kept. */
  private async observe(names: readonly KindName[], thorough: boolean): Promise<void> {
    const entries = [...((this.plan as Plan | undefined)?.entries.values() ?? [])];
    const wholes = entries.filter(({ resource, delegated }) => kindOf(resource).cascades && !delegated);
    const countLeft = (): number => wholes.filter(({ resource }) => this.observer.inventory.shows(resource)).length;
    await this.observer.list(names, thorough);
    for (let left = wholes.length; countLeft() < left; await this.observer.list(KIND_NAMES, true)) {
      left = countLeft();
      this.polledAt = this.thoroughAt = this.ticks.next();
    }
  }
}
