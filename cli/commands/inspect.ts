import type { Command } from '@commander-js/extra-typings';
import { noOpenOption } from '../flags.js';
import type { Invocation } from '../invocation.js';

export function addInspect(program: Command, invocation: Invocation): void {
  program
    .command('inspect')
    .description('show a recorded run in the browser, finished or still going')
    .argument('[run]', 'the id of a run, the start of one, or the path of a record (default: the latest)')
    .option('--export <file>', 'write one self-contained HTML file instead')
    .addOption(noOpenOption())
    .action(async (name, flags) => {
      const { readRun } = await import('../../lib/runs/read.js');
      const { exportRun, serveRun } = await import('../inspector/recorded.js');
      const run = await readRun(invocation.env, name);
      await (flags.export === undefined ? serveRun(run, flags.open) : exportRun(run, flags.export));
    });
}
