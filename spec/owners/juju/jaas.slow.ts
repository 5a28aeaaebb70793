import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { namedWorld } from '../../support/juju-in-process.js';
import { listeningProject } from '../../support/juju-world.js';
import { addModel, idsIn, LOOK_ALIKE, MODEL, OTHER_CONTROLLER } from '../../support/scene.js';
import { CLIENT, JAAS_USER, SESSION_TOKEN } from '../../support/stand-in/jaas.js';

const JAAS = '77777777-7777-4777-8777-777777777777';
const WEB = 'admin/web';

function behindJaas(t, { sessionToken = SESSION_TOKEN, store = {}, ...options } = {}) {
  const entry = { uuid: JAAS, user: JAAS_USER, password: undefined, sessionToken, ...store };
  return namedWorld(t, { ...options, jaasUuid: JAAS, store: entry });
}
const unasked = (t) => ({ hooks: { askSecret: () => t.fail('it asked for a password') } });

for (const generation of ['3', '4']) {
  test(`JAAS before Juju ${generation}: the stored session token removes a machine and a model`, async (t) => {
    const world = await behindJaas(t, { generation, machines: [{ state: 'PAUSED' }, {}] });
    const { removeMachines, destroyModel, tenant, withController, juju } = world;
    t.is((await removeMachines(['1'])).outcome, 'done');
    t.is((await destroyModel({}, unasked(t), WEB)).outcome, 'done');
    t.deepEqual([await idsIn(tenant), juju.hasModel(MODEL)], [withController, false]);
  });
}

test('client credentials serve a script', async (t) => {
  const { destroyModel, store, tenant, withController } = await behindJaas(t, { sessionToken: '' });
  t.is((await destroyModel({}, { env: { ...store.env, ...CLIENT } }, WEB)).outcome, 'done');
  t.deepEqual(await idsIn(tenant), withController);
});

for (const [what, options, why] of [
  ['an expired token', { sessionToken: 'b2xk' }, /session token expired\. Run juju login/],
  ['no token', { sessionToken: '' }, /no login for it\. Run juju login -c osa, or set JUJU_CLIENT_ID/],
]) {
  test(`${what} gives the UUID form at once, even with --force`, async (t) => {
    const { destroyModel, writes } = await behindJaas(t, options);
    const { reason } = await destroyModel({ force: true }, unasked(t), WEB);
    t.regex(reason, why);
    t.regex(reason, new RegExp(`unmoor destroy-model ${MODEL} --force --os-cloud NAME$`));
    t.deepEqual(writes(), []);
  });
}

test('a JAAS that the client files do not call one is not asked with a password', async (t) => {
  const { destroyModel } = await behindJaas(t, { store: { user: 'ann', sessionToken: undefined } });
  t.regex((await destroyModel({}, unasked(t), WEB)).reason, /not supported.*unmoor destroy-model/);
});

test('the marks must name the controller that hosts the model', async (t) => {
  const { destroyModel, tenant, writes } = await behindJaas(t);
  await addModel(tenant, [], { controllerUuid: OTHER_CONTROLLER });
  t.regex((await destroyModel({ force: true }, {}, WEB)).refusals.join(), /migrated/);
  t.deepEqual(writes(), []);
});

test('a model that JAAS has forgotten may be alive behind it', async (t) => {
  const { destroyModel, juju, writes } = await behindJaas(t);
  juju.forget(MODEL);
  t.regex((await destroyModel({}, {}, WEB)).reason, /no longer has this model.*give the UUID/);
  t.deepEqual(writes(), []);
});

test("the host's version decides what Juju would delete", async (t) => {
  const { removeMachines } = await behindJaas(t, { version: '3.6.11', machines: [{}, { premadePort: true }] });
  t.regex((await removeMachines(['0'])).refusals.join(), /Juju 3\.6\.11 deletes every port/);
});

test('JAAS itself is not a controller to remove', async (t) => {
  const { killController, knowsController, writes } = await behindJaas(t);
  t.regex((await killController({ force: true })).reason, /osa is JAAS/);
  t.deepEqual([writes(), knowsController()], [[], true]);
});

for (const [sessionToken, life] of [
  [SESSION_TOKEN, 'alive'],
  ['b2xk', 'unknown'],
]) {
  test(`an empty model whose host is out of sight is ${life}, and never swept`, async (t) => {
    const more = [{ name: 'ann/empty', uuid: LOOK_ALIKE }];
    const { sweep, survey, tenant, writes } = await behindJaas(t, { sessionToken, more, store: { models: [] } });
    await addModel(tenant, [], { modelUuid: LOOK_ALIKE, controllerUuid: OTHER_CONTROLLER });
    t.like((await survey()).controllers.find(({ uuid }) => uuid === OTHER_CONTROLLER).models[0], { life });
    t.is((await sweep()).outcome, 'done');
    t.deepEqual(writes(), []);
  });
}

test("our own credential of the same name does not prove that it is for the model's project", async (t) => {
  const { env: openstack } = await listeningProject(t);
  const world = await behindJaas(t, { web: { credential: 'tenant' }, store: { openstack } });
  const { destroyModel, destroyCalls, store, env, tenant, withController } = world;
  t.regex((await destroyModel({}, {}, WEB)).refusals.join(), /has machines, but project \S+ shows nothing of it/);
  t.deepEqual(destroyCalls(), []);

  const OS_CLIENT_CONFIG_FILE = join(store.directory, 'os.json');
  const auth = {
    auth_url: env.OS_AUTH_URL,
    username: env.OS_USERNAME,
    password: env.OS_PASSWORD,
    project_id: world.projectId,
  };
  writeFileSync(OS_CLIENT_CONFIG_FILE, JSON.stringify({ clouds: { right: { auth } } }));
  t.is((await destroyModel({}, { cloud: 'right', env: { ...store.env, OS_CLIENT_CONFIG_FILE } }, WEB)).outcome, 'done');
  t.deepEqual(await idsIn(tenant), withController);
});
