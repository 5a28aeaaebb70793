import { createActor, waitFor, type AnyActorLogic, type InspectionEvent } from 'xstate';
import { formatDuration } from '../lib/duration.js';
import type { Run } from '../lib/engine/run.js';
import { ABORTED, POINTLESS_TO_WAIT, type Report } from '../lib/engine/report.js';
import { thenYield } from '../lib/late.js';
import { silenceOf } from '../lib/runs/standings.js';
import { unansweredIn, watchSilences } from './silences.js';
import type { Context, Input } from './spine-setup.js';
import { watcher, type Listeners } from './watch.js';

/** Gives one of the static machines its I/O, for one run. */
export type Chart<Client = unknown> = (run: Run, client?: Client) => { machine: AnyActorLogic; input?: Input };

export interface RunOptions extends Listeners {
  dryRun: boolean;
  deadlineMs: number | undefined;
  /** How much of the deadline has been used already. */
  spentMs: number;
  signal: AbortSignal;
  inspect?: ((event: InspectionEvent) => void) | undefined;
  /** Sees the plan before the first write, unless it has nothing to do. */
  confirm(plan: Report): boolean | Promise<boolean>;
}

function whyNotDone(
  outcome: Report['outcome'],
  context: Context,
  { deadlineMs }: RunOptions,
): Pick<Report, 'reason' | 'reasonCode' | 'stoppedBy'> {
  if (outcome === 'done') return {};
  if (outcome === 'interrupted') return { reason: 'interrupted' };
  if (context.error) return { reason: `a fault in unmoor: ${context.error}`, stoppedBy: 'fault' };
  if (context.overdue)
    return { reason: `the deadline of ${formatDuration(deadlineMs!)} has passed`, stoppedBy: 'deadline' };
  const { spentPatienceMs, halt } = context.result ?? {};
  if (halt) return { reason: halt.reason, stoppedBy: 'owner' };
  if (spentPatienceMs === undefined) return POINTLESS_TO_WAIT;
  return { reason: `no progress for ${formatDuration(spentPatienceMs)}`, stoppedBy: 'patience' };
}

function finalReport(run: Run, outcome: Report['outcome'], context: Context, options: RunOptions): Report {
  const loss = outcome === 'interrupted' ? undefined : run.loss;
  const why = loss ? ({ reason: loss, stoppedBy: 'loss' } as const) : whyNotDone(outcome, context, options);
  const report = { ...run.report(loss ? 'failed' : outcome, why.reason), ...why, states: context.states };
  for (const resource of why.stoppedBy === 'owner' ? report.resources : [])
    if (resource.cause === 'unreached') resource.reason = `not deleted, because ${why.reason}`;
  const silences = outcome === 'done' ? [] : unansweredIn(run).map((one) => `${silenceOf(one, Date.now())}.`);
  return { ...report, notes: [...silences, ...report.notes] };
}

/** Takes a planned operation to its end: refuses or asks, and then runs a fresh chart. */
export async function runToEnd<Client>(run: Run<Client>, chart: Chart<Client>, options: RunOptions): Promise<Report> {
  const { dryRun, deadlineMs, signal } = options;
  await run.nameHolders(signal);
  const plan = await thenYield(() => ({ ...run.report('planned'), refusals: run.refusals }));
  if (dryRun) return plan;
  if (plan.refusals.length > 0) return { ...plan, outcome: 'failed', reason: 'refused' };
  const agreed = !run.hasWork || (!signal.aborted && (await options.confirm(plan)));
  if (signal.aborted) return { ...plan, outcome: 'interrupted', reason: 'interrupted' };
  if (!agreed) return { ...plan, outcome: 'failed', ...ABORTED };

  for (const project of run.projects) project.begin();
  const { machine, input } = chart(run, run.setup.client);
  options.watch?.({ type: 'start', at: Date.now(), report: plan });
  const follow = watcher(options, () => run.report('interrupted'));
  const actor = createActor(machine, {
    input: { ...input, deadlineMs: deadlineMs === undefined ? undefined : Math.max(0, deadlineMs - options.spentMs) },
    inspect(event) {
      if (event.type === '@xstate.snapshot') follow(event.actorRef, event.snapshot, event.event.type);
      options.inspect?.(event);
    },
  });
  // Its children start first, and must not be taken for the root.
  follow(actor, actor.getSnapshot() as object, 'xstate.init');
  const interrupt = (): void => actor.send({ type: 'interrupt' });
  signal.addEventListener('abort', interrupt);
  const stopListening = options.watch && watchSilences(run, options.watch);
  try {
    const { context, value } = (await waitFor(actor.start(), ({ status }) => status === 'done')) as {
      context: Context;
      value: Report['outcome'];
    };
    if (value === 'stuck' && !context.overdue) await run.nameHolders(signal);
    return finalReport(run, value, context, options);
  } finally {
    signal.removeEventListener('abort', interrupt);
    stopListening?.();
    actor.stop();
  }
}
