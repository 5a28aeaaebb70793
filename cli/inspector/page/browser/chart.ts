import { activePath, isHostedModel } from '../../../../lib/runs/replay.js';
import { idleness, isCutShort, standing, workingPath } from '../../../../lib/runs/standings.js';
import type { Box, Layout, Level } from '../layout.js';
import { choices, sets } from './choices.js';
import { h, type Content, type Tag } from './draw.js';
import { backoffLeftMs, boxAt, layoutOf, timeSpent, type Scene } from './run.js';
import { spanOf } from './words.js';

interface Drawing {
  scene: Scene;
  layout: Layout;
  open: string[];
  spent: Map<string, number>;
}

const passesThrough = (path: string[], key: string): boolean => `${path.join('.')}.`.startsWith(`${key}.`);

function stateView({ scene, layout, open, spent }: Drawing, key: string, box: Box): Tag {
  const { name, description, final, x, y, width, height } = box;
  const { run, actor } = scene;
  const word = standing(run, actor);
  // The controller's own rounds may have finished a model after its chart stopped.
  const path = word === 'done' && actor && isHostedModel(actor) ? ['done'] : activePath(actor);
  const active = !isCutShort(run, actor) && passesThrough(path, key);
  const last = !active && word !== 'done' && passesThrough(workingPath(actor), key);
  const compound = key in layout.levels;
  const opened = passesThrough(open, key);
  const retry = active && !compound ? backoffLeftMs(scene) : undefined;
  const ms = final ? undefined : spent.get(key);
  const verb = retry !== undefined && idleness(run, actor!, scene.now).isHealthy ? 'check' : 'retry';
  const detail = retry === undefined ? ms !== undefined && spanOf(ms) : `${verb} in ${spanOf(retry)}`;
  const wait = active && !compound && word !== 'done' && actor!.stays.at(-1)!.isWait;
  const looks = Object.entries({ active, last, final, wait, opened: compound && opened, seen: spent.has(key) });
  const share = Math.min(1, (retry ?? 0) / (actor?.context?.delayMs || 1));
  return h(
    'g.state',
    {
      class: looks.flatMap(([look, on]) => (on ? look : [])).join(' '),
      transform: `translate(${x} ${y})`,
      'data-state': name,
      'data-standing': active && (final || word === 'done') && (actor!.parent ? word : name),
      'aria-current': active && 'step',
      ...(compound && { role: 'button', tabindex: 0, 'aria-expanded': `${opened}`, ...sets('opened', key) }),
    },
    h('title', {}, description ? `${name}: ${description}` : name),
    h('rect.body', { width, height, rx: final ? height / 2 : 7 }),
    h('text', { x: width / 2, y: detail ? 17 : 24 }, name),
    detail && h('text.detail', { x: width / 2, y: 31 }, detail),
    share > 0 && h('rect.fuse', { x: 6, y: height - 5, width: (width - 12) * share, height: 2.5, rx: 1 }),
  );
}

function levelView(drawing: Drawing, path: string[], { width, height, boxes, arrows, endingsY }: Level): Tag {
  const [name, head] = [path.at(-1), `head-${path.length}`];
  const box = boxAt(drawing.layout, path);
  const tip = { id: head, viewBox: '0 0 6 6', refX: 6, refY: 3, markerWidth: 5, markerHeight: 5, orient: 'auto' };
  return h(
    'figure',
    {},
    name && h('figcaption', {}, 'Inside ', h('code', {}, name), h('p.note', {}, box?.description)),
    h(
      'svg',
      { width, viewBox: `0 0 ${width} ${height}`, role: 'group', 'aria-label': `States of ${name ?? 'the chart'}` },
      h('marker', tip, h('path.head', { d: 'M0 0L6 3L0 6z' })),
      arrows.map(({ points }) => h('polyline.arrow', { points: points.join(' '), 'marker-end': `url(#${head})` })),
      endingsY !== null && h('text.caption', { x: width / 2, y: endingsY - 10 }, 'or it ends early as'),
      boxes.map((one) => stateView(drawing, [...path, one.name].join('.'), one)),
    ),
  );
}

function levelViews(scene: Scene, layout: Layout): Content {
  const open = choices.opened ? choices.opened.split('.') : workingPath(scene.actor);
  const drawing = { scene, layout, open, spent: timeSpent(scene) };
  const [top, ...inner] = [[], ...open.map((_, index) => open.slice(0, index + 1))].map((path) => {
    const level = layout.levels[path.join('.')];
    return level && levelView(drawing, path, level);
  });
  const leaf = boxAt(layout, open);
  const meaning =
    !choices.opened && leaf?.description && h('p.note', {}, h('code', {}, leaf.name), ': ', leaf.description);
  return h('div.levels', {}, top, h('div.inner', {}, inner, meaning));
}

/** The machine's top level, and beside it the inside of each state on the way to the active one. */
export function chartView(scene: Scene): Tag {
  const layout = layoutOf(scene.run, scene.actor);
  const hint = choices.opened
    ? h('button', { type: 'button', ...sets('opened', '') }, 'Follow the run')
    : h('span.note', {}, 'Choose a state to look inside');
  const heading = h('div.heading', {}, h('h2', {}, 'Statechart'), hint);
  const body = layout ? levelViews(scene, layout) : h('p.note', {}, 'No chart has started.');
  return h('section.card', { id: 'chart' }, heading, body);
}
