import test from 'ava';
import { namedWorld } from '../../support/juju-in-process.js';
import { listeningProject } from '../../support/juju-world.js';
import { addModel, idsIn, LOOK_ALIKE, marks, MODEL } from '../../support/scene.js';

const refusals = {
  'hosted models': [() => {}, { destroyAllModels: false }, /--destroy-all-models/],
  'a block': [({ juju }) => juju.block(MODEL, 'all'), { force: true }, /admin\/web is protected by a block/],
  'a dead controller': [({ juju }) => juju.stop(), {}, /cannot be reached/],
  storage: [({ tenant }) => tenant.volume({ metadata: marks() }), {}, /--destroy-storage/],
};
for (const [what, [arrange, how, message]] of Object.entries(refusals)) {
  test(`${what} stops destroy-controller before any write`, async (t) => {
    const world = await namedWorld(t);
    await arrange(world);
    const report = await world.destroyController(how);
    t.regex([report.reason, ...report.refusals].join(), message);
    t.deepEqual(
      [report.outcome, world.writes(), world.destroyCalls(), world.knowsController()],
      ['failed', [], [], true],
    );
  });
}

const obstacles = {
  'is blocked': (juju) => juju.block(MODEL, 'all'),
  stalls: (juju) => juju.stall(),
  hangs: (juju) => juju.hang('DestroyController'),
};
for (const [what, arrange] of Object.entries(obstacles)) {
  test(`kill-controller goes on to the cloud when the controller ${what}`, async (t) => {
    const { killController, juju, tenant, empty } = await namedWorld(t);
    arrange(juju);
    const report = await killController({ timeoutMs: 0 });
    t.is(report.outcome, 'done');
    t.regex(report.notes.join(), /Went on without the controller/);
    t.deepEqual(await idsIn(tenant), empty);
  });
}

test('kill-controller stops at a live controller that turns us away, unless forced', async (t) => {
  const { killController, writes } = await namedWorld(t, { store: { password: 'wrong' } });
  t.regex((await killController()).reason, /refuses the login.*--force/);
  t.deepEqual(writes(), []);
  t.is((await killController({ force: true })).outcome, 'done');
});

test('kill-controller passes --release-storage on', async (t) => {
  const { killController, destroyCalls, tenant, scene } = await namedWorld(t, { machines: [{ volume: true }] });
  t.is((await killController({}, { storage: 'release' })).outcome, 'done');
  t.is(destroyCalls()[0].params['destroy-storage'], false);
  t.like((await tenant.get('volume', scene.machines[0].volume)).metadata, marks('', ''));
});

test('kill-controller does not ask a controller that would delete something kept', async (t) => {
  const { killController, destroyCalls, tenant, scene } = await namedWorld(t);
  t.is((await killController({}, { keep: scene.servers })).outcome, 'done');
  t.deepEqual(destroyCalls(), []);
  t.truthy(await tenant.get('server', scene.servers[0]));
});

test('a model that the controller says has migrated is left, though its marks are unchanged', async (t) => {
  const { killController, juju, tenant, scene, own } = await namedWorld(t);
  juju.redirect(MODEL);
  t.is((await killController()).outcome, 'stuck');
  t.deepEqual(
    [!!(await tenant.get('server', scene.servers[0])), await tenant.get('server', own.servers[0])],
    [true, undefined],
  );
});

test('with the controller dead, a cached model with no trace is unchecked, and only --force forgets it', async (t) => {
  const { killController, juju, tenant, empty, knowsController, cachedModels } = await namedWorld(t, {
    more: [{ name: 'admin/far', uuid: LOOK_ALIKE }],
  });
  await juju.stop();
  const report = await killController();
  t.is(report.outcome, 'stuck');
  t.deepEqual(
    report.unchecked.map(({ reason }) => reason.split(':')[0]),
    ['model admin/far'],
  );
  t.deepEqual([await idsIn(tenant), cachedModels()], [empty, ['admin/controller', 'admin/far']]);
  t.is((await killController({ force: true })).outcome, 'stuck');
  t.false(knowsController());
});

async function withFarModel(t, credentials = {}) {
  const project = await listeningProject(t);
  const far = await project.neighbour();
  const farEmpty = await idsIn(far.tenant);
  const scene = await addModel(far.tenant, [{ state: 'PAUSED' }], { modelUuid: LOOK_ALIKE });
  const more = [
    { name: 'admin/far', uuid: LOOK_ALIKE, tenant: far.tenant, env: { ...far.env, ...credentials }, scene },
  ];
  return { ...(await namedWorld(t, { more }, project)), far: far.tenant, farEmpty, farScene: scene };
}

test('hosted models are swept in their own projects, each with a command to finish there', async (t) => {
  const { destroyController, tenant, empty, far, farEmpty } = await withFarModel(t);
  const report = await destroyController();
  t.is(report.outcome, 'done');
  t.deepEqual([await idsIn(tenant), await idsIn(far), report.resume.length], [empty, farEmpty, 2]);
});

test('the controller stays, running, while a model in another project is unfinished', async (t) => {
  const { killController, tenant, own, far, farScene, knowsController } = await withFarModel(t);
  await far.port({ name: 'mine', groups: [farScene.baseGroup] });
  t.is((await killController({}, { patienceMs: 1000 })).outcome, 'stuck');
  t.deepEqual([(await tenant.get('server', own.servers[0])).status, knowsController()], ['ACTIVE', true]);
});

test('the controller goes once a model in another project is proven gone, even if the first look failed', async (t) => {
  const { killController, tenant, far, farScene, sandbox, empty } = await withFarModel(t);
  let looks = 0;
  sandbox.intercept(async ({ path, query }) => {
    const isFar = path === '/v2.0/trunks' && query.get('project_id') === far.projectId;
    if (!isFar || (await far.get('security-group', farScene.baseGroup))) return undefined;
    return looks++ === 0 ? new Response('', { status: 400 }) : undefined;
  });
  t.is((await killController()).outcome, 'done');
  t.deepEqual([await idsIn(tenant), looks > 1], [empty, true]);
});

test('a listing that keeps failing in an emptied project uses up the patience, and the controller stays', async (t) => {
  const { killController, tenant, own, far, farScene, sandbox } = await withFarModel(t);
  sandbox.intercept(async ({ path, query }) => {
    const isFar = path === '/v2.0/trunks' && query.get('project_id') === far.projectId;
    if (!isFar || (await far.get('security-group', farScene.baseGroup))) return undefined;
    return new Response('', { status: 500 });
  });
  const report = await killController({}, { patienceMs: 2000, deadlineMs: 30_000 });
  t.like(report, { outcome: 'stuck', reason: 'no progress for 2s', unchecked: [{ service: 'network' }] });
  t.is((await tenant.get('server', own.servers[0])).status, 'ACTIVE');
});

test("a model whose cloud refuses us is unchecked, and keeps the controller's servers unless forced", async (t) => {
  const { killController, tenant, own, juju, empty, withController, knowsController } = await withFarModel(t, {
    OS_PASSWORD: 'expired',
  });
  juju.stall();
  t.like(await killController({ timeoutMs: 0 }), { outcome: 'stuck', unchecked: [{ service: 'juju' }] });
  t.deepEqual(
    [await idsIn(tenant), (await tenant.get('server', own.servers[0])).status, knowsController()],
    [withController, 'ACTIVE', true],
  );
  await killController({ timeoutMs: 0, force: true });
  t.deepEqual([await idsIn(tenant), knowsController()], [empty, false]);
});

test('a dead controller is not forgotten when its stored credential shows nothing of it', async (t) => {
  const project = await listeningProject(t);
  const store = { openstack: (await project.neighbour()).env, models: [] };
  const { killController, juju, knowsController } = await namedWorld(t, { store }, project);
  await juju.stop();
  t.like(await killController(), { outcome: 'stuck', unchecked: [{ service: 'juju' }] });
  t.true(knowsController());
});

test('an unattached volume is released before Juju, which may not know it, is asked', async (t) => {
  const { destroyController, juju, tenant } = await namedWorld(t);
  const volume = await tenant.volume({ metadata: marks() });
  juju.fail('DestroyController', '');
  t.is((await destroyController({}, { storage: 'release' })).outcome, 'failed');
  t.like((await tenant.get('volume', volume)).metadata, marks('', ''));
});
