import { Worker } from 'node:worker_threads';

/** Lays a chart out on a thread of its own: elkjs computes for about a second without yielding. */
export function layoutInThread(definition: object, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const worker = new Worker(new URL('./layout-worker.js', import.meta.url), { workerData: definition });
    const stop = (): void => void worker.terminate();
    signal.addEventListener('abort', stop);
    worker.once('message', resolve).once('message', stop).once('error', reject);
    worker.once('exit', () => {
      signal.removeEventListener('abort', stop);
      reject(new Error('the layout was stopped'));
    });
  });
}
