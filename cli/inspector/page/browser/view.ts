import { standing } from '../../../../lib/runs/standings.js';
import { targetName } from '../../../../lib/runs/titles.js';
import { answerView } from './answer.js';
import { chartView } from './chart.js';
import { childrenView } from './children.js';
import { h, type Content } from './draw.js';
import { holdsIn, holdsView } from './holds.js';
import { resourcesView } from './resources.js';
import { partsView, planView } from './plan.js';
import type { Scene } from './run.js';
import { timelineView } from './timeline.js';
import { spanOf } from './words.js';

function runHeading({ run, now }: Scene): Content {
  const { target, cloud, clouds = cloud ? [cloud] : [], kubernetes } = run.report;
  const word = standing(run);
  const places = clouds.map(({ project, region }) => `project ${project.name}${region ? ` in ${region}` : ''}`);
  const began = new Date(run.startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const name = targetName(run.report);
  const times = run.status === 'planned' ? [] : [began, spanOf(now - run.startedAt)];
  const context = kubernetes && `context ${kubernetes.context} (${kubernetes.server})`;
  const facts = [
    name && name !== target!.id && target!.id,
    cloud?.name && `cloud ${cloud.name}`,
    ...places,
    context,
    run.id && `run ${run.id}`,
    ...times,
  ];
  return [
    h(
      'div.target',
      {},
      h('h1', {}, target ? `${target.type} ${name ?? target.id}` : 'teardown'),
      h('p.note', {}, facts.filter(Boolean).join(' · ')),
    ),
    h('span.badge', { id: 'outcome', role: 'status', 'data-standing': word }, word),
  ];
}

function runView(scene: Scene): Content {
  if (scene.run.status === 'planned')
    return [
      answerView(scene),
      partsView(scene),
      holdsIn(scene).length > 0 ? h('div.columns', {}, planView(scene), holdsView(scene)) : planView(scene),
      resourcesView(scene),
    ];
  const columns = h('div.columns', {}, chartView(scene), holdsView(scene));
  return [answerView(scene), childrenView(scene), columns, timelineView(scene), resourcesView(scene)];
}

/** @param bridge Absent in an exported file. */
export function pageView(scene: Scene | undefined, bridge?: { stately: string; connected: boolean }): Content {
  const link = { href: bridge?.stately, target: '_blank', rel: 'noreferrer', title: 'Needs the internet' };
  const cutOff = bridge && !bridge.connected && (scene?.run.status ?? 'cut-off') === 'cut-off';
  const empty = bridge ? 'Waiting for the run to start…' : 'This record holds no run.';
  return [
    h(
      'header',
      {},
      h('span.brand', {}, 'unmoor'),
      scene ? runHeading(scene) : [h('div.target'), false],
      bridge && scene?.run.status !== 'planned' && h('a', link, 'Stately inspector ↗'),
    ),
    cutOff &&
      h('p.card.offline', { role: 'alert' }, 'Contact with unmoor is lost. This is the last that the page heard.'),
    h('main', {}, scene ? runView(scene) : h('p.card.empty', { role: 'status' }, empty)),
  ];
}
