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

const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2630-\u2637\u268a-\u268f\u2e80-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{16fe0}-\u{1b2ff}\u{1d300}-\u{1d376}\u{1f200}-\u{1f2ff}\u{20000}-\u{3fffd}]/u;
const COMBINING = /(?!\ufe0f)[\p{Mn}\p{Me}\u200b-\u200d]/u;

// Terminals disagree about joined emoji. Counting each of their parts can only make a line too short.
const cellsOf = (character: string): number =>
  character < '\u0300' ? 1 : COMBINING.test(character) ? 0 : WIDE.test(character) ? 2 : 1;

export const cells = (text: string): number => [...text].reduce((sum, character) => sum + cellsOf(character), 0);

export const widthOf = (line: Line): number => line.reduce((sum, { text }) => sum + cells(text), 0);

function take(characters: string[], width: number): string[] {
  let used = 0;
  const over = characters.findIndex((character) => (used += cellsOf(character)) > width);
  return over < 0 ? characters : characters.slice(0, over);
}

/** As much of the start as fits. */
export const head = (text: string, width: number): string => take([...text], width).join('');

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
    if (cells(text) > room) return [...kept, { text: `${head(text, room)}…`, styles }];
    kept.push({ text, styles });
    room -= cells(text);
  }
  return kept;
}

export const pad = (line: Line, width: number): Line => [...line, span(' '.repeat(Math.max(0, width - widthOf(line))))];

export const paint = (line: Line, colour: boolean): string =>
  line
    .map(({ text, styles }) =>
      colour && text && styles.length > 0
        ? `\u001b[${styles.map((style) => CODES[style]).join('m\u001b[')}m${text}\u001b[0m`
        : text,
    )
    .join('');
