import { pluralOf } from '../../../../lib/kinds/resources.js';
import { groupBy } from '../../../../lib/maps.js';
import { partsOf } from '../../../../lib/runs/standings.js';
import { nameOf, tally, titled } from '../../../../lib/runs/titles.js';
import { capped, choices, toggle } from './choices.js';
import { card, h, type Content, type Tag } from './draw.js';
import { wordFor } from './resources.js';
import type { Scene } from './run.js';

const PARTS_SHOWN = 12;
const WORDS = ['to delete', 'to release', 'to unbind', 'left', 'kept'];

/** A bar for each kind, on one scale, in the colours of what would happen to it. */
export function planView(scene: Scene): Tag {
  const kinds = [...groupBy(scene.resources, ({ kind }) => kind)];
  const longest = kinds.reduce((most, [, { length }]) => Math.max(most, length), 1);
  const rows = kinds.map(([kind, own]) => {
    const byWord = groupBy(own, (one) => wordFor(one, scene));
    const shares = WORDS.map((word) => ({ word, count: byWord.get(word)?.length ?? 0 })).filter(
      ({ count }) => count > 0,
    );
    // One volume among ten thousand ports must still be seen.
    const widths = shares.map(({ count }) => Math.max(count, longest / 100));
    const bars = shares.map(({ word }, at) => {
      const x = widths.slice(0, at).reduce((sum, width) => sum + width, 0);
      return h('rect', { x, width: widths[at], height: 1, 'data-paint': word });
    });
    const pressed = choices.kind === kind;
    return toggle(
      'button.share',
      'kind',
      pressed ? '' : kind,
      pressed,
      h('b', {}, pluralOf(kind)),
      h('span.note', {}, shares.map(({ word, count }) => `${count} ${word}`).join(', ')),
      h('svg.bar', { viewBox: `0 0 ${longest * 1.04} 1`, preserveAspectRatio: 'none', 'aria-hidden': 'true' }, bars),
    );
  });
  const used = new Set(scene.resources.map((one) => wordFor(one, scene)));
  const legend = WORDS.filter((word) => used.has(word)).map((word) => h('span', { 'data-paint': word }, word));
  return card(
    'plan',
    'What would happen',
    rows.length > 0 ? rows : h('p.note', {}, 'Nothing.'),
    h('p.legend', {}, legend),
  );
}

/** A tile for each model, stack or node of a plan that has several. */
export function partsView({ run: { report }, part: chosen }: Scene): Content {
  const all = [...partsOf(report)];
  if (all.length < 2) return false;
  const [parts, more] = capped(all, 'parts', PARTS_SHOWN);
  const tile = (part: string, name: string, own: typeof report.resources): Tag =>
    toggle('button.tile', 'actor', part, part === (chosen ?? ''), h('b', {}, name), h('span.note', {}, tally(own)));
  const nameFor = (part: string): string =>
    titled(nameOf(report, part) ?? report.resources.find(({ id }) => id === part)?.name, part);
  const tiles = parts.map(([part, own]) => tile(part, nameFor(part), own));
  return card('children', 'Parts', h('div.tiles', {}, tile('', 'The whole plan', report.resources), tiles), more);
}
