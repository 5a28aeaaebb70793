// Control characters, line separators and the marks that reorder text.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;

/** One line that cannot steer a terminal or pass for more than one line. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The same for JSON or YAML whose strings are all in double quotes, where the escape reads back as the character. */
export const escapeUnprintable = (text: string): string => text.split('\n').map(printable).join('\n');

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${printable(word).replaceAll("'", `'\\''`)}'`;

/** A command line that is safe to paste into a POSIX shell. */
export const shellCommand = (words: readonly string[]): string => words.map(shellWord).join(' ');

export const withRemark = (command: string, remark: string): string => `${command}  # ${remark}`;

/** People are shown the two apart, since an interactive zsh would take the remark for arguments. */
export function splitRemark(line: string): { command: string; remark?: string } {
  const [, command = line, remark] = /^((?:[^'#\\]|\\.|'[^']*')*) {2}# (.*)$/.exec(line) ?? [];
  return { command, remark };
}

/** The first few, and a count of the rest: `a, b and 3 more`. */
export const someOf = (all: readonly string[], shown: number): string =>
  all.slice(0, shown).join(', ') + (all.length > shown ? ` and ${all.length - shown} more` : '');

export const several = (noun: string): string => `${noun.replace(/cy$/, 'cie')}s`;

export const plural = (count: number, noun: string): string => `${count} ${count === 1 ? noun : several(noun)}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A message without its names, ids and numbers, so that those which say the same of different things are equal. */
export const gistOf = (text: string): string => text.replace(/"[^"]*"|[\w-]*\d[\w-]*/g, '_').replace(/_ \(_\)/g, '_');

export const withShortUuids = (text: string): string =>
  text.replace(/([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}/g, '$1…');
