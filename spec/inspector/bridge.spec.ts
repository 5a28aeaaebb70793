import { setImmediate as turn } from 'node:timers/promises';
import { finished } from 'node:stream/promises';
import test from 'ava';
import { Digest } from '../../lib/runs/digest.js';
import { actor, end, report, snapshot, start } from '../runs/support.js';
import { at, bridgeFor, messagesOf, request } from './bridge-support.js';

test('every path needs the token, our host and our origin', async (t) => {
  const { url } = await bridgeFor(t);
  const { origin, port } = new URL(url);
  for (const path of ['/', '/events', '/stately', '/frames']) {
    for (const [target, headers] of [
      [`${origin}${path}`],
      [at(url, path).slice(0, -1)],
      [at(url, path), { host: `rebound.example:${port}` }],
      [at(url, path), { origin: 'https://stately.ai' }],
      [at(url, path), { origin: 'null' }],
    ])
      t.is((await request(target, headers)).resume().statusCode, 403);
  }
  const { statusCode, headers } = (await request(at(url, '/stately'), { origin })).resume();
  t.is(statusCode, 200);
  t.like(headers, { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
});

test('a late viewer gets the whole picture without the repeats', async (t) => {
  const bridge = await bridgeFor(t);
  const events = [
    ...[start(), actor('root', { definition: {} }), snapshot('a'), snapshot('a'), report('old')],
    ...[actor('model'), snapshot('a', 'model'), snapshot('b'), snapshot('b'), snapshot('b'), report('new'), end()],
  ];
  for (const event of events) bridge.publish(event);
  const expected = events
    .with(1, { ...events[1], layout: 'laid out' })
    .filter((_, index) => ![3, 4, 8].includes(index));
  t.deepEqual(await messagesOf(await request(at(bridge.url, '/events'))), expected);
});

test('the replay is bounded, and keeps each top-level state', (t) => {
  const digest = new Digest(20);
  for (const state of ['a', 'b'])
    for (let round = 0; round < 500; round++) digest.add(snapshot({ [state]: round % 2 ? 'backoff' : 'acting' }));
  t.true(digest.events().length <= 21);
  t.deepEqual(
    digest
      .events()
      .slice(0, 2)
      .map(({ value }) => value),
    [{ a: 'acting' }, { b: 'acting' }],
  );
});

test('a viewer gets the end, in order, though the layout comes after the close', async (t) => {
  let finish;
  const bridge = await bridgeFor(t, { layout: () => new Promise((resolve) => (finish = resolve)) });
  const viewer = await request(at(bridge.url, '/events'));
  for (const event of [start(), actor('root', { definition: {} }), snapshot('a'), end()]) bridge.publish(event);
  const closing = bridge.close();
  await turn();
  finish('late');
  t.deepEqual(
    (await messagesOf(viewer)).map(({ type, layout }) => layout ?? type),
    ['start', 'late', 'snapshot', 'end'],
  );
  await closing;
});

for (const [name, mostBehindBytes] of [
  ['is dropped', 1000],
  ['does not hold up the exit', Infinity],
]) {
  test(`a stalled viewer ${name}`, async (t) => {
    const bridge = await bridgeFor(t, { mostBehindBytes });
    const stalled = await request(at(bridge.url, '/events'));
    const cutOff = t.throwsAsync(finished(stalled), { code: 'ECONNRESET' });
    for (let count = 0; count < 16; count++) bridge.publish(report('x'.repeat(2 ** 20)));
    await (mostBehindBytes === Infinity ? bridge.close() : turn());
    stalled.resume();
    await cutOff;
  });
}
