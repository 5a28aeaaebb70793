import { messageOf } from '../errors.js';
import { severityOf, StillInUse, type Severity } from '../kinds/answers.js';
import type { Step } from '../kinds/kind.js';
import { CloudError } from '../openstack/cloud-error.js';
import type { Cloud } from '../openstack/cloud.js';
import { Withdrawn } from '../openstack/session/index.js';

/** Orders listings and writes without trusting a clock. */
export class Ticks {
  private count = 0;

  next(): number {
    return ++this.count;
  }
}

export interface Failure {
  severity: Severity;
  /** What we tried, and the cloud's own words. */
  why: string;
  error: CloudError | undefined;
  freeWith?: string[] | undefined;
}

export interface Attempt {
  /** Tells a repeat, which is paced, from a different write to the same resource. */
  purpose: string;
  count: number;
  /** The tick at which it ended; Infinity while it is in flight. */
  endedAt: number;
  notBefore: number;
  failure: Failure | undefined;
  /** How many attempts in a row, ending with this one, no other write has come between. */
  streak: number;
  /** The number of beginnings and endings of any attempt, up to its own beginning. */
  eventsBefore: number;
}

const pause = (count: number): number => Math.min(500 * 2 ** (count - 1), 15_000);

/** Sends writes, and remembers the latest for each resource. */
export class Attempts {
  private readonly latest = new Map<string, Attempt>();
  private readonly inFlight = new Set<Promise<void>>();
  private readonly withdrawn = new Set<string>();
  private lastEnd = 0;
  private events = 0;

  constructor(
    private readonly cloud: Cloud,
    private readonly ticks: Ticks,
  ) {}

  get(key: string): Attempt | undefined {
    return this.latest.get(key);
  }

  /** Whether a write for it has ever been called back while it waited for its turn. */
  wasWithdrawn(key: string): boolean {
    return this.withdrawn.has(key);
  }

  /** A listing begun before this tick proves nothing. */
  get lastWriteAt(): number {
    return this.inFlight.size > 0 ? Infinity : this.lastEnd;
  }

  /** How often in a row the cloud has accepted this write, if no other has been made since the first began. */
  streakOf(key: string): number {
    const last = this.latest.get(key);
    return last && !last.failure && last.endedAt !== Infinity && this.events === last.eventsBefore + 1
      ? last.streak
      : 0;
  }

  isDue(key: string, purpose: string): boolean {
    const last = this.latest.get(key);
    if (!last) return true;
    return last.endedAt !== Infinity && (last.purpose !== purpose || performance.now() >= last.notBefore);
  }

  /**
   * Sends the steps in order and stops at the first that fails. Never rejects.
   *
   * @param mayLeave Asked as each write is about to leave. If it says no, the attempt is forgotten.
   */
  start(
    key: string,
    purpose: string,
    steps: readonly Step[],
    mayLeave: (stepsSoFar: Step[]) => boolean,
  ): Promise<void> {
    const last = this.latest.get(key);
    const count = last?.purpose === purpose ? last.count + 1 : 1;
    const streak = this.streakOf(key) + 1;
    const attempt: Attempt = {
      purpose,
      count,
      streak,
      eventsBefore: ++this.events,
      endedAt: Infinity,
      notBefore: 0,
      failure: last?.failure,
    };
    this.latest.set(key, attempt);

    const sending = this.send(steps, mayLeave).then((failure) => {
      this.lastEnd = attempt.endedAt = this.ticks.next();
      this.inFlight.delete(sending);
      this.events++;
      if (failure === 'withdrawn') {
        this.withdrawn.add(key);
        return void (last ? this.latest.set(key, last) : this.latest.delete(key));
      }
      attempt.failure = failure;
      attempt.notBefore = performance.now() + Math.max(pause(count), failure?.error?.details.retryAfterMs ?? 0);
    });
    this.inFlight.add(sending);
    return sending;
  }

  private async send(
    steps: readonly Step[],
    mayLeave: (stepsSoFar: Step[]) => boolean,
  ): Promise<Failure | 'withdrawn' | undefined> {
    for (const [index, step] of steps.entries()) {
      const guard = (): void => {
        if (!mayLeave(steps.slice(0, index + 1))) throw new Withdrawn();
      };
      try {
        await step.send(this.cloud.guardedBy(guard));
      } catch (thrown) {
        if (thrown instanceof Withdrawn) return 'withdrawn';
        const error = thrown instanceof CloudError ? thrown : undefined;
        const why = `could not ${step.does}: ${error?.describe() ?? messageOf(thrown)}`;
        const freeWith = thrown instanceof StillInUse ? thrown.freeWith : undefined;
        return { severity: severityOf(thrown), why, error, freeWith };
      }
    }
    return undefined;
  }
}
