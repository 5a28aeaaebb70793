import test from 'ava';
import { Brevity } from '../../cli/output/brevity.js';
import { causeLines } from '../../cli/output/causes.js';
import { HolderTrees, nameOf } from '../../lib/engine/holder-trees.js';
import { KIND_NAMES } from '../../lib/kinds/index.js';
import { Inventory } from '../../lib/kinds/inventory.js';
import { keyOf, type Port, type Resource } from '../../lib/kinds/resources.js';
import { holderGraph } from '../../lib/plan/holders.js';
import { causesOf } from '../../lib/runs/causes.js';

const thing = (kind: string, id: string, more = {}) => ({ kind, id, name: '', ...more }) as Resource;
const heldBy = (...all) => ({ is: 'held', holds: all.map((one) => (one.by ? one : { by: one, how: 'used by' })) });
const OTHER = { kind: 'stack', id: 'other-id', name: 'other' };

/** A plan to delete the resources that have a standing, with its report. */
function planOf(standings: [Resource, object][], foreign = [], owner = {}) {
  const ours = standings.map(([resource]) => resource);
  let inventory = new Inventory(new Set(KIND_NAMES));
  for (const kind of KIND_NAMES) {
    const items = foreign.filter((one) => one.kind === kind);
    inventory = inventory.withListing(kind, items);
  }
  const entries = new Map(
    standings.map(([resource, standing]) => [keyOf(resource), { resource, standing, action: 'delete' }]),
  );
  const plan = { entries, view: { inventory, actionOn: () => undefined } } as never;
  const graph = holderGraph(plan);
  const surroundings = { login: { flags: [] }, belongsTo: () => undefined, failureOf: () => undefined, ...owner };
  const holdings = new HolderTrees(plan, surroundings).report(ours, (one) => graph.holdsOn(one));
  const report = ours.map((one) => ({ ...nameOf(one), cause: 'blocked', reason: 'its reason', ...holdings.get(one) }));
  const prospects = ours.map((one) => graph.prospectOf(graph.entryOf(one)));
  return {
    graph,
    report,
    prospects,
    text: causeLines(causesOf(report, { scope: 'stack' }), new Brevity(Infinity)).join('\n'),
  };
}

test('all of a cycle comes down to what holds any of it', (t) => {
  const [a, b, c, locked] = ['a', 'b', 'c', 'locked'].map((id) => thing('volume', id));
  const stranger = thing('server', 'stranger');
  const ring = (...more): [Resource, object][] => [
    [a, heldBy(b, ...more)],
    [b, heldBy(c)],
    [c, heldBy(a)],
  ];
  t.deepEqual(planOf(ring()).prospects, ['ours', 'ours', 'ours']);
  t.deepEqual(new Set(planOf([...ring(locked), [locked, { is: 'left' }]]).prospects), new Set(['hopeless']));

  const { graph, prospects, report, text } = planOf(ring({ by: stranger, how: 'attached to', freeWith: ['free'] }));
  t.deepEqual(prospects, ['foreign', 'foreign', 'foreign']);
  for (const one of [a, b, c]) t.is(graph.causeOf(one), stranger);
  for (const { freeWith } of report) t.deepEqual(freeWith, ['openstack free']);
  t.is(text.match(/server stranger, which is not part of this stack/g).length, 1);
});

test('a graph with countless paths, and a long one, is answered and stays small', (t) => {
  const layers = Array.from({ length: 2000 }, (_, at) => [thing('volume', `${at}a`), thing('volume', `${at}b`)]);
  const stranger = thing('server', 'stranger');
  const { graph, report, text } = planOf(
    layers.flatMap((layer, at) =>
      layer.map((one): [Resource, object] => [one, heldBy(...(layers[at + 1] ?? [stranger]))]),
    ),
  );
  t.is(graph.causeOf(layers[0][0]), stranger);
  t.true(report.every(({ heldBy }) => heldBy.length <= 2));
  t.regex(text, /\n {2}volume 1999a\n {2}volume 1999b\n {2}└─ each: used by server stranger/);
});

test("an entry has all its own commands, and repeats only a few of another's", (t) => {
  const [stack, member] = [thing('stack', 's'), thing('volume', 'v')];
  const holds = Array.from({ length: 20 }, (_, at) => ({ by: thing('server', `${at}`), freeWith: ['free', `${at}`] }));
  const { report } = planOf([
    [stack, heldBy(...holds)],
    [member, heldBy(stack)],
  ]);
  t.deepEqual(
    report.map(({ freeWith }) => freeWith.length),
    [20, 3],
  );
});

test("another stack's holder is named as such, and no command changes it", (t) => {
  const [theirs, loose] = [thing('server', 'theirs'), thing('server', 'loose')];
  const ports = [theirs, loose].map(({ id }) => thing('port', `${id}-port`, { deviceId: id, deviceOwner: '' }));
  const holds = ports.map((by) => ({
    by,
    how: 'used by',
    freeWith: ['server', 'remove', 'port', (by as Port).deviceId, by.id],
  }));
  const owner = { belongsTo: (one) => (one === theirs ? OTHER : undefined) };
  const { report, text } = planOf([[thing('subnet', 's'), heldBy(...holds)]], [theirs, loose, ...ports], owner);
  t.deepEqual(
    report[0].holders.map(({ holders }) => holders[0].belongsTo),
    [OTHER, undefined],
  );
  t.deepEqual(report[0].freeWith, ['openstack server remove port loose loose-port']);
  t.regex(text, /server theirs, which belongs to stack "other" \(other-id\)\n[^]*Update or delete stack "other"/);
});

test('a deletion that is under way can have a command, such as the one that clears a hook', (t) => {
  const [stack, member] = [thing('stack', 's'), thing('volume', 'v')];
  const { report, text } = planOf([
    [member, heldBy(stack)],
    [stack, { is: 'going', why: 'a hook', freeWith: ['stack', 'hook', 'clear'] }],
  ]);
  for (const { freeWith } of report) t.deepEqual(freeWith, ['openstack stack hook clear']);
  t.regex(
    text,
    /^Stack s: its reason\n {2}volume v\n {2}└─ used by stack s\n[^]*To free it:\n {4}openstack stack hook/,
  );
});
