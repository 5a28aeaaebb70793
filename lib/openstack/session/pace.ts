const SLOWEST = 0.25;
/** At this many requests a second, pacing ends. */
const FASTEST = 300;
const FIRST_GUESS = 4;
/** A refusal this soon after slowing down is still the fault of the old pace. */
const SETTLING_MS = 1000;
const SEARCH = { rise: 1.1, fall: 0.8 };
/** A refusal after fewer successes than this shows that the limit is well below our rate. */
const FEW = 4;
/** After a refusal the rate drops by this share, is back after about so many seconds, and then rises ever faster. */
const DIP = { depth: 0.1, seconds: 15, fewestRequests: 20 };

/** How many requests a second one limit seems to allow. It falls with each refusal, and rises with success. */
export class Pace {
  /** When the next request may leave. */
  nextAt = 0;
  #rate = Infinity;
  /** The rate that was last too high. Until there is one, the limit may be far above our guess. */
  #ceiling: number | undefined;
  #successes = 0;
  #slowedAt = -Infinity;

  get isLimited(): boolean {
    return this.#rate < Infinity;
  }

  get intervalMs(): number {
    return 1000 / this.#rate;
  }

  take(): void {
    this.nextAt = performance.now() + this.intervalMs;
  }

  slowDown(sentAt: number): void {
    if (!this.isLimited) return this.beginSearch();
    if (sentAt <= this.#slowedAt + SETTLING_MS) return;
    this.#ceiling = Math.max(SLOWEST, this.#rate * (this.#ceiling && this.#successes >= FEW ? 1 : SEARCH.fall));
    this.#rate = this.#ceiling * (1 - DIP.depth);
    this.#successes = 0;
    this.#slowedAt = performance.now();
  }

  /** The curve is that of TCP's CUBIC: it lingers at the last known limit, so that few requests are refused. */
  speedUp(): void {
    const ceiling = this.#ceiling;
    this.#rate = ceiling
      ? ceiling * (1 + DIP.depth * (++this.#successes / Math.max(ceiling * DIP.seconds, DIP.fewestRequests) - 1) ** 3)
      : this.#rate * SEARCH.rise;
    if (this.#rate > FASTEST) [this.#rate, this.#ceiling] = [Infinity, undefined];
  }

  beginSearch(): void {
    this.#rate = FIRST_GUESS;
    this.#slowedAt = performance.now();
  }
}
