import { createRequire } from 'node:module';
import * as commander from 'commander';
import { emptyReport } from '../lib/engine/report.js';
import { messageOf, UserError } from '../lib/errors.js';
import { COMMANDS, GROUPS, JUJU } from './commands/index.js';
import { UsageError, type Command, type Invocation } from './declare/command.js';
import type { Flag } from './declare/flag.js';
import { flagsByHeading } from './flags.js';
import { formatIn, withGlobalFlagsLast } from './global-flags.js';
import { fromJujuLine } from './juju-line.js';
import { printData, rowsFor, say } from './output/write.js';

export const DESCRIPTION = 'Removes all that one owner has on OpenStack, touches nothing else, and proves it.';
const BAD_USAGE = 2;

const asUsage = (parse: NonNullable<Flag['parse']>) => (text: string, earlier: unknown) => {
  try {
    return parse(text, earlier);
  } catch (error) {
    throw new commander.InvalidArgumentError(messageOf(error));
  }
};

function optionOf(flag: Flag): commander.Option {
  const option = new commander.Option(flag.usage, flag.help).hideHelp(!flag.help).conflicts(flag.conflicts ?? []);
  if (flag.parse) option.argParser(asUsage(flag.parse));
  if (flag.choices) option.choices(flag.choices);
  return flag.default ? option.default(flag.default.value, flag.default.shown) : option;
}

export function addCommand(program: commander.Command, declared: Command, invocation: Invocation): void {
  const { name, description, example, argument, flags } = declared;
  const command = program.command(name).description(description);
  const exampleRows = rowsFor(process.stdout, `  ${program.name()} ${example}`);
  command.addHelpText('after', ['', 'Example:', ...exampleRows].join('\n'));
  if (argument) command.argument(argument.usage, argument.help, argument.parse && asUsage(argument.parse));
  if (argument?.choices) command.registeredArguments[0]!.choices(argument.choices);
  const options = flagsByHeading(flags).flatMap(([heading, own]) =>
    own.map(([key, flag]) => [key, optionOf(flag).helpGroup(heading)] as const),
  );
  for (const [, option] of options) command.addOption(option);

  command.action(async () => {
    const values = options.map(([key, option]) => {
      const value: unknown = command.getOptionValue(option.attributeName());
      return [key, option.negate ? !value : value] as const;
    });
    try {
      await declared.run(command.processedArgs[0], Object.fromEntries(values), invocation);
    } catch (error) {
      if (error instanceof UsageError) command.error(`error: ${error.message}`);
      throw error;
    }
  });
}

/** Runs one command line and gives its exit code. */
export async function runProgram(args: string[], env: NodeJS.ProcessEnv, name = 'unmoor'): Promise<number> {
  const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
  const invocation: Invocation = { env, exitCode: 0, run: runProgram };
  const program = new commander.Command(name)
    .description(DESCRIPTION)
    .version(version)
    // With their arguments, the commands would leave no room for the descriptions at 80 columns.
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .showHelpAfterError('(add --help for usage)')
    .configureOutput({
      outputError: (text, write) =>
        write(
          text
            .split('\n')
            .flatMap((line) => rowsFor(process.stderr, line))
            .join('\n'),
        ),
    })
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const declared of commands) addCommand(program, declared, invocation);
  }
  program.helpCommand(true);

  try {
    // What the script of `completion` calls.
    if (args[0] === 'complete') {
      await (await import('./completion.js')).complete(COMMANDS, args.slice(2), env);
      return 0;
    }
    const line = withGlobalFlagsLast(
      args,
      COMMANDS.map((one) => one.name),
    );
    await program.parseAsync(fromJujuLine(line, JUJU), { from: 'user' });
    return invocation.exitCode;
  } catch (error) {
    const isUsage = error instanceof commander.CommanderError;
    if (isUsage && error.exitCode === 0) return 0;
    if (!isUsage && !(error instanceof UserError)) throw error;
    if (!isUsage) say(`Error: ${error.message}`);
    const format = formatIn(args);
    if (format !== 'text') await printData(emptyReport('failed', error.message.replace(/^error: /, '')), format);
    return isUsage ? BAD_USAGE : 1;
  }
}

/** Runs this process's command line. */
export async function runProcess(name: string): Promise<void> {
  // A full disk, or a reader that has gone, such as `head`, must not stop a teardown half way.
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    // A script must not go on with a report or a saved plan that was cut off.
    say(`Error: Standard output could not be written: ${error.message}.`);
    process.exitCode ||= 1;
  });

  const status = await runProgram(process.argv.slice(2), process.env, name);
  if (status !== 0) process.exitCode = status;
}
