import { kindOf } from '../kinds/index.js';
import type { Step } from '../kinds/kind.js';
import type { ServiceType } from '../openstack/session/index.js';
import type { Attempts } from './attempts.js';
import type { Job } from './jobs.js';
import type { Ledger } from './ledger.js';

/** The job with this key as the current plan has it. Nothing if that plan has none, or is too old to act on. */
export type JobLookup = (key: string) => Job | undefined;

interface Lane {
  waiting: Map<string, { lookUp: JobLookup; settle: () => void }>;
  busy: number;
}

/** Whether the plan still asks for the last of these steps, and for nothing before it that has not been done. */
function stillAsksFor(job: Job | undefined, stepsSoFar: Step[]): boolean {
  const at = job?.steps.findIndex(({ does }) => does === stepsSoFar.at(-1)!.does) ?? -1;
  return at >= 0 && job!.steps.slice(0, at).every(({ does }) => stepsSoFar.some((done) => done.does === does));
}

/** Queues only keys. What to write is taken from the plan when a slot comes free, and judged again as it leaves. */
export class Dispatcher {
  private readonly lanes = new Map<ServiceType, Lane>();
  private readonly workers = new Set<Promise<void>>();
  private readonly queued = new Set<string>();
  private readonly unanswered = new Set<string>();

  constructor(
    private readonly attempts: Attempts,
    private readonly ledger: Ledger,
    private readonly slotsOf: (service: ServiceType) => number,
  ) {}

  /** Whether a write is waiting or in flight. */
  get isBusy(): boolean {
    return [...this.lanes.values()].some(({ busy }) => busy > 0);
  }

  async idle(): Promise<void> {
    await Promise.all(this.workers);
  }

  has(key: string): boolean {
    return this.queued.has(key);
  }

  /** Whether it has been offered, and is waiting, in flight or dropped. */
  isUnanswered(key: string): boolean {
    return this.unanswered.has(key);
  }

  /** Settles once the job has been sent and answered, or dropped. A later round offers a dropped one again. */
  offer({ key, entry }: Job, lookUp: JobLookup): Promise<void> {
    const { service } = kindOf(entry.resource);
    const lane = this.lanes.get(service) ?? { waiting: new Map(), busy: 0 };
    this.lanes.set(service, lane);
    this.queued.add(key);
    this.unanswered.add(key);
    const settled = new Promise<void>((settle) => lane.waiting.set(key, { lookUp, settle }));
    if (lane.busy < this.slotsOf(service)) {
      const worker = this.work(lane).finally(() => this.workers.delete(worker));
      this.workers.add(worker);
    }
    return settled;
  }

  private async work(lane: Lane): Promise<void> {
    lane.busy++;
    for (const [key, { lookUp, settle }] of lane.waiting) {
      lane.waiting.delete(key);
      this.queued.delete(key);
      const job = lookUp(key);
      const before = this.attempts.get(key);
      if (job?.steps.length) await this.send(job, lookUp);
      if (this.attempts.get(key) !== before) this.unanswered.delete(key);
      settle();
    }
    lane.busy--;
  }

  private send({ key, entry, purpose, steps }: Job, lookUp: JobLookup): Promise<void> {
    this.ledger.note(entry.key, purpose);
    return this.attempts.start(key, purpose, steps, (stepsSoFar) => {
      if (!stillAsksFor(lookUp(key), stepsSoFar)) return false;
      if (key === entry.key && entry.action === 'delete') this.ledger.noteDeletion(entry);
      return true;
    });
  }
}
