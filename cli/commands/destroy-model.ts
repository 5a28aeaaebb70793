import type { Command } from '@commander-js/extra-typings';
import { uuidArgument, withTeardownFlags } from '../flags.js';
import type { Invocation } from '../invocation.js';

export function addDestroyModel(program: Command, invocation: Invocation): void {
  const command = program
    .command('destroy-model')
    .description("remove a Juju model's servers, ports, volumes and security groups")
    .argument('<model-uuid>', "the model's whole UUID", uuidArgument);

  withTeardownFlags(command)
    .option('--controller-uuid <uuid>', 'claim only what names this controller', uuidArgument)
    .option('--force', "go on although the model's controller is running")
    .action(async (uuid, { controllerUuid, force, ...flags }) => {
      const [{ atTerminal }, { destroyModelWith }] = await Promise.all([
        import('../terminal.js'),
        import('../teardowns.js'),
      ]);
      await atTerminal(invocation, flags, (options, hooks) =>
        destroyModelWith(uuid, { ...options, controllerUuid, force }, hooks),
      );
    });
}
