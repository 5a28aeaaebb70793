interface Due {
  at: number;
  order: number;
  run: () => void;
}

const isBefore = (a: Due, b: Due) => (a.at - b.at || a.order - b.order) < 0;

/** Changes that are due later. They run when a request arrives, so there are no timers and fake time works. */
export class Timeline {
  /** The time of the request, or of the change, that is being handled. */
  now = Date.now();
  readonly #heap: Due[] = [];
  #scheduled = 0;

  after(seconds: number, run: () => void): void {
    const heap = this.#heap;
    const due = { at: this.now + Math.round(seconds * 1000), order: this.#scheduled++, run };
    let at = heap.length;
    for (let parent; at > 0 && isBefore(due, heap[(parent = (at - 1) >> 1)]!); at = parent) heap[at] = heap[parent]!;
    heap[at] = due;
  }

  catchUp(): void {
    const present = Date.now();
    while (this.#heap[0] && this.#heap[0].at <= present) {
      const due = this.#takeFirst();
      this.now = due.at;
      due.run();
    }
    this.now = present;
  }

  #takeFirst(): Due {
    const heap = this.#heap;
    const first = heap[0]!;
    const last = heap.pop()!;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1]!, heap[child]!)) child++;
      if (isBefore(last, heap[child]!)) break;
      heap[at] = heap[child]!;
    }
    if (heap.length > 0) heap[at] = last;
    return first;
  }
}
