import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { UserError } from '../../lib/errors.js';
import { newRunId } from '../../lib/runs/directory.js';
import { followRun } from '../../lib/runs/follow.js';
import { readRun } from '../../lib/runs/read.js';
import { KEPT_RUNS } from '../../lib/runs/prune.js';
import { actor, end, FIXTURE, record, report, snapshot, start, stateDirectory } from './support.js';

/** Above the largest pid that Linux and macOS give out. */
const NO_PID = 2 ** 23;
const header = (more = {}) => ({ format: 'unmoor-run', version: 1, id: 'x', pid: NO_PID, ...more });
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const rounds = (count: number) =>
  Array.from({ length: count }, (_, attempt) => [
    snapshot({ a: 'backoff' }, 'root', { attempt }),
    report(`${attempt}`),
  ]).flat();

function fileOf(t, text) {
  const path = join(stateDirectory(t).home, 'record.jsonl');
  writeFileSync(path, text);
  return path;
}

test('a record is private, and reads back as running until its end', async (t) => {
  const { home } = stateDirectory(t);
  const env = { HOME: home, XDG_STATE_HOME: 'relative/is/ignored' };
  const events = [start(), actor(), snapshot('a')];
  const { id, add } = await record(env, events);
  const runs = join(home, '.local/state/unmoor/runs');
  const path = join(runs, `${id}.jsonl`);
  t.deepEqual(await readRun(env), { id, path, events, running: true });
  t.deepEqual([statSync(runs).mode & 0o777, statSync(path).mode & 0o777], [0o700, 0o600]);
  await add(end());
  t.false((await readRun(env)).running);
});

test('labels and waits are read back, and refused if they are of the wrong type', async (t) => {
  const { env } = stateDirectory(t);
  const child = actor('id', { parent: 'root', label: 'node worker' });
  const events = [start(), actor(), child, snapshot('drain-blocked', 'id', { waiting: true })];
  await record(env, events);
  t.deepEqual((await readRun(env)).events, events);
  const damaged = fileOf(t, lines(header(), start(), { ...child, label: 7 }));
  await t.throwsAsync(readRun(env, damaged), { message: /line 3: "label" is missing or wrong/ });
});

test('a run is found as the latest, by id, by prefix or by path', async (t) => {
  const { env } = stateDirectory(t);
  await t.throwsAsync(readRun(env), { instanceOf: UserError, message: /No run is recorded/ });
  const [older, newer] = [await record(env, [start()]), await record(env, [start()])];
  t.is((await readRun(env)).id, newer.id);
  for (const name of [older.id, older.id.slice(0, -3), (await readRun(env, older.id)).path])
    t.is((await readRun(env, name)).id, older.id);
  await t.throwsAsync(readRun(env, '2'), { instanceOf: UserError, message: /fits 2 runs/ });
  await t.throwsAsync(readRun(env, 'nope'), { instanceOf: UserError, message: /The latest runs are/ });
  await t.throwsAsync(readRun(env, './nope'), { instanceOf: UserError, message: /nope: there is no such file/ });
});

test('version 1 opens, also cut off or saved by an editor', async (t) => {
  const { events, running } = await readRun({}, FIXTURE);
  t.false(running);
  t.like(events.at(-1), { type: 'end', report: { outcome: 'stuck' } });
  const text = readFileSync(FIXTURE, 'utf8');
  const read = async (variant) => (await readRun({}, fileOf(t, variant))).events;
  t.deepEqual(await read(text.slice(0, -20)), events.slice(0, -1));
  t.deepEqual(await read(`\ufeff${text.trim().replaceAll('\n', '\r\n\r\n')}`), events);
  t.deepEqual(await read(text.replaceAll('\n', '\r')), events);
  t.deepEqual(await read(text + lines({ type: 'from-a-later-release', at: 1 })), events);
});

test('other damage, and a newer version, are named', async (t) => {
  for (const [text, message] of [
    [lines(header({ version: 2 })), /format version 2.*Upgrade/],
    [`${lines(header(), start())}{"ty\n${lines(end())}`, /line 3: it is not valid JSON/],
    [lines(header(), start(), { type: 'end', at: 1 }), /line 3: "report" is missing/],
    [lines(header(), end()), /line 2: .*"start"/],
    ['hello', /not the record of a run/],
    ['', /is empty/],
  ])
    await t.throwsAsync(readRun({}, fileOf(t, text)), { instanceOf: UserError, message });
});

test('a directory that cannot be written is one warning', async (t) => {
  const { id, warnings } = await record({ XDG_STATE_HOME: fileOf(t, '') }, [start(), actor(), end()]);
  t.is(id, undefined);
  t.is(warnings.length, 1);
});

test('old runs are pruned, but not a running one or a file of another name', async (t) => {
  const { env, runs } = stateDirectory(t);
  mkdirSync(runs, { recursive: true });
  const names = Array.from({ length: KEPT_RUNS + 3 }, (_, at) => `${newRunId(at)}.jsonl`);
  for (const [index, name] of [...names, 'notes.jsonl'].entries())
    writeFileSync(join(runs, name), lines(header(index === 0 ? { pid: process.pid } : {})));
  const { id } = await record(env, [start()]);
  t.deepEqual(readdirSync(runs).sort(), [names[0], ...names.slice(4), `${id}.jsonl`, 'notes.jsonl']);
});

test('a long run stays small, and can be followed across the rewrite', async (t) => {
  const { env } = stateDirectory(t);
  const { add } = await record(env, [start(), actor(), snapshot('a')], 10_000);
  const { path } = await readRun(env);
  const following = followRun(path, new AbortController().signal, 1);
  const next = async () => (await following.next()).value;
  t.deepEqual([(await next()).type, (await next()).type, (await next()).type], ['start', 'actor', 'snapshot']);
  const step = snapshot('é');
  await add(step);
  t.deepEqual(await next(), step);

  const many = rounds(500);
  await add(...many, end());
  t.true(statSync(path).size < 10_000);
  const rest = [];
  for await (const event of following) if (event.at > step.at || event.type !== 'snapshot') rest.push(event);
  t.deepEqual(rest.slice(0, -1), [many[0], ...many.slice(-2)]);
  t.is(rest.at(-1).type, 'end');
});

test('a run whose process died is lost', async (t) => {
  const path = fileOf(t, `${lines(header(), start())}{"type":"sn`);
  t.false((await readRun({}, path)).running);
  const types = [];
  for await (const { type } of followRun(path, new AbortController().signal, 1)) types.push(type);
  t.deepEqual(types, ['start', 'lost']);
});

test('a saved plan that an edit has broken is refused with the line of the slip', async (t) => {
  const { home, env } = stateDirectory(t);
  const path = join(home, 'plan.json');
  writeFileSync(path, '{\n"version": 1,\n"outcome": "planned",\n}\n');
  await t.throwsAsync(readRun(env, path), { instanceOf: UserError, message: /The plan .* not valid JSON at line 4/ });
});
