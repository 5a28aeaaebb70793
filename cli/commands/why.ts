import { command, UsageError } from '../declare/command.js';
import { text } from '../declare/flag.js';
import { exitCodeOfReading } from '../exit-code.js';
import { CLOUD_FLAGS, verbose } from '../flags.js';

export const why = command({
  name: 'why',
  description: 'explain what the latest run left, or ask the cloud what holds a resource',
  example: 'why web-secgroup --os-cloud mycloud',
  argument: { usage: '[resource]', help: 'the id or name of any resource, whoever made it' },
  flags: {
    ...CLOUD_FLAGS,
    verbose,
    run: text('--run <run>', 'with no resource: the id or file of the run (default: the latest)'),
  },
  async run(resource: string | undefined, flags, invocation) {
    if (resource !== undefined && flags.run !== undefined) throw new UsageError('give a resource or --run, not both');
    const { printHolders, printRun } = await import('../output/why.js');
    if (resource === undefined) {
      const { readRun } = await import('../../lib/runs/read.js');
      return printRun(await readRun(invocation.env, flags.run), flags);
    }
    const { reading } = await import('../terminal.js');
    const { findHolders } = await import('../../lib/owners/why/why.js');
    // It writes nothing, and a stack's data is no obstacle to someone who only asks.
    const asking = { ...flags, storage: 'destroy' as const };
    const holders = await reading(invocation, asking, (planning) => findHolders(planning, resource));
    await printHolders(holders, flags);
    invocation.exitCode = exitCodeOfReading(holders);
  },
});
