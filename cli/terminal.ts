import { constants } from 'node:os';
import type { Report } from '../lib/engine/report.js';
import { shellCommand } from '../lib/text.js';
import { exitCodeOf } from './exit-code.js';
import { optionsFrom, type TeardownFlags } from './flags.js';
import type { Invocation } from './invocation.js';
import { planLines } from './output/plan.js';
import { progressPrinter } from './output/progress.js';
import { printReport } from './output/report.js';
import { say } from './output/write.js';
import { ask } from './prompt.js';
import type { TeardownOptions } from './teardown-options.js';
import type { Hooks } from './teardowns.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Runs a teardown for a person or a script: the plan, the question, progress, Ctrl-C, the report and the exit code. */
export async function atTerminal(
  invocation: Invocation,
  flags: TeardownFlags,
  tearDown: (options: TeardownOptions, hooks: Hooks) => Promise<Report>,
): Promise<void> {
  const interruption = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => interruption.abort(signal);
  // Not `once`: npm passes Ctrl-C on to a child that has already had it from the terminal.
  for (const signal of SIGNALS) process.on(signal, interrupt);

  async function confirm(plan: Report): Promise<boolean> {
    say(...planLines(plan), '');
    const { type, id } = plan.target!;
    const agreed = flags.yes || !flags.prompt || (await ask(`Remove ${type} ${id}?`, id, interruption.signal));
    if (agreed)
      say(`If this run is cut short, finish it from any host with: ${shellCommand(['unmoor', ...invocation.args])}`);
    return agreed;
  }

  try {
    const report = await tearDown(
      { ...optionsFrom(flags), env: invocation.env, signal: interruption.signal, confirm },
      {
        notify: progressPrinter(),
        warn: (line) => say(`Warning: ${line}`),
        debug: flags.debug ? (line) => say(`debug: ${line}`) : undefined,
      },
    );
    await printReport(report, flags.format);
    invocation.exitCode =
      report.outcome === 'interrupted'
        ? 128 + constants.signals[interruption.signal.reason as NodeJS.Signals]
        : exitCodeOf(report);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
