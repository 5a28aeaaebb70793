import { standing } from './answer.js';
import { capped, toggle } from './choices.js';
import { h, type Content } from './draw.js';
import { progressBar } from './resources.js';
import { activePath, type Actor, type Scene } from './run.js';
import { grouped } from './words.js';

const MODELS_SHOWN = 12;

/** A controller and its models, those that are done last. */
export function modelsView({ run, actor: chosen }: Scene): Content {
  if (run.actors.size < 2) return false;
  const { resources } = run.report;
  const parts = grouped(resources, ({ part }) => part);
  const rank = (actor: Actor): number => (actor.parent ? 1 + +(standing({ run, actor }) === 'done') : 0);
  const [actors, more] = capped(
    [...run.actors.values()].sort((one, other) => rank(one) - rank(other)),
    'models',
    MODELS_SHOWN,
  );
  const tiles = actors.map((actor) =>
    toggle(
      'button.tile',
      'actor',
      actor.id,
      actor === chosen,
      h('b', { title: actor.id }, actor.parent ? h('code', {}, actor.id) : `The whole ${actor.name}`),
      h('span.badge', { 'data-standing': standing({ run, actor }) }, activePath(actor)[0]),
      progressBar(actor.parent ? (parts.get(actor.id) ?? []) : resources),
    ),
  );
  return h('section.card', { id: 'models' }, h('h2', {}, 'Models'), h('div.tiles', {}, tiles), more);
}
