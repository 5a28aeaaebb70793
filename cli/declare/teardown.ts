import type { Planner } from '../../lib/engine/planning.js';
import type { Chart } from '../../statecharts/run.js';
import { storageOf, TEARDOWN_FLAGS, type TeardownFlags } from '../flags.js';
import type { TeardownOptions } from '../library/options.js';
import type { Command, Usage } from './command.js';
import type { Flags, Values } from './flag.js';

export type Given = TeardownOptions & { env: NodeJS.ProcessEnv; isLibrary?: boolean };

export interface Prepared<Client> {
  planner: Planner<Client>;
  /** Used in place of those that were given. */
  options?: TeardownOptions;
}

/** A teardown command. `flags` holds only its own. Its functions import their work only when called. */
export interface Teardown<Argument, Table extends Flags, Client> extends Usage<Argument, Table> {
  chart(): Promise<Chart<Client>>;
  /** Chooses the planner, before the cloud is asked anything. Throws a UsageError for flags that do not fit together. */
  prepare(argument: Argument, options: Values<Table> & Given): Promise<Prepared<Client>>;
}

/** The library runs the same declaration. */
export type TeardownCommand = Command &
  Pick<Teardown<unknown, Flags, unknown>, 'chart' | 'prepare'> & { ownFlags: Flags };

/** Adds the flags that every teardown takes, and runs it at the terminal. */
export const teardown = <Argument, Table extends Flags, Client>(
  declared: Teardown<Argument, Table, Client>,
): TeardownCommand => ({
  ...(declared as Teardown<unknown, Flags, unknown>),
  ownFlags: declared.flags,
  flags: { ...TEARDOWN_FLAGS, ...declared.flags },
  async run(argument: Argument, flags: TeardownFlags & Values<Table>, invocation) {
    // The flag --inspect is the terminal's business, and not the library's option of that name.
    const given = { ...flags, storage: storageOf(flags), env: invocation.env, inspect: undefined };
    const { planner, options = given } = await declared.prepare(argument, given);
    const chart = await declared.chart();
    const { tearDown } = await import('../library/tear-down.js');
    const { atTerminal } = await import('../terminal.js');
    await atTerminal(invocation, flags, (asking, hooks) => tearDown(planner, chart, { ...options, ...asking }, hooks));
  },
});
