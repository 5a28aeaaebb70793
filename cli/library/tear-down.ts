import { formatDuration, LONGEST_TIMER_MS, parseDuration } from '../../lib/duration.js';
import { Run } from '../../lib/engine/run.js';
import { emptyReport, UnclearTarget, type Report } from '../../lib/engine/report.js';
import { unless, UserError } from '../../lib/errors.js';
import { CloudError } from '../../lib/openstack/cloud-error.js';
import { abortable } from '../../lib/openstack/session/abort.js';
import { Planning, type Planner, type PlanningOptions } from '../../lib/engine/planning.js';
import type { SavedPlan } from '../../lib/engine/saved-plan.js';
import type { RunEvent } from '../../lib/runs/events.js';
import type { Progress } from '../../statecharts/watch.js';
import { runToEnd, type Chart, type RunOptions } from '../../statecharts/run.js';
import { resumeWords } from '../flags.js';
import { DEFAULT_PATIENCE, skippableService, type TeardownOptions } from './options.js';

/** What the command and the specs hook into, and the library does not promise. */
export interface Hooks extends Pick<PlanningOptions, 'debug' | 'warn' | 'fetch' | 'askSecret' | 'tell'> {
  inspect?: RunOptions['inspect'];
  planned?: (run: Pick<Run, 'hasWork'>) => void;
  notify?: (progress: Progress) => void;
  /** Hears of a run from the moment that it is agreed to. */
  watch?: (event: RunEvent) => void;
}

export interface RunSettings extends TeardownOptions {
  olderThanMs?: number;
}

export function startPlanning(options: RunSettings, hooks: Hooks, signal?: AbortSignal, saved?: SavedPlan): Planning {
  const { cloud, region, projectName, projectId, env = process.env, storage, olderThanMs } = options;
  const settings = {
    choices: {
      storage,
      destroyFloatingIps: options.destroyFloatingIps ?? false,
      unlock: options.unlock ?? false,
      keep: new Set(options.keep),
      olderThanMs,
      allowed: saved?.allowed,
    },
    skip: (options.skipServices ?? []).map(skippableService),
    patienceMs: options.patienceMs ?? parseDuration(DEFAULT_PATIENCE)!,
    warn: (line: string) => hooks.warn?.(line),
  };
  return new Planning({
    ...hooks,
    cloud,
    region,
    projectName,
    projectId,
    env,
    signal,
    settings,
    saved,
    flags: resumeWords(options),
  });
}

const unlessAborted = (signal: AbortSignal, answer: boolean | Promise<boolean>): Promise<boolean | undefined> =>
  unless(() => signal.aborted, abortable(Promise.resolve(answer), signal));

/** Plans a teardown and runs it. Whatever the user can act on ends up in the report. */
export async function tearDown<Client>(
  planner: Planner<Client>,
  chart: Chart<Client>,
  options: RunSettings,
  hooks: Hooks,
): Promise<Report> {
  const { deadlineMs, signal = new AbortController().signal } = options;
  const began = performance.now();

  // Until there is a plan, an interruption or the deadline simply ends the requests. After that the chart sees to it.
  const unplanned = new AbortController();
  const interrupt = (): void => unplanned.abort();
  const overdue = (): void =>
    unplanned.abort(
      new UserError(`The deadline of ${formatDuration(deadlineMs!)} passed before anything was changed.`),
    );
  const timer = setTimeout(overdue, Math.min(deadlineMs ?? Infinity, LONGEST_TIMER_MS));
  signal.addEventListener('abort', interrupt);
  let planning: Planning | undefined;
  let run: Run<Client>;
  try {
    signal.throwIfAborted();
    const saved =
      options.plan === undefined
        ? undefined
        : await (await import('../../lib/engine/saved-plan.js')).readSavedPlan(options.plan);
    planning = startPlanning(options, hooks, unplanned.signal, saved);
    const setup = await planner(planning);
    unplanned.signal.throwIfAborted();
    planning.handOver();
    run = new Run(setup);
    hooks.planned?.(run);
    if (saved) (setup.refusals ??= []).unshift(...saved.mismatch(run.report('planned')));
  } catch (thrown) {
    await planning?.close();
    if (signal.aborted) return emptyReport('interrupted', 'interrupted');
    const error: unknown = unplanned.signal.aborted ? unplanned.signal.reason : thrown;
    if (error instanceof UnclearTarget) return { ...emptyReport('failed', error.message), matches: error.matches };
    if (error instanceof UserError) return emptyReport('failed', error.message);
    if (error instanceof CloudError) return emptyReport('failed', `Nothing was changed: ${error.describe()}`);
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', interrupt);
  }

  let report: Report;
  try {
    report = await runToEnd(run, chart, {
      dryRun: options.dryRun ?? false,
      deadlineMs,
      spentMs: performance.now() - began,
      signal,
      confirm: async (plan) => !options.confirm || (await unlessAborted(signal, options.confirm(plan))) === true,
      notify: (progress) => hooks.notify?.(progress),
      watch: hooks.watch,
      inspect: hooks.inspect,
    });
  } finally {
    await planning.close();
  }
  if (report.states.length === 0) return report;
  try {
    await run.setup.conclude?.(report);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const reason = `but local files could not be updated: ${error.message.replace(/\.$/, '')}`;
    report = { ...report, outcome: 'failed', reason, reasonCode: undefined, stoppedBy: undefined };
  }
  hooks.watch?.({ type: 'end', at: Date.now(), report });
  return report;
}
