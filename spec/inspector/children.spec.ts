import test from 'ava';
import { answerView } from '../../cli/inspector/page/browser/answer.js';
import { chartView } from '../../cli/inspector/page/browser/chart.js';
import { childrenView } from '../../cli/inspector/page/browser/children.js';
import { sceneOf } from '../../cli/inspector/page/browser/run.js';
import { layoutChart } from '../../cli/inspector/page/layout.js';
import { frame } from '../../cli/output/live/frame.js';
import { paint } from '../../cli/output/live/line.js';
import { follow } from '../../lib/runs/replay.js';
import { CONTROLLER_MODEL, MODEL } from '../support/scene.js';
import { controllerRun, nodeRun, stackRun, stalledJuju, whileIn } from './child-runs.js';

const textOf = (tag) => tag.children?.map(textOf).join('') ?? tag;
const tagsIn = (tag) => (tag.children ? [tag, ...tag.children.flatMap(tagsIn)] : []);
const withClass = (tag, name: string) =>
  tagsIn(tag).filter(({ attributes }) => attributes.class?.split(' ').includes(name));
const statesThatAre = (scene, look: string) =>
  withClass(chartView(scene), look).map(({ attributes }) => attributes['data-state']);
const tilesOf = (scene) =>
  withClass(childrenView(scene), 'tile').map(
    ({ children: [name, badge] }) => `${textOf(name)}: ${textOf(badge)} (${badge.attributes['data-standing']})`,
  );

async function pageOf(events, label?: string) {
  for (const event of events) if (event.definition) event.layout ??= await layoutChart(event.definition);
  return sceneOf(events.reduce(follow, undefined), events.find((one) => label && one.label === label)?.actor, 0);
}

const terminalOf = (events, rows = 30) =>
  frame(events.reduce(follow, undefined), { columns: 120, rows }, events.at(-1).at)
    .map((line) => paint(line, false))
    .join('\n');

for (const [run, label, state, description, reason] of [
  [stalledJuju, 'Juju controller osa', 'waiting-for-juju', 'Juju is still removing', '1 machine'],
  [nodeRun, 'node worker', 'drain-blocked', 'A disruption budget forbids', 'default/quorum'],
  [stackRun, 'stack shop', 'paused-at-hook', 'Heat has paused at a hook', 'pre-delete hook'],
]) {
  test.serial(`the page, the live display and the progress lines all say ${state}`, async (t) => {
    const { outcome, events, progress } = await run(t);
    t.is(outcome, 'stuck');
    const during = whileIn(events, state);
    const page = await pageOf(during);
    t.regex(textOf(answerView(page)), new RegExp(`${label} is in ${state}: ${description}.*${reason}`));
    t.is(tilesOf(page)[1], `${label}: ${state} (running)`);
    t.is(statesThatAre(await pageOf(during, label), 'active').at(-1), state);

    t.regex(terminalOf(during), new RegExp(`Waiting [^]*${reason}[^]*(Retry|Check) +in .* · ${state}$`));
    t.notRegex(terminalOf(during), /● model/);
    t.is(progress.findLast(({ type }) => type === 'waiting').wait, state);
    const entered = progress.filter(({ type }) => type === 'entered').map((one) => one.state);
    t.deepEqual(entered, events.at(-1).report.states);

    const ended = await pageOf(events);
    t.regex(textOf(answerView(ended)), new RegExp(`${label} last waited in ${state}: ${description}`));
    t.regex(tilesOf(ended)[1], /\(stopped\)$/);
    t.notRegex(textOf(answerView(await pageOf(events, label))), /Running in|next (try|check)/);
  });
}

test.serial("a node's tile keeps its wait while the next eviction is tried", async (t) => {
  const { events } = await nodeRun(t);
  const during = events.slice(0, events.findLastIndex(({ value }) => value?.['letting-go'] === 'draining') + 1);
  t.is(tilesOf(await pageOf(during))[1], 'node worker: drain-blocked (running)');
});

test.serial('each model of a controller is shown once by name, and Juju is not counted as one', async (t) => {
  const { events } = await controllerRun(t);
  const during = whileIn(events, 'waiting-for-juju');
  t.deepEqual(tilesOf(await pageOf(during)), [
    'The whole controller: reclaiming (running)',
    'Juju controller osa: waiting-for-juju (running)',
    `model admin/controller (${CONTROLLER_MODEL}): waiting-for-hosted-models (running)`,
    `model admin/web (${MODEL}): waiting-for-juju (running)`,
  ]);
  t.deepEqual(terminalOf(during).match(/● model \S+/g), ['● model admin/controller', '● model admin/web']);
  t.regex(terminalOf(during, 5), / 2 models, 0 of them done/);

  const web = await pageOf(events, `model admin/web (${MODEL})`);
  t.is(tilesOf(web).at(-1), `model admin/web (${MODEL}): was in waiting-for-juju (stopped)`);
  t.deepEqual([statesThatAre(web, 'active'), statesThatAre(web, 'last')], [[], ['following', 'waiting-for-juju']]);
  t.deepEqual([...new Set(web.resources.map(({ part }) => part))], [MODEL]);
  t.notRegex(terminalOf(events), /●/);
});

test.serial("models that only follow the controller's chart do not hide what it waits for", async (t) => {
  const { events, progress } = await controllerRun(t, { kill: true });
  const poweringOff = events.findIndex(({ value }) => value?.reclaiming?.['powering-off'] === 'backoff-deleting');
  t.regex(terminalOf(events.slice(0, poweringOff + 1)), /Waiting +server "juju-\w+-controller-0"/);
  const own = progress.filter(({ part }) => part === CONTROLLER_MODEL).map(({ state }) => state);
  t.deepEqual(own, ['done']);
  t.notRegex(terminalOf(events), /[✗○●]/);
});

for (const [run, tile] of [
  [(t) => controllerRun(t, { isStalled: false }), 'Juju controller osa: released (done)'],
  [(t) => nodeRun(t, { isBlocked: false }), 'node worker: gone (done)'],
  [(t) => stackRun(t, { isPaused: false }), 'stack shop: deleted (done)'],
]) {
  test.serial(`a run that is done shows "${tile}", and no wait`, async (t) => {
    const page = await pageOf((await run(t)).events);
    t.is(tilesOf(page)[1], tile);
    t.notRegex(textOf(answerView(page)), /waited in|is in/);
  });
}
