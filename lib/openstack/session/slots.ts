type Lane = 'read' | 'write';

/** Bounds the requests in flight. Reads and writes take turns, so a listing never waits behind a thousand deletes. */
export class Slots {
  readonly #waiting: Record<Lane, Set<() => void>> = { read: new Set(), write: new Set() };
  #free: number;
  #last: Lane = 'write';

  constructor(size: number) {
    this.#free = size;
  }

  async run<T>(lane: Lane, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.#free > 0) this.#free--;
    else await this.#turn(lane, signal);
    try {
      return await work();
    } finally {
      this.#release();
    }
  }

  #turn(lane: Lane, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting[lane].delete(enter);
        reject(signal.reason as Error);
      };
      const enter = (): void => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      this.#waiting[lane].add(enter);
      signal.addEventListener('abort', leave, { once: true });
    });
  }

  #release(): void {
    for (const lane of [this.#last === 'read' ? 'write' : 'read', this.#last] as const) {
      const [enter] = this.#waiting[lane];
      if (!enter) continue;
      this.#waiting[lane].delete(enter);
      this.#last = lane;
      return enter();
    }
    this.#free++;
  }
}
