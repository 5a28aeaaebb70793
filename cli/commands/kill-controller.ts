import type { Command } from '@commander-js/extra-typings';
import { uuidArgument, withTeardownFlags } from '../flags.js';
import type { Invocation } from '../invocation.js';

export function addKillController(program: Command, invocation: Invocation): void {
  const command = program
    .command('kill-controller')
    .description('remove a Juju controller and its hosted models, with their storage unless told otherwise')
    .argument('<controller-uuid>', "the controller's whole UUID", uuidArgument);

  withTeardownFlags(command)
    .option('--force', "accepted for scripts; this command never needs the controller's cooperation")
    .action(async (uuid, flags) => {
      const [{ atTerminal }, { killControllerWith }] = await Promise.all([
        import('../terminal.js'),
        import('../teardowns.js'),
      ]);
      await atTerminal(invocation, flags, (options, hooks) => killControllerWith(uuid, options, hooks));
    });
}
