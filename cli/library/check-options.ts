import * as v from 'valibot';
import type { Flag } from '../declare/flag.js';

export type OptionTable = Record<string, Pick<Flag, 'schema' | 'parse' | 'default'>>;

/**
 * A copy of the options, with the defaults of the flags. A misspelt `dryRun` or `keep` must not be passed over, and the
 * caller may change the object for its next call.
 */
export function checkedOptions<Options extends object>(given: Options, table: OptionTable): Options {
  // A promise or a Map would pass for an object with no options.
  if (typeof given !== 'object' || !given || 'then' in given || Symbol.iterator in given)
    throw new TypeError('Expected a plain object.');
  // Inherited options count too.
  for (const name in given) if (!Object.hasOwn(table, name)) throw new TypeError(`There is no option "${name}".`);
  const entries = Object.entries(table).map(([name, option]) => {
    const value = (given as Record<string, unknown>)[name];
    if (!v.is(v.optional(option.schema(v)), value)) throw new TypeError(`The option "${name}" has an unusable value.`);
    if (typeof value === 'string' && option.parse) return [name, option.parse(value, undefined)];
    return [name, Array.isArray(value) ? [...(value as unknown[])] : (value ?? option.default?.value)];
  });
  return Object.fromEntries(entries) as Options;
}
