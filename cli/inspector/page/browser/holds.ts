import type { ReportedHolder, ReportedResource, ResourceName } from '../../../../lib/engine/report.js';
import { capped, commandList } from './choices.js';
import { h, type Content, type Tag } from './draw.js';
import type { Scene } from './run.js';
import { grouped, kindWords } from './words.js';

const [HOLDS_SHOWN, HOLDERS_SHOWN] = [5, 2];

/** The far ends of the chains that are not ours: what a person has to deal with. */
export const strangersIn = (holders: ReportedHolder[]): ReportedHolder[] =>
  holders.flatMap((holder) => {
    const further = strangersIn(holder.holders);
    return further.length > 0 || holder.ours ? further : [holder];
  });

export const commandsFor = (resources: ReportedResource[]): string[] => [
  ...new Set(resources.flatMap(({ freeWith }) => freeWith)),
];

/** What is not yet gone and has something to explain. While a run goes on, waiting for a turn is nothing. */
export const obstructed = ({ run, resources }: Scene): ReportedResource[] =>
  resources.filter(
    ({ result, holders, freeWith, error }) =>
      result !== 'done' && (run.status === 'ended' || holders.length + freeWith.length > 0 || error),
  );

/** Resources that are held in the same way are drawn once. Those that need a person come first. */
function holdsIn(scene: Scene): ReportedResource[][] {
  const alike = grouped(obstructed(scene), ({ kind, holders, error, reason }) => {
    const strangers = strangersIn(holders).map(({ id }) => id);
    const ways = strangers.length > 0 ? strangers : holders.map((holder) => holder.kind);
    return JSON.stringify([kind, [...new Set(ways)].sort(), holders.length === 0 && (error?.status ?? reason)]);
  });
  const urgency = ([first]: ReportedResource[]): number =>
    strangersIn(first!.holders).length > 0 ? 2 : first!.holders.length === 0 ? 1 : 0;
  return [...alike.values()].sort((one, other) => urgency(other) - urgency(one) || other.length - one.length);
}

const thing = ({ kind, id, name }: ResourceName, style: string, tag: string | false): Tag =>
  h(
    'div.thing',
    { class: style },
    h('span.kind', {}, kindWords(kind), tag && h('span.tag', {}, tag)),
    name && h('b', {}, name),
    h('code', {}, id),
  );

function holderTree(holders: ReportedHolder[]): Content {
  if (holders.length === 0) return false;
  const foreign = (holder: ReportedHolder): number => +(strangersIn([holder]).length > 0);
  const shown = holders.toSorted((one, other) => foreign(other) - foreign(one)).slice(0, HOLDERS_SHOWN);
  const hidden = holders.length - shown.length;
  return h(
    'ul.holders',
    {},
    shown.map((holder) =>
      h(
        'li',
        {},
        h('span.how', {}, holder.how),
        thing(holder, holder.ours ? '' : 'foreign', !holder.ours && 'not ours'),
        holderTree(holder.holders),
      ),
    ),
    hidden > 0 && h('li', {}, h('span.how', {}, `and ${hidden} more`)),
  );
}

function holdView(alike: ReportedResource[]): Tag {
  const first = alike[0]!;
  const { error, holders, reason } = first;
  const details = [error?.status && `HTTP ${error.status}`, error?.requestId].filter(Boolean).join(', ');
  return h(
    'div.hold',
    {},
    thing(first, '', alike.length > 1 && `and ${alike.length - 1} more like it`),
    holderTree(holders),
    holders.length === 0 && !error && h('p.note', {}, reason),
    error && h('p.note', {}, `The cloud said: ${error.message}`, details && ` (${details})`),
    commandList(commandsFor(alike), 2),
  );
}

export function holdsView(scene: Scene): Tag {
  const all = holdsIn(scene);
  const [holds, more] = capped(all, 'holds', HOLDS_SHOWN);
  return h(
    'section.card',
    { id: 'holds' },
    h('h2', {}, 'What holds what', all.length > 1 && h('span.note', {}, ` · ${all.length} chains`)),
    h(
      'div.scroller',
      { tabindex: 0, role: 'group', 'aria-label': 'What holds what' },
      holds.length > 0 ? holds.map(holdView) : h('p.note', {}, 'Nothing is held.'),
      more,
    ),
  );
}
