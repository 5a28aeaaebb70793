import { createInterface } from 'node:readline';
import { rowsFor } from './output/write.js';

const LONGEST_ANSWER_KIB = 64;

const put = (question: string): boolean => process.stderr.write(`${rowsFor(process.stderr, question).join('\n')} `);

/** Asks on standard error. Only `y`, `yes` or the target's name agrees: anything else, or no input, does not. */
export async function ask(question: string, names: string[], signal: AbortSignal): Promise<boolean> {
  const given = (await readAnswer(`${question} [y/N]`, signal))?.toLowerCase();
  return !!given && ['y', 'yes', ...names].some((name) => name.toLowerCase() === given);
}

/** The same where a slip would cost too much: only the name itself agrees. */
export const askForName = async (question: string, name: string, signal: AbortSignal): Promise<boolean> =>
  (await readAnswer(`${question} To agree, type ${name}:`, signal)) === name.trim();

async function readAnswer(prompt: string, signal: AbortSignal): Promise<string | undefined> {
  put(prompt);
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  let size = 0;
  const isTooLong = (): boolean => size > LONGEST_ANSWER_KIB * 1024;
  const answer = await new Promise<string | undefined>((resolve) => {
    // readline would gather a line with no end until memory ran out.
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (isTooLong()) resolve(undefined);
    });
    lines.once('line', resolve).once('close', () => resolve(undefined));
  });
  lines.close();
  // An open pipe would keep the process alive after the run.
  process.stdin.destroy();
  if (answer === undefined || !process.stdin.isTTY) process.stderr.write('\n');
  if (answer === undefined && isTooLong()) {
    process.stderr.write(
      `Standard input has no line ending in its first ${LONGEST_ANSWER_KIB} KiB, which counts as no.\n`,
    );
  }
  return answer?.trim();
}

/** Reads a line from the terminal without showing it. */
export async function askSecret(question: string, interruption: AbortController): Promise<string> {
  // With no output stream, readline edits the line in raw mode and echoes nothing.
  const lines = createInterface({ input: process.stdin, terminal: true, signal: interruption.signal });
  put(question);
  const answer = await new Promise<string>((resolve) => {
    lines.once('line', resolve).once('close', () => resolve(''));
    lines.once('SIGINT', () => interruption.abort('SIGINT'));
  });
  lines.close();
  process.stderr.write('\n');
  interruption.signal.throwIfAborted();
  return answer;
}
