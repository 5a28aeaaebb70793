// Generated projects. Who owns what is known from who built it, never from the product's own judgement.
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { byMarks } from '../../lib/engine/planning.js';
import { destroyCluster } from '../../lib/owners/openshift/destroy-cluster.js';
import { destroyClusterApiCluster } from '../../lib/owners/cluster-api/destroy-cluster.js';
import { destroyMagnumCluster } from '../../lib/owners/magnum/destroy-cluster.js';
import { destroyStack } from '../../lib/owners/heat/destroy-stack.js';
import { removeMachinesByMarks } from '../../lib/owners/juju/remove-machines.js';
import { sweepLeaks } from '../../lib/owners/juju/sweep.js';
import { removeNodes } from '../../lib/owners/node/remove-node.js';
import { emptyProject } from '../../lib/owners/project/empty-project.js';
import { destroyTagged } from '../../lib/owners/tagged/destroy-tagged.js';
import { jujuController } from '../../lib/owners/juju/claims/controller.js';
import { jujuModel } from '../../lib/owners/juju/claims/model.js';
import { clusterChart } from '../../statecharts/cluster.js';
import { projectChart, stackChart } from '../../statecharts/stack.js';
import { controllerChart } from '../../statecharts/controller.js';
import { managedChart } from '../../statecharts/managed.js';
import { modelChart } from '../../statecharts/model.js';
import { nodeChart } from '../../statecharts/node.js';
import { CLUSTER, clusterBuilder, LOOK_ALIKE as OTHER_CLUSTER, tagOf } from '../support/cluster-scene.js';
import {
  addController,
  addModel,
  addServiceBalancer,
  CONTROLLER,
  LOOK_ALIKE,
  marks,
  MODEL,
  OTHER_CONTROLLER,
} from '../support/scene.js';
import { capoBuilder, DEMO } from '../support/cluster-api-scene.js';
import { addHeatCluster } from '../owners/magnum/world.js';
import { addExtras, extrasOf } from '../support/project-scene.js';
import { adoptedCluster } from '../owners/heat/world.js';

const machine = fc.record({
  state: fc.constantFrom('ACTIVE', 'SHUTOFF', 'PAUSED', 'SHELVED_OFFLOADED', 'ERROR', 'SOFT_DELETED'),
  premadePort: fc.boolean(),
  volume: fc.boolean(),
  rootVolume: fc.boolean(),
});

export const shapes = fc.record({
  machines: fc.array(machine, { minLength: 1, maxLength: 3 }),
  trunk: fc.boolean(),
  balancer: fc.constantFrom(undefined, 'deletable', 'refuses at first'),
  /** What the user has tied to the owner's resources. */
  ties: fc.subarray(['port in its group', 'server in its group', 'volume by hand', 'address']),
});

export const addBackupGroup = (tenant) => tenant.group({ name: `juju-${CONTROLLER}-${MODEL}-backup` });

export async function addLookAlikes(tenant) {
  const modelUuid = LOOK_ALIKE;
  await addModel(tenant, [{ premadePort: true, volume: true }], {
    modelUuid,
    controllerUuid: OTHER_CONTROLLER.replace('9', '8'),
  });
  await tenant.volume({ name: 'juju-abcdef-web-volume-9', metadata: marks('', '') });
}

const jujuNeighbours = async (tenant) => (await addLookAlikes(tenant), addBackupGroup(tenant));

async function addTrunk(tenant, name: string, options = {}) {
  const parent = await tenant.port({ name, ...options });
  await tenant.trunk(parent, { subports: [await tenant.port({ network: options.network })] });
  return parent;
}

export async function jujuOwn(tenant, { machines, trunk, balancer }) {
  const scene = await addModel(tenant, machines);
  if (balancer) await addServiceBalancer(tenant);
  const ports = trunk ? [await addTrunk(tenant, `juju-${MODEL}-trunk000`)] : [];
  return { scene, group: scene.baseGroup, server: await tenant.server({ metadata: marks(), ports }) };
}

async function clusterOwn(tenant, { machines, trunk }, id = CLUSTER) {
  const cluster = clusterBuilder(tenant, id);
  const [{ network, subnet }, group] = [await cluster.network(), await cluster.group()];
  await cluster.kuryrNamespace(await cluster.router(subnet));
  await cluster.serviceAddress((await cluster.serviceBalancer(subnet)).port);
  await Promise.all([cluster.csiVolume(), cluster.container(), cluster.image(), cluster.serverGroup('worker')]);
  for (const { state, rootVolume } of machines)
    await cluster.server(await cluster.port(network, 'port', [group]), { state, rootVolume });
  const port = trunk
    ? await addTrunk(tenant, 'parent', { network, tags: [tagOf(id)] })
    : await cluster.port(network, 'port');
  return { group, server: await cluster.server(port) };
}

/** Most shapes put it on the user's network, where the least ties its Service to it. */
async function clusterApiOwn(tenant, { machines, trunk, balancer }, name = DEMO) {
  const capo = capoBuilder(tenant, name);
  const cluster = await capo.whole(balancer && trunk ? undefined : await tenant.homeNetwork());
  await capo.apiBalancer(cluster.subnet);
  for (const [at, { state, rootVolume }] of machines.entries())
    await capo.machine(cluster.network, { machine: `${name.name}-md-${at}`, state, rootVolume });
  return cluster;
}

async function stackOwn(tenant, _, name = 'openshift-cluster') {
  const stack = await adoptedCluster(tenant, { name });
  for (const add of [() => stack.addSubports(0), stack.addPooledPorts, stack.addService, stack.addNamespace])
    await add();
  return { id: stack.id, group: stack.ids.pod_group, server: stack.server };
}

export async function addNumbered(tenant, number: number, { machines: [{ state, rootVolume }] }) {
  const group = await tenant.group({ name: `juju-${CONTROLLER}-${MODEL}-${number}` });
  const ports = [await addTrunk(tenant, `juju-${MODEL}-${String(number).padStart(8, '0')}`, { groups: [group] })];
  const server = await tenant.server({
    ports,
    state,
    rootVolume,
    metadata: { ...marks(), 'juju-machine-id': `web-machine-${number}` },
  });
  return { group, machine: { server, group } };
}

export async function taggedOwn(tenant, { machines, trunk }, metadata = { job: '7', ci: 'yes' }) {
  const tags = Object.entries(metadata).map((pair) => pair.join('='));
  const group = await tenant.group({ tags });
  for (const { state, rootVolume } of machines) await tenant.server({ metadata, state, rootVolume, groups: [group] });
  await tenant.snapshot(await tenant.volume({ metadata }), { metadata });
  const address = await tenant.floatingIp();
  for (const tag of tags) await tenant.tag('floating-ip', address, tag);
  await extrasOf(tenant).ptr(address);
  const ports = trunk ? [await addTrunk(tenant, 'parent', { tags })] : [];
  return { group, server: await tenant.server({ metadata, ports }) };
}

const addWorker = async (tenant, name: string, { machines: [{ state, rootVolume }] }) =>
  void (await tenant.server({ name, ports: [await addTrunk(tenant, `${name}-0`)], state, rootVolume }));

/**
 * For each command: its neighbours, what it owns (with a group and a running server to tie things to), and something
 * of its own that can appear midway.
 */
export const COMMANDS = {
  'destroy-model': {
    run: () => [byMarks(jujuModel({ modelUuid: MODEL }), []), modelChart],
    neighbours: jujuNeighbours,
    own: jujuOwn,
    late: (tenant) => tenant.port({ name: `juju-${MODEL}-late0000` }),
  },
  'kill-controller': {
    run: () => [byMarks(jujuController(CONTROLLER), []), controllerChart],
    neighbours: jujuNeighbours,
    own: async (tenant, shape) => (await addController(tenant), jujuOwn(tenant, shape)),
    late: (tenant) => tenant.volume({ metadata: marks() }),
  },
  'remove-machine': {
    run: () => [removeMachinesByMarks({ modelUuid: MODEL, ids: ['1'] }, []), modelChart],
    neighbours: async (tenant, shape) => (
      await jujuNeighbours(tenant),
      await addModel(tenant),
      addNumbered(tenant, 11, shape)
    ),
    own: (tenant, shape) => addNumbered(tenant, 1, shape),
  },
  sweep: {
    run: () => [sweepLeaks(undefined), modelChart],
    neighbours: jujuNeighbours,
    async own(tenant) {
      const { baseGroup } = await addModel(tenant, []);
      await addTrunk(tenant, `juju-${MODEL}-leftover`, { groups: [baseGroup] });
      return { group: baseGroup };
    },
  },
  'destroy-cluster': {
    run: () => [destroyCluster(CLUSTER), clusterChart],
    neighbours: (tenant, shape) => clusterOwn(tenant, { ...shape, machines: [] }, OTHER_CLUSTER),
    own: clusterOwn,
    late: (tenant) => tenant.port({ tags: [tagOf(CLUSTER)] }),
  },
  'destroy-cluster --cluster-api': {
    run: () => [destroyClusterApiCluster(DEMO), managedChart],
    neighbours: (tenant, shape) => clusterApiOwn(tenant, { ...shape, machines: [] }, { ...DEMO, name: 'demo-2' }),
    own: clusterApiOwn,
    late: (tenant) => capoBuilder(tenant).group('bastion'),
  },
  'destroy-cluster --magnum': {
    run: (id = 'k8s') => [destroyMagnumCluster(id, { force: true }), managedChart],
    neighbours: (tenant, shape) => stackOwn(tenant, shape, 'other-k2j4'),
    own: (tenant) => addHeatCluster(tenant, { uuid: randomUUID() }),
    cloud: { with: ['magnum'] },
  },
  'destroy-stack': {
    run: (id = 'openshift-cluster') => [destroyStack(id), stackChart],
    neighbours: (tenant, shape) => stackOwn(tenant, shape, 'openshift-cluster-2'),
    own: stackOwn,
  },
  'remove-node': {
    run: () => [removeNodes({ names: ['worker-1'], force: false, controlPlane: false }), nodeChart],
    neighbours: (tenant, shape) => addWorker(tenant, 'worker-10', shape),
    own: async (tenant, shape) => (await addWorker(tenant, 'worker-1', shape), {}),
  },
  'empty-project': {
    run: () => [(planning) => emptyProject(planning.options.env.OS_PROJECT_NAME)(planning), projectChart],
    neighbours: () => undefined,
    ownsAll: true,
    async own(tenant, shape) {
      await addExtras(tenant);
      await stackOwn(tenant, shape);
      return jujuOwn(tenant, shape);
    },
    late: (tenant) => tenant.volume(),
  },
  'destroy-tagged': {
    run: () => [destroyTagged(['job=7', 'ci=yes']), clusterChart],
    neighbours: async (tenant, shape) => {
      for (const marks of [{ job: '77', ci: 'yes' }, { job: '7' }])
        await taggedOwn(tenant, { ...shape, machines: [] }, marks);
    },
    own: taggedOwn,
    late: (tenant) => tenant.port({ tags: ['job=7', 'ci=yes'] }),
  },
};

/** Ties the user's things to the owner's. Says whether one of them holds something of the owner's for good. */
export async function tie(tenant, ties: string[], { group, server }): Promise<boolean> {
  if (group && ties.includes('port in its group')) await tenant.port({ name: 'mine', groups: [group] });
  if (group && ties.includes('server in its group')) await tenant.server({ name: 'bastion', groups: [group] });
  if (server && ties.includes('volume by hand'))
    await tenant.attach(server, await tenant.volume(), { deleteOnTermination: true });
  if (server && ties.includes('address')) await tenant.floatingIp({ port: (await tenant.portsOf(server))[0] });
  return !!group && ties.some((one) => one.endsWith('in its group'));
}
