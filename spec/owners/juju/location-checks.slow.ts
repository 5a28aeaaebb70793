import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { answer } from '../../support/in-process.js';
import { namedWorld } from '../../support/juju-in-process.js';
import { listeningProject } from '../../support/juju-world.js';
import { addModel, CONTROLLER, idsIn, LOOK_ALIKE, marks, MODEL } from '../../support/scene.js';

/** A second model, in another project, whose group a foreign port holds. */
async function withFarModel(t, credentials = {}) {
  const project = await listeningProject(t);
  const { tenant, env } = await project.neighbour();
  const scene = await addModel(tenant, [{}], { modelUuid: LOOK_ALIKE });
  await tenant.port({ name: 'mine', groups: [scene.baseGroup] });
  const more = [{ name: 'admin/far', uuid: LOOK_ALIKE, tenant, env: { ...env, ...credentials }, scene }];
  return namedWorld(t, { more }, project);
}

test('destroy-model is not done when it is run again and the controller no longer says where the model was', async (t) => {
  const { destroyModel, cachedModels } = await withFarModel(t);
  t.is((await destroyModel({}, { patienceMs: 1000 }, 'far')).outcome, 'stuck');
  t.like(await destroyModel({}, {}, 'far'), { outcome: 'stuck', unchecked: [{ service: 'juju' }] });
  t.true(cachedModels().includes('admin/far'));
});

test('destroy-controller is not done when it is run again and has dropped a model in another project', async (t) => {
  const { destroyController, knowsController } = await withFarModel(t);
  t.is((await destroyController({}, { patienceMs: 1000 })).outcome, 'stuck');
  const { outcome, unchecked } = await destroyController();
  t.deepEqual([outcome, unchecked.map(({ reason }) => reason.split(':')[0])], ['stuck', ['model admin/far']]);
  t.true(knowsController());
});

test('a status that fails once does not hide that a dying controller has dropped a model', async (t) => {
  const { destroyController, knowsController, juju } = await withFarModel(t);
  await destroyController({}, { patienceMs: 1000 });
  juju.drop('ModelStatus');
  t.like(await destroyController(), { outcome: 'stuck', unchecked: [{ service: 'juju' }] });
  t.true(knowsController());
});

test('a status that fails once does not hide that a model has migrated', async (t) => {
  const { destroyController, juju, tenant, scene } = await namedWorld(t);
  juju.redirect(MODEL);
  juju.drop('ModelStatus');
  t.is((await destroyController()).outcome, 'stuck');
  t.truthy(await tenant.get('server', scene.servers[0]));
});

const blindings = {
  'the controller drops the question': ({ juju }) => juju.drop('HostedModelConfigs', Infinity),
  'it cannot be listed': ({ sandbox, projectId }) =>
    sandbox.intercept(({ service }) =>
      service === 'network' && sandbox.requests.at(-1).projectId !== projectId ? answer(403) : undefined,
    ),
};
for (const [why, arrange] of Object.entries(blindings)) {
  test(`Juju is not asked to empty a project that we do not see because ${why}`, async (t) => {
    const world = await withFarModel(t);
    arrange(world);
    t.regex((await world.destroyController({ force: true })).refusals.join(), /what unmoor cannot see/);
    t.is((await world.killController()).outcome, 'stuck');
    t.deepEqual([world.destroyCalls(), world.knowsController()], [[], true]);
  });
}

test('a model that is only in a stale cache does not hold up destroy-controller', async (t) => {
  const { destroyController } = await namedWorld(t, { store: { models: [{ name: 'admin/old', uuid: LOOK_ALIKE }] } });
  t.is((await destroyController()).outcome, 'done');
});

test('a model that is added while the question waits is not handed to Juju', async (t) => {
  const { destroyController, juju, destroyCalls } = await namedWorld(t);
  const model = { name: 'new', uuid: LOOK_ALIKE, type: 'iaas', 'owner-tag': 'user-admin' };
  const confirm = () => (juju.reply('AllModels', { 'user-models': [{ model }] }), true);
  const report = await destroyController({ force: true }, { confirm });
  t.deepEqual(destroyCalls(), []);
  t.regex(report.reason, /admin\/new/);
});

test('with --plan, Juju is not asked to destroy a model whose cloud we cannot see', async (t) => {
  const { destroyController, destroyCalls, store } = await withFarModel(t, { OS_PASSWORD: 'expired' });
  const plan = join(store.directory, 'plan.json');
  writeFileSync(plan, JSON.stringify(await destroyController({}, { dryRun: true })));
  const report = await destroyController({}, { plan });
  t.deepEqual(destroyCalls(), []);
  t.regex(report.refusals.join(), /admin\/far/);
});

test('a block holds against --force when only the status fails', async (t) => {
  const { destroyModel, removeMachines, destroyController, juju, writes } = await namedWorld(t);
  juju.block(MODEL, 'all');
  juju.fail('ModelStatus', '');
  juju.fail('AllModels', '');
  const force = { force: true };
  for (const report of [await destroyModel(force), await removeMachines(['0'], force), await destroyController(force)])
    t.regex(report.refusals.join(), /protected by a block/);
  t.deepEqual(writes(), []);
});

test('an empty answer is not sent as the password', async (t) => {
  const { destroyModel } = await namedWorld(t, { store: { password: undefined } });
  t.regex((await destroyModel({}, { hooks: { askSecret: async () => '' } })).reason, /no password was given/);
});

test("remove-machine --force never takes a controller's machine without the controller", async (t) => {
  const { removeMachines, juju, tenant } = await namedWorld(t, { store: { currentModel: 'admin/controller' } });
  const before = await idsIn(tenant);
  const confirm = () => (juju.fail('DestroyMachineWithParams', ''), true);
  const report = await removeMachines(['0'], { force: true }, { confirm });
  t.deepEqual([report.outcome, await idsIn(tenant)], ['failed', before]);
});

test('remove-machine --force --keep-instance is not done without the controller', async (t) => {
  const { removeMachines, juju } = await namedWorld(t);
  const removal = { force: true, keep: true };
  juju.stall();
  t.not((await removeMachines(['0'], removal, { patienceMs: 0 })).outcome, 'done');
  await juju.stop();
  t.regex((await removeMachines(['0'], removal)).refusals.join(), /--keep-instance/);
});

test("remove-machine leaves a server that the controller says is another machine's", async (t) => {
  const project = await listeningProject(t);
  const renamed = await project.tenant.server({ name: 'juju-backup-7', metadata: marks(LOOK_ALIKE) });
  const scene = { machines: [{ server: renamed }], servers: [renamed] };
  const more = [{ name: 'admin/old', uuid: LOOK_ALIKE, tenant: project.tenant, env: project.env, scene }];
  const { removeMachines, writes } = await namedWorld(t, { more, store: { currentModel: 'admin/old' } }, project);
  await removeMachines(['7']);
  t.deepEqual(writes(), []);
});

test('sweep: "not found" from a controller that the model does not name takes no data', async (t) => {
  const { sweep, tenant } = await namedWorld(t);
  const volume = await tenant.volume({ metadata: { 'juju-model-uuid': LOOK_ALIKE } });
  await tenant.port({ name: `juju-${LOOK_ALIKE}-abcd1234` });
  const report = await sweep({ storage: 'destroy' });
  t.truthy(await tenant.get('volume', volume));
  t.regex(report.notes.join(), /cannot see a controller in another project/);
});

test('sweep says which controller was silent', async (t) => {
  const { sweep, juju } = await namedWorld(t);
  await juju.stop();
  t.regex((await sweep()).notes.join(), /Controller osa did not answer/);
});

test('sweep takes a stamped volume only with --destroy-storage', async (t) => {
  const { sweep, tenant } = await namedWorld(t);
  await addModel(tenant, [], { modelUuid: LOOK_ALIKE });
  const volume = await tenant.volume({ metadata: { 'unmoor-claim': LOOK_ALIKE, 'unmoor-controller': CONTROLLER } });
  await sweep();
  t.is((await tenant.get('volume', volume))?.metadata['unmoor-claim'], LOOK_ALIKE);
  await sweep({ storage: 'destroy' });
  t.falsy(await tenant.get('volume', volume));
});

test('sweep takes nothing of a model that its controller says has migrated', async (t) => {
  const { sweep, tenant, juju, writes } = await namedWorld(t);
  await tenant.group({ name: `juju-${CONTROLLER}-${MODEL}-5` });
  juju.redirect(MODEL);
  await sweep();
  t.deepEqual(writes(), []);
});
