import type { InspectionEvent } from 'xstate';
import { messageOf } from '../../lib/errors.js';
import type { Progress as ChartProgress } from '../../statecharts/watch.js';
import type { Progress, TeardownOptions } from './options.js';
import type { Hooks } from './tear-down.js';

function promised(progress: ChartProgress): Progress {
  const { type, state, part, label } = progress;
  const subject = { state, ...(part !== undefined && { part }), ...(label !== undefined && { label }) };
  if (type === 'entered') return { type, ...subject };
  const { awaiting, pending, idleMs } = progress.result;
  return { type, ...subject, wait: progress.wait, awaiting: [...awaiting], left: pending, idleMs: Math.round(idleMs) };
}

/** Connects the caller's listeners. One that throws must not stop a teardown half way, so it gets a note in the report. */
export function listening(
  { onProgress, inspect }: TeardownOptions,
  hooks: Hooks,
): { hooks: Hooks; notes: () => string[] } {
  const failures = new Map<string, string>();
  function guarded(name: string, call: () => unknown): void {
    const note = (error: unknown): void => void failures.set(name, `The ${name} listener threw: ${messageOf(error)}`);
    new Promise((resolve) => resolve(call())).catch(note);
  }
  const observe = (event: InspectionEvent): unknown =>
    typeof inspect === 'function' ? inspect(event) : inspect?.next?.(event);
  return {
    hooks: {
      ...hooks,
      notify(progress) {
        hooks.notify?.(progress);
        if (onProgress) guarded('onProgress', () => onProgress(promised(progress)));
      },
      inspect: inspect && ((event) => guarded('inspect', () => observe(event))),
    },
    notes: () => [...failures.values()],
  };
}
