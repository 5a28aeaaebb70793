import { escapeUnprintable, printable } from '../../lib/text.js';
import { wrap } from './wrap.js';

/** Something drawn at the foot of the terminal, which must step aside while lines are printed. */
export interface Footer {
  erase(): void;
  draw(): void;
}

let footer: Footer | undefined;

/** Lines are printed above `shown` until the returned function is called. */
export function printAbove(shown: Footer): () => void {
  footer = shown;
  return () => {
    if (footer === shown) footer = undefined;
  };
}

/** In a pipe or a log, each line stays whole. */
export const rowsFor = ({ isTTY, columns }: NodeJS.WriteStream, line: string): string[] =>
  isTTY ? wrap(printable(line), columns || 80) : [printable(line)];

// Every line for a person passes through here, so that no name from the cloud can steer the terminal.
function write(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  footer?.erase();
  stream.write(
    lines
      .flatMap((line) => rowsFor(stream, line))
      .map((row) => `${row}\n`)
      .join(''),
  );
  footer?.draw();
}

/** Progress, questions and errors. */
export const say = (...lines: string[]): void => write(process.stderr, lines);

/** The same, for more lines than a call has room for as arguments. */
export const sayAll = (lines: readonly string[]): void => write(process.stderr, lines);

export const warn = (line: string): void => say(`Warning: ${line}`);

/** The report. */
export const print = (lines: readonly string[]): void => write(process.stdout, lines);

/** Prints a report for programs. */
export async function printData(data: object, format: 'json' | 'yaml'): Promise<void> {
  // Double quotes keep a name such as `no` or `0123` text under every version of YAML.
  const quoting = { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', doubleQuotedAsJSON: true } as const;
  const text =
    format === 'json'
      ? `${JSON.stringify(data, undefined, 2)}\n`
      : (await import('yaml')).stringify(data, { ...quoting, aliasDuplicateObjects: false });
  process.stdout.write(escapeUnprintable(text));
}
