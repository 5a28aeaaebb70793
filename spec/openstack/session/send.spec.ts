import { getEventListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import ava from 'ava';
import { cloudErrorFrom } from '../../../lib/openstack/session/index.js';
import { ask, connectionError, never, NOVA, reply, stubCloud } from './fixtures.js';

const test = ava.serial;
const NEUTRON = 'https://neutron.test/ports';

test('Content-Type is sent only with a body', async (t) => {
  const { service, open, settle } = stubCloud(t);
  const session = await open();
  for (const [method, body, expected] of [
    ['DELETE', undefined, null],
    ['PUT', '', null],
    ['POST', '{}', 'application/json'],
  ]) {
    await settle(ask(session, { method, body, headers: { 'content-type': 'application/json' } }));
    t.is(service.lastCall.firstArg.headers.get('content-type'), expected);
    t.is(service.lastCall.firstArg.headers.get('user-agent'), 'unmoor');
  }
});

test("a URL outside the service's origin is refused unsent", async (t) => {
  const { service, open } = stubCloud(t);
  const session = await open();
  for (const url of ['https://neutron.test/', 'http://nova.test/', 'https://nova.test:8774/']) {
    await t.throwsAsync(session.send('compute', new Request(url)), { message: /^Refusing to send the token/ });
  }
  t.is(service.callCount, 0);
});

test('only a redirect within the origin is followed, with its method and body, and not for ever', async (t) => {
  const { service, open, settle } = stubCloud(t);
  const session = await open();
  service.onFirstCall().resolves(reply(302, { location: '/moved' }));
  await settle(ask(session, { method: 'POST', body: 'x' }));
  const moved = service.secondCall.firstArg;
  t.deepEqual([moved.method, moved.url, await moved.text()], ['POST', 'https://nova.test/moved', 'x']);
  for (const [status, location, calls] of [
    [307, '//other.test/', 1],
    [303, '/done', 1],
    [308, '/loop', 6],
  ]) {
    service.reset();
    service.callsFake(async () => reply(status, { location }));
    t.is((await settle(ask(session, { method: 'DELETE' }))).status, status);
    t.is(service.callCount, calls);
  }
});

test('a request is retried three times at most, and a POST only when it cannot have been acted on', async (t) => {
  const { service, open, settle } = stubCloud(t);
  const attempts = async (method, outcome) => {
    const session = await open();
    service.reset();
    service.callsFake(async () =>
      typeof outcome === 'number' ? reply(outcome) : Promise.reject(connectionError(outcome)),
    );
    const result = await settle(ask(session, { method })).catch((error) => error);
    t.is(result.status ?? result.name, typeof outcome === 'number' ? outcome : 'CloudError');
    return service.callCount;
  };
  for (const [outcomes, expected] of [
    [
      [429, 503, 'ECONNREFUSED'],
      [4, 4, 4, 4],
    ],
    [
      [500, 502, 504, 'ECONNRESET'],
      [4, 4, 4, 1],
    ],
    [
      [204, 403, 404, 409, 413, 501, 'CERT_HAS_EXPIRED'],
      [1, 1, 1, 1],
    ],
  ]) {
    for (const outcome of outcomes) {
      const counts = [];
      for (const method of ['GET', 'PUT', 'DELETE', 'POST']) counts.push(await attempts(method, outcome));
      t.deepEqual(counts, expected, String(outcome));
    }
  }
});

test('a short Retry-After is waited for, and a long one is left to the caller', async (t) => {
  const { clock, service, open, settle } = stubCloud(t);
  for (const [status, headers, final, wait] of [
    [429, { 'retry-after': '3' }, 200, 3000],
    [413, { 'retry-after': '10' }, 200, 10_000],
    [403, { 'retry-after': 'Wed, 01 Jan 2020 00:00:04 GMT', date: 'Wed, 01 Jan 2020 00:00:00 GMT' }, 200, 4000],
    [503, { 'retry-after': 'soon' }, 200, 0],
    [429, { 'retry-after': '11' }, 429, 0],
  ]) {
    const session = await open();
    service.onCall(service.callCount).resolves(reply(status, headers));
    const start = clock.now;
    t.is((await settle(ask(session))).status, final);
    t.true(clock.now - start >= wait && clock.now - start <= wait + 250);
  }
});

test('the timeout covers a body that stalls', async (t) => {
  const { clock, service, open, settle } = stubCloud(t);
  service.callsFake(async () => new Response(new ReadableStream()));
  const [session, start] = [await open(), clock.now];
  const error = await t.throwsAsync(settle(ask(session, { method: 'POST' })));
  t.is(error.describe(), 'compute: no answer from https://nova.test: timed out after 60 s');
  t.is(clock.now - start, 60_000);
});

test('an endless answer is refused once, and an endless error is cut short', async (t) => {
  const { service, open, settle } = stubCloud(t);
  const session = await open();
  const chunk = Buffer.alloc(2 ** 20, 'x');
  const endless = () => new ReadableStream({ pull: (stream) => stream.enqueue(chunk) });
  service.callsFake(async () => reply(200, {}, endless()));
  await t.throwsAsync(settle(ask(session)), { message: /larger than 256 MiB/ });
  t.is(service.callCount, 1);
  service.callsFake(async () => reply(409, {}, endless()));
  t.like((await cloudErrorFrom('compute', await settle(ask(session)))).details, { status: 409 });
});

test('each service has its own bound, and a read does not wait behind queued writes', async (t) => {
  const { clock, service, open, settle } = stubCloud(t);
  service.callsFake(() => new Promise((resolve) => setTimeout(() => resolve(reply(204)), 100)));
  const [session, start] = [await open({ overrides: { compute: { concurrency: 2 } } }), clock.now];
  const writes = Array.from({ length: 40 }, () => [
    ask(session, { method: 'DELETE' }),
    session.send('network', new Request('https://neutron.test/ports')),
  ]);
  await clock.tickAsync(0);
  t.is(service.callCount, 2 + 32);
  await settle(ask(session));
  t.is(clock.now - start, 200);
  await settle(Promise.all(writes.flat()));
  t.is(service.callCount, 81);
});

test('a request that waits to retry holds no slot', async (t) => {
  const { clock, service, open, settle } = stubCloud(t);
  service.onFirstCall().resolves(reply(500));
  const [session, start] = [await open({ concurrency: 1 }), clock.now];
  const failing = ask(session);
  await settle(ask(session));
  t.is(clock.now, start);
  t.is((await settle(failing)).status, 200);
});

test('a refusal slows other requests, to any service, and speed returns with success', async (t) => {
  const { clock, service, open, settle } = stubCloud(t);
  service.onFirstCall().resolves(reply(429));
  const session = await open();
  const timeOf = async (count) => {
    const start = clock.now;
    await settle(Promise.all(Array.from({ length: count }, () => session.send('network', new Request(NEUTRON)))));
    return clock.now - start;
  };
  await settle(ask(session));
  t.true((await timeOf(10)) > 1000);
  await timeOf(100);
  t.is(await timeOf(10), 0);
});

test('rate_limit spaces the requests to each service on its own', async (t) => {
  const { clock, open, settle } = stubCloud(t);
  const [session, start] = [await open({ rateLimit: 10, overrides: { compute: { rateLimit: 2 } } }), clock.now];
  const five = (send) => Promise.all(Array.from({ length: 5 }, send)).then(() => clock.now - start);
  const times = [five(() => ask(session)), five(() => session.send('network', new Request(NEUTRON)))];
  t.deepEqual(await settle(Promise.all(times)), [2000, 400]);
});

for (const whose of ['request', 'session']) {
  test(`the ${whose}'s signal ends requests that are waiting, in flight or queued, and leaves no timer`, async (t) => {
    const { clock, service, open } = stubCloud(t);
    service.callsFake(never).onFirstCall().resolves(reply(500));
    const controller = new AbortController();
    const signalOf = (owner) => (owner === whose ? { signal: controller.signal } : {});
    const session = await open({ concurrency: 1 }, signalOf('session'));
    const results = Promise.allSettled(Array.from({ length: 20 }, () => ask(session, signalOf('request'))));
    await clock.tickAsync(0);
    // A Request that nothing holds stops following its signal once it is collected.
    setFlagsFromString('--expose-gc');
    runInNewContext('gc')();
    controller.abort('stop');
    t.deepEqual(await results, Array(20).fill({ status: 'rejected', reason: 'stop' }));
    t.deepEqual([service.callCount, clock.countTimers()], [2, 0]);
  });
}

test('a session puts one listener on a shared signal, and takes it off when closed', async (t) => {
  const { open, settle } = stubCloud(t);
  const { signal } = new AbortController();
  const session = await open({}, { signal });
  const requests = Array.from({ length: 50 }, () => ask(session));
  t.is(getEventListeners(signal, 'abort').length, 1);
  await settle(Promise.all(requests));
  await session.close();
  t.is(getEventListeners(signal, 'abort').length, 0);
  await t.throwsAsync(ask(session), { message: /closed/ });
});

test('the debug log has one line for each request, and neither it nor an echoed error has a secret', async (t) => {
  const { service, open, settle } = stubCloud(t);
  service.resolves(reply(400, { 'x-openstack-request-id': 'req-1' }, 'Bad header token-1'));
  const lines = [];
  const response = await settle(ask(await open({}, { debug: (line) => lines.push(line) })));
  t.deepEqual(lines, ['POST https://keystone.test/v3/auth/tokens 201 0 ms', `GET ${NOVA}/servers 400 0 ms req-1`]);
  t.is(await response.text(), 'Bad header ***');
});

test("every service's error body is read", async (t) => {
  for (const [body, message, type] of [
    [{ NeutronError: { type: 'SecurityGroupInUse', message: 'In use.', detail: '' } }, 'In use.', 'SecurityGroupInUse'],
    [{ conflictingRequest: { code: 409, message: 'Locked' } }, 'Locked', 'conflictingRequest'],
    [{ faultcode: 'Client', faultstring: 'Immutable', debuginfo: null }, 'Immutable'],
    [{ explanation: 'Conflict', error: { type: 'ActionInProgress', message: 'Busy' } }, 'Busy', 'ActionInProgress'],
    [{ message: 'No image<br /><br />\n', code: '404 Not Found' }, 'No image'],
    ['<html><head><title>x</title></head><h1>Bad &amp; slow</h1>\n</html>', 'Bad & slow'],
    ['red\u001b[31m\nline', 'red [31m line'],
    ['x'.repeat(9000), `${'x'.repeat(500)}…`],
    ['', 'no reason given'],
  ]) {
    const headers = { 'x-compute-request-id': 'req-1', 'retry-after': '30' };
    const error = await cloudErrorFrom(
      'compute',
      reply(409, headers, typeof body === 'string' ? body : JSON.stringify(body)),
    );
    t.is(error.message, message);
    t.deepEqual(error.details, {
      service: 'compute',
      status: 409,
      requestId: 'req-1',
      retryAfterMs: 30_000,
      ...(type && { type }),
    });
  }
});
