import { h, type Tag } from './draw.js';
import { isBackoff, timeSpent, type Scene } from './run.js';
import { grouped, spanOf } from './words.js';

/** A long run has more stays than the bar has pixels, so each of these slots is painted once. */
const SLOTS = 600;

export function timelineView(scene: Scene): Tag {
  const { run, actor, now } = scene;
  const all = actor?.stays ?? [];
  const slot = (at: number): number => Math.round(((at - run.startedAt) / Math.max(1, now - run.startedAt)) * SLOTS);
  const stays = (actor?.endedAt === undefined ? all : all.slice(0, -1)).map(({ path, at }, index) => ({
    state: path[0]!,
    inner: path.at(-1)!,
    from: slot(at),
    to: slot(all[index + 1]?.at ?? now),
  }));
  const backoffs = [...new Set(stays.map(({ inner }) => inner).filter(isBackoff))].sort();
  const paint = (inner: string) => ({ 'data-paint': isBackoff(inner) ? inner : 'working' });
  const spent = timeSpent(scene);
  const rows = [...grouped(stays, ({ state }) => state)].map(([state, own]) => {
    const bars = own
      .filter(({ from, to }, index) => to > from || index === 0)
      .map(({ inner, from, to }) => h('rect', { x: from, width: Math.max(1, to - from), height: 1, ...paint(inner) }));
    return h(
      'div.lane',
      {},
      h('code', {}, state),
      h('svg.bar', { viewBox: `0 0 ${SLOTS} 1`, preserveAspectRatio: 'none', 'aria-hidden': 'true' }, bars),
      h('span.figure', {}, spanOf(spent.get(state) ?? 0)),
    );
  });
  return h(
    'section.card',
    { id: 'timeline' },
    h('h2', {}, 'Time in each state'),
    rows,
    h(
      'p.legend',
      {},
      ['working', ...backoffs].map((inner) => h('span', paint(inner), inner)),
    ),
  );
}
