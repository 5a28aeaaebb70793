import test from 'ava';
import { answer, inProcess } from '../support/in-process.js';
import { addModel, LOOK_ALIKE } from '../support/scene.js';

/** A model whose group a foreign server uses. */
async function heldGroup(t, foreignMachines: number) {
  const project = await inProcess(t);
  const { tenant } = project;
  await addModel(tenant, Array(foreignMachines).fill({}), { modelUuid: LOOK_ALIKE });
  const group = (await addModel(tenant, [])).groups[0];
  const port = await tenant.port({ groups: [group] });
  await tenant.server({ name: 'bastion', ports: [port] });
  const letGo = () => tenant.must('network', 'PUT', `/v2.0/ports/${port}`, { port: { security_groups: [] } });
  return { ...project, letGo };
}

for (const foreignMachines of [1, 300]) {
  test.serial(`waiting on one group beside ${foreignMachines} machines costs next to nothing`, async (t) => {
    const { sandbox, destroyModel, clock } = await heldGroup(t, foreignMachines);
    const [began, sizes] = [clock.now, []];
    sandbox.intercept(async (_, proceed) => {
      if (clock.now > began + 1000 && clock.now < began + 121_000)
        sizes.push((await (await proceed()).clone().text()).length);
    });
    t.is((await destroyModel({ patienceMs: 130_000 })).outcome, 'stuck');
    t.true(sizes.length > 8 && sizes.length <= 30, `${sizes.length} requests`);
    t.true(sizes.reduce((sum, size) => sum + size) < 20_000);
  });
}

test.serial('the run goes on within one poll of the holder letting go', async (t) => {
  const { destroyModel, timed, letGo } = await heldGroup(t, 1);
  setTimeout(letGo, 20_000);
  const { outcome, seconds } = await timed(destroyModel);
  t.is(outcome, 'done');
  t.true(seconds < 35, `${seconds} s`);
});

test.serial('a peek decides nothing: one that shows the holder gone deletes nothing', async (t) => {
  const { sandbox, destroyModel, writes } = await heldGroup(t, 1);
  sandbox.intercept(({ query }) => (query.has('id') ? answer(200, { ports: [] }) : undefined));
  t.is((await destroyModel({ patienceMs: 30_000 })).outcome, 'stuck');
  t.true(sandbox.requests.some(({ query }) => query.startsWith('id=')));
  t.deepEqual(writes(), []);
});

test.serial('a change that a peek misses is found by a listing', async (t) => {
  const { sandbox, destroyModel, timed, letGo } = await heldGroup(t, 1);
  let first;
  sandbox.intercept(async ({ query }, proceed) =>
    query.has('id') ? answer(200, (first ??= await (await proceed()).json())) : undefined,
  );
  setTimeout(letGo, 20_000);
  const { outcome, seconds } = await timed(destroyModel);
  t.is(outcome, 'done');
  t.true(seconds > 60 && seconds < 80, `${seconds} s`);
});

test.serial('while servers are being deleted, only their ids are polled', async (t) => {
  const { tenant, destroyModel, sandbox, timed } = await inProcess(t, { deleteSeconds: 25 });
  await addModel(tenant);
  t.true((await timed(destroyModel)).seconds < 28);
  const count = (path) => sandbox.requests.filter((one) => one.method === 'GET' && one.path === path).length;
  t.true(count('/servers') > 10);
  t.true(count('/servers/detail') <= 10);
  t.true(count('/v2.0/ports') <= 4);
  // For the plan, before the groups are deleted, and for the proof.
  t.is(count('/volumes/detail'), 3);
});
