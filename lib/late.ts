import { setImmediate } from 'node:timers/promises';

/** Waits for the work, but no longer than `ms`. The work goes on either way. */
export async function isLate(work: Promise<unknown>, ms: number): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => (timer = setTimeout(resolve, ms, true)));
  try {
    return await Promise.race([work.then(() => false), late]);
  } finally {
    clearTimeout(timer);
  }
}

const LONG_MS = 50;

/** Does work that may block for a while, and if it has, lets Ctrl-C be heard before any more begins. */
export async function thenYield<T>(work: () => T): Promise<T> {
  const began = performance.now();
  const result = work();
  // Signals are read between two turns of the event loop, and the first may end the turn that we are in.
  if (performance.now() - began > LONG_MS) await setImmediate().then(() => setImmediate());
  return result;
}
