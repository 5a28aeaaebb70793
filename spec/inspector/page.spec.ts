import { createHash } from 'node:crypto';
import { Script } from 'node:vm';
import test from 'ava';
import { sceneOf, timeSpent } from '../../cli/inspector/page/browser/run.js';
import { pageView } from '../../cli/inspector/page/browser/view.js';
import { renderPage } from '../../cli/inspector/page/index.js';
import { layoutChart } from '../../cli/inspector/page/layout.js';
import { levelsOf } from '../../cli/inspector/page/levels.js';
import { readRun } from '../../lib/runs/read.js';
import { follow } from '../../lib/runs/replay.js';
import { askHeat } from '../../statecharts/ask-heat.js';
import { askJuju } from '../../statecharts/ask-juju.js';
import { controllerMachine } from '../../statecharts/controller.js';
import { hostedModel } from '../../statecharts/hosted-model.js';
import { oneNode } from '../../statecharts/one-node.js';
import { FIXTURE } from '../runs/support.js';
import { definitionOf, heldBy, HOSTILE, resource, stuckRun } from './page-runs.js';

const events = stuckRun([resource('eth0', heldBy('bastion')), resource('eth1', { part: 'two' })]);
const untilBackoff = events.slice(0, -3);
const textOf = (content) =>
  Array.isArray(content) ? content.map(textOf).join('') : content?.children ? textOf(content.children) : content || '';
const shown = (seen, actor = '', now = 0) => textOf(pageView(sceneOf(seen.reduce(follow, undefined), actor, now)));

test('the page has one script that parses, and a policy that allows only its own', async (t) => {
  const page = await renderPage({ live: true });
  const [, script] = page.match(/<script type="module">(.*)<\/script>/s);
  t.notThrows(() => new Script(`'use strict';${script}`));
  for (const text of [script, page.match(/<style>(.*)<\/style>/s)[1]]) {
    t.true(page.includes(`'sha256-${createHash('sha256').update(text).digest('base64')}'`));
  }
  t.regex(page, /default-src 'none'.*connect-src 'self'/);
  t.notRegex(script, /innerHTML|<\/script|<!--/);
  const functions = script.match(/(?<=^(async )?function )\w+/gm);
  t.deepEqual(functions, [...new Set(functions)], 'the modules share one scope');
});

test('an export may connect nowhere, and carries hostile names as inert JSON', async (t) => {
  const page = await renderPage({ events: stuckRun([resource(HOSTILE)]).slice(0, 1) });
  const [, json] = page.match(/id="source">(.*?)<\/script>/s);
  t.regex(json, /^[ -;=-~]+$/);
  t.is(JSON.parse(json).events[0].report.resources[0].name, HOSTILE);
  t.notRegex(page, /connect-src/);
});

test('every state of the real chart is on a level, and early endings have no arrows', (t) => {
  const definition = definitionOf(controllerMachine);
  const [top, ...inner] = levelsOf(definition);
  t.deepEqual(
    top.states.map(([name]) => name),
    Object.keys(definition.states),
  );
  t.deepEqual(top.endings, ['stuck', 'interrupted', 'failed']);
  t.true(top.links.some(([from, to]) => from === 'verifying' && to === 'deleting-instances'));
  t.true(inner.some(({ path }) => path.join('.') === 'reclaiming.powering-off'));
});

test('no drawing of a child machine is too wide for its card, and only a whole chart ends early', async (t) => {
  for (const machine of [askJuju, askHeat, oneNode, hostedModel, controllerMachine]) {
    for (const [path, { width, endingsY }] of Object.entries((await layoutChart(definitionOf(machine))).levels)) {
      t.true(width < 800, `${machine.id} ${path} is ${width} wide`);
      if (path) t.is(endingsY, null);
    }
  }
});

test('a record from before waits were flagged still shows its backoffs', async (t) => {
  const recorded = (await readRun({}, FIXTURE)).events;
  t.regex(
    shown(recorded),
    /Stuck in deleting-secgroups.*held by server "bastion".*workingbackoff-deletingbackoff-in-use/,
  );
  t.regex(shown(recorded.slice(0, 5)), /Running in deleting-secgroups > backoff-in-use.*next try in/);
  t.regex(shown(events), /ModelsThe whole controllerstuck1\/2onestuck0\/1twodone1\/1/);
});

test('a chart that the page has never heard of is laid out', async (t) => {
  const states = {
    one: { on: { go: 'two' } },
    two: { after: { 5: { target: 'one' } }, onDone: 'end' },
    end: { type: 'final' },
  };
  const { boxes, arrows } = (await layoutChart({ initial: 'one', states })).levels[''];
  t.true(boxes[0].y < boxes[1].y && boxes[1].y < boxes[2].y);
  t.deepEqual(arrows.map(({ from, to }) => `${from} ${to}`).sort(), ['one two', 'two end', 'two one']);
});

test('the answer names the state, the holder and the command', (t) => {
  t.regex(
    shown(events, 'one'),
    /Stuck in deleting-secgroups.*Port "eth0" is held by server "bastion".*openstack server delete bastion/,
  );
  t.notRegex(shown(events, 'two'), /bastion/);
});

test('a run by name is never handed the command that leaves its controller out', (t) => {
  const resume = ['unmoor destroy-model m --force'];
  const ending = (target) =>
    events.map((one) => (one.report ? { ...one, report: { ...one.report, target, resume } } : one));
  const byName = shown(ending({ type: 'model', id: 'm', name: 'osa:admin/web' }));
  t.notRegex(byName, /--force/);
  t.regex(byName, /run the same command again\./);
  t.regex(shown(ending({ type: 'model', id: 'm' })), /run the same command again\.unmoor destroy-model m --force/);
});

test('a backoff counts down until the process is lost', (t) => {
  const { at } = untilBackoff.at(-1);
  t.regex(shown(untilBackoff, 'one', at + 1500), /next try in 3\.5s/);
  t.regex(shown([...untilBackoff, { type: 'lost' }], 'one', at + 1500), /^(?!.*next try).*Killed in/);
  t.notRegex(shown([...events, { type: 'lost' }]), /Killed/);
});

test('a replay starts afresh, and unknown events are ignored', (t) => {
  t.is(shown([...untilBackoff, ...events, { type: 'novel', at: Infinity }]), shown(events));
  t.regex(textOf(pageView(undefined, { stately: 'stately', connected: true })), /Waiting for the run/);
});

test('time stops for a model that has ended', (t) => {
  const spent = timeSpent(sceneOf(events.reduce(follow, undefined), 'one', Infinity));
  t.deepEqual(Object.fromEntries(spent), {
    'deleting-secgroups': 1000,
    'deleting-secgroups.backoff-in-use': 1000,
    stuck: 0,
  });
});

test('a chain is followed from entry to entry, through a cycle and out of the chosen model', (t) => {
  const ours = (name: string) => ({ kind: 'port', id: `id-${name}`, name, how: 'under', ours: true, holders: [] });
  const [bastion] = heldBy('bastion').holders;
  const belongsTo = { kind: 'stack', id: 'id-other', name: 'other' };
  const run = stuckRun([
    resource('near', { result: 'left', holders: [ours('far')] }),
    resource('far', { result: 'left', part: 'two', holders: [ours('near'), { ...bastion, belongsTo }] }),
  ]);
  const text = shown(run, 'one');
  t.regex(
    text,
    /Port "far" is held by server "bastion", which belongs to stack "other"\.Also not deleted .*: 1 port\./,
  );
  t.regex(text, /What holds what.*id-near.*id-far.*attached toserverbelongs to stack "other"bastion/);
});
