import { createInspector } from '@statelyai/inspect';
import test from 'ava';
import * as library from 'unmoor';
import { createSandbox } from '../../lib/sandbox/index.js';
import { jujuWorld, listeningProject } from '../support/juju-world.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { addController, addModel, CONTROLLER, idsIn, MODEL } from '../support/scene.js';
import { createStack, stacksIn } from '../support/stack-scene.js';
import { CLUSTER, clusterBuilder } from '../support/cluster-scene.js';

test('the library exports only what is promised', (t) => {
  t.deepEqual(Object.keys(library), [
    'destroyCluster',
    'destroyController',
    'destroyModel',
    'destroyStack',
    'destroyTagged',
    'emptyProject',
    'explain',
    'killController',
    'removeMachines',
    'removeNodes',
    'survey',
    'sweep',
  ]);
});

test('destroyModel asks, removes and reports', async (t) => {
  const sandbox = createSandbox({ deleteSeconds: 0 });
  await sandbox.listen();
  t.teardown(() => sandbox.close());
  const { tenant, env } = await sandboxTenant(sandbox);
  const before = await idsIn(tenant);
  await addModel(tenant);
  t.like(await library.destroyModel(MODEL, { env, confirm: () => 'no' }), {
    outcome: 'failed',
    reason: 'aborted',
    reasonCode: 'aborted',
  });
  t.like(await library.destroyModel(MODEL, { env, confirm: (plan) => plan.resources.length === 4 }), {
    outcome: 'done',
  });
  t.deepEqual(await idsIn(tenant), before);
});

test('the signal ends a run whose question is never answered', async (t) => {
  const { tenant, env, writes } = await listeningProject(t);
  await addModel(tenant);
  for (const when of [(abort) => abort(), setImmediate]) {
    const stop = new AbortController();
    const confirm = () => new Promise(() => when(() => stop.abort()));
    t.like(await library.destroyModel(MODEL, { env, confirm, signal: stop.signal }), { outcome: 'interrupted' });
  }
  const stop = new AbortController();
  const confirm = () => (stop.abort(), Promise.reject(new Error('nobody is left to hear this')));
  t.like(await library.destroyModel(MODEL, { env, confirm, signal: stop.signal }), { outcome: 'interrupted' });
  t.deepEqual(writes(), []);
});

test('a misspelt or mistyped option is rejected, not passed over', async (t) => {
  for (const options of [{ dryrun: true }, { keep: 'an-id' }, { storage: 'keep' }]) {
    await t.throwsAsync(library.destroyModel(MODEL, { env: {}, ...options }), { instanceOf: TypeError });
  }
  await t.throwsAsync(library.killController('abcdef', { env: { HOME: '/nonexistent' } }), { message: /whole UUID/ });
});

test('a rejected option is named', async (t) => {
  const unusable = { env: null, patienceMs: -1, deadlineMs: NaN, keep: [1], confirm: true, signal: {}, force: 'yes' };
  for (const [name, value] of Object.entries(unusable)) {
    await t.throwsAsync(library.destroyModel(MODEL, { env: {}, [name]: value }), {
      instanceOf: TypeError,
      message: `The option "${name}" has an unusable value.`,
    });
  }
  await t.throwsAsync(library.destroyModel(MODEL, { env: {}, yes: true }), { message: 'There is no option "yes".' });
});

test('options are taken as they were at the call', async (t) => {
  const { tenant, env, writes } = await listeningProject(t);
  await addController(tenant);
  const options = { env, dryRun: true };
  const running = library.killController(CONTROLLER, options);
  options.dryRun = false;
  t.like(await running, { outcome: 'planned' });
  t.deepEqual(writes(), []);
});

test('an inherited option counts', async (t) => {
  const { tenant, env, writes } = await listeningProject(t);
  await clusterBuilder(tenant).network();
  const options = Object.assign(Object.create({ dryRun: true }), { env });
  t.like(await library.destroyCluster(CLUSTER, options), { outcome: 'planned' });
  t.like(await library.destroyCluster({ clusterApi: 'a/b' }, options), { outcome: 'planned' });
  t.deepEqual(writes(), []);
});

test('what is bad usage of a command is a TypeError, and so is an option that the command lacks', async (t) => {
  const env = { HOME: '/nonexistent' };
  for (const call of [
    () => library.destroyTagged([], { env }),
    () => library.destroyTagged(['ci', 'job='], { env }),
    () => library.destroyStack(undefined, { env }),
    () => library.emptyProject(['a', 'b'], { env }),
    () => library.emptyProject('a', { env, only: ['servers'] }),
    () => library.emptyProject('a', { env, only: [] }),
    () => library.destroyCluster({ clusterApi: 'a/b', magnum: 'c' }, { env }),
    () => library.destroyCluster({ clusterApi: 'a/b', dryRun: true }, { env }),
    () => library.destroyCluster({ clusterApi: 'a/b' }, { env, magnum: 'c' }),
    () => library.destroyCluster({ dir: '' }, { env }),
    () => library.destroyCluster(null, { env }),
    () => library.destroyStack('a', Object.assign(Promise.resolve({ dryRun: true }), { env })),
    () => library.destroyStack('a', Object.assign(new Map([['dryRun', true]]), { env })),
    () => library.destroyStack('a', Object.assign(Object.create({ dryrun: true }), { env })),
    () => library.removeMachines(['01'], { env }),
    () => library.removeMachines(['1'], { env, storage: 'destroy' }),
    () => library.removeNodes([], { env }),
    () => library.sweep({ env, storage: 'release' }),
    () => library.survey({ env, dryRun: true }),
  ])
    await t.throwsAsync(call, { instanceOf: TypeError }, String(call));
});

test("Juju's machines, models and controllers are removed by name, through the controller", async (t) => {
  const { tenant, store, empty, withController, destroyCalls } = await jujuWorld(t, await listeningProject(t), {
    machines: [{}, {}],
  });
  const { env } = store;
  t.like(await library.removeMachines('1', { env, model: 'web' }), { outcome: 'done' });
  t.like(await library.destroyModel('osa:web', { env }), { outcome: 'done', target: { id: MODEL } });
  t.deepEqual([await idsIn(tenant), destroyCalls().length], [withController, 2]);
  t.like(await library.killController('osa', { env, dryRun: true }), {
    outcome: 'planned',
    target: { id: CONTROLLER },
  });
  t.like(await library.destroyController('osa', { env }), { outcome: 'done' });
  t.deepEqual(await idsIn(tenant), empty);
});

test('the other teardowns, and the survey, work as their commands do', async (t) => {
  const { tenant, env: login } = await listeningProject(t);
  const env = { ...login, HOME: '/nonexistent' };
  const before = await idsIn(tenant);
  await createStack(tenant, 'shop', { template: { resources: {} } });
  await addModel(tenant, []);
  await clusterBuilder(tenant).network();
  await tenant.group({ tags: ['ci'] });
  await tenant.server({ name: 'worker' });
  t.deepEqual((await library.survey({ env })).owners.map(({ type }) => type).sort(), ['cluster', 'model', 'stack']);
  t.deepEqual(
    (await library.sweep({ env })).resources.map(({ action }) => action),
    ['keep'],
    'a day is the default age',
  );
  const reports = await Promise.all([
    library.sweep({ env, olderThanMs: 0 }),
    library.destroyStack('shop', { env }),
    library.destroyCluster(CLUSTER, { env }),
    library.destroyTagged('ci', { env }),
    library.removeNodes('worker', { env }),
  ]);
  t.deepEqual(new Set(reports.map(({ outcome }) => outcome)), new Set(['done']));
  t.deepEqual([await idsIn(tenant), await stacksIn(tenant)], [before, []]);
  t.regex(
    library.explain(await library.emptyProject(login.OS_PROJECT_NAME, { env })),
    /^Done: .*\n\nDeleted 1 subnet, 1 network/,
  );
  await t.throwsAsync(library.survey({ env: { ...env, OS_PASSWORD: 'wrong' } }), { message: /Cannot log in/ });
});

test("progress and Stately's inspector follow a run, see no secret, and cannot stop it", async (t) => {
  const { tenant, env } = await listeningProject(t, { deleteSeconds: 0.3 });
  await addModel(tenant);
  const [progress, frames] = [[], []];
  let inspect;
  // Stately's inspector sends its frames when the process is idle.
  const seenDone = new Promise((resolve) => {
    ({ inspect } = createInspector({
      send: (frame) => frames.push(frame) && frame.snapshot?.value === 'done' && resolve(frame),
    }));
  });
  const onProgress = (event) => {
    progress.push(event);
    throw new Error('a bug of the caller');
  };
  const report = await library.destroyModel(MODEL, { env, inspect, onProgress });
  t.like(report, { outcome: 'done', notes: ['The onProgress listener threw: a bug of the caller'] });
  t.deepEqual(
    progress.filter(({ type }) => type === 'entered').map(({ state }) => state),
    report.states,
  );
  t.like(
    progress.find(({ type }) => type === 'waiting'),
    { state: 'deleting-instances', wait: 'backoff-deleting' },
  );
  await seenDone;
  t.true(frames.some(({ type, definition }) => type === '@xstate.actor' && definition.includes('deleting-secgroups')));
  t.notRegex(JSON.stringify(frames), new RegExp(`${env.OS_PASSWORD}|gAAAAA`));
});

test('a command that is suggested instead spares what this one would, or says that it does not', async (t) => {
  const { tenant, env } = await listeningProject(t);
  await addController(tenant);
  const volume = await tenant.volume();
  const refusal = async (options = {}) => (await library.destroyModel(CONTROLLER, { env, ...options })).refusals[0];
  t.regex(await refusal(), /and their storage, run: unmoor kill-controller \S+ --os-region-name/);
  t.regex(
    await refusal({ storage: 'release', keep: [volume] }),
    new RegExp(`its models, run: unmoor kill-controller ${CONTROLLER} --release-storage --keep ${volume} `),
  );
});
