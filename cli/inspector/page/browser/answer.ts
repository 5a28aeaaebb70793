import type { Cause } from '../../../../lib/runs/causes.js';
import { doneHeadline, explain, progressOf, type Explanation } from '../../../../lib/runs/explanation.js';
import { childWaits, idleness, rootOf, silenceOf, standing, workingPath } from '../../../../lib/runs/standings.js';
import { describe } from '../../../../lib/kinds/resources.js';
import { groupBy } from '../../../../lib/maps.js';
import { capitalised } from '../../../../lib/text.js';
import { capped, commandList } from './choices.js';
import { h, type Content, type Tag } from './draw.js';
import { backoffLeftMs, inScene, type Scene } from './run.js';
import { spanOf } from './words.js';

const [CAUSES_SHOWN, COMMANDS_SHOWN, WAITS_SHOWN, LINES_SHOWN] = [3, 4, 3, 8];

/** How one model, stack or node stands. Its chart takes no complete listing, so only the whole run proves anything. */
function partHeadline({ run, actor, resources }: Scene, word: string): Pick<Explanation, 'title' | 'summary'> {
  const summary = progressOf(resources);
  if (word === 'done') {
    const isProven = run.status === 'ended' && run.report.outcome === 'done';
    return isProven ? doneHeadline(run.report, resources) : { title: 'Done, but the run has not verified it', summary };
  }
  const whole = workingPath(actor);
  // Which step of its round a chart happened to end in is not why it ended.
  const path = actor?.endedAt !== undefined && whole.length > 1 ? whole.slice(0, -1) : whole;
  const lead = word === 'lost' ? 'Killed' : capitalised(word);
  return { title: path.length === 0 || path.join() === 'following' ? lead : `${lead} in ${path.join(' > ')}`, summary };
}

function pace(scene: Scene): string[] {
  const { run, actor, now } = scene;
  // A chart that only follows another has no pace of its own.
  if (!actor?.context || (actor.parent && !actor.context.delayMs)) return [];
  const { idleMs, isHealthy } = idleness(run, actor, now);
  const [retry, { attempt }] = [backoffLeftMs(scene), actor.context];
  return [
    ...(!isHealthy && idleMs >= 1000 ? [`no progress for ${spanOf(idleMs)}`] : []),
    ...(!isHealthy && attempt > 0 ? [`attempt ${attempt}`] : []),
    ...(retry === undefined ? [] : [`next ${isHealthy ? 'check' : 'try'} in ${spanOf(retry)}`]),
  ];
}

function list<Item>(
  name: string,
  all: readonly Item[],
  most: number,
  view: (item: Item, index: number) => Content,
): Content {
  const [shown, more] = capped(all, name, most);
  return all.length > 0 && [shown.map(view), more];
}

const lines = (name: string, all: string[]): Content => list(name, all, LINES_SHOWN, (line) => h('p', {}, line));

function causeView({ sentence, footnote, cautions, commands, resources }: Cause, index: number): Tag {
  const [lead, ...others] = cautions;
  return h(
    'div.cause',
    {},
    h('p', {}, h('b', {}, sentence)),
    footnote && h('p.note', {}, footnote),
    lead &&
      h('div.caution', {}, lines(`cautions ${index}`, [commands.length > 0 ? `Take care. ${lead}` : lead, ...others])),
    commands.length > 0 && [
      h('p', {}, `To free ${resources.length === 1 ? 'it' : 'them'}:`),
      commandList(commands, `commands ${index}`, COMMANDS_SHOWN),
    ],
  );
}

/** What the chart itself waits for, unless a cause has said so. */
function awaited({ run, actor, now }: Scene, causes: Cause[]): string[] {
  if (actor?.endedAt !== undefined || run.status === 'ended') return [];
  const told = causes.flatMap(({ type, resources }) => (type === 'held' ? resources.slice(0, 5) : []));
  const own = (actor?.context?.awaiting ?? []).filter((line) => !told.some(({ id }) => line.includes(id)));
  return [...run.unanswered.map((one) => silenceOf(one, now)), ...own];
}

/** How the run stands, why, and what to do. */
export function answerView(scene: Scene): Tag {
  const { run, actor } = scene;
  const word = standing(run, actor);
  const story = explain(run.report, { ...run, path: workingPath(rootOf(run)) });
  const { title, summary } = actor?.parent ? partHeadline(scene, word) : story;
  const isOpen = word !== 'done';
  const causes = isOpen ? inScene(scene, story.causes) : [];
  const [waits, told] = [childWaits(run, actor), awaited(scene, causes)];
  const next =
    story.next ??
    (word === 'running' && causes.length === 0
      ? { text: 'Nothing yet. The run is still at work.', commands: [] }
      : undefined);

  const row = (term: string, content: Content) => content && h('dl', {}, h('dt', {}, term), h('dd', {}, content));
  const waitView = ({ text, reason }: (typeof waits)[number]): Tag =>
    h('div', {}, text, !told.some((one) => one.endsWith(reason)) && h('p.note', {}, reason));
  const remarks = groupBy(story.remarks, ({ label }) => label);
  return h(
    'section.card',
    { id: 'answer', 'data-standing': word },
    h('h2', {}, title),
    h('p.note', {}, [summary, ...(word === 'running' ? pace(scene) : [])].join(' · ')),
    row(actor?.label ? 'Chart' : 'Model', actor?.parent && (actor.label ?? h('code', {}, actor.actor))),
    row(
      'Lost',
      lines(
        'lost',
        story.lost.map((one) => `${describe(one)} had to stay, and this run may have deleted it`),
      ),
    ),
    row('Refused', lines('refusals', run.report.refusals)),
    row(['running', 'planned'].includes(word) ? 'In the way' : 'Why', list('causes', causes, CAUSES_SHOWN, causeView)),
    row('Wait', list('waits', waits, WAITS_SHOWN, waitView)),
    row(
      'Waiting for',
      list('awaited', told, WAITS_SHOWN, (line) => h('p', {}, line)),
    ),
    row('Last error', isOpen && actor?.context?.lastError),
    row('What to do', isOpen && next && [h('p', {}, next.text), commandList(next.commands, 'next', COMMANDS_SHOWN)]),
    [...remarks].map(([label, own]) =>
      row(
        label,
        lines(
          label,
          own.map(({ text }) => text),
        ),
      ),
    ),
  );
}
