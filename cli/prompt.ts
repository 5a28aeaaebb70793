import { createInterface } from 'node:readline';
import { printable } from '../lib/text.js';

/** Asks on standard error. Only `y`, `yes` or the target's name agrees: anything else, or no input, does not. */
export async function ask(question: string, targetName: string, signal: AbortSignal): Promise<boolean> {
  process.stderr.write(`${printable(question)} [y/N] `);
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    lines.once('line', resolve).once('close', () => resolve(undefined));
  });
  lines.close();
  // An open pipe would keep the process alive after the run.
  process.stdin.destroy();
  if (answer === undefined || !process.stdin.isTTY) process.stderr.write('\n');
  return ['y', 'yes', targetName.toLowerCase()].includes(answer?.trim().toLowerCase() ?? '');
}
