import { CloudError } from '../cloud-error.js';
import type { Pace } from './pace.js';

export type Lane = 'read' | 'write';

export interface Limits {
  concurrency: number;
  /** Requests a second, if the user has set that. */
  rateLimit?: number | undefined;
}

/** Lets a request leave, or fails it unsent. */
export type Waiter = (error?: CloudError) => void;

const FIRST_PAUSE_MS = 125;
const LONGEST_PAUSE_MS = 4000;
/** A 503 may as well mean that the service is down, which should be found out soon. */
const LONGEST_PAUSE_AFTER_503_MS = 1000;

/** The requests that wait for one service, and what it has lately said of them. */
export class Gate {
  readonly waiting: Record<Lane, Set<Waiter>> = { read: new Set(), write: new Set() };
  /** How many requests have waited for a pace, and then been served. */
  served = 0;
  /** The latest refusal, and how many have come in a row. Any other answer ends it. */
  refusal: { error: CloudError; count: number } | undefined;
  /** The times of the first and the last of those. */
  refusedSince = 0;
  refusedAt = -Infinity;
  /** The end of the latest `Retry-After`. */
  askedUntil = 0;
  enteredAt = -Number.MAX_VALUE;
  #asked: CloudError | undefined;
  #free: number;
  #last: Lane = 'write';

  constructor(
    readonly limits: Limits,
    public pace: Pace,
  ) {
    this.#free = limits.concurrency;
  }

  /** When the service is to be left alone until, whatever the pace. */
  get pausedUntil(): number {
    if (!this.refusal) return this.askedUntil;
    const { error, count } = this.refusal;
    const longestMs = error.details.status === 503 ? LONGEST_PAUSE_AFTER_503_MS : LONGEST_PAUSE_MS;
    const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** count, longestMs);
    return Math.max(this.askedUntil, this.refusedAt + pauseMs, this.enteredAt + pauseMs);
  }

  /** Infinity if no request waits, or no slot is free. */
  get opensAt(): number {
    if (this.#free === 0 || this.waiting.read.size + this.waiting.write.size === 0) return Infinity;
    return Math.max(this.pausedUntil, this.pace.nextAt, this.enteredAt + 1000 / (this.limits.rateLimit || Infinity));
  }

  get isPaced(): boolean {
    return this.intervalMs > 0;
  }

  get intervalMs(): number {
    return Math.max(this.pace.intervalMs, 1000 / (this.limits.rateLimit || Infinity));
  }

  /** Reads and writes take turns, so a listing never waits behind a thousand deletes. Under a limit, reads go first. */
  admit(): void {
    const first = this.#last === 'read' && !this.isPaced ? 'write' : 'read';
    this.#last = this.waiting[first].size > 0 ? first : first === 'read' ? 'write' : 'read';
    const [waiter] = this.waiting[this.#last];
    this.waiting[this.#last].delete(waiter!);
    this.#free--;
    this.enteredAt = performance.now();
    this.pace.take();
    waiter!();
  }

  /** For a request that was admitted and then not sent. */
  giveBackTurn(): void {
    this.pace.nextAt = 0;
  }

  release(): void {
    this.#free++;
  }

  /** Says whether it is the first in a row. Requests that were already on their way count as one. */
  noteRefusal(error: CloudError, sentAt: number): boolean {
    const { refusal } = this;
    const now = performance.now();
    this.refusal = { error, count: (refusal?.count ?? 0) + (refusal && sentAt <= this.refusedAt ? 0 : 1) };
    this.refusedAt = now;
    if (!refusal) this.refusedSince = now;
    const until = now + (error.details.retryAfterMs ?? 0);
    if (until > this.askedUntil) [this.askedUntil, this.#asked] = [until, error];
    return !refusal;
  }

  /** Gives every waiting request the answer that it would get, without sending it. */
  turnAllAway(): void {
    const { message, details } = this.#asked!;
    const error = new CloudError(message, { ...details, retryAfterMs: this.askedUntil - performance.now() });
    for (const lane of Object.values(this.waiting)) {
      for (const waiter of lane) waiter(error);
      lane.clear();
    }
  }
}
