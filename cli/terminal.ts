import { constants } from 'node:os';
import type { Report } from '../lib/engine/report.js';
import type { Planning } from '../lib/engine/planning.js';
import { placeOf, targetTitle } from '../lib/runs/titles.js';
import { exitCodeOf } from './exit-code.js';
import type { CloudFlags, TeardownFlags } from './flags.js';
import type { Invocation } from './declare/command.js';
import { keepHeapSmall } from './heap.js';
import { startWatchers } from './inspector/watchers.js';
import { commandLines } from './output/lines.js';
import { planLines } from './output/plan.js';
import { progressPrinter } from './output/progress.js';
import { printReport } from './output/report.js';
import { say, sayAll, warn } from './output/write.js';
import { ask, askForName, askSecret } from './prompt.js';
import type { TeardownOptions } from './library/options.js';
import { startPlanning, type Hooks } from './library/tear-down.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

const messageHooks = ({ debug }: { debug?: boolean }, interruption: AbortController): Hooks => ({
  warn,
  tell: say,
  askSecret: process.stdin.isTTY ? (question) => askSecret(question, interruption) : undefined,
  debug: debug ? (line) => say(`debug: ${line}`) : undefined,
});

async function displayFor({ quiet, debug }: TeardownFlags) {
  if (quiet || debug || !process.stderr.isTTY) return undefined;
  const { liveDisplay } = await import('./output/live/index.js');
  // The process's own environment describes the terminal, even when the demo gives the run another.
  return liveDisplay(process.stderr, process.env);
}

function askAbout(plan: Report, signal: AbortSignal): Promise<boolean> {
  const { type, id, name = id } = plan.target!;
  if (type === 'project') return askForName('Remove all this from the project?', name, signal);
  const question = type === 'sweep' || type === 'tagged' ? 'Remove these?' : `Remove ${type} ${targetTitle(plan)}?`;
  // Juju 3 has people type the bare name.
  return ask(question, [id, name, name.replace(/^.*:/, ''), name.replace(/^.*[:/]/, '')], signal);
}

function failedIfEmpty(report: Report): Report {
  if (exitCodeOf(report) !== 0 || report.resources.length > 0) return report;
  const reason = `Nothing was found in ${placeOf(report)}, and --must-exist was given.`;
  return { ...report, outcome: 'failed', reason, states: [] };
}

/** Runs a teardown for a person or a script: the plan, the question, progress, Ctrl-C, the report and the exit code. */
export async function atTerminal(
  invocation: Invocation,
  flags: TeardownFlags,
  tearDown: (asking: Pick<TeardownOptions, 'confirm' | 'signal'>, hooks: Hooks) => Promise<Report>,
): Promise<void> {
  keepHeapSmall();
  const display = await displayFor(flags);
  const watchers = await startWatchers(invocation.env, flags);
  const interruption = new AbortController();
  let hasBegun = false;
  // A living owner may have the target although the cloud has nothing of it.
  let hasWork = false;
  function interrupt(signal: NodeJS.Signals): void {
    // The report of a large run takes a while.
    if (hasBegun && !interruption.signal.aborted) say('Stopping. Nothing more will be sent.');
    interruption.abort(signal);
  }
  // Not `once`: npm passes Ctrl-C on to a child that has already had it from the terminal.
  for (const signal of SIGNALS) process.on(signal, interrupt);

  async function confirm(plan: Report): Promise<boolean> {
    sayAll([...planLines(plan, flags.verbose), '']);
    const isAsked = !flags.yes && !flags.noPrompt;
    if (isAsked) watchers.showPlan(plan);
    const agreed = !isAsked || (await askAbout(plan, interruption.signal));
    const resume = commandLines(plan.resume ?? []);
    if (agreed && resume.length > 0) say('If this run is cut short, finish it from any host with:', ...resume, '');
    hasBegun = !!agreed;
    return hasBegun;
  }

  let report: Report | undefined;
  try {
    report = await tearDown(
      { signal: interruption.signal, confirm },
      {
        ...messageHooks(flags, interruption),
        planned: (run) => ({ hasWork } = run),
        notify: flags.quiet || display ? undefined : progressPrinter(),
        watch(event) {
          watchers.watch(event);
          display?.watch(event);
        },
      },
    ).finally(() => display?.stop());
    if (flags.mustExist && !hasWork) report = failedIfEmpty(report);
    await printReport(report, flags);
    invocation.exitCode =
      report.outcome === 'interrupted'
        ? 128 + constants.signals[interruption.signal.reason as NodeJS.Signals]
        : exitCodeOf(report);
  } finally {
    await watchers.close(report);
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

/** Runs a command that only reads. */
export async function reading<T>(
  { env }: Invocation,
  flags: CloudFlags & Pick<TeardownOptions, 'storage'>,
  read: (planning: Planning) => Promise<T>,
): Promise<T> {
  keepHeapSmall();
  // At a password prompt, Ctrl-C arrives as a key. It ends the command as it does at any other time.
  const interruption = new AbortController();
  const planning = startPlanning({ ...flags, env }, messageHooks(flags, interruption));
  try {
    return await read(planning);
  } finally {
    if (interruption.signal.aborted) process.kill(process.pid, 'SIGINT');
    await planning.close();
  }
}
