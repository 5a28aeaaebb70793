import { wrap } from './wrap.js';

const COLUMNS = 80;
/** How many of each list the forms of a text show, from the fullest to the barest. */
const FORMS = [40, 12, 5, 2, 1];

/** Shortens the lists of one text alike, and knows whether it has left anything out. */
export class Brevity {
  hasCut = false;

  constructor(readonly most: number) {}

  /** The start of a list, and the rest. */
  split<Item>(all: readonly Item[], weight = 1): [shown: Item[], hidden: Item[]] {
    const count = this.most * weight;
    this.hasCut ||= all.length > count;
    return [all.slice(0, count), all.slice(count)];
  }

  /** Lines, with one that counts those left out. */
  lines(all: readonly string[], weight = 1, indent = ''): string[] {
    const [shown, { length }] = this.split(all, weight);
    return length > 0 ? [...shown, `${indent}and ${length} more`] : shown;
  }
}

export interface Room {
  verbose?: boolean | undefined;
  rows: number;
  /** How to see what is left out. */
  hint: string;
}

/** The fullest form of a text that fits the room. A pipe gets the same form as a terminal. */
export function fitted(render: (brevity: Brevity) => string[], { verbose, rows, hint }: Room): string[] {
  let lines: string[] = [];
  for (const most of verbose ? [Infinity] : FORMS) {
    const brevity = new Brevity(most);
    lines = render(brevity);
    if (brevity.hasCut) lines.push('', hint);
    if (lines.length <= rows && lines.flatMap((line) => wrap(line, COLUMNS)).length <= rows) break;
  }
  return lines;
}
