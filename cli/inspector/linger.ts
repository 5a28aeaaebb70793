import { AsyncLocalStorage } from 'node:async_hooks';

type Wait = () => Promise<void>;

const putOff = new AsyncLocalStorage<Wait[]>();

/** Resolves on Ctrl-C. The handlers stay, because npm passes the signal on a second time. */
export const untilInterrupted = (): Promise<void> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });

/** Waits now or, inside `lingeringLast`, once that work is over. */
export async function linger(wait: Wait): Promise<void> {
  const waits = putOff.getStore();
  if (waits) waits.push(wait);
  else await wait();
}

/** For a command that runs a teardown and has more to say before the page is left up. */
export async function lingeringLast(work: () => Promise<void>): Promise<void> {
  const waits: Wait[] = [];
  try {
    await putOff.run(waits, work);
  } finally {
    for (const wait of waits) await wait();
  }
}
