import test from 'ava';
import { stackWorld } from '../owners/heat/world.js';
import { answer, inProcess } from '../support/in-process.js';
import { clusterOf, nestedStacks } from '../support/large-stacks.js';
import { isRefused, rateLimit } from '../support/rate-limit.js';
import { addModel, idsIn, outcomeFor } from '../support/scene.js';
import { allIn } from '../support/stack-scene.js';

const LIMITS = {
  'a gateway': {},
  'a gateway that says Retry-After': { retryAfter: true },
  'a gateway that answers 503': { status: 503, bucket: true },
  'each service': { keyOf: ({ service }) => service },
};
const after = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const refusedShare = ({ requests }) => requests.filter(isRefused).length / requests.length;

for (const [where, limit] of Object.entries(LIMITS)) {
  test.serial(`200 machines, at 5 requests a second from ${where}`, async (t) => {
    const { tenant, sandbox, destroyModel, timed } = await inProcess(t);
    const before = await idsIn(tenant);
    await addModel(tenant, Array(200).fill({}));
    sandbox.intercept(rateLimit(limit));
    const { outcome, seconds } = await timed(destroyModel);
    t.deepEqual([outcome, await idsIn(tenant)], ['done', before]);
    t.true(refusedShare(sandbox) < 0.1, `${refusedShare(sandbox)}`);
    t.true(seconds < 1.35 * (431 / 5), `${seconds} s`);
  });

  test.serial(`a 100-node stack, at 5 requests a second from ${where}`, async (t) => {
    const { tenant, sandbox, destroy } = await stackWorld(t);
    await clusterOf(tenant, 100, 0);
    sandbox.intercept(rateLimit(limit));
    t.is((await destroy('large', { patienceMs: 60_000 })).outcome, 'done');
    t.deepEqual(await allIn(tenant), []);
    t.true(refusedShare(sandbox) < 0.1, `${refusedShare(sandbox)}`);
  });
}

for (const [name, limit] of Object.entries({
  'one request a second': { count: 1 },
  '100 requests a minute': { count: 100, seconds: 60 },
  '100 requests a minute, with Retry-After': { count: 100, seconds: 60, retryAfter: true },
})) {
  test.serial(`a stack with subports is removed at ${name}`, async (t) => {
    const { tenant, sandbox, destroy } = await stackWorld(t);
    await clusterOf(tenant, 20, 3);
    sandbox.intercept(rateLimit(limit));
    t.is((await destroy('large', { patienceMs: 300_000 })).outcome, 'done');
    t.deepEqual(await allIn(tenant), []);
  });
}

test.serial('under a limit, a server is still judged on lists of servers and volumes at most 10 s old', async (t) => {
  const { tenant, sandbox, destroyModel, clock } = await inProcess(t);
  const { servers, machines } = await addModel(tenant, Array(100).fill({ rootVolume: true }));
  const [listedAt, ages] = [new Map(), { crucial: [], other: [] }];
  let kept: string | undefined;
  sandbox.intercept(rateLimit());
  sandbox.intercept(async ({ method, path, query }) => {
    if (method === 'GET' && !query.has('id') && !query.has('name')) listedAt.set(path, clock.now);
    if (method !== 'DELETE' || !path.startsWith('/servers/')) return;
    ages.crucial.push(clock.now - Math.min(listedAt.get('/servers/detail'), listedAt.get('/volumes/detail')));
    ages.other.push(clock.now - listedAt.get('/v2.0/ports'));
    // The one at the far end of the queue.
    kept ??= path.endsWith(servers[0]) ? servers.at(-1) : servers[0];
    await tenant.must('compute', 'POST', `/servers/${kept}/metadata`, { metadata: { 'unmoor-keep': '' } });
  });
  const report = await destroyModel();
  t.is(outcomeFor(report, kept), 'keep done');
  t.truthy(await tenant.get('volume', machines[servers.indexOf(kept)].rootVolume));
  t.is(ages.crucial.length, 99);
  t.true(Math.max(...ages.crucial) <= 10_000);
  t.true(Math.max(...ages.other) <= 60_000);
});

for (const [name, limit] of Object.entries({
  'two requests a second': { count: 2 },
  'one request a second': { count: 1, bucket: true },
  'one request in two seconds': { count: 1, seconds: 2, bucket: true },
})) {
  test.serial(`the pace comes down to ${name}`, async (t) => {
    const { tenant, sandbox, destroyModel } = await inProcess(t);
    await addModel(tenant, Array(12).fill({ rootVolume: true }));
    sandbox.intercept(rateLimit(limit));
    t.is((await destroyModel()).outcome, 'done');
    t.true(refusedShare(sandbox) < 0.3, `${refusedShare(sandbox)}`);
  });
}

for (const [rate, outcome] of [
  ['0.2', 'done'],
  ['0.04', 'stuck'],
]) {
  test.serial(`with rate_limit ${rate}, a run ends as ${outcome}`, async (t) => {
    const { tenant, destroyModel, env } = await inProcess(t);
    await addModel(tenant, Array(12).fill({ rootVolume: true }));
    const report = await destroyModel({ env: { ...env, OS_RATE_LIMIT: rate } });
    t.is(report.outcome, outcome);
    t.is(
      report.resources.some(({ reason }) => reason.includes('under a rate limit of 2 requests a minute')),
      outcome === 'stuck',
    );
  });
}

test.serial("a slow listing does not make a stack's other listings last longer under a limit", async (t) => {
  const { tenant, sandbox, destroy } = await stackWorld(t);
  await nestedStacks(tenant, 1);
  const [{ id }] = await tenant.list('server');
  const keep = () => tenant.must('compute', 'POST', `/servers/${id}/metadata`, { metadata: { 'unmoor-keep': '' } });
  let [wasRefused, isAgreed] = [false, false];
  sandbox.intercept(async ({ service }) => {
    if (service === 'network' && !wasRefused) return ((wasRefused = true), answer(429));
    if (service !== 'load-balancer') return undefined;
    if (isAgreed) setTimeout(keep, 5000);
    await after(40_000);
  });
  const confirm = () => after(2000).then(() => (isAgreed = true));
  t.is((await destroy('large', { patienceMs: 300_000, confirm })).outcome, 'stuck');
  t.truthy(await tenant.get('server', id));
});

test.serial('a port that is kept while planning waits for another service is not deleted', async (t) => {
  const { tenant, sandbox, destroyModel, clock } = await inProcess(t);
  const [port] = await tenant.portsOf((await addModel(tenant, [{}])).servers[0]);
  const opensAt = clock.now + 120_000;
  sandbox.intercept(({ service }) =>
    service === 'volume' && clock.now < opensAt ? answer(429, {}, { 'retry-after': '120' }) : undefined,
  );
  setTimeout(() => tenant.tag('port', port, 'unmoor-keep'), 20_000);
  t.is((await destroyModel()).outcome, 'stuck');
  t.truthy(await tenant.get('port', port));
});
