import { isOutstanding, prospectOf } from '../plan/holders.js';
import type { Entry, Plan } from '../plan/plan.js';
import type { Attempts } from './attempts.js';
import type { Job, Phase } from './jobs.js';
import type { Ledger } from './ledger.js';
import { timeOf } from './patience.js';

/** Nova gives a guest a minute to shut down. One that has not stopped by this time is deleted running. */
const WAIT_FOR_STOP_MS = 90_000;

/** Decides when waiting longer is pointless. */
export class GivingUp {
  /** For each part whose own chart is stuck, its progress at that time. */
  private readonly givenUpAt = new Map<string, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly attempts: Attempts,
  ) {}

  giveUpOn(part: string): void {
    this.givenUpAt.set(part, this.ledger.progressOf(part));
  }

  hasStuckParts(plan: Plan): boolean {
    return [...plan.entries.values()].some(
      (entry) => this.givenUpAt.has(entry.part) && isOutstanding(entry) && prospectOf(entry, plan) !== 'hopeless',
    );
  }

  /** Patience never runs out while there is a write that we have not tried, or not heard back from. */
  hasUntried(due: Job[], entries: Entry[]): boolean {
    const unanswered = ({ key }: Entry): boolean =>
      this.attempts.get(key)?.count === 1 &&
      this.attempts.get(key)?.endedAt === Infinity &&
      !this.attempts.wasWithdrawn(key);
    return due.some(({ entry, purpose }) => this.ledger.isNews(entry.key, purpose)) || entries.some(unanswered);
  }

  isSpentOnJobs(phase: Phase, jobs: Job[]): boolean {
    const refused = ({ key }: Job): boolean => this.attempts.get(key)?.failure?.severity === 'hopeless';
    if (phase === 'secure' && jobs.some(refused)) return true;
    return jobs.length > 0 && timeOf(this.ledger.patience, phase === 'stop' ? WAIT_FOR_STOP_MS : Infinity).isSpent;
  }

  /** @param unchecked A listing that the proof needs is failing. */
  isSpentOnEntries(entries: Entry[], plan: Plan, unchecked: boolean, awaitsNothing: () => boolean): boolean {
    const outstanding = entries.filter(isOutstanding);
    if (outstanding.length === 0 && !unchecked) return false;
    if (timeOf(this.ledger.patience).isSpent) return true;
    const isHopeless = (entry: Entry): boolean => prospectOf(entry, plan) === 'hopeless';
    // Patience that a part's own chart has used up is not spent again.
    const isGivenUp = (entry: Entry): boolean =>
      this.givenUpAt.get(entry.part) === this.ledger.progressOf(entry.part) || isHopeless(entry);
    if (!unchecked && this.givenUpAt.size > 0 && outstanding.every(isGivenUp)) return true;
    return outstanding.every(isHopeless) && awaitsNothing();
  }
}
