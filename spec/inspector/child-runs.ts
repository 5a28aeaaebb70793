// Real runs on fake time, each of which waits on a child machine until its patience is spent.
import { tearDown } from '../../cli/library/tear-down.js';
import { KubeError, Kubectl } from '../../lib/kubernetes/kubectl.js';
import { destroyStack } from '../../lib/owners/heat/destroy-stack.js';
import { destroyNamedController } from '../../lib/owners/juju/controller/destroy-controller.js';
import { destroyNamedModel } from '../../lib/owners/juju/destroy-model.js';
import { removeNodes } from '../../lib/owners/node/remove-node.js';
import { Tenant } from '../../lib/sandbox/tenant.js';
import { controllerChart } from '../../statecharts/controller.js';
import { modelChart } from '../../statecharts/model.js';
import { nodeChart } from '../../statecharts/node.js';
import { stackChart } from '../../statecharts/stack.js';
import { adopted } from '../owners/heat/world.js';
import { nodeWorld } from '../owners/node/world.js';
import { inProcess } from '../support/in-process.js';
import { jujuWorld } from '../support/juju-world.js';
import { createStack } from '../support/stack-scene.js';

/** @param options Those of the teardown, and `onEvent`. */
export async function watched(
  { drive, progress, clock },
  planner,
  chart,
  { onEvent, ...options } = {},
  isOnTheWire = undefined,
) {
  const events = [];
  const watch = (event) => (events.push(event), onEvent?.(event));
  const run = (_, all, hooks) => tearDown(planner, chart, all, { ...hooks, watch });
  const { outcome } = await drive(run, '', { patienceMs: 10_000, ...options }, isOnTheWire);
  clock.restore();
  return { outcome, events, progress };
}

async function withJuju(t, planner, chart, isStalled: boolean) {
  const project = await inProcess(t, { deleteSeconds: 0 });
  const unobserved = new Tenant({ env: project.env, fetch: project.sandbox.fetchUnobserved });
  const { juju, store } = await jujuWorld(t, project, { web: { tenant: unobserved } });
  if (isStalled) juju.stall();
  return watched(project, planner, chart, { env: store.env, storage: 'destroy' }, juju.watchWire());
}

export const stalledJuju = (t) => withJuju(t, destroyNamedModel('web', {}), modelChart, true);

export const controllerRun = (t, { isStalled = true, kill = false } = {}) =>
  withJuju(
    t,
    destroyNamedController('osa', { kill, destroyAllModels: true, timeoutMs: 10_000 }),
    controllerChart,
    isStalled,
  );

export async function nodeRun(t, { isBlocked = true } = {}) {
  const world = await nodeWorld(t);
  const { tenant, kube } = world;
  await kube.addMachine('worker', `openstack:///${await tenant.server({ name: 'worker' })}`);
  await kube.addPod('db', 'worker');
  await kube.create('budget', 'quorum', { spec: { selector: {} } });
  const kubectl = await Kubectl.connect({});
  const { create } = kubectl;
  kubectl.create = (path, body) =>
    isBlocked && path.endsWith('/eviction')
      ? Promise.reject(new KubeError('it would violate the disruption budget', 'TooManyRequests'))
      : create(path, body);
  const planner = removeNodes({ names: ['worker'], context: 'memory', force: false, controlPlane: false });
  return watched(world, planner, nodeChart);
}

export async function stackRun(t, { isPaused = true } = {}) {
  const world = await inProcess(t, { deleteSeconds: isPaused ? 3600 : 1 });
  const { tenant, sandbox } = world;
  const resources = { db: adopted('Nova::Server', await tenant.server({ name: 'db' })) };
  const { id } = await createStack(tenant, 'shop', { template: { resources } });
  const pause = {
    id: 'pause',
    resource_name: 'db',
    physical_resource_id: null,
    resource_status: 'CREATE_COMPLETE',
    resource_status_reason: 'DELETE paused until Hook pre-delete is cleared',
    links: [{ rel: 'stack', href: `http://127.0.0.1/v1/p/stacks/shop/${id}` }],
  };
  // The sandbox's Heat has no hooks.
  sandbox.intercept(({ path }) => (isPaused && /\/events/.test(path) ? Response.json({ events: [pause] }) : undefined));
  return watched(world, destroyStack('shop'), stackChart);
}

/** The events up to the last time that a child was in this state and the chart with the timer had begun to wait. */
export function whileIn(events, state: string) {
  const isIn = ({ value }) => JSON.stringify(value ?? '').includes(`"${state}"`);
  const [first, last] = [events.findIndex(isIn), events.findLastIndex(isIn)];
  const index = events.findLastIndex(({ context }, at) => at <= last && context?.waiting && context.delayMs > 0);
  return events.slice(0, first < 0 ? 0 : index + 1);
}
