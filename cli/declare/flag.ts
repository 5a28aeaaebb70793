import type * as Valibot from 'valibot';
import { parseDuration } from '../../lib/duration.js';

/** An option: how the command line spells and reads it, and what the library accepts for it. */
export interface Flag<Value = unknown> {
  /** Such as `-t, --timeout <duration>`. A flag that begins with `--no-` is `true` when given, like any other. */
  usage: string;
  /** Without it the flag is hidden. */
  help: string | undefined;
  /** Throws to refuse the text. */
  parse?(this: void, text: string, earlier: Value | undefined): Value;
  choices?: readonly string[];
  default?: { value: Value; shown?: string };
  /** The name of a flag that cannot be given with this one. */
  conflicts?: string;
  /** A function, so that the command line starts without loading valibot. */
  schema(v: typeof Valibot): Valibot.GenericSchema;
}

/** Flags by the name of the option that each sets. */
export type Flags = Record<string, Flag>;

export type Values<Table> = { [Name in keyof Table]: Table[Name] extends Flag<infer Value> ? Value : never };

export const toggle = (usage: string, help?: string): Flag<boolean | undefined> => ({
  usage,
  help,
  schema: (v) => v.boolean(),
});

type Parse = (text: string) => string;

export const text = (usage: string, help?: string, parse: Parse = String): Flag<string | undefined> => ({
  usage,
  help,
  parse,
  schema: (v) => v.string(),
});

export const repeatable = (usage: string, help: string, parse: Parse = String): Flag<string[] | undefined> => ({
  usage,
  help: `${help} (repeatable)`,
  parse: (one, earlier = []) => [...earlier, parse(one)],
  schema: (v) => v.array(v.string()),
});

function milliseconds(given: string): number {
  const ms = parseDuration(given);
  if (ms === undefined) throw new TypeError('Expected a duration with a unit, such as 90s, 1h30m or 7d.');
  return ms;
}

export const duration = (usage: string, help: string, byDefault?: string): Flag<number | undefined> => ({
  usage,
  help,
  parse: milliseconds,
  ...(byDefault && { default: { value: milliseconds(byDefault), shown: byDefault } }),
  schema: (v) => v.pipe(v.number(), v.minValue(0)),
});

/** Go's durations may have a sign. The command says what a negative one means. */
export const signedDuration = (...declared: Parameters<typeof duration>): Flag<number | undefined> => ({
  ...duration(...declared),
  parse(given) {
    const ms = milliseconds(given.replace(/^[+-]/, ''));
    return given.startsWith('-') && ms > 0 ? -ms : ms;
  },
});

/** The words that give these options on a command line, in the order of `flags`. */
export const wordsOf = <Name extends string>(
  flags: Record<Name, Flag>,
  options: Partial<Record<NoInfer<Name>, boolean | string | readonly string[]>>,
): string[] =>
  (Object.keys(flags) as Name[]).flatMap((name) => {
    const [flag] = /--\S+/.exec(flags[name].usage)!;
    const value = options[name] ?? false;
    if (typeof value === 'boolean') return value ? [flag] : [];
    return [value].flat().flatMap((one) => [flag, one as string]);
  });
