import { printable } from '../../lib/text.js';

// Every line for a person passes through here, so that no name from the cloud can steer the terminal.
const asText = (lines: readonly string[]): string => lines.map((line) => `${printable(line)}\n`).join('');

/** Progress, questions and errors. */
export const say = (...lines: string[]): void => void process.stderr.write(asText(lines));

/** The report. */
export const print = (lines: readonly string[]): void => void process.stdout.write(asText(lines));
