import { createInterface } from 'node:readline';
import { printable } from '../lib/text.js';

/** Asks on standard error. Only `y`, `yes` or the target's name agrees: anything else, or no input, does not. */
export async function ask(question: string, names: string[], signal: AbortSignal): Promise<boolean> {
  process.stderr.write(`${printable(question)} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    lines.once('line', resolve).once('close', () => resolve(undefined));
  });
  lines.close();
  // An open pipe would keep the process alive after the run.
  process.stdin.destroy();
  if (answer === undefined || !process.stdin.isTTY) process.stderr.write('\n');
  return ['y', 'yes', ...names.map((name) => name.toLowerCase())].includes(answer?.trim().toLowerCase() ?? '');
}

/** Reads a line from the terminal without showing it. */
export async function askSecret(question: string, interruption: AbortController): Promise<string> {
  // With no output stream, readline edits the line in raw mode and echoes nothing.
  const lines = createInterface({ input: process.stdin, terminal: true, signal: interruption.signal });
  process.stderr.write(`${printable(question)} `);
  const answer = await new Promise<string>((resolve) => {
    lines.once('line', resolve).once('close', () => resolve(''));
    lines.once('SIGINT', () => interruption.abort('SIGINT'));
  });
  lines.close();
  process.stderr.write('\n');
  interruption.signal.throwIfAborted();
  return answer;
}
