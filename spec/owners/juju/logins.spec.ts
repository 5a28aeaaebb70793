import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import sinon from 'sinon';
import { namedWorld } from '../../support/juju-in-process.js';
import { addModel, CONTROLLER, idsIn, LOOK_ALIKE, MODEL } from '../../support/scene.js';
import { controller, GENERATIONS, meaningOf } from './api/setup.js';

const withNoPassword = (t, { store = {}, ...options } = {}) =>
  namedWorld(t, { ...options, store: { password: undefined, ...store } });
const dryRun = { dryRun: true };
const YESTERDAY = new Date(Date.now() - 86_400_000);
const loginsTo = (juju) => juju.calls.filter(({ method }) => method === 'Login').map(({ params }) => params);

for (const generation of GENERATIONS) {
  test(`Juju ${generation}: the cookie of juju login is enough for every command`, async (t) => {
    const world = await withNoPassword(t, { generation, machines: [{}, {}] });
    const { juju, store, tenant, empty } = world;
    store.writeCookies(juju.cookie());
    const { baseGroup } = await addModel(tenant, [], { modelUuid: LOOK_ALIKE });
    t.like(await world.sweep(), { outcome: 'done', notes: [] });
    t.is(await tenant.get('security-group', baseGroup), undefined);
    for (const run of [() => world.removeMachines(['1']), world.destroyModel, world.destroyController])
      t.is((await run()).outcome, 'done');
    t.deepEqual([await idsIn(tenant), world.destroyCalls().length], [empty, 3]);
  });

  test(`Juju ${generation}: a login that has run out says what to run, and nothing goes round the controller`, async (t) => {
    const { juju, store, destroyModel, killController, writes } = await withNoPassword(t, { generation });
    // The jar's own date for it is later than the macaroon's.
    store.writeCookies({ ...juju.cookie('admin', YESTERDAY), Expires: '9999-12-31T23:59:59Z' });
    const [model, killing] = [await destroyModel(), await killController()];
    t.regex(model.reason, /it has expired\. Run juju login -c osa, or set JUJU_PASSWORD\./);
    t.regex(model.reason, new RegExp(`unmoor destroy-model ${MODEL} --os-cloud NAME$`));
    t.regex(
      killing.reason,
      new RegExp(`unmoor kill-controller ${CONTROLLER} --destroy-storage --os-cloud NAME --os-region-name RegionOne$`),
    );
    t.deepEqual(writes(), []);
  });
}

test('JUJU_PASSWORD serves a script, also where the stored password is out of date', async (t) => {
  const { juju, store, destroyModel } = await namedWorld(t, { store: { password: 'old' } });
  const env = (JUJU_PASSWORD) => ({ env: { ...store.env, JUJU_PASSWORD } });
  t.regex((await destroyModel({}, env('wrong'))).reason, /accounts\.yaml: invalid.*; JUJU_PASSWORD: invalid/);
  t.is((await destroyModel({}, env(juju.password))).outcome, 'done');
});

test('a terminal is asked once, and only when the cookie does not work', async (t) => {
  const { juju, store, destroyModel } = await withNoPassword(t);
  const askSecret = sinon.stub().resolves(juju.password);
  store.writeCookies(juju.cookie());
  t.is((await destroyModel({}, { ...dryRun, hooks: { askSecret } })).outcome, 'planned');
  t.is(askSecret.callCount, 0);
  await juju.endLogins();
  t.is((await destroyModel({}, { hooks: { askSecret } })).outcome, 'done');
  t.deepEqual(askSecret.args, [['Password of admin on controller osa:']]);
});

test("an identity provider's user logs in by cookie, and is never asked for a password", async (t) => {
  const user = 'ann@external';
  const { juju, store, destroyModel } = await withNoPassword(t, { store: { user } });
  juju.ordinaryUser(user, '', [MODEL]);
  const hooks = { askSecret: () => t.fail('it asked') };
  t.regex((await destroyModel({}, { hooks }, 'admin/web')).reason, /Run juju login -c osa\./);
  store.writeCookies(juju.cookie(user));
  t.is((await destroyModel({}, { hooks }, 'admin/web')).outcome, 'done');
  t.false(juju.hasModel(MODEL));
});

test("an identity provider's user is told of a migration too", async (t) => {
  const user = 'ann@external';
  const { juju, store, destroyModel, writes } = await withNoPassword(t, { store: { user } });
  juju.ordinaryUser(user, '', [MODEL]);
  store.writeCookies(juju.cookie(user));
  juju.redirect(MODEL, [user]);
  t.regex((await destroyModel({ force: true }, {}, 'admin/web')).reason, /has been migrated/);
  t.deepEqual(writes(), []);
});

test("only this controller's own macaroons that are still good are sent to it", async (t) => {
  const { juju, store, destroyModel } = await withNoPassword(t);
  const good = juju.cookie();
  store.writeCookies(
    { ...juju.cookie(), Domain: 'login.example.org' },
    { ...juju.cookie(), Name: 'session' },
    { ...juju.cookie(), Value: 'not base64' },
    juju.cookie('admin', YESTERDAY),
    good,
  );
  await destroyModel({}, dryRun);
  t.deepEqual(loginsTo(juju)[0].macaroons, [JSON.parse(Buffer.from(good.Value, 'base64').toString())]);
});

test('a damaged jar is named, and does not stand in the way of a password', async (t) => {
  const { juju, store, destroyModel } = await withNoPassword(t);
  writeFileSync(join(store.directory, 'cookies/osa.json'), '[{"Name": "macaroon-1", "Value": "hush');
  const { reason } = await destroyModel();
  t.regex(reason, /Cannot read \S+cookies\/osa\.json/);
  t.notRegex(reason, /hush/);
  t.is((await destroyModel({}, { hooks: { askSecret: async () => juju.password } })).outcome, 'done');
});

test('a login that runs out in the middle of a run never means that the model has gone', async (t) => {
  const { standIn, connect } = await controller(t);
  const macaroons = [JSON.parse(atob(standIn.cookie().Value))];
  const api = await connect(
    {},
    { logins: { ways: [{ source: 'it', read: async () => ({ macaroons }) }], advice: '' } },
  );
  await standIn.endLogins();
  t.is(await meaningOf(t, api.modelStatus([MODEL])), 'logged-out');
});

test('a survey sends JUJU_PASSWORD to no controller but the chosen one', async (t) => {
  const { juju, store, env, survey } = await withNoPassword(t);
  const { controllers } = store.read('controllers.yaml');
  const given = { ...store.env, ...env, JUJU_PASSWORD: juju.password };
  t.is((await survey(given)).controllers[0].reason, 'it answers');
  writeFileSync(join(store.directory, 'controllers.yaml'), JSON.stringify({ controllers }));
  juju.calls.length = 0;
  t.not((await survey(given)).controllers[0].reason, 'it answers');
  t.deepEqual(new Set(loginsTo(juju).map(({ credentials }) => credentials)), new Set(['']));
});

test('a macaroon that is refused with no code does not make the controller dead', async (t) => {
  const { juju, killController, writes } = await withNoPassword(t);
  juju.fail('Login', '');
  t.regex((await killController()).reason, /refuses the login.*give --force/);
  t.deepEqual(writes(), []);
});

test('kill-controller stops, unless forced, if its login runs out while the question waits', async (t) => {
  const { juju, store, killController, writes } = await withNoPassword(t);
  const confirm = async () => (await juju.endLogins(), true);
  store.writeCookies(juju.cookie());
  t.regex((await killController({}, { confirm })).reason, /Run juju login.*give --force/);
  t.deepEqual(writes(), []);
  store.writeCookies(juju.cookie());
  t.is((await killController({ force: true }, { confirm })).outcome, 'done');
});

test('the UUID form keeps the region that was given', async (t) => {
  const { destroyModel } = await withNoPassword(t);
  t.regex((await destroyModel({}, { region: 'North' })).reason, /--os-cloud NAME --os-region-name North$/);
});
