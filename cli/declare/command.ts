import type { Flags, Values } from './flag.js';

/** One run of the program, as its commands see it. */
export interface Invocation {
  env: NodeJS.ProcessEnv;
  exitCode: number;
  /** Runs another command line in this process. */
  run(args: string[], env: NodeJS.ProcessEnv): Promise<number>;
}

/** Ends a command with exit 2 and a pointer to --help. */
export class UsageError extends Error {}

/** All that `--help` shows of a command. */
export interface Usage<Argument, Table extends Flags> {
  name: string;
  description: string;
  /** The usual task, as the words after the program's name. */
  example: string;
  argument?: {
    usage: string;
    help: string;
    choices?: readonly string[];
    parse?(this: void, text: string, earlier: Argument | undefined): Argument;
  };
  flags: Table;
}

export interface Command<Argument = unknown, Table extends Flags = Flags> extends Usage<Argument, Table> {
  /** Imports its work only when it is called, so that help is quick. */
  run(argument: Argument, flags: Values<Table>, invocation: Invocation): Promise<void>;
}

/** Gives `run` the types of its flags. */
export const command = <Argument, Table extends Flags>(declared: Command<Argument, Table>): Command => declared;
