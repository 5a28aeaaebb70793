import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import { killAfter } from '../../support/kill.js';
import { FINALIZER } from '../../support/kube-scene.js';
import { entryFor, idsIn, outcomeFor } from '../../support/scene.js';
import { createStack } from '../../support/stack-scene.js';
import { nodeWorld } from './world.js';
import { adopted } from '../heat/world.js';

const OLD_MARK = 'machine.openshift.io/cluster-api-delete-machine';
const OF_CLUSTER = { labels: { 'machine.openshift.io/cluster-api-cluster': 'ocp' } };
const providerOf = (server: string) => `openstack:///${server}`;

async function addWorker(tenant, name = 'worker') {
  const port = await tenant.port({ name: 'parent' });
  const trunk = await tenant.trunk(port, { subports: [await tenant.port()] });
  return { port, trunk, server: await tenant.server({ name, ports: [port] }) };
}

test.serial('a host type that is not served is no proof that the host has gone', async (t) => {
  const { kube, cluster, remove } = await nodeWorld(t);
  await kube.addMetal('metal', { deleting: true, consumer: 'metal' });
  cluster.unserved.push('baremetalhosts');
  for (const names of [[], ['metal']]) t.regex((await remove(names)).refusals.join(), /does not serve BareMetalHosts/);
  t.deepEqual(cluster.writes, []);
});

test.serial("a Machine type that is not served is no proof that a Node's Machine has gone", async (t) => {
  const { tenant, kube, cluster, remove, writes } = await nodeWorld(t);
  await kube.addMachine('worker', providerOf(await tenant.server()));
  cluster.unserved.push('machines');
  t.regex((await remove(['worker'])).refusals.join(), /does not serve Machines/);
  t.deepEqual([cluster.writes, writes()], [[], []]);
});

test.serial('a host that a new Machine of the same name has taken is left alone', async (t) => {
  const { kube, cluster, remove } = await nodeWorld(t);
  await kube.addMetal('metal', { consumer: 'metal' });
  const host = await kube.get('host', 'metal');
  cluster.afterWrite = (write) =>
    /^delete .*machines/.test(write) && kube.create('machine', 'metal', { metadata: { finalizers: [FINALIZER] } });
  const report = await remove(['metal']);
  t.deepEqual(await kube.get('host', 'metal'), host);
  t.deepEqual([report.outcome, outcomeFor(report, host.metadata.uid)], ['done', 'keep done']);
});

test.serial('an older Machine API is told which Machine goes, and its mark on another refuses the run', async (t) => {
  const { tenant, kube, cluster, remove } = await nodeWorld(t);
  const set = await kube.create('set', 'workers', { spec: { replicas: 2 } });
  await kube.addMachine('worker', providerOf(await tenant.server()), { set });
  await kube.addMachine('rival', undefined, { set, metadata: { annotations: { [OLD_MARK]: 'true' } } });
  t.regex((await remove(['worker'], { dryRun: true })).refusals.join(), /default\/rival has the annotation/);

  await kube.patch('machine', 'rival', { metadata: { annotations: {} } });
  let marks;
  cluster.afterWrite = async (write) => {
    if (write.includes('machinesets')) marks = (await kube.get('machine', 'worker')).metadata.annotations;
  };
  t.is((await remove(['worker'])).outcome, 'done');
  t.like(marks, { [OLD_MARK]: 'true', 'machine.openshift.io/delete-machine': 'true' });
});

test.serial('a root volume that the plan keeps is not taken for an orphan, by this run or the next', async (t) => {
  const { tenant, kube, sandbox, clock, remove } = await nodeWorld(t);
  const volume = await tenant.create('volume', { name: 'worker-root', description: 'Root volume for worker', size: 1 });
  let outcome;
  let limit = 0;
  do {
    const server = await tenant.server({ name: 'worker' });
    await tenant.untilStatus('volume', volume, 'available');
    await tenant.attach(server, volume);
    await kube.addMachine('worker', providerOf(server), { metadata: OF_CLUSTER });
    t.is(outcomeFor(await remove(['worker'], { dryRun: true }), volume), 'keep planned');
    ({ outcome } = await killAfter(sandbox, ++limit, (signal) => remove(['worker'], { signal })));
    clock.tick(60_000);
    t.is((await remove(['worker'])).outcome, 'done');
    t.truthy(await tenant.get('volume', volume), `after write ${limit}`);
  } while (outcome === 'interrupted');
  t.true(limit > 1);
});

for (const told of [true, false]) {
  const title = `a server that is made after the plan keeps its Machine, ${told ? 'with' : 'without'} a providerID`;
  test.serial(title, async (t) => {
    const { tenant, kube, cluster, remove } = await nodeWorld(t);
    await kube.addMachine('other', providerOf(await tenant.server()));
    await kube.create('machine', 'worker', { metadata: { finalizers: [FINALIZER] } });
    let server;
    cluster.afterWrite = async () => {
      server ??= await tenant.server({ name: told ? 'renamed' : 'worker' });
      if (told) await kube.patch('machine', 'worker', { metadata: {}, spec: { providerID: providerOf(server) } });
    };
    const report = await remove(['worker'], { force: true });
    t.deepEqual([report.outcome, await kube.has('worker')], ['stuck', ['machine']]);
    t.regex(report.resources[0].reason, new RegExp(`server ${server} has been made for it since the plan`));

    cluster.afterWrite = () => undefined;
    t.is((await remove(['worker'], { force: true })).outcome, 'done');
    t.deepEqual([await tenant.get('server', server), await kube.has('worker')], [undefined, []]);
  });
}

for (const told of [true, false]) {
  const title = `a host that is taken after the plan keeps its Machine, which ${told ? 'names' : 'does not name'} it`;
  test.serial(title, async (t) => {
    const { tenant, kube, cluster, remove } = await nodeWorld(t);
    await kube.addMachine('other', providerOf(await tenant.server()));
    await kube.create('machine', 'worker', { metadata: { finalizers: [FINALIZER] } });
    cluster.afterWrite = async () => {
      cluster.afterWrite = () => undefined;
      const consumerRef = { kind: 'Machine', name: 'worker', namespace: 'default' };
      await kube.create('host', 'metal', { spec: { consumerRef }, status: { provisioning: { state: 'ready' } } });
      const annotations = { 'metal3.io/BareMetalHost': 'default/metal' };
      if (told) await kube.patch('machine', 'worker', { metadata: { annotations } });
    };
    const report = await remove(['worker'], { force: true });
    t.deepEqual([report.outcome, await kube.has('worker')], ['stuck', ['machine']]);
    t.regex(report.resources[0].reason, /host default\/metal has been given to it since the plan/);

    t.is((await remove(['worker'], { force: true })).outcome, 'done');
    t.deepEqual([(await kube.get('host', 'metal')).spec.consumerRef, await kube.has('worker')], [undefined, []]);
  });
}

for (const served of [true, false]) {
  const title = served
    ? 'hosts that stop being served are no proof that none has taken a Machine'
    : 'a Machine with no instance goes from a cluster that has never served hosts';
  test.serial(title, async (t) => {
    const { tenant, kube, cluster, remove } = await nodeWorld(t);
    await kube.addMachine('other', providerOf(await tenant.server()));
    await kube.create('machine', 'worker', { metadata: { finalizers: [FINALIZER] } });
    const stopServing = () => void cluster.unserved.push('baremetalhosts');
    if (served) cluster.afterWrite = stopServing;
    else stopServing();
    const { outcome } = await remove(['worker'], { force: true });
    t.deepEqual([outcome, await kube.has('worker')], served ? ['stuck', ['machine']] : ['done', []]);
  });
}

test.serial('the plan shows the port that a failed build never bound', async (t) => {
  const { tenant, kube, remove } = await nodeWorld(t);
  const port = await tenant.port({ name: 'worker-0', tags: ['openshiftClusterID=ocp'] });
  const server = await tenant.server({ name: 'worker', state: 'ERROR' });
  await kube.addMachine('worker', providerOf(server), { metadata: OF_CLUSTER });
  t.is(outcomeFor(await remove(['worker'], { dryRun: true }), port), 'delete planned');
  t.is(outcomeFor(await remove(['worker']), port), 'delete done');
});

for (const kind of ['Node', 'Machine']) {
  for (const handle of ['name', 'server id']) {
    test.serial(`a killed run on a ${kind} with no providerID is finished by its ${handle}`, async (t) => {
      const { tenant, kube, sandbox, clock, remove } = await nodeWorld(t);
      const before = await idsIn(tenant);
      const { server } = await addWorker(tenant);
      await kube[`add${kind}`]('worker', undefined);
      const killed = new AbortController();
      const stop = sandbox.intercept(({ method }, proceed) =>
        method === 'DELETE' ? proceed().finally(() => killed.abort()) : undefined,
      );
      t.is((await remove(['worker'], { signal: killed.signal })).outcome, 'interrupted');
      stop();
      clock.tick(60_000);
      t.is((await remove([handle === 'name' ? 'worker' : server])).outcome, 'done');
      t.deepEqual([await idsIn(tenant), await kube.has('worker')], [before, []]);
    });
  }
}

test.serial('a subport that appears during the drain is stamped before the cluster cuts its link', async (t) => {
  const { tenant, kube, cluster, clock, remove } = await nodeWorld(t);
  const before = await idsIn(tenant);
  const { server, trunk } = await addWorker(tenant);
  await kube.addMachine('worker', providerOf(server));
  await kube.addPod('web', 'worker');
  cluster.afterWrite = async (write) => {
    if (write.startsWith('evict')) {
      const sub_ports = [{ port_id: await tenant.port(), segmentation_type: 'vlan', segmentation_id: 9 }];
      await tenant.must('network', 'PUT', `/v2.0/trunks/${trunk}/add_subports`, { sub_ports });
    } else if (/^delete .*machines/.test(write)) {
      await tenant.delete('server', server);
      clock.tick(30_000);
      await tenant.delete('trunk', trunk);
    }
  };
  t.deepEqual([(await remove(['worker'])).outcome, await idsIn(tenant)], ['done', before]);
});

test.serial('a volume that was to stay, and goes with a Machine that has no server, fails the run', async (t) => {
  const { tenant, kube, cluster, remove } = await nodeWorld(t);
  await kube.addMachine('other', providerOf(await tenant.server()));
  const volume = await tenant.create('volume', { name: 'worker-root', description: 'Root volume for worker', size: 1 });
  await tenant.untilStatus('volume', volume, 'available');
  await kube.addMachine('worker', providerOf('00000000-0000-4000-8000-000000000000'), { metadata: OF_CLUSTER });
  cluster.afterWrite = (write) => /^delete .*machines/.test(write) && tenant.delete('volume', volume);
  const report = await remove(['worker']);
  t.deepEqual([report.outcome, entryFor(report, volume).lost], ['failed', true]);
});

test.serial('a volume that was to stay, and that our drain lets the cluster delete, fails the run', async (t) => {
  const { tenant, kube, cluster, clock, remove } = await nodeWorld(t);
  const [server, volume] = [await tenant.server(), await tenant.volume()];
  await tenant.attach(server, volume);
  await kube.addMachine('worker', providerOf(server), { deleting: true });
  await kube.addPod('web', 'worker');
  cluster.afterWrite = async (write) => {
    if (!write.startsWith('evict')) return;
    await tenant.delete('server', server);
    clock.tick(30_000);
    await tenant.delete('volume', volume);
  };
  const report = await remove(['worker']);
  t.deepEqual([report.outcome, entryFor(report, volume).lost], ['failed', true]);
});

test.serial('a Ready Node whose instance had gone keeps its Machine and its set', async (t) => {
  const { tenant, kube, cluster, remove } = await nodeWorld(t);
  const set = await kube.create('set', 'workers', { spec: { replicas: 2 } });
  await kube.addMachine('other', providerOf(await tenant.server()), { set });
  await kube.addMachine('worker', providerOf('00000000-0000-4000-8000-000000000000'), { set, node: { ready: true } });
  const report = await remove(['worker']);
  t.deepEqual([report.outcome, cluster.writes], ['stuck', []]);
  t.regex(report.resources[0].reason, /is Ready/);
});

test.serial('a pod that comes back after each eviction uses up the patience, and is named', async (t) => {
  const { tenant, kube, cluster, remove } = await nodeWorld(t);
  await kube.addNode('worker', providerOf(await tenant.server()));
  let made = 0;
  await kube.addPod('pinned-0', 'worker');
  cluster.afterWrite = (write) => write.startsWith('evict') && made < 100 && kube.addPod(`pinned-${++made}`, 'worker');
  const { outcome, reason } = await remove(['worker']);
  t.is(outcome, 'stuck');
  t.regex(reason, /still runs pod "default\/pinned-/);
});

test.serial('an interruption stops the steps of every node', async (t) => {
  const { tenant, kube, cluster, remove } = await nodeWorld(t);
  const names = ['one', 'two'];
  for (const name of names) await kube.addMachine(name, providerOf(await tenant.server()));
  const stop = new AbortController();
  cluster.afterWrite = () => cluster.writes.length === names.length && stop.abort();
  t.is((await remove(names, { signal: stop.signal })).outcome, 'interrupted');
  await turn();
  t.is(cluster.writes.length, names.length);
});

test.serial('a MachineSet that may not be read is refused before the drain', async (t) => {
  const { tenant, kube, cluster, remove } = await nodeWorld(t);
  const set = await kube.create('set', 'workers', { spec: { replicas: 2 } });
  await kube.addMachine('worker', providerOf(await tenant.server()), { set });
  cluster.forbidden.push('get machinesets');
  t.regex((await remove(['worker'])).refusals.join(), /forbidden \(403\) to get machinesets/);
});

const groupOf = (resources: object) => ({
  type: 'OS::Heat::ResourceGroup',
  properties: { count: { get_param: 'count' }, removal_policies: { get_param: 'leaving' } },
  nested: { resources },
});

test.serial("the stack update counts a member that Heat failed to make, or it would drop another's", async (t) => {
  const { tenant, remove } = await nodeWorld(t);
  const [leaving, staying] = [await tenant.server(), await tenant.server()];
  const nodes = groupOf([{ type: 'OS::Nova::Server' }, ...[leaving, staying].map((id) => adopted('Nova::Server', id))]);
  await createStack(tenant, 'one', { template: { resources: { nodes } } });
  t.regex(entryFor(await remove([leaving]), leaving).freeWith[0], /count=2 /);
});

test.serial('the stack update does not lower a count that another group shares', async (t) => {
  const { tenant, remove } = await nodeWorld(t);
  const server = await tenant.server();
  const resources = {
    nodes: groupOf([adopted('Nova::Server', server)]),
    disks: groupOf([adopted('Cinder::Volume', await tenant.volume())]),
  };
  await createStack(tenant, 'one', { template: { resources } });
  t.regex(
    entryFor(await remove([server]), server).freeWith[0],
    /^openstack stack update --existing --wait -t TEMPLATE /,
  );
});

test.serial('a shelved node with no volumes is not refused for the ones that Nova might be hiding', async (t) => {
  const { tenant, kube, remove } = await nodeWorld(t);
  const server = await tenant.server({ state: 'SHELVED_OFFLOADED' });
  await kube.addMachine('worker', providerOf(server));
  t.like(await remove(['worker']), { outcome: 'done', refusals: [] });
  t.falsy(await tenant.get('server', server));
});

test.serial("a stack's running node loses its subports, on which the update would fail", async (t) => {
  const { tenant, kube, remove } = await nodeWorld(t);
  const { server, trunk } = await addWorker(tenant);
  const [{ port_id: subport }] = (await tenant.get('trunk', trunk)).sub_ports;
  const resources = { server: adopted('Nova::Server', server), trunk: adopted('Neutron::Trunk', trunk) };
  const nodes = groupOf([{ type: 'node.yaml', nested: { resources } }]);
  await createStack(tenant, 'one', { template: { resources: { nodes } } });
  await kube.addNode('worker', providerOf(server));

  t.is((await remove(['worker'])).outcome, 'stuck');
  t.deepEqual([await tenant.get('port', subport), (await tenant.get('server', server)).status], [undefined, 'ACTIVE']);
});

test.serial("a stack's locked node keeps its subports, until --unlock", async (t) => {
  const { tenant, kube, remove } = await nodeWorld(t);
  const [port, subport] = [await tenant.port({ name: 'parent' }), await tenant.port()];
  const trunk = await tenant.trunk(port, { subports: [subport] });
  const server = await tenant.server({ ports: [port], locked: true });
  const resources = { server: adopted('Nova::Server', server), trunk: adopted('Neutron::Trunk', trunk) };
  const nodes = groupOf([{ type: 'node.yaml', nested: { resources } }]);
  await createStack(tenant, 'one', { template: { resources: { nodes } } });
  await kube.addNode('worker', providerOf(server));

  t.is((await remove(['worker'])).outcome, 'stuck');
  t.is((await tenant.get('trunk', trunk)).sub_ports.length, 1);
  await remove(['worker'], { unlock: true });
  t.falsy(await tenant.get('port', subport));
});

test.serial("a stack's node whose server has gone loses its subports, and waits for the update", async (t) => {
  const { tenant, kube, clock, remove } = await nodeWorld(t);
  const workers = [await addWorker(tenant, 'gone'), await addWorker(tenant, 'other')];
  const nodes = groupOf(
    workers.map(({ server, trunk }) => ({
      type: 'node.yaml',
      nested: { resources: { server: adopted('Nova::Server', server), trunk: adopted('Neutron::Trunk', trunk) } },
    })),
  );
  await createStack(tenant, 'one', { template: { resources: { nodes } } });
  for (const [at, { server }] of workers.entries()) await kube.addNode(`node-${at}`, providerOf(server));
  await tenant.delete('server', workers[0].server);
  clock.tick(60_000);

  const report = await remove(['node-0']);
  const subportsOf = async ({ trunk }) => (await tenant.get('trunk', trunk)).sub_ports.length;
  t.deepEqual([report.outcome, await Promise.all(workers.map(subportsOf))], ['stuck', [0, 1]]);
  t.regex(entryFor(report, workers[0].trunk).freeWith[0], /stack update .*count=1 /);
});
