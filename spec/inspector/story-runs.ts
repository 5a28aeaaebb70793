// Real runs on fake time, each with another story to tell.
import { randomUUID } from 'node:crypto';
import { byJujuMarks } from '../../lib/owners/juju/names.js';
import { jujuController } from '../../lib/owners/juju/claims/controller.js';
import { jujuModel } from '../../lib/owners/juju/claims/model.js';
import { destroyNamedController } from '../../lib/owners/juju/controller/destroy-controller.js';
import { destroyNamedModel } from '../../lib/owners/juju/destroy-model.js';
import { controllerChart } from '../../statecharts/controller.js';
import { modelChart } from '../../statecharts/model.js';
import { answer, inProcess } from '../support/in-process.js';
import { jujuWorld } from '../support/juju-world.js';
import { addController, addModel, CONTROLLER, LOOK_ALIKE, marks, MODEL, OTHER_CONTROLLER } from '../support/scene.js';
import { controllerRun, nodeRun, stackRun, stalledJuju, watched } from './child-runs.js';

const ofModel = (world, options) =>
  watched(world, byJujuMarks(jujuModel({ modelUuid: MODEL }), ['destroy-model', MODEL]), modelChart, {
    storage: 'destroy',
    ...options,
  });
const ofController = (world, options) =>
  watched(world, byJujuMarks(jujuController(CONTROLLER), ['kill-controller', CONTROLLER]), controllerChart, options);

async function withModel(t, machines = [{}], sandbox = {}) {
  const world = await inProcess(t, { deleteSeconds: 1, ...sandbox });
  return { ...world, ...(await addModel(world.tenant, machines)) };
}

export const STORIES = {
  async done(t) {
    return ofModel(await withModel(t), {});
  },
  async fourHolders(t) {
    const world = await withModel(t);
    for (const n of [1, 2, 3, 4]) await world.tenant.server({ name: `bastion-${n}`, groups: [world.baseGroup] });
    return ofModel(world, {});
  },
  async kept(t) {
    const world = await withModel(t, [{}, {}]);
    return ofModel(world, { keep: [world.servers[0]], skipServices: ['block-storage'] });
  },
  async lockedAndRefused(t) {
    const world = await withModel(t, [{ locked: true }, { volume: true }], { without: ['octavia'] });
    world.sandbox.intercept(({ method, service }) =>
      method === 'DELETE' && service === 'volume' ? answer(403) : undefined,
    );
    return ofModel(world, {});
  },
  async novaHangs(t) {
    const world = await withModel(t, [{}], { deleteSeconds: 3600 });
    world.clock.setTimeout(
      () => world.sandbox.intercept(({ service }) => (service === 'compute' ? new Promise(() => {}) : undefined)),
      3000,
    );
    return ofModel(world, { patienceMs: 300_000, deadlineMs: 55_000 });
  },
  async freed(t) {
    const world = await withModel(t);
    await addController(world.tenant);
    const port = await world.tenant.port({ groups: [world.baseGroup] });
    const onEvent = ({ actor, value }) => actor === MODEL && value === 'stuck' && world.tenant.delete('port', port);
    return ofController(world, { onEvent });
  },
  async interrupted(t) {
    const world = await withModel(t, [{}], { deleteSeconds: 3600 });
    await addController(world.tenant);
    const interruption = new AbortController();
    const onEvent = ({ actor, value }) =>
      actor === MODEL &&
      value?.['deleting-instances'] === 'backoff-deleting' &&
      world.clock.setTimeout(() => interruption.abort(), 50);
    return ofController(world, { onEvent, signal: interruption.signal });
  },
  /** A dead controller with a model, one that has been migrated, and eleven that have no trace. */
  async migratedAndUnchecked(t) {
    const world = await inProcess(t, { deleteSeconds: 0 });
    const far = Array.from({ length: 11 }, (_, n) => ({ name: `admin/far-${n}`, uuid: randomUUID() }));
    const { juju, store } = await jujuWorld(t, world, { more: [{ name: 'admin/moved', uuid: LOOK_ALIKE }, ...far] });
    await addModel(world.tenant, [], { modelUuid: LOOK_ALIKE });
    await world.tenant.server({ metadata: marks(LOOK_ALIKE, OTHER_CONTROLLER) });
    await juju.stop();
    const planner = destroyNamedController('osa', { kill: true, destroyAllModels: true });
    return watched(world, planner, controllerChart, { env: store.env, storage: 'destroy' }, juju.watchWire());
  },
  async jujuRefuses(t) {
    const world = await inProcess(t);
    const { juju, store } = await jujuWorld(t, world);
    juju.fail('DestroyModels', 'operation is blocked');
    return watched(world, destroyNamedModel('web', {}), modelChart, { env: store.env }, juju.watchWire());
  },
  stalledJuju,
  controllerRun,
  nodeRun,
  stackRun,
};

/** Outside a test, as in a hook, which has no teardown of its own. */
export async function eventsOf(story) {
  const teardowns = [];
  const { events } = await story({ teardown: (undo) => teardowns.push(undo), log() {} });
  for (const undo of teardowns.reverse()) await undo();
  return events;
}
