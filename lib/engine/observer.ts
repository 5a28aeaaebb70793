import { messageOf } from '../errors.js';
import { kindNamed, kindOf, withAllTheyRead } from '../kinds/index.js';
import { Inventory, type ListFailure } from '../kinds/inventory.js';
import type { ListContext } from '../kinds/kind.js';
import { describe, keyOf, type KindName, type Resource } from '../kinds/resources.js';
import { CloudError } from '../openstack/cloud-error.js';
import type { Cloud } from '../openstack/cloud.js';
import type { ServiceType } from '../openstack/session/index.js';
import type { Ticks } from './attempts.js';
import { isLate } from '../late.js';

export const ESSENTIAL: readonly ServiceType[] = ['compute', 'network'];
const SLOW_MS = 5000;

/** The kind whose request brings this kind's items. */
export function listerOf(name: KindName): KindName {
  const { list } = kindNamed(name);
  return typeof list === 'string' ? list : name;
}

export interface Skipped {
  service: ServiceType;
  reason: string;
  byUser: boolean;
}

export interface ObserverSettings extends Pick<ListContext, 'needsMembers'> {
  skip: readonly ServiceType[];
  /** Told when a listing is slow. */
  warn(line: string): void;
  /** The resources whose absence from a list is no proof that they have gone. */
  mustAskAbout(): Resource[];
  isClaimed: (resource: Resource) => boolean;
}

export interface Listing {
  /** A tick. */
  begunAt: number;
  thorough: boolean;
  beganMs: number;
  tookMs: number;
}

/** Lists one project. Each kind's listing succeeds or fails on its own. */
export class Observer {
  inventory: Inventory;
  readonly skipped: Skipped[] = [];
  /** The kinds that the run cannot do without. */
  private readonly scope: ReadonlySet<KindName>;
  /** Those that are listed too, to name a holder. */
  private readonly suspects = new Set<KindName>();
  private readonly latest = new Map<KindName, Listing>();
  private readonly running = new Map<KindName, Promise<void>>();
  private readonly slow = new Set<ServiceType>();
  private readonly failures = new Map<KindName, { count: number; notBefore: number }>();

  constructor(
    private readonly cloud: Cloud,
    private readonly ticks: Ticks,
    kinds: readonly KindName[],
    private readonly settings: ObserverSettings,
  ) {
    this.scope = withAllTheyRead(kinds, true);
    this.inventory = new Inventory(withAllTheyRead(kinds));
    for (const service of new Set([...this.scope].map((name) => kindNamed(name).service))) {
      const byUser = settings.skip.includes(service);
      if (!byUser && cloud.has(service)) continue;
      const reason = byUser ? 'skipped by --skip-service' : 'the catalog has no such service';
      this.skipped.push({ service, reason, byUser });
      // A service that the cloud lacks has nothing, while one that the user skips may have anything.
      for (const name of [...this.scope].filter((one) => byUser && kindNamed(one).service === service)) {
        this.inventory = this.inventory.withFailure(name, { reason, transient: false, accepted: true });
      }
    }
  }

  /** Begins to list the kinds that may hold one of these, and gives those that are new. */
  suspectHoldersOf(resources: readonly Resource[]): KindName[] {
    const fresh = [...this.inventory.scope].filter((name) => {
      const kind = kindNamed(name);
      if (!kind.mayHold || this.scope.has(name) || this.suspects.has(name)) return false;
      return !this.settings.skip.includes(kind.service) && resources.some((one) => kind.mayHold!(one, this.inventory));
    });
    for (const name of fresh) this.suspects.add(name);
    return fresh;
  }

  /** The tick at which the kind's latest listing began, whether or not it succeeded. */
  listedAt(name: KindName): number {
    return !this.scope.has(name) || this.isSkipped(name) ? Infinity : (this.latest.get(listerOf(name))?.begunAt ?? 0);
  }

  /** The latest listings that have succeeded, by the kind whose request they are. */
  get listings(): Map<KindName, Listing> {
    return new Map([...this.latest].filter(([name]) => this.scope.has(name) && !this.inventory.listFailures.has(name)));
  }

  /** To have asked for a thorough listing is not enough: a slow poll that was still running may have answered. */
  isThorough(name: KindName): boolean {
    return !this.scope.has(name) || this.isSkipped(name) || this.latest.get(listerOf(name))?.thorough === true;
  }

  /** The kinds whose latest listing failed. */
  get failed(): [KindName, ListFailure][] {
    return [...this.inventory.listFailures].filter(([name]) => !this.isSkipped(name));
  }

  /** A failing service is asked less and less often, so that it does not slow the work on the others. */
  isDue(name: KindName): boolean {
    return performance.now() >= (this.failures.get(listerOf(name))?.notBefore ?? 0);
  }

  /** @param thorough Leave out no request, as a listing that is to be the proof must not. */
  async list(names: Iterable<KindName>, thorough: boolean): Promise<void> {
    const listers = new Set([...names].filter((name) => !this.isSkipped(name)).map(listerOf));
    await Promise.all([...listers].map((lister) => this.awaitListing(lister, thorough)));
  }

  private async awaitListing(lister: KindName, thorough: boolean): Promise<void> {
    const listing =
      this.running.get(lister) ?? this.listOne(lister, thorough).finally(() => this.running.delete(lister));
    this.running.set(lister, listing);
    // A service that has failed already, and now hangs, must not hold up the work on the others.
    if (!(await isLate(listing, SLOW_MS)) || this.failures.has(lister)) return;
    const { service } = kindNamed(lister);
    if (!this.slow.has(service)) {
      this.slow.add(service);
      const hint = ESSENTIAL.includes(service) ? '' : ` To go on without it, give --skip-service ${service}.`;
      this.settings.warn(`Still waiting for ${service} at ${this.cloud.session.endpoint(service)}.${hint}`);
    }
    await listing;
  }

  private async listOne(lister: KindName, thorough: boolean): Promise<void> {
    const { list } = kindNamed(lister);
    if (typeof list === 'string') return;
    const names = [...this.scope, ...this.suspects].filter((name) => listerOf(name) === lister);
    const [tick, began] = [this.ticks.next(), performance.now()];
    try {
      const items = await list(this.cloud, {
        previous: this.inventory,
        scope: this.scope,
        thorough,
        isClaimed: this.settings.isClaimed,
        needsMembers: this.settings.needsMembers,
      });
      await this.confirmAbsences(names, items);
      for (const name of names) {
        const ofKind = items.filter(({ kind }) => kind === name);
        this.inventory = this.inventory.withListing(name, ofKind);
      }
      this.failures.delete(lister);
    } catch (error) {
      const known = error instanceof CloudError ? error : undefined;
      const failure = { reason: known?.describe() ?? messageOf(error), transient: known?.transient ?? true };
      for (const name of names)
        this.inventory = this.scope.has(name)
          ? this.inventory.withFailure(name, failure)
          : this.inventory.without(name);
      const count = (this.failures.get(lister)?.count ?? 0) + 1;
      const now = performance.now();
      const pause = Math.max(Math.min(250 * 2 ** count, 15_000), now - began, known?.details.retryAfterMs ?? 0);
      this.failures.set(lister, { count, notBefore: now + pause });
    }
    this.latest.set(lister, { begunAt: tick, thorough, beganMs: began, tookMs: performance.now() - began });
  }

  /** Fails a listing that has dropped a resource which still exists. */
  private async confirmAbsences(names: KindName[], items: Resource[]): Promise<void> {
    const wereListed = this.settings
      .mustAskAbout()
      .filter(({ kind, id }) => names.includes(kind) && this.inventory.get(kind, id));
    if (wereListed.length === 0) return;
    const listed = new Set(items.map(keyOf));
    const confirm = async (resource: Resource): Promise<void> => {
      const kind = kindOf(resource);
      if (!(await kind.exists(this.cloud, resource))) return;
      throw new CloudError(`the list leaves out ${describe(resource)}, which still exists`, { service: kind.service });
    };
    await Promise.all(wereListed.filter((resource) => !listed.has(keyOf(resource))).map(confirm));
  }

  private isSkipped(name: KindName): boolean {
    if (!this.scope.has(name)) return !this.suspects.has(name);
    return this.skipped.some(({ service }) => service === kindNamed(name).service);
  }
}
