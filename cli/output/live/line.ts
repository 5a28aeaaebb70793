import stringWidth from 'string-width';
import { printable } from '../../../lib/text.js';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Style = keyof typeof CODES;

/** Colour is kept apart from text until the last moment, so that text can be measured and cut. */
export interface Span {
  text: string;
  styles: Style[];
}
export type Line = Span[];

/** The only way onto the display, so that no name from the cloud can steer the terminal. */
export const span = (text: string, ...styles: Style[]): Span => ({ text: printable(text), styles });

/** It turns the narrow character before it into a wide emoji. */
const EMOJI_SELECTOR = '\ufe0f';

// Terminals disagree about joined emoji. Counting each of their parts can only make a line too short.
const cellsOf = (character: string): number =>
  character < '\u0300' || character === EMOJI_SELECTOR ? 1 : stringWidth(character);

export const cells = (text: string): number => [...text].reduce((sum, character) => sum + cellsOf(character), 0);

export const widthOf = (line: Line): number => line.reduce((sum, { text }) => sum + cells(text), 0);

function take(characters: string[], width: number): string[] {
  let used = 0;
  const over = characters.findIndex((character) => (used += cellsOf(character)) > width);
  return over < 0 ? characters : characters.slice(0, over);
}

/** As much of the start as fits. */
const head = (text: string, width: number): string => take([...text], width).join('');

/** The same without the start of a word, unless there is only that. */
const wholeWords = (text: string, width: number): string =>
  /^.*\S(?= )/.exec(head(text, width + 1))?.[0] ?? head(text, width);

/** Keeps both ends, since names tend to differ at the end. */
export function elide(text: string, width: number): string {
  if (cells(text) <= width) return text;
  const start = head(text, Math.ceil((width - 1) / 2));
  const end = take([...text].reverse(), width - 1 - cells(start)).reverse();
  return `${start}…${end.join('')}`;
}

export function cut(line: Line, width: number): Line {
  if (widthOf(line) <= width) return line;
  const kept: Line = [];
  let room = width - 1;
  for (const { text, styles } of room < 0 ? [] : line) {
    if (cells(text) > room) return [...kept, { text: `${wholeWords(text, room)}…`, styles }];
    kept.push({ text, styles });
    room -= cells(text);
  }
  return kept;
}

export const pad = (line: Line, width: number): Line => [...line, span(' '.repeat(Math.max(0, width - widthOf(line))))];

export function paint(line: Line, colour: boolean): string {
  const styled = ({ text, styles }: Span): string =>
    `${styles.map((style) => `\u001b[${CODES[style]}m`).join('')}${text}\u001b[0m`;
  return line.map((one) => (colour && one.text && one.styles.length > 0 ? styled(one) : one.text)).join('');
}
