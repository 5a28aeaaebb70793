import { isHostedModel, type Actor } from '../../../../lib/runs/replay.js';
import { partsOf, standing, stateLabel } from '../../../../lib/runs/standings.js';
import { capped, toggle } from './choices.js';
import { card, h, type Content } from './draw.js';
import { progressBar } from './resources.js';
import type { Scene } from './run.js';

const TILES_SHOWN = 12;

/** A tile for the run's own chart, and for each model, stack or node and for Juju. Those that are done come last. */
export function childrenView({ run, actor: chosen }: Scene): Content {
  const all = [...run.actors.values()];
  if (all.length < 2) return false;
  const { resources } = run.report;
  const parts = partsOf(run.report);
  const rank = (actor: Actor): number => (actor.context?.part ? 1 + +(standing(run, actor) === 'done') : 0);
  const ranked = all.toSorted((one, other) => rank(one) - rank(other));
  const [actors, more] = capped(ranked, 'tiles', TILES_SHOWN);
  const tiles = actors.map((one) => {
    const { actor: id, name, label, parent, context } = one;
    const state = !parent && !['running', 'ended'].includes(run.status) ? standing(run) : stateLabel(run, one);
    const whole = `The whole ${name === 'controller' ? name : 'run'}`;
    return toggle(
      'button.tile',
      'actor',
      id,
      one === chosen,
      h('b', { title: context?.part ?? false }, parent ? (label ?? h('code', {}, id)) : whole),
      h('span.badge', { 'data-standing': standing(run, one) }, state),
      parent ? context?.part && progressBar(parts.get(context.part) ?? []) : progressBar(resources),
    );
  });
  return card('children', all.slice(1).every(isHostedModel) ? 'Models' : 'Charts', h('div.tiles', {}, tiles), more);
}
