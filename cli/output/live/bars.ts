import type { ReportedResource } from '../../../lib/engine/report.js';
import { pluralOf } from '../../../lib/kinds/resources.js';
import { groupBy } from '../../../lib/maps.js';
import { endingOf as finalStateOf, stateOf, type Actor } from '../../../lib/runs/replay.js';
import { standing } from '../../../lib/runs/standings.js';
import { cells, cut, pad, span, widthOf, type Line } from './line.js';
import type { Picture } from './picture.js';
import { shortIds } from './waiting.js';

const LONGEST_BAR = 30;
const SHORTEST_BAR = 4;

const doneIn = (work: ReportedResource[]): number => work.filter(({ result }) => result === 'done').length;

/** The two halves differ in shape as well as colour, and a bar is full only when all is done. */
function bar(done: number, total: number, width: number): Line {
  const full = done === total ? width : Math.max(Math.sign(done), Math.floor((done / total) * width));
  return [span('━'.repeat(full), done === total ? 'green' : 'cyan'), span('┄'.repeat(width - full), 'dim')];
}

function table(rows: { label: Line; work: ReportedResource[] }[], columns: number): Line[] {
  const figures = rows.map(({ work }) => `${doneIn(work)}/${work.length}`);
  const figuresWidth = Math.max(0, ...figures.map(cells));
  const labelWidth = Math.min(Math.max(0, ...rows.map(({ label }) => widthOf(label))), columns - figuresWidth - 1);
  const barWidth = Math.min(LONGEST_BAR, columns - labelWidth - figuresWidth - 3);
  return rows.map(({ label, work }, index) => [
    ...pad(cut(label, labelWidth), labelWidth),
    ...(barWidth >= SHORTEST_BAR ? [span('  '), ...bar(doneIn(work), work.length, barWidth)] : []),
    span(` ${figures[index]!.padStart(figuresWidth)}`),
  ]);
}

/** Where not all fit, the last row counts those that are left out, which are the least pressing. */
function capped<Item>(items: Item[], rows: number, rank: (item: Item) => number): { shown: Item[]; hidden: Item[] } {
  if (items.length <= rows) return { shown: items, hidden: [] };
  const ranked = items.toSorted((one, other) => rank(one) - rank(other));
  const room = Math.max(0, rows - 1);
  return { shown: ranked.slice(0, room), hidden: ranked.slice(room) };
}

export function kindLines({ work }: Picture, columns: number, rows: number): Line[] {
  const kinds = [...groupBy(work, ({ kind }) => kind)];
  const { shown, hidden } = capped(kinds, rows, ([, own]) => Number(doneIn(own) === own.length));
  const label = [span(shown.length > 0 ? `${hidden.length} more kinds` : 'resources')];
  const rest = hidden.length > 0 ? [{ label, work: hidden.flatMap(([, own]) => own) }] : [];
  return table([...shown.map(([kind, own]) => ({ label: [span(pluralOf(kind))], work: own })), ...rest], columns);
}

export function hostedLines({ run, hosted, work, isOver }: Picture, columns: number, rows: number): Line[] {
  if (rows < 1 || hosted.length === 0) return [];
  const endingOf = (model: Actor): string | undefined =>
    standing(run, model) === 'done' ? 'done' : finalStateOf(model);
  const parts = groupBy(work, ({ part }) => part);
  const rank = (model: Actor): number => (endingOf(model) === 'done' ? 2 : endingOf(model) ? 0 : 1);
  const { shown, hidden } = capped(hosted, rows, rank);
  const nameOf = ({ actor, label = `model ${actor}` }: Actor): string =>
    shortIds(columns >= 56 ? label : label.replace(/^model /, ''));
  const nameWidth = Math.max(0, ...shown.map((model) => cells(nameOf(model)))) + 1;
  const models = shown.map((model) => {
    const ending = endingOf(model);
    const isBad = ending && ending !== 'done' && ending !== 'migrated';
    const idle = isOver || ending ? span('○ ', 'dim') : span('● ', 'cyan');
    const mark = ending === 'done' ? span('✓ ', 'green') : isBad ? span('✗ ', 'red') : idle;
    // As wide as the longest state, so that the bars stay still.
    const state = span((ending ?? stateOf(model)).padEnd(25), isBad ? 'red' : 'dim');
    return {
      label: [mark, ...pad([span(nameOf(model))], nameWidth), state],
      work: parts.get(model.actor) ?? [],
    };
  });
  const done = hidden.filter((model) => endingOf(model) === 'done').length;
  const rest = `  ${hidden.length}${shown.length > 0 ? ' more' : ''} models, ${done} of them done`;
  return [...table(models, columns), ...(hidden.length > 0 ? [[span(rest, 'dim')]] : [])];
}
