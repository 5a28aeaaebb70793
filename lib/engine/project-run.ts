import pLimit from 'p-limit';
import { UserError } from '../errors.js';
import { INFRASTRUCTURE_KINDS, kindNamed } from '../kinds/index.js';
import type { Choices } from '../kinds/kind.js';
import { keyOf, pluralOf, type Resource } from '../kinds/resources.js';
import { groupBy } from '../maps.js';
import type { Cloud } from '../openstack/cloud.js';
import type { Owner } from '../plan/owner.js';
import { isInProject } from '../plan/claims.js';
import { isOutstanding } from '../plan/holders.js';
import { makePlan, type Entry, type Plan } from '../plan/plan.js';
import { Attempts, Ticks } from './attempts.js';
import { isLate } from '../late.js';
import { Dispatcher, type JobLookup } from './dispatcher.js';
import type { OpenstackLogin } from './advice.js';
import { HolderStacks } from './holder-stacks.js';
import { GivingUp } from './giving-up.js';
import { jobsFor, stampKey, type Job, type Phase } from './jobs.js';
import { Ledger } from './ledger.js';
import { ESSENTIAL, Observer, type ObserverSettings } from './observer.js';
import {
  countLeft,
  summarise,
  waitsOnEntries,
  waitsOnJobs,
  waitsOnListings,
  type RoundResult,
  type Wait,
} from './round-result.js';
import { timeOf } from './patience.js';
import { Polling, RENEW_AHEAD_MS } from './polling.js';

export interface TeardownSettings extends Pick<ObserverSettings, 'skip' | 'warn'> {
  choices: Choices;
  patienceMs: number;
  login: OpenstackLogin;
}

export interface RoundRequest {
  phase: Phase;
  /** One part of the owner, or all of it. */
  part?: string;
  /** The keys of the resources that another chart asks for. */
  except?: readonly string[];
  /** Ends the round, and withdraws its writes that have not left yet. */
  signal?: AbortSignal;
}

/** A slow write goes on in the background after this long, so that it holds up nothing else. */
const WAIT_FOR_WRITES_MS = 2000;
/** How long the listing that the user was shown may serve the first round. */
const PREVIEW_SERVES_MS = 1000;

/** The work behind the charts of one owner in one project: observe, claim, plan, act. */
export class ProjectRun<ItsOwner extends Owner = Owner> {
  readonly attempts: Attempts;
  readonly observer: Observer;
  readonly ledger: Ledger;
  readonly holderStacks: HolderStacks;
  /** Something has been lost with no warning in the plan, so nothing more is written. */
  mustStop = false;

  private readonly ticks = new Ticks();
  /** For each chart, the tick at which its last round ended. */
  private readonly roundEndedAt = new Map<string | undefined, number>();
  private readonly givingUp: GivingUp;
  private readonly polling: Polling;
  private readonly dispatcher: Dispatcher;
  private readonly jobsByRequest = new Map<string, Map<string, Job>>();
  private parts = new Map<string, Entry[]>();
  /** Charts take turns, so that one listing serves all that were waiting for it. */
  private readonly inTurn = pLimit(1);
  private previewedAt = 0;
  private staleBefore = 0;

  constructor(
    readonly cloud: Cloud,
    public owner: ItsOwner,
    readonly settings: TeardownSettings,
  ) {
    this.attempts = new Attempts(cloud, this.ticks);
    this.observer = new Observer(cloud, this.ticks, owner.kinds, {
      ...settings,
      needsMembers: owner.needsMembers,
      mustAskAbout: () => this.mustAskAbout(),
      isClaimed: (resource) => (this.plan as Plan | undefined)?.view.actionOn(resource) === 'delete',
    });
    this.polling = new Polling(cloud, this.observer, this.ticks, (earlier) => this.judge(earlier));
    this.holderStacks = new HolderStacks(cloud);
    this.ledger = new Ledger(settings.patienceMs);
    this.givingUp = new GivingUp(this.ledger, this.attempts);
    this.dispatcher = new Dispatcher(this.attempts, this.ledger, (service) => cloud.session.concurrency(service));
  }

  /** There is one after `preview`, which comes first. */
  get plan(): Plan {
    return this.polling.plan;
  }

  /** Whether the plan rests on listings that are new enough for a write. */
  get isCurrent(): boolean {
    return this.polling.freshnessFor().isCurrent;
  }

  /** Lists everything and plans, with no write. */
  async preview(): Promise<void> {
    await this.polling.listEverything(() => {
      for (const [name, { reason }] of this.observer.inventory.listFailures) {
        if (!ESSENTIAL.includes(kindNamed(name).service) || !INFRASTRUCTURE_KINDS.includes(name)) continue;
        throw new UserError(`Cannot list ${pluralOf(name)}, so nothing was changed: ${reason}`);
      }
      this.owner = this.owner.pinnedTo?.(this.ownResources()) ?? this.owner;
    });
    this.previewedAt = performance.now();
  }

  /** Call when the user has agreed: the time that they took is not the cloud's. */
  begin(): void {
    if (performance.now() - this.previewedAt > PREVIEW_SERVES_MS) this.staleBefore = this.ticks.next();
    this.ledger.restart();
  }

  renewExpired(): Promise<void> {
    return this.inTurn(() => this.polling.renewExpired());
  }

  /** What the latest listings show of this project, whoever it belongs to. */
  ownResources(): Resource[] {
    return [...this.observer.inventory.everything()].filter((one) => isInProject(one, this.cloud.projectId));
  }

  hasPart(part: string): boolean {
    return this.parts.has(part);
  }

  /** What the `secure` phase has not managed, in words. */
  unsecured(): string[] {
    return summarise(this.waits({ phase: 'secure' })).awaiting;
  }

  /** An entry as it stands once the rounds that have begun have listed the cloud. */
  latestEntry(key: string): Promise<Entry | undefined> {
    return this.inTurn(() => this.plan.entries.get(key));
  }

  get partIds(): string[] {
    return [...this.parts.keys()];
  }

  /** Whether a part has work and no creator, and so goes first. */
  hostsPart(part: string): boolean {
    const entries = this.entriesOf(part);
    return entries.some(({ action }) => action !== 'keep') && !entries.some(({ creator }) => creator);
  }

  async round(request: RoundRequest): Promise<RoundResult> {
    const since = Math.max(this.roundEndedAt.get(request.part) ?? 0, this.staleBefore);
    const { gaveUp, writes } = await this.inTurn(async () => {
      request.signal?.throwIfAborted();
      // A write that was dropped from the queue is offered again, but new work waits for a poll.
      const backlog = this.isBehind && !timeOf(this.ledger.patience).isSpent ? this.writes(request) : [];
      const isCatchingUp = backlog.length > 0 && (await this.polling.keepUpWith(backlog));
      if (!isCatchingUp) await this.observe(request, since);
      const gaveUp = !isCatchingUp && this.polling.isThorough && this.mustGiveUp(request);
      const lookUp = this.jobLookup(request);
      const isOpen = ({ key }: Job): boolean =>
        !this.dispatcher.has(key) &&
        !request.except?.includes(key) &&
        (!isCatchingUp || this.dispatcher.isUnanswered(key));
      const due = gaveUp ? [] : this.dueJobs(request).filter(isOpen);
      if (due.length > 0 && !this.polling.freshnessFor(due).isCurrent) this.passOver(due);
      const writes = due.map((job) => this.dispatcher.offer(job, lookUp));
      return { gaveUp, writes };
    });
    if (this.isBehind) {
      await isLate(
        this.dispatcher.idle(),
        Math.min(WAIT_FOR_WRITES_MS, this.polling.untilRenewal(this.writes(request))),
      );
    } else await isLate(Promise.all(writes), WAIT_FOR_WRITES_MS);

    const { phase, part } = request;
    const entries = this.entriesOf(part);
    if (gaveUp && part !== undefined) this.givingUp.giveUpOn(part);
    const pending = this.isPreparing(request) ? this.jobs(request).length : entries.filter(isOutstanding).length;
    // A phase that had nothing to do leaves its listing to the next one.
    if (phase === 'remove' || writes.length + pending > 0) this.roundEndedAt.set(part, this.ticks.next());
    const { idleMs, remainingMs, isSpent } = timeOf(this.ledger.patience);
    return {
      left: countLeft(entries),
      pending,
      proven: phase === 'verify' && pending === 0 && (part !== undefined || this.hasProof()),
      gaveUp,
      ...summarise(this.waits(request)),
      progress: this.ledger.progressOf(part),
      idleMs,
      isCheap: this.polling.wasCheap,
      remainingMs: Math.min(remainingMs, this.dispatcher.isBusy ? RENEW_AHEAD_MS / 2 : Infinity),
      spentPatienceMs:
        gaveUp && (isSpent || this.givingUp.hasStuckParts(this.plan)) ? this.settings.patienceMs : undefined,
    };
  }

  /** A write that can never be sent must use up the patience like one that fails. */
  private passOver(jobs: Job[]): void {
    for (const { entry, purpose } of jobs) this.ledger.note(entry.key, purpose);
    this.settings.warn("The cloud's lists took so long that they were out of date, so this round wrote nothing.");
  }

  private async observe(request: RoundRequest, since: number): Promise<void> {
    // A part is verified with the whole, at the end: a complete listing for each would be most of the run's requests.
    if (request.phase === 'verify' && request.part !== undefined) return;
    const needsProof = request.phase === 'verify' && !this.hasProof();
    const { polling } = this;
    if (request.phase === 'relist') {
      this.ledger.restart();
      await polling.listEverything();
      return polling.renewExpired();
    }
    if (needsProof || polling.thoroughAt < this.staleBefore) await polling.listEverything();
    else if (polling.polledAt < since)
      await polling.poll(this.dispatcher.isBusy ? this.writes(request) : undefined, this.ledger.kindsToConfirm());
    await polling.refreshFor(() => {
      const due = this.dueJobs(request);
      return { due, unqueued: due.filter(({ key }) => !this.dispatcher.has(key)) };
    });
    // A verdict of "stuck" rests on a complete listing.
    if (!polling.isThorough && this.mustGiveUp(request)) await polling.listEverything();
  }

  private get isBehind(): boolean {
    return this.dispatcher.isBusy && this.cloud.session.pacing() === 'behind';
  }

  /** The jobs that have been offered, and not answered yet. */
  private writes(request: RoundRequest): Job[] {
    return this.allJobs(request).filter(({ key }) => this.dispatcher.isUnanswered(key));
  }

  /** What was to stay, and what the cloud last refused to delete. */
  private mustAskAbout(): Resource[] {
    return this.ledger
      .entries()
      .filter(({ action, key }) => action !== 'delete' || this.attempts.get(key)?.failure)
      .map(({ resource }) => resource);
  }

  /** Whether the latest listing was complete and began after the last write. */
  hasProof(): boolean {
    return !this.dispatcher.isBusy && this.polling.isCompleteSince(this.attempts.lastWriteAt);
  }

  /** Owners are pure, so what has been learnt since the plan comes as a new one. It judges the latest listings. */
  setOwner(owner: ItsOwner): void {
    this.owner = owner;
    this.polling.replan();
  }

  /** For an owner that could be told only from the preview. Its new claims get the same second look as the first. */
  async previewFor(owner: ItsOwner): Promise<void> {
    this.setOwner(owner);
    await this.polling.settleDoubts();
  }

  private judge(earlier: Plan | undefined): Plan {
    const failureOf = (resource: Resource) => this.attempts.get(keyOf(resource))?.failure;
    const isListedSince = (resource: Resource): boolean =>
      this.observer.listedAt(resource.kind) > (this.attempts.get(keyOf(resource))?.endedAt ?? 0);
    const plan = makePlan({
      owner: this.owner,
      projectId: this.cloud.projectId,
      inventory: this.observer.inventory,
      choices: this.settings.choices,
      beganAt: this.cloud.session.openedAt,
      earlier: earlier?.entries ?? new Map(),
      failureOf: (resource) => failureOf(resource)?.error,
      timesAskedInVain: (resource) => (isListedSince(resource) ? this.attempts.streakOf(keyOf(resource)) : 0),
      hasOutlivedDeletion: (resource) => {
        const last = this.attempts.get(keyOf(resource));
        return !!last?.purpose.endsWith('delete it') && !last.failure && isListedSince(resource);
      },
      refusedFor: (resource) => (failureOf(resource)?.severity === 'hopeless' ? failureOf(resource)?.why : undefined),
      stampFailureOf: (resource) => this.attempts.get(stampKey(keyOf(resource)))?.failure?.why,
    });
    this.ledger.record(plan);
    this.jobsByRequest.clear();
    this.parts = groupBy(plan.entries.values(), ({ part }) => part);
    this.mustStop = this.ledger.losses().some(({ tentative }) => !tentative);
    return plan;
  }

  entriesOf(part?: string): Entry[] {
    return part === undefined ? [...this.plan.entries.values()] : (this.parts.get(part) ?? []);
  }

  private allJobs({ phase, part }: RoundRequest): Job[] {
    return jobsFor(phase, this.entriesOf(part), this.plan, this.owner, this.attempts);
  }

  private jobs(request: RoundRequest): Job[] {
    return this.allJobs(request).filter(({ key, once }) => !once || !this.attempts.get(key));
  }

  /** Serves one round's jobs from whichever plan is current when each is sent. */
  private jobLookup(request: RoundRequest): JobLookup {
    const name = `${request.phase} ${request.part}`;
    this.jobsByRequest.delete(name);
    return (key) => {
      if (this.mustStop || request.signal?.aborted) return undefined;
      if (!this.jobsByRequest.has(name))
        this.jobsByRequest.set(name, new Map(this.allJobs(request).map((job) => [job.key, job])));
      const job = this.jobsByRequest.get(name)!.get(key);
      return job && this.polling.freshnessFor([job]).isCurrent ? job : undefined;
    };
  }

  /** A write is repeated only after a listing that could have shown its effect. */
  private dueJobs(request: RoundRequest): Job[] {
    return this.jobs(request).filter(
      ({ key, purpose, steps }) =>
        steps.length > 0 &&
        this.attempts.isDue(key, purpose) &&
        (this.attempts.get(key)?.endedAt ?? 0) < this.polling.polledAt,
    );
  }

  private isPreparing({ phase }: RoundRequest): boolean {
    return phase !== 'remove' && phase !== 'verify';
  }

  private waits(request: RoundRequest): Wait[] {
    if (this.isPreparing(request)) return waitsOnJobs(this.jobs(request), this.attempts);
    const waits = waitsOnEntries(this.entriesOf(request.part), this.plan, this.attempts);
    return request.part === undefined ? [...waits, ...waitsOnListings(this.observer)] : waits;
  }

  private mustGiveUp(request: RoundRequest): boolean {
    const { phase, part } = request;
    const entries = this.entriesOf(part);
    if (this.givingUp.hasUntried(this.dueJobs(request), entries)) return false;
    if (this.isPreparing(request)) return this.givingUp.isSpentOnJobs(phase, this.jobs(request));
    const awaitsNothing = (): boolean => this.waits(request).length === 0;
    // With nothing else left here, a failing listing would keep the rounds of other projects going for ever.
    const awaitsListing = (): boolean => phase === 'verify' || (!entries.some(isOutstanding) && !awaitsNothing());
    const unchecked = part === undefined && this.observer.failed.length > 0 && awaitsListing();
    return this.givingUp.isSpentOnEntries(entries, this.plan, unchecked, awaitsNothing);
  }
}
