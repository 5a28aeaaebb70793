import { createActor, waitFor, type AnyStateMachine } from 'xstate';
import { formatDuration } from '../lib/duration.js';
import type { Report } from '../lib/engine/report.js';
import { buildReport } from '../lib/engine/reporting.js';
import type { Teardown } from '../lib/engine/teardown.js';
import type { Context, Progress, Work } from './parts.js';

export interface RunOptions {
  dryRun: boolean;
  deadlineMs: number | undefined;
  /** How much of the deadline has been used already. */
  spentMs: number;
  signal: AbortSignal;
  /** Sees the plan before the first write, unless it has nothing to do. */
  confirm(plan: Report): boolean | Promise<boolean>;
  notify(progress: Progress): void;
}

/** Takes a previewed teardown to its end: refuses or asks, and then runs a fresh chart. */
export async function runTeardown(
  teardown: Teardown,
  makeChart: (work: Work) => AnyStateMachine,
  options: RunOptions,
): Promise<Report> {
  const { dryRun, deadlineMs, signal } = options;
  const { refusals } = teardown.plan;
  const plan = { ...buildReport(teardown, 'planned'), refusals };
  if (dryRun) return plan;
  if (refusals.length > 0) return { ...plan, outcome: 'failed', reason: 'refused' };
  const hasWork = [...teardown.plan.entries.values()].some(({ action, reprieved }) => action !== 'keep' || reprieved);
  const agreed = !hasWork || (await options.confirm(plan));
  if (signal.aborted) return { ...plan, outcome: 'interrupted', reason: 'interrupted' };
  if (!agreed) return { ...plan, outcome: 'failed', reason: 'aborted' };

  teardown.begin();
  const { patienceMs } = teardown.settings;
  const chart = makeChart({
    round: (request) => teardown.round(request),
    hostedParts: () => teardown.hostedParts(),
    notify: (progress) => options.notify(progress),
    patienceMs,
    deadlineMs: deadlineMs === undefined ? undefined : Math.max(0, deadlineMs - options.spentMs),
  });
  const actor = createActor(chart, { input: {} });
  const interrupt = (): void => actor.send({ type: 'interrupt' });
  signal.addEventListener('abort', interrupt);
  try {
    const { context, value } = (await waitFor(actor.start(), ({ status }) => status === 'done')) as {
      context: Context;
      value: Report['outcome'];
    };
    const reasons: Partial<Record<Report['outcome'], string>> = {
      interrupted: 'interrupted',
      failed: `a fault in unmoor: ${context.error}`,
      stuck: context.overdue
        ? `the deadline of ${formatDuration(deadlineMs!)} has passed`
        : teardown.ledger.idleMs >= patienceMs || teardown.hasStuckParts
          ? `no progress for ${formatDuration(patienceMs)}`
          : 'waiting would not help',
    };
    return { ...buildReport(teardown, value, reasons[value]), states: context.states };
  } finally {
    signal.removeEventListener('abort', interrupt);
    actor.stop();
  }
}
