import test from 'ava';
import { inProcess } from '../../support/in-process.js';
import {
  addController,
  addModel,
  CONTROLLER,
  CONTROLLER_MODEL,
  entryFor,
  idsIn,
  LOOK_ALIKE,
  marks,
  MODEL,
  OTHER_CONTROLLER,
  outcomeFor,
  sorted,
} from '../../support/scene.js';

const STATES = [
  'ACTIVE',
  'SHUTOFF',
  'PAUSED',
  'SUSPENDED',
  'SHELVED_OFFLOADED',
  'RESCUE',
  'ERROR',
  'SOFT_DELETED',
  'BUILD',
];

for (const [cloud, options] of Object.entries({
  'an ordinary cloud': {},
  'a cloud with tiny pages that ignores filters': { pageSize: 2, ignoreFilters: true },
  'an old cloud with no trunks': { without: ['trunk'], novaMaxVersion: '2.25' },
})) {
  test.serial(`servers in every state go with their ports, volumes and groups, on ${cloud}`, async (t) => {
    const { tenant, destroyModel } = await inProcess(t, options);
    await addModel(tenant, [{ premadePort: true, volume: true }], { modelUuid: LOOK_ALIKE });
    const before = await idsIn(tenant);
    await addModel(tenant, [
      { premadePort: true, volume: true },
      { rootVolume: true },
      ...STATES.map((state) => ({ state })),
    ]);

    const report = await destroyModel({ storage: 'destroy' });

    t.deepEqual(await idsIn(tenant), before);
    t.is(report.outcome, 'done');
    t.deepEqual(report.states, [
      'reclaiming',
      'deleting-instances',
      'waiting-ports-release',
      'deleting-secgroups',
      'verifying',
      'done',
    ]);
    t.deepEqual([...new Set(report.resources.map(({ action, result }) => `${action} ${result}`))], ['delete done']);
  });
}

test.serial('a server that its deletion only soft-deletes is then force-deleted', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const before = await idsIn(tenant);
  await addModel(tenant, [{ metadata: { 'lab-soft-delete': '1' } }]);
  t.is((await destroyModel()).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial('an undisturbed run writes once for each resource, and never to one that is held', async (t) => {
  const { tenant, destroyModel, writes } = await inProcess(t);
  await addModel(tenant, [{ premadePort: true, volume: true }, {}]);
  await destroyModel({ storage: 'destroy' });
  t.deepEqual(
    writes()
      .map(({ status }) => status)
      .sort(),
    [202, 204, 204, 204, 204, 204, 204],
  );
});

test.serial("one machine's group goes while another machine is still shutting down", async (t) => {
  const { tenant, destroyModel, clock } = await inProcess(t);
  const { machines } = await addModel(tenant, [{}, { metadata: { 'lab-delete-seconds': '100' } }]);
  const midway = new Promise((resolve) => clock.setTimeout(() => resolve(idsIn(tenant)), 30_000));
  t.is((await destroyModel()).outcome, 'done');
  t.false((await midway).includes(machines[0].group));
  t.true((await midway).includes(machines[1].server));
});

test.serial('a second run finds nothing, asks nothing and writes nothing', async (t) => {
  const { tenant, destroyModel, writes } = await inProcess(t);
  await addModel(tenant);
  await destroyModel();
  const written = writes().length;
  t.like(await destroyModel({ confirm: () => t.fail() }), { outcome: 'done', resources: [] });
  t.is(writes().length, written);
});

test.serial('a dry run writes nothing and lists what the real run then does', async (t) => {
  const { tenant, destroyModel, writes } = await inProcess(t);
  const model = await addModel(tenant, [{ premadePort: true, volume: true }, { rootVolume: true }]);
  await tenant.floatingIp({ port: model.machines[0].port });
  const rule = await tenant.rule(await tenant.group({ name: 'mine' }), model.baseGroup);

  const plan = await destroyModel({ storage: 'release', dryRun: true });
  t.deepEqual(writes(), []);
  t.is(outcomeFor(plan, rule), 'delete planned');
  const actions = ({ resources }) => resources.map(({ id, action }) => `${action} ${id}`);
  t.deepEqual(actions(await destroyModel({ storage: 'release' })), actions(plan));
});

test.serial("with the admin role, another project's copy of the same marks survives", async (t) => {
  const { tenant, destroyModel, neighbour, asAdmin } = await inProcess(t, { ignoreFilters: true });
  const other = (await neighbour()).tenant;
  await addModel(other, [{ premadePort: true, volume: true }]);
  const [ours, theirs] = [await idsIn(tenant), await idsIn(other)];
  await addModel(tenant, [{ premadePort: true, volume: true }]);

  t.is((await destroyModel({ env: (await asAdmin()).env, storage: 'destroy' })).outcome, 'done');
  t.deepEqual([await idsIn(tenant), await idsIn(other)], [ours, theirs]);
});

const refusals = {
  'data with no storage flag': [(tenant) => addModel(tenant, [{ volume: true }]), {}, /--destroy-storage/],
  "a controller's own model": [
    (tenant) => addController(tenant),
    { force: true },
    new RegExp(`kill-controller ${CONTROLLER}`),
    CONTROLLER_MODEL,
  ],
  "a controller's UUID": [(tenant) => addModel(tenant), {}, /is a controller, not a model/, CONTROLLER],
  'a running controller': [async (tenant) => [await addController(tenant), await addModel(tenant)], {}, /--force/],
  'a migrated model': [
    (tenant) => addModel(tenant, [{}, { state: 'PAUSED', metadata: marks(MODEL, OTHER_CONTROLLER) }]),
    { force: true },
    /migrated.*--controller-uuid/,
  ],
  'a --keep that matches nothing': [(tenant) => addModel(tenant), { keep: ['juju-abcdef-web-0'] }, /not a name/],
};
for (const [what, [arrange, options, message, uuid]] of Object.entries(refusals)) {
  test.serial(`${what} is refused before the question and with no write`, async (t) => {
    const { tenant, destroyModel, writes } = await inProcess(t);
    await arrange(tenant);
    const report = await destroyModel({ ...options, confirm: () => t.fail() }, uuid);
    t.is(report.outcome, 'failed');
    t.regex(report.refusals.join(), message);
    t.deepEqual((await destroyModel({ ...options, dryRun: true }, uuid)).refusals, report.refusals);
    t.deepEqual(writes(), []);
  });
}

test.serial('--force goes past a running controller and takes nothing more', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  await addController(tenant);
  const before = await idsIn(tenant);
  await addModel(tenant);
  t.is((await destroyModel({ force: true })).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial('a stopped controller needs no --force', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  await addController(tenant, [{ state: 'SHUTOFF' }]);
  await addModel(tenant);
  t.is((await destroyModel()).outcome, 'done');
});

test.serial('--controller-uuid takes one side of a migrated model, and no port that names neither', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  await addModel(tenant, [{ premadePort: true }], { controllerUuid: OTHER_CONTROLLER });
  await tenant.port({ name: `juju-${MODEL}-unbound1` });
  const before = await idsIn(tenant);
  await tenant.server({ metadata: marks(), state: 'PAUSED' });

  t.is((await destroyModel({ controllerUuid: CONTROLLER })).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
  t.is((await destroyModel({ controllerUuid: CONTROLLER })).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial('a model that migrates while the question is open is left whole', async (t) => {
  const { tenant, destroyModel, writes, clock } = await inProcess(t);
  const server = await tenant.server({ metadata: marks() });
  async function confirm() {
    await tenant.must('compute', 'POST', `/servers/${server}/metadata`, { metadata: marks(MODEL, OTHER_CONTROLLER) });
    clock.tick(5000);
    return true;
  }
  const report = await destroyModel({ confirm });
  t.is(report.outcome, 'stuck');
  t.regex(entryFor(report, server).reason, /migrated/);
  t.deepEqual(writes(), []);
});

test.serial('what appears during the run is removed too, but not data that nobody decided on', async (t) => {
  const { tenant, destroyModel, clock } = await inProcess(t, { deleteSeconds: 10 });
  const before = await idsIn(tenant);
  await addModel(tenant);
  let volume;
  clock.setTimeout(async () => {
    await tenant.port({ name: `juju-${MODEL}-late0000` });
    volume = await tenant.volume({ metadata: marks() });
  }, 5000);
  const report = await destroyModel();
  t.deepEqual(await idsIn(tenant), sorted(before, volume));
  t.is(report.outcome, 'stuck');
  t.is(outcomeFor(report, volume), 'keep left');
});
