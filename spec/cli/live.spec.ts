import { EventEmitter } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import test from 'ava';
import sinon from 'sinon';
import { frame } from '../../cli/output/live/frame.js';
import { liveDisplay } from '../../cli/output/live/index.js';
import { cells, paint } from '../../cli/output/live/line.js';
import { say } from '../../cli/output/write.js';
import { emptyReport } from '../../lib/engine/report.js';
import { follow } from '../../lib/runs/replay.js';

const ID = '4891a0d1-4fdc-4371-b833-d8dc1c938aad';
const heldBy = (name) => `security group "juju-${ID}-${ID}" (${ID}): held by server "${name}" (${ID})`;
const resource = (kind, result, action = 'delete') => ({ kind, result, action, part: 'm0', holders: [] });
const report = {
  ...emptyReport('interrupted'),
  target: { type: 'model', id: ID, name: 'web' },
  resources: [resource('server', 'done'), resource('server', 'left'), resource('volume', 'done', 'keep')],
};
const definition = { states: { reclaiming: {}, 'deleting-networks': {}, verifying: {}, done: { type: 'final' } } };
const root = { type: 'actor', at: 0, actor: 'model', parent: null, name: 'model', definition };
const backoff = (context = {}, actor = 'model') => ({
  type: 'snapshot',
  at: 0,
  actor,
  status: 'active',
  value: { 'deleting-networks': 'backoff-in-use' },
  context: { awaiting: [heldBy('bastion')], attempt: 2, delayMs: 4000, idleMs: 0, lastError: null, ...context },
});
const hosting = (count) =>
  Array.from({ length: count }, (_, index) => `m${index}`).flatMap((actor) => [
    { type: 'actor', at: 0, actor, parent: 'model', name: 'hosted-model' },
    backoff({}, actor),
  ]);

function drawn(events, { columns = 99, rows = 23, now = 0 } = {}) {
  const run = [{ type: 'start', at: 0, report }, root, ...events].reduce(follow, undefined);
  return frame(run, { columns, rows }, now).map((line) => paint(line, false));
}

async function terminal(t, env = {}) {
  const written = [];
  const stream = Object.assign(new EventEmitter(), { isTTY: true, columns: 100, rows: 24 });
  stream.write = (text) => written.push(text) > 0;
  const display = await liveDisplay(stream, env);
  const clock = sinon.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  const timers = sinon.spy(globalThis, 'setInterval');
  t.teardown(() => (display.stop(), timers.restore(), clock.restore()));
  t.deepEqual(written, [], 'nothing is drawn before the start');
  for (const event of [{ type: 'start', at: 0, report }, root, backoff()]) display.watch(event);
  clock.tick(100);
  return { display, stream, clock, timer: timers.firstCall.returnValue, output: () => written.splice(0).join('') };
}

test('there is no display in a pipe, on a dumb terminal or in CI', async (t) => {
  t.is(await liveDisplay({ isTTY: false }, {}), undefined);
  t.is(await liveDisplay({ isTTY: true }, { TERM: 'dumb' }), undefined);
  t.is(await liveDisplay({ isTTY: true }, { CI: 'true' }), undefined);
});

test('the states come from the definition, and what is kept is no work', (t) => {
  const text = drawn([backoff()]).join('\n');
  t.regex(text, /✓ reclaiming +servers +━{15}┄{15} 1\/2\n +● deleting-networks\n +○ verifying\n/);
  t.notRegex(text, /volume|done/);
});

test('the retry counts down beside the last error, and a repeated snapshot does not restart it', (t) => {
  const events = [backoff(), { ...backoff({ lastError: `409 (req-${ID})` }), at: 1000 }];
  const text = drawn(events, { now: 2500 }).join('\n');
  t.regex(text, /web · 2s\n/);
  t.regex(text, /Retry +in 1\.5s · attempt 2/);
  t.regex(text, new RegExp(`Error +409 \\(req-${ID}\\)`));
});

test('a deletion that is under way is no retry, until it has shown nothing new for a minute', (t) => {
  const deleting = {
    ...backoff({ cause: 'deleting', attempt: 3, idleMs: 9000, awaiting: ['server s: Nova is deleting it'] }),
    value: { 'deleting-networks': 'backoff-deleting' },
  };
  const healthy = drawn([deleting], { now: 1000 }).join('\n');
  t.regex(healthy, /Waiting +server s: Nova is deleting it\n +Check +in 3\.0s$/);
  t.regex(drawn([deleting], { now: 55_000 }).at(-1), /Retry +now · attempt 3 · no progress for 1m4s/);
});

test('a line that is too long ends between two words', (t) => {
  const lastError = `compute answered 500: ${'unexpected trouble '.repeat(30)}`;
  const rows = drawn([backoff({ lastError })], { columns: 79 }).filter((line) => /unexpected|trouble/.test(line));
  t.true(rows.length > 1);
  for (const row of rows) t.regex(row, / (unexpected|trouble)…?$/);
});

test('the name of the holder survives a narrow window', (t) => {
  for (const columns of [32, 39, 60, 99])
    t.regex(drawn([backoff()], { columns }).join('\n'), /held by server "bastion"/);
});

test('no frame outgrows its window, whatever the names', (t) => {
  t.is(cells('a堡🔥e\u0301'), 6);
  const events = [
    ...hosting(5),
    backoff({ awaiting: [heldBy('堡垒🔥'.repeat(20))], lastError: '堡'.repeat(99) }, 'm0'),
  ];
  for (const columns of [1, 5, 20, 39, 58, 68, 99]) {
    for (const rows of [1, 6, 12, 40]) {
      const lines = drawn(events, { columns, rows });
      t.true(lines.length <= rows && lines.every((line) => cells(line) <= columns), `${columns} by ${rows}`);
    }
  }
});

test('hosted models give way to the height of the window, and are counted', (t) => {
  const lines = drawn(hosting(50));
  const shown = lines.filter((line) => line.includes('● model m')).length;
  t.is(lines.length, 23);
  t.true(lines.includes(`    ${50 - shown} more models, 0 of them done`));
  t.regex(lines.at(-1), /Retry/);
});

test('a name with escape sequences stays text', (t) => {
  const text = drawn([backoff({ awaiting: [heldBy('\u001b[2J\n')], lastError: '\u001b]0;x\u0007' })]).join('');
  t.true(text.includes('"\\u001b[2J\\u000a"'));
  t.notRegex(text, /\p{Cc}/u);
});

for (const NO_COLOR of ['1', '']) {
  test.serial(`with NO_COLOR="${NO_COLOR}" there is ${NO_COLOR ? 'no ' : ''}colour`, async (t) => {
    const { output } = await terminal(t, { NO_COLOR });
    t.is(/\[\d+m/.test(output()), !NO_COLOR);
  });
}

test.serial('a warning is printed between erasing the display and drawing it again', async (t) => {
  const { stream, output } = await terminal(t);
  output();
  const write = sinon.stub(process.stderr, 'write').callsFake(stream.write);
  say('Warning: slow');
  write.restore();
  const [before, after] = output().split('Warning: slow\n');
  t.true(before.includes('\u001b[2K'));
  t.is(stripVTControlCharacters(before), '');
  t.regex(after, /Removing model web/);
});

test.serial('a resized window is redrawn at once', async (t) => {
  const { stream, output } = await terminal(t);
  output();
  Object.assign(stream, { columns: 40 }).emit('resize');
  const lines = stripVTControlCharacters(output()).split('\n');
  t.true(lines.length > 5 && lines.every((line) => cells(line) < 40));
});

test.serial('the end leaves the last frame and the cursor, and nothing running', async (t) => {
  const { display, stream, clock, timer, output } = await terminal(t, { NO_COLOR: '1' });
  t.false(timer.hasRef());
  output();
  display.watch({ type: 'end', at: 100, report: { ...report, outcome: 'stuck', states: ['verifying', 'stuck'] } });
  const last = output();
  t.regex(last, /web · stuck[^]*✗ verifying[^]*bastion/);
  t.true(last.endsWith('\u001b[?25h'));
  display.stop();
  t.deepEqual([output(), clock.countTimers(), stream.listenerCount('resize')], ['', 0, 0]);
});
