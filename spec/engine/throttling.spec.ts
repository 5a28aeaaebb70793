import test from 'ava';
import { answer, inProcess } from '../support/in-process.js';
import { rateLimit } from '../support/rate-limit.js';
import { addModel } from '../support/scene.js';

const machines = (count: number) => Array(count).fill({});

/** Refuses one service until some seconds have passed, and notes when it is asked. */
function closedFor({ sandbox, clock }, closed: string, seconds: number, saysSo = true) {
  const [began, askedAt] = [clock.now, []];
  sandbox.intercept(({ service }) => {
    const left = seconds - (clock.now - began) / 1000;
    if (service !== closed || left <= 0) return undefined;
    askedAt.push(clock.now - began);
    return answer(429, { message: 'Slow down' }, saysSo ? { 'retry-after': `${Math.ceil(left)}` } : {});
  });
  return askedAt;
}

for (const service of ['identity', 'network']) {
  test.serial(
    `planning waits out a long Retry-After from ${service}, says so, and asks nothing meanwhile`,
    async (t) => {
      const project = await inProcess(t);
      await addModel(project.tenant);
      const askedAt = closedFor(project, service, 120);
      t.is((await project.destroyModel()).outcome, 'done');
      t.true(Math.max(...askedAt) < 1000);
      const told = project.warnings.filter((line) => line.includes('asks unmoor to wait'));
      t.is(told.length, 1);
      t.regex(told[0], new RegExp(`^${service} asks unmoor to wait 2m\\..* up to 5m`));
    },
  );
}

test.serial('planning ends at once when asked to wait longer than its patience', async (t) => {
  const project = await inProcess(t);
  await addModel(project.tenant);
  closedFor(project, 'network', 120);
  const { outcome, reason, seconds } = await project.timed(() => project.destroyModel({ patienceMs: 60_000 }));
  t.deepEqual([outcome, project.writes()], ['failed', []]);
  t.regex(reason, /nothing was changed: network answered 429/);
  t.true(seconds < 10);
});

test.serial('planning gives a service that only ever says 429 its patience, and few requests', async (t) => {
  const project = await inProcess(t);
  const askedAt = closedFor(project, 'network', Infinity, false);
  const { outcome, seconds } = await project.timed(() => project.destroyModel({ patienceMs: 60_000 }));
  t.is(outcome, 'failed');
  t.true(seconds > 55 && seconds < 100, `${seconds} s`);
  t.true(askedAt.length < 35, `${askedAt.length}`);
});

test.serial('during a run, a long Retry-After silences the service, and the chart does the waiting', async (t) => {
  const project = await inProcess(t);
  await addModel(project.tenant, machines(3));
  let askedAt;
  const confirm = () => ((askedAt = closedFor(project, 'compute', 100)), true);
  t.is((await project.destroyModel({ confirm })).outcome, 'done');
  t.true(Math.max(...askedAt) < 1000);
  t.true(project.progress.some(({ wait }) => wait === 'backoff-api'));
});

test.serial('a service that is down, or has a limit of its own, hardly slows the others', async (t) => {
  const { tenant, sandbox, destroyModel, clock } = await inProcess(t);
  const limited = rateLimit({ count: 1, keyOf: ({ service }) => (service === 'volume' ? service : undefined) });
  for (const fault of [({ service }) => (service === 'volume' ? answer(503) : undefined), limited]) {
    await addModel(tenant, machines(100));
    const calm = sandbox.intercept(fault);
    const deletedAt = [];
    const stop = sandbox.intercept(({ method }) => void (method === 'DELETE' && deletedAt.push(clock.now)));
    await destroyModel({ patienceMs: 20_000 });
    t.is(deletedAt.length, 201);
    t.true(deletedAt.at(-1) - deletedAt[0] < 30_000, `${deletedAt.at(-1) - deletedAt[0]} ms`);
    for (const end of [calm, stop]) end();
  }
});

test.serial('a 401 for a fresh token is final', async (t) => {
  const { tenant, sandbox, destroyModel, timed } = await inProcess(t);
  await addModel(tenant);
  sandbox.intercept(({ service }) => (service === 'volume' ? answer(401) : undefined));
  const { outcome, unchecked, seconds } = await timed(destroyModel);
  t.is(outcome, 'stuck');
  t.regex(unchecked[0].reason, /block-storage answered 401/);
  t.true(seconds < 15, `${seconds} s`);
});

test.serial('a request is tried again after a 503, however many others have just had one', async (t) => {
  const { tenant, sandbox, destroyModel, env } = await inProcess(t);
  await addModel(tenant);
  const refused = new Set();
  sandbox.intercept(({ path }) => (refused.size < refused.add(path).size ? answer(503) : undefined));
  // One at a time, so that they are refused in a row.
  t.is((await destroyModel({ env: { ...env, OS_CONCURRENCY: '1' } })).outcome, 'done');
});

test.serial('a few seconds of 401 from a service that has taken our token do not end the run', async (t) => {
  const { tenant, sandbox, destroyModel, clock } = await inProcess(t);
  await addModel(tenant, machines(3));
  let endsAt;
  sandbox.intercept(({ service, method }) => {
    if (method === 'DELETE') endsAt ??= clock.now + 8000;
    return service === 'compute' && clock.now < endsAt ? answer(401) : undefined;
  });
  t.is((await destroyModel()).outcome, 'done');
});
