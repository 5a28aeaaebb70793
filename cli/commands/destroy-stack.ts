import type { Command } from '@commander-js/extra-typings';
import { destroyStorageOption, releaseStorageOption, withTeardownFlags } from '../flags.js';
import type { Invocation } from '../invocation.js';

export function addDestroyStack(program: Command, invocation: Invocation): void {
  const command = program
    .command('destroy-stack')
    .description('remove a Heat stack, after what Kuryr has added to it')
    .argument('<stack>', 'its name or id');

  withTeardownFlags(command)
    .addOption(destroyStorageOption())
    .addOption(releaseStorageOption("cannot keep the stack's own data: give that deletion_policy: Retain"))
    .action(async (stack, flags) => {
      if (stack === '') command.error('error: the name of the stack is empty');
      const { atTerminal, clusterChart, tearDown } = await import('../engine.js');
      const { destroyStack } = await import('../../lib/operations/destroy-stack.js');
      await atTerminal(invocation, flags, (options, hooks) =>
        tearDown(destroyStack(stack), clusterChart, options, hooks),
      );
    });
}
