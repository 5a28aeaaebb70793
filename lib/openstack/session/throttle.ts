import { formatDuration, LONGEST_TIMER_MS } from '../../duration.js';
import type { CloudError } from '../cloud-error.js';
import { cloudErrorFrom, retryAfterOf } from './answers.js';
import { Gate, type Lane, type Limits, type Waiter } from './gate.js';
import { Pace } from './pace.js';
import { LONGEST_WAIT_MS, Withdrawn, type Outcome, type Route } from './retry.js';

const MOST_REFUSALS_IN_A_ROW = 3;
/** After this many requests, a service that has refused none seems not to be behind the limit. */
const SERVED_TO_BE_FREE = 20;
const WORTH_TELLING_MS = 5000;

/** Without Retry-After, 403 and 413 are about policy or quota. */
const isRefusal = (response: Response): boolean =>
  [429, 503].includes(response.status) ||
  ([403, 413].includes(response.status) && retryAfterOf(response) !== undefined);

/** A bare 503 slows us too, but the service may just as well be down. */
const isSurelyALimit = ({ details }: CloudError): boolean => details.status === 429 || !!details.retryAfterMs;

/** `paced`: a service is held to a rate. `behind`: writes are waiting for it too, so each read takes the place of one. */
export type Pacing = 'free' | 'paced' | 'behind';

/** Decides when each request of a command may leave. Its sessions share one, since they may share a gateway's limit. */
export class Throttle {
  /** While it is set, a request waits this long for a service that keeps refusing. */
  patienceMs: number | undefined;
  readonly #gates = new Map<string, Gate>();
  /** A limit is taken to be a gateway's, in front of every service. */
  readonly #shared = new Pace();
  readonly #told = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly warn?: (line: string) => void) {}

  get pacing(): Pacing {
    const paced = [...this.#gates.values()].filter(({ isPaced }) => isPaced);
    return paced.some(({ waiting }) => waiting.write.size > 0) ? 'behind' : paced.length > 0 ? 'paced' : 'free';
  }

  get intervalMs(): number {
    return Math.max(0, ...[...this.#gates.values()].map(({ intervalMs }) => intervalMs));
  }

  route(service: string, { origin }: URL, limits: Limits, lane: Lane, signal: AbortSignal): Route {
    const gate = this.#gates.get(`${service} ${origin}`) ?? new Gate(limits, this.#shared);
    this.#gates.set(`${service} ${origin}`, gate);
    let wasRefused = false;

    return async (attempt) => {
      const hasWaited = await this.#turn(gate, lane, signal);
      const sentAt = performance.now();
      try {
        const response = await attempt();
        if (!isRefusal(response)) {
          // It was not down after all, so those refusals were the limit's.
          if ((gate.refusal?.count ?? 0) > 1 && isSurelyALimit(gate.refusal!.error)) gate.pace.slowDown(gate.refusedAt);
          gate.refusal = undefined;
          // A pace that nothing waits for has not been put to the test.
          if (hasWaited) this.#speedUp(gate);
          return { response };
        }
        const error = await cloudErrorFrom(service, response.clone());
        // One request that meets 503 again and again, or a service that refuses all, says nothing about a rate.
        if (gate.noteRefusal(error, sentAt) && (!wasRefused || isSurelyALimit(error)))
          (gate.pace = this.#shared).slowDown(sentAt);
        const refused = this.#afterRefusal(gate, error, wasRefused);
        wasRefused = true;
        this.#tell(gate, error);
        return { response, refused };
      } catch (error) {
        if (error instanceof Withdrawn) gate.giveBackTurn();
        throw error;
      } finally {
        gate.release();
        this.#admit();
      }
    };
  }

  /** Where a service seems to be down, each request still gets a second try. */
  #afterRefusal(gate: Gate, error: CloudError, isRepeat: boolean): Outcome['refused'] {
    if (isSurelyALimit(error) && this.#hasPatienceFor(gate)) return 'wait';
    return this.#isClosed(gate) || (isRepeat && gate.refusal!.count > MOST_REFUSALS_IN_A_ROW) ? 'give-up' : 'retry';
  }

  #hasPatienceFor({ pausedUntil, refusedSince }: Gate): boolean {
    return pausedUntil - refusedSince <= (this.patienceMs ?? -1);
  }

  #isClosed(gate: Gate): boolean {
    return gate.askedUntil - performance.now() > LONGEST_WAIT_MS && !this.#hasPatienceFor(gate);
  }

  #speedUp(gate: Gate): void {
    if (!gate.pace.isLimited) return;
    gate.pace.speedUp();
    if (++gate.served === SERVED_TO_BE_FREE && gate.refusedAt === -Infinity) (gate.pace = new Pace()).beginSearch();
  }

  #tell(gate: Gate, error: CloudError): void {
    const { service, retryAfterMs = 0 } = error.details;
    const waitsLong = retryAfterMs >= WORTH_TELLING_MS && this.#hasPatienceFor(gate);
    const topic = waitsLong ? `${service} ${gate.refusedSince} ${gate.refusal!.count}` : '';
    if (!isSurelyALimit(error) || this.#told.has(topic)) return;
    this.#told.add(topic);
    const limit = this.patienceMs && ` Planning waits for it for up to ${formatDuration(this.patienceMs)}.`;
    const what = waitsLong
      ? `${service} asks unmoor to wait ${formatDuration(retryAfterMs)}.`
      : 'The cloud limits the rate of requests, so unmoor is slowing down.';
    this.warn?.(`${what}${limit || ''} (${error.describe()})`);
  }

  /** Says whether the request had to wait. */
  #turn(gate: Gate, lane: Lane, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      let hasWaited = false;
      const leave = (): void => {
        gate.waiting[lane].delete(waiter);
        reject(signal.reason as Error);
        this.#admit();
      };
      const waiter: Waiter = (error) => {
        signal.removeEventListener('abort', leave);
        if (error) reject(error);
        else resolve(hasWaited);
      };
      signal.addEventListener('abort', leave, { once: true });
      gate.waiting[lane].add(waiter);
      this.#admit();
      hasWaited = true;
    });
  }

  /** Lets through all that may leave now: reads first, and then the service that has waited longest. */
  #admit(): void {
    clearTimeout(this.#timer);
    const gates = [...this.#gates.values()];
    for (const gate of gates) if (this.#isClosed(gate)) gate.turnAllAway();
    const hasReads = ({ waiting }: Gate): number => Math.sign(waiting.read.size);
    for (;;) {
      const open = gates.filter(({ opensAt }) => opensAt <= performance.now());
      if (open.length === 0) break;
      open.sort((one, other) => hasReads(other) - hasReads(one) || one.enteredAt - other.enteredAt)[0]!.admit();
    }
    const waitMs = Math.min(...gates.map(({ opensAt }) => opensAt)) - performance.now();
    if (waitMs < Infinity) this.#timer = setTimeout(() => this.#admit(), Math.min(Math.ceil(waitMs), LONGEST_TIMER_MS));
  }
}
