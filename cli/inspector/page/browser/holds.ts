import type { Report, ReportedHolder, ReportedResource, ResourceName } from '../../../../lib/engine/report.js';
import { labelOf } from '../../../../lib/kinds/resources.js';
import { groupBy, memoised } from '../../../../lib/maps.js';
import { heldAlike } from '../../../../lib/runs/causes.js';
import { Chains, reportKey } from '../../../../lib/runs/chains.js';
import { causesIn } from '../../../../lib/runs/explanation.js';
import { named } from '../../../../lib/runs/titles.js';
import { capped } from './choices.js';
import { card, h, type Content, type Tag } from './draw.js';
import { inScene, type Scene } from './run.js';

const [HOLDS_SHOWN, HOLDERS_SHOWN, LONGEST_CHAIN] = [5, 2, 200];

const alikeIn = memoised((resources: ReportedResource[]) => heldAlike(resources));
const keysIn = memoised(({ resources }: Report) => new Set(resources.map(reportKey)));
const chainsIn = memoised(({ resources }: Report) => new Chains(resources));

/** Of the whole report, since a chain can lead out of the chosen model. */
export const chainsOf = ({ run }: Scene): Chains => chainsIn(run.report);

/** Resources that are held in the same way are drawn once, in the order of their causes. */
export function holdsIn(scene: Scene): ReportedResource[][] {
  const { run, part } = scene;
  return inScene(scene, causesIn(run.report, run.status)).flatMap(({ resources, dependants }) => {
    const isShown = (one: ReportedResource): boolean => one.holders.length > 0 && (!part || one.part === part);
    return [
      ...alikeIn(resources).map((alike) => alike.filter(isShown)),
      ...groupBy(dependants.filter(isShown), ({ kind }) => kind).values(),
    ].filter(({ length }) => length > 0);
  });
}

const thing = ({ kind, id, name }: ResourceName, style: string, tag: string | false): Tag =>
  h(
    'div.thing',
    { class: style },
    h('span.kind', {}, labelOf(kind), tag && h('span.tag', {}, tag)),
    name && h('b', {}, name),
    h('code', {}, id),
  );

/** @param drawn The entries whose holders this drawing has already. */
function holderTree(
  held: ResourceName,
  holders: ReportedHolder[],
  scene: Scene,
  drawn: Set<ReportedResource>,
): Content {
  if (holders.length === 0) return false;
  const chains = chainsOf(scene);
  const further = (holder: ReportedHolder): ReportedHolder[] => {
    const entry = chains.entryAt(holder);
    if (!entry || drawn.has(entry) || drawn.size > LONGEST_CHAIN) return holder.holders;
    drawn.add(entry);
    return entry.holders;
  };
  const whose = (holder: ReportedHolder): string | false =>
    holder.belongsTo
      ? `belongs to ${named(holder.belongsTo)}`
      : !holder.ours && (keysIn(scene.run.report).has(reportKey(holder)) ? 'stays' : 'foreign');
  const [shown, more] = capped(chains.foreignFirst(holders), `holders of ${reportKey(held)}`, HOLDERS_SHOWN);
  const items = shown.map((holder) => {
    const box = thing(holder, holder.ours ? '' : 'foreign', whose(holder));
    return h('li', {}, h('span.how', {}, holder.how), box, holderTree(holder, further(holder), scene, drawn));
  });
  return h('ul.holders', {}, items, more && h('li', {}, more));
}

function holdView(alike: ReportedResource[], scene: Scene): Tag {
  const first = alike[0]!;
  const { error, holders } = first;
  const details = [error?.status && `HTTP ${error.status}`, error?.requestId].filter(Boolean).join(', ');
  return h(
    'div.hold',
    {},
    thing(first, '', alike.length > 1 && `and ${alike.length - 1} more like it`),
    holderTree(first, holders, scene, new Set([first])),
    error && h('p.note', {}, `The cloud said: ${error.message}`, details && ` (${details})`),
  );
}

export function holdsView(scene: Scene): Tag {
  const all = holdsIn(scene);
  const [holds, more] = capped(all, 'holds', HOLDS_SHOWN);
  const views = holds.map((alike) => holdView(alike, scene));
  const group = { tabindex: 0, role: 'group', 'aria-label': 'What holds what' };
  return card(
    'holds',
    ['What holds what', all.length > 1 && h('span.note', {}, ` · ${all.length} chains`)],
    h('div.scroller', group, views.length > 0 ? views : h('p.note', {}, 'Nothing is held.'), more),
  );
}
