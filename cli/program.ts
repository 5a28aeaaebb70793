import { createRequire } from 'node:module';
import { Command, CommanderError } from '@commander-js/extra-typings';
import { UserError } from '../lib/errors.js';
import { say } from './output/write.js';
import { escapeUnprintable } from '../lib/text.js';
import { addDemo } from './commands/demo.js';
import { addDestroyModel } from './commands/destroy-model.js';
import { addDestroyCluster } from './commands/destroy-cluster.js';
import { addDestroyStack } from './commands/destroy-stack.js';
import { addDestroyController } from './commands/destroy-controller.js';
import { addRemoveMachine } from './commands/remove-machine.js';
import { addRemoveNode } from './commands/remove-node.js';
import { addSurvey } from './commands/survey.js';
import { addSweep } from './commands/sweep.js';
import { addWhy } from './commands/why.js';
import { addInspect } from './commands/inspect.js';
import { addKillController } from './commands/kill-controller.js';
import type { Invocation } from './invocation.js';

export const DESCRIPTION = 'Removes all that one owner has on OpenStack, touches nothing else, and proves it.';
const BAD_USAGE = 2;

/** Runs one command line and gives its exit code. Commands load their work only when they run, so help is quick. */
export async function runProgram(args: string[], env: NodeJS.ProcessEnv, name = 'unmoor'): Promise<number> {
  const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
  const invocation: Invocation = { env, exitCode: 0, run: runProgram };
  const program = new Command(name)
    .description(DESCRIPTION)
    .version(version)
    .showHelpAfterError('(add --help for usage)')
    .configureOutput({ outputError: (text, write) => write(escapeUnprintable(text)) })
    .exitOverride();
  for (const add of [
    addDestroyModel,
    addDestroyController,
    addKillController,
    addRemoveMachine,
    addDestroyCluster,
    addDestroyStack,
    addRemoveNode,
    addSurvey,
    addSweep,
    addWhy,
    addInspect,
    addDemo,
  ])
    add(program, invocation);

  try {
    await program.parseAsync(args, { from: 'user' });
    return invocation.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
    if (!(error instanceof UserError)) throw error;
    say(`Error: ${error.message}`);
    return 1;
  }
}
