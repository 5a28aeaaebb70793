import type { ReportedResource } from '../../../../lib/engine/report.js';
import { labelOf } from '../../../../lib/kinds/resources.js';
import { groupBy } from '../../../../lib/maps.js';
import { countsOf, outcomeOf, OUTCOMES } from '../../../../lib/runs/explanation.js';
import { printable } from '../../../../lib/text.js';
import { capped, choices, toggle } from './choices.js';
import { card, h, type Tag } from './draw.js';
import { chainsOf } from './holds.js';
import type { Scene } from './run.js';

const ROWS_SHOWN = 25;
const TONES: Record<string, string> = {
  lost: 'failed',
  left: 'stuck',
  kept: 'kept',
  deleted: 'done',
  released: 'done',
  unbound: 'done',
};

/** As in the plan's picture. */
const PLAN_TONES: Record<string, string> = { 'to delete': 'failed', left: 'left' };

/** A report from the middle of a run calls what is open `left`, as if the run had ended there. */
export function wordFor(resource: ReportedResource, { run }: Scene): string {
  const outcome = outcomeOf(resource);
  const isToCome =
    outcome === 'planned' || (outcome === 'left' && run.status === 'running' && resource.cause !== 'blocked');
  return isToCome ? `to ${resource.action}` : outcome;
}

export function progressBar(resources: readonly ReportedResource[]): Tag[] {
  const { done, total } = countsOf(resources);
  const kept = resources.filter((one) => outcomeOf(one) === 'kept').length;
  const figures = [...(total > 0 || kept === 0 ? [`${done}/${total}`] : []), ...(kept > 0 ? [`${kept} kept`] : [])];
  const box = { viewBox: `0 0 ${total || 1} 1`, preserveAspectRatio: 'none', 'aria-hidden': 'true' };
  return [h('span.figure', {}, figures.join(', ')), h('svg.bar', box, h('rect', { width: done, height: 1 }))];
}

const rankOf = (resource: ReportedResource): number => OUTCOMES.indexOf(outcomeOf(resource));

function matching(scene: Scene): ReportedResource[] {
  const words = choices.search.toLowerCase().split(/\s+/).filter(Boolean);
  const found = scene.resources.filter((resource) => {
    const { kind, name, id, reason, heldBy } = resource;
    if (choices.kind && kind !== choices.kind) return false;
    if (choices.result && wordFor(resource, scene) !== choices.result) return false;
    if (words.length === 0) return true;
    const holders = [...heldBy, ...chainsOf(scene).someStrangersOf(resource)];
    const text = printable([kind, name, id, reason, ...holders.map((by) => by.name)].join(' ')).toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return found.sort((one, other) => rankOf(one) - rankOf(other));
}

function resourceRow(resource: ReportedResource, scene: Scene): Tag {
  const { kind, name, id, reason, cause } = resource;
  const word = wordFor(resource, scene);
  return h(
    'tr',
    {},
    h(
      'td',
      {},
      h(
        'span.badge',
        { 'data-standing': (scene.run.status === 'planned' && PLAN_TONES[word]) || (TONES[word] ?? 'running') },
        word,
      ),
    ),
    h('td', {}, labelOf(kind)),
    h('td', {}, name && h('div', {}, name), h('code.note', {}, id)),
    h('td.note', {}, cause === 'unreached' && scene.run.status === 'running' ? '' : reason),
  );
}

function outcomeFilters(scene: Scene): Tag[] {
  const byWord = groupBy(
    scene.resources.toSorted((one, other) => rankOf(one) - rankOf(other)),
    (one) => wordFor(one, scene),
  );
  // The one that is chosen stays, even when a run has emptied it.
  const words = new Set([...byWord.keys(), ...(choices.result ? [choices.result] : [])]);
  return [
    toggle('button', 'result', '', choices.result === '', 'all'),
    ...[...words].map((word) =>
      toggle('button', 'result', word, choices.result === word, `${word} ${byWord.get(word)?.length ?? 0}`),
    ),
  ];
}

export function resourcesView(scene: Scene): Tag {
  const found = matching(scene);
  const [rows, more] = capped(found, 'rows', ROWS_SHOWN);
  const kinds = [...groupBy(scene.resources, ({ kind }) => kind)].map(([kind, own]) => {
    const pressed = choices.kind === kind;
    return toggle('button.tile', 'kind', pressed ? '' : kind, pressed, h('b', {}, labelOf(kind)), progressBar(own));
  });
  const isPlan = scene.run.status === 'planned';
  const search = { type: 'search', placeholder: 'Filter by name, id or holder', 'aria-label': 'Filter resources' };
  const columns = [isPlan ? 'Plan' : 'Result', 'Kind', 'Resource', 'Why'].map((title) =>
    h('th', { scope: 'col' }, title),
  );
  const count = h('span.note', {}, `${found.length} of ${scene.resources.length} shown`);
  return card(
    'resources',
    'Resources',
    !isPlan && h('div.tiles', {}, kinds),
    h('div.filters', {}, h('input', search), outcomeFilters(scene), count),
    h(
      'table',
      {},
      h('thead', {}, h('tr', {}, columns)),
      h(
        'tbody',
        {},
        rows.map((one) => resourceRow(one, scene)),
      ),
    ),
    more,
  );
}
