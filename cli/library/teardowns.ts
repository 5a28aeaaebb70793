import * as v from 'valibot';
import { emptyReport, type Report } from '../../lib/engine/report.js';
import { unless, UserError } from '../../lib/errors.js';
import { isUuid } from '../../lib/uuid.js';
import { destroyModel } from '../commands/destroy-model.js';
import { killController } from '../commands/kill-controller.js';
import { UsageError } from '../declare/command.js';
import type { Given, TeardownCommand } from '../declare/teardown.js';
import { SHARED_OPTIONS } from '../flags.js';
import { checkedOptions, type OptionTable } from './check-options.js';
import { listening } from './listeners.js';
import type { TeardownOptions } from './options.js';
import { tearDown, type Hooks } from './tear-down.js';

export const ENV: OptionTable = { env: { schema: () => v.object({}) } };

const BEYOND_FLAGS: OptionTable = {
  ...ENV,
  confirm: { schema: () => v.function() },
  signal: { schema: () => v.instance(AbortSignal) },
  onProgress: { schema: () => v.function() },
  inspect: { schema: () => v.union([v.function(), v.object({ next: v.function() })]) },
};

/** A command's flags, without those that are only there for Juju's scripts, and with one option for the storage. */
function optionsOf({ ownFlags: { destroyStorage, releaseStorage, ...own } }: TeardownCommand): OptionTable {
  const choices = [...(destroyStorage ? ['destroy'] : []), ...(releaseStorage ? ['release'] : [])];
  return {
    ...SHARED_OPTIONS,
    ...Object.fromEntries(Object.entries(own).filter(([, { help }]) => help)),
    ...(choices.length > 0 && { storage: { schema: () => v.picklist(choices) } }),
    ...BEYOND_FLAGS,
  };
}

function checkedArgument({ name, argument }: TeardownCommand, given: unknown): unknown {
  if (!argument) return undefined;
  const [isList, isOptional] = [argument.usage.includes('...'), argument.usage.startsWith('[')];
  if (given === undefined && isOptional && !isList) return undefined;
  const words: unknown[] = isList ? [given].flat() : [given];
  if (!v.is(v.array(v.pipe(v.string(), v.nonEmpty())), words) || (words.length === 0 && !isOptional))
    throw new TypeError(`The target of ${name} is missing, empty or not text.`);
  if (argument.parse) return words.reduce<unknown>((earlier, word) => argument.parse!(word, earlier), undefined);
  return isList ? words : words[0];
}

interface Extras {
  /** Options that it takes besides those of its command. */
  options?: OptionTable;
  /** The flags that name its target. A program gives those as the target, and not as options. */
  targetFlags?: readonly string[];
  check?(argument: string, options: Given): Promise<void>;
}

/** A command, for programs. */
export const libraryFunction =
  (command: TeardownCommand, extras: Extras = {}) =>
  async (target: unknown, given: TeardownOptions, outer: Hooks): Promise<Report> => {
    const options = { ...optionsOf(command), ...extras.options };
    const naming = Object.fromEntries((extras.targetFlags ?? []).map((name) => [name, options[name]!]));
    for (const name in naming) delete options[name];
    const checked = checkedOptions(given, options);
    const named = extras.targetFlags && typeof target === 'object' ? checkedOptions(target!, naming) : undefined;
    const copy = { ...checked, ...named, env: checked.env ?? process.env, isLibrary: true };
    const argument = checkedArgument(command, named ? undefined : target);
    await extras.check?.(argument as string, copy);
    const prepared = await command.prepare(argument, copy).catch((error: unknown) => {
      if (error instanceof UserError) return error;
      throw error instanceof UsageError ? new TypeError(error.message) : error;
    });
    if (prepared instanceof UserError) return emptyReport('failed', prepared.message);
    const { hooks, notes } = listening(copy, outer);
    const report = await tearDown(prepared.planner, await command.chart(), prepared.options ?? copy, hooks);
    return { ...report, notes: [...report.notes, ...notes()] };
  };

/** Where Juju has no client files, what is no UUID can only be a mistake. */
async function requireUuidOrName(target: string, { env }: Given): Promise<void> {
  if (isUuid(target.toLowerCase())) return;
  const { openStore } = await import('../../lib/owners/juju/store/index.js');
  const store = await unless((error) => error instanceof UserError, openStore(env));
  if (store?.controllers.length === 0)
    throw new TypeError(`Expected a whole UUID, since Juju's client files in ${store.directory} have no names.`);
}

export const destroyModelWith = libraryFunction(destroyModel, { check: requireUuidOrName });
export const killControllerWith = libraryFunction(killController, {
  // It means nothing here, and programs may give it.
  options: { controllerUuid: { schema: () => v.string() } },
  check: requireUuidOrName,
});
