// How the work is shared with Heat. spec/owners/heat/differential/ compares the result with Heat's own, on the lab.
import test from 'ava';
import { hooksOf, resolvedType } from '../../../lib/owners/heat/definitions.js';
import { answer } from '../../support/in-process.js';
import { entryFor, outcomeFor } from '../../support/scene.js';
import { addBalancer, allIn, createStack, heat } from '../../support/stack-scene.js';
import { adopted, adoptedCluster, stackWorld } from './world.js';

const RETAIN = { deletion_policy: 'Retain' };
const stackOf = (tenant, resources: object, name = 'one', parameters = {}) =>
  createStack(tenant, name, { template: { resources }, parameters });
const pathsOf = (writes) => writes().map(({ method, path }) => `${method} ${path}`);

/** Changes what Heat lists for every stack. */
const showing = (sandbox, change: (stack) => object | undefined) =>
  sandbox.intercept(async ({ path }, proceed) => {
    if (path !== '/stacks') return undefined;
    const { stacks } = await (await proceed()).json();
    return Response.json({ stacks: stacks.map((one) => ({ ...one, ...change(one) })) });
  });

async function networkStack(tenant, name = 'network', more = {}, parameters = {}) {
  const { network, subnet } = await tenant.network(name);
  const members = { net: adopted('Neutron::Net', network), subnet: adopted('Neutron::Subnet', subnet) };
  const resources = { ...members, ...(typeof more === 'function' ? await more(network) : more) };
  return { ...(await stackOf(tenant, resources, name, parameters)), network, subnet };
}

test('hooks and aliases are matched as Heat matches them', (t) => {
  const resources = {
    'web-[0-9]': { hooks: ['pre-update', 'pre-delete'] },
    '*.db': { hooks: 'post-delete', 'My::Disk': 'OS::Heat::None' },
    both: { 'My::Disk': 'OS::Heat::None' },
  };
  const registry = { resources, 'My::Disk': 'Old::Volume', 'Old::*': 'OS::Cinder::*' };
  t.deepEqual(
    ['web-1', 'web-10', 'a.db', 'aXdb', 'both'].map((name) => [
      ...hooksOf(name, registry),
      resolvedType('My::Disk', name, registry),
    ]),
    [
      ['pre-delete', 'OS::Cinder::Volume'],
      ['OS::Cinder::Volume'],
      ['post-delete', 'OS::Cinder::Volume'],
      ['OS::Cinder::Volume'],
      [undefined],
    ],
  );
});

test.serial(
  'the only write for a plain stack is the request to Heat, and unlisted types are called unverified',
  async (t) => {
    const { tenant, destroy, writes } = await stackWorld(t);
    const router = await tenant.router();
    const before = await allIn(tenant);
    const { path } = await networkStack(tenant, 'one', async (network) => ({
      web: adopted('Nova::Server', await tenant.server({ network })),
      routes: adopted('Neutron::ExtraRouteSet', router),
    }));
    const report = await destroy('one');
    t.deepEqual([report.outcome, await allIn(tenant), pathsOf(writes)], ['done', before, [`DELETE ${path}`]]);
    t.falsy(entryFor(report, router));
    t.regex(report.notes.join(), /unverified: OS::Neutron::ExtraRouteSet/);
  },
);

test.serial('with no template to read, what Heat keeps stays whole and unstamped, even under Kuryr', async (t) => {
  const { tenant, destroy, sandbox } = await stackWorld(t);
  const parent = await tenant.port();
  const subport = await tenant.port({ name: 'demo/pod' });
  const trunk = await tenant.trunk(parent, { subports: [subport] });
  const retained = await tenant.server({ ports: [parent], rootVolume: true });
  const external = await tenant.server();
  const before = await allIn(tenant);
  const extra = {
    retained: adopted('Nova::Server', retained, RETAIN),
    trunk: adopted('Neutron::Trunk', trunk, RETAIN),
    external: { type: 'OS::Nova::Server', external_id: external },
  };
  const { name, addSubports } = await adoptedCluster(tenant, { extra });
  await addSubports(0);
  sandbox.intercept(({ path }) => (path.endsWith('/template') ? answer(200, {}) : undefined));

  const report = await destroy(name, { patienceMs: 100_000 });
  t.deepEqual([report.outcome, await allIn(tenant)], ['done', before]);
  t.regex(entryFor(report, retained).reason, /^Heat has kept it/);
  t.like(await tenant.get('trunk', trunk), { sub_ports: [{ port_id: subport }] });
  t.deepEqual([(await tenant.get('port', subport)).tags, (await tenant.list('volume'))[0].metadata], [[], {}]);
});

test.serial("a deployment keeps Kuryr's servers, and all that they use, until Heat has deleted them", async (t) => {
  const { tenant, destroy, sandbox, writes } = await stackWorld(t);
  const extra = { farewell: { type: 'OS::Heat::SoftwareDeployment' } };
  const { name, server, addSubports, addService } = await adoptedCluster(tenant, { extra });
  await Promise.all([addSubports(0), addService()]);
  const early = [];
  sandbox.intercept(async ({ method, path }) => {
    if ((method === 'DELETE' || path.includes('remove_')) && (await tenant.get('server', server))) early.push(path);
  });
  t.deepEqual([(await destroy(name, { patienceMs: 20_000 })).outcome, await allIn(tenant)], ['done', []]);
  t.deepEqual(
    early,
    pathsOf(writes).flatMap((one) => /^DELETE (\/stacks.*)/.exec(one)?.[1] ?? []),
  );
});

for (const [reason, requests] of [
  ['Forbidden: policy does not allow it', 1],
  ['Conflict: it is in use', 2],
]) {
  test.serial(`after "${reason}" Heat is asked ${requests === 1 ? 'no more' : 'once more'}`, async (t) => {
    const { tenant, destroy, sandbox, writes, timed } = await stackWorld(t);
    const { id } = await networkStack(tenant);
    showing(sandbox, () => writes().length > 0 && { stack_status: 'DELETE_FAILED', stack_status_reason: reason });
    sandbox.intercept(({ method }) => (method === 'DELETE' ? new Response(null, { status: 204 }) : undefined));
    const report = await timed(() => destroy(id, { patienceMs: 300_000 }));
    t.deepEqual([entryFor(report, id).reason, writes().length], [`Heat failed: ${reason}`, requests]);
    t.true(report.seconds < 10);
  });
}

test.serial('while Heat works, the run names the resource that it is on', async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const slow = await tenant.server({ metadata: { 'lab-delete-seconds': '60' } });
  const { id } = await stackOf(tenant, { database: adopted('Nova::Server', slow) });
  t.is(entryFor(await destroy(id, { patienceMs: 10_000 }), id).reason, 'Heat is deleting its resource database');
});

test.serial('a stack that uses the network of another goes first, and alone it is named as the holder', async (t) => {
  const { tenant, destroy, writes } = await stackWorld(t);
  const base = await networkStack(tenant);
  const app = await stackOf(
    tenant,
    { port: adopted('Neutron::Port', await tenant.port({ network: base.network })) },
    'app',
  );

  const stuck = await destroy('network');
  t.like(entryFor(stuck, base.id), { holders: [{ belongsTo: { id: app.id } }], freeWith: [] });
  t.deepEqual(writes(), []);
  t.deepEqual([(await destroy(['network', 'app'])).outcome, await allIn(tenant)], ['done', []]);
  t.deepEqual(pathsOf(writes), [`DELETE ${app.path}`, `DELETE ${base.path}`]);
});

test.serial('two stacks that use each other are asked together', async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const groups = [await tenant.group(), await tenant.group()];
  const { network, subnet } = await tenant.homeNetwork();
  for (const at of [0, 1]) {
    const port = await tenant.port({ groups: [groups[1 - at]] });
    await stackOf(
      tenant,
      { group: adopted('Neutron::SecurityGroup', groups[at]), port: adopted('Neutron::Port', port) },
      `s${at}`,
    );
  }
  t.deepEqual([(await destroy(['s0', 's1'])).outcome, await allIn(tenant)], ['done', [network, subnet].sort()]);
});

async function magnumStack(tenant) {
  const cluster = '5e1ec7ed-0000-4000-8000-000000000001';
  const group = await tenant.group({
    description: `Security Group for a/b Service LoadBalancer in cluster ${cluster}`,
  });
  const node = async (network) => ({
    node: adopted('Nova::Server', await tenant.server({ network, groups: [group] })),
  });
  const stack = await networkStack(tenant, 'magnum', node, { cluster_uuid: cluster });
  const service = (name = cluster) =>
    tenant.balancer(stack.subnet, { description: `Kubernetes external service a/b from cluster ${name}` });
  return { ...stack, group, service };
}

test.serial("a Service's load balancer and security group go with the stack that its cluster runs on", async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const { name, service } = await magnumStack(tenant);
  await Promise.all([service(), service('kubernetes')]);
  t.deepEqual([(await destroy(name, { patienceMs: 30_000 })).outcome, await allIn(tenant)], ['done', []]);
});

test.serial("a load balancer stays if it is another cluster's, or another cluster may run on the subnet", async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const { name, network, service } = await magnumStack(tenant);
  const [other, nameless] = [await service('other'), await service('kubernetes')];
  const actions = async () => {
    const report = await destroy(name, { dryRun: true });
    return [other, nameless].map(({ id }) => entryFor(report, id)?.action);
  };
  t.deepEqual(await actions(), [undefined, 'delete']);
  await tenant.server({ network });
  t.deepEqual(await actions(), [undefined, undefined]);
});

test.serial("a failed deletion does not make an external subnet's Services the stack's", async (t) => {
  const { tenant, destroy, clock } = await stackWorld(t);
  const [{ subnet }, group] = [await tenant.homeNetwork(), await tenant.group()];
  const balancer = await tenant.balancer(subnet, {
    description: 'Kubernetes external service a/b from cluster kubernetes',
  });
  const holder = await tenant.port({ groups: [group] });
  const { id, path } = await stackOf(tenant, {
    subnet: { type: 'OS::Neutron::Subnet', external_id: subnet },
    group: adopted('Neutron::SecurityGroup', group),
  });
  await heat(tenant, 'DELETE', path);
  clock.tick(90_000);
  await tenant.delete('port', holder);
  const report = await destroy(id);
  t.deepEqual([report.outcome, outcomeFor(report, subnet)], ['done', 'keep done']);
  t.truthy(await tenant.get('load-balancer', balancer.id));
});

test.serial('a type that we cannot see into needs --destroy-storage', async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  await stackOf(tenant, { store: { type: 'Acme::Database', adopt: 'db-1' } });
  t.regex((await destroy('one')).refusals.join(), /the stack's store \(Acme::Database\).*--destroy-storage/);
  t.is((await destroy('one', { storage: 'destroy' })).outcome, 'done');
});

test.serial('a stack that is updated while the question is open is left whole', async (t) => {
  const { tenant, destroy, sandbox, writes, clock } = await stackWorld(t);
  const { id } = await networkStack(tenant);
  const confirm = () => (showing(sandbox, () => ({ updated_time: '2026-01-01T00:05:00Z' })), clock.tick(2000), true);
  const report = await destroy(id, { confirm });
  t.deepEqual([report.outcome, writes()], ['stuck', []]);
  t.regex(entryFor(report, id).reason, /has been changed since its resources were read/);
});

test.serial('a stack whose nested stack is updated while the question is open is left whole', async (t) => {
  const { tenant, destroy, sandbox, writes, clock } = await stackWorld(t);
  const nested = { resources: { group: adopted('Neutron::SecurityGroup', await tenant.group()) } };
  const { id } = await stackOf(tenant, { inner: { type: 'inner.yaml', nested } });
  const update = ({ parent }) => parent && { updated_time: '2026-01-01T00:05:00Z' };
  const report = await destroy(id, { confirm: () => (showing(sandbox, update), clock.tick(2000), true) });
  t.deepEqual([report.outcome, writes()], ['stuck', []]);
  t.regex(entryFor(report, id).reason, /stack one-inner has been changed/);
});

test.serial("Heat is not asked while one of its resources' services cannot be listed", async (t) => {
  const { tenant, destroy, sandbox, writes } = await stackWorld(t);
  const { id } = await stackOf(tenant, {
    data: adopted('Cinder::Volume', await tenant.volume({ metadata: { 'unmoor-keep': '' } })),
  });
  sandbox.intercept(({ service }) => (service === 'volume' ? answer(503) : undefined));
  t.regex(entryFor(await destroy(id, { storage: 'destroy' }), id).reason, /its volumes, which cannot be listed/);
  t.deepEqual(writes(), []);
  const { notes } = await destroy(id, { storage: 'destroy', skipServices: ['volume'], dryRun: true });
  t.regex(notes.join(), /even if one is marked unmoor-keep.*: data/);
});

test.serial("a subport that is no pod's stays", async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const subports = [await tenant.port({ name: 'lent' }), await tenant.port()];
  const before = await allIn(tenant);
  const port = await tenant.port();
  await stackOf(tenant, {
    port: adopted('Neutron::Port', port),
    trunk: adopted('Neutron::Trunk', await tenant.trunk(port, { subports })),
  });
  t.deepEqual([(await destroy('one')).outcome, await allIn(tenant)], ['done', before]);
});

test.serial("Kuryr's additions stay on a subnet that a foreign server is on", async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const { name, ids, addService } = await adoptedCluster(tenant);
  const { balancer } = await addService();
  await tenant.server({ network: ids.service_net });
  t.is((await destroy(name, { patienceMs: 20_000 })).outcome, 'stuck');
  t.truthy(await tenant.get('load-balancer', balancer));
});

for (const [policy, outcome] of [
  ['Retain', 'stays'],
  ['Delete', 'is deleted once Heat has failed'],
]) {
  test.serial(`a load balancer on a subnet whose policy ${policy} cannot be read ${outcome}`, async (t) => {
    const { tenant, destroy, sandbox } = await stackWorld(t);
    const { network, subnet } = await tenant.network('service-subnet');
    const { id } = await addBalancer(tenant, 'demo/web', subnet);
    await stackOf(tenant, {
      net: adopted('Neutron::Net', network, { deletion_policy: policy }),
      subnet: adopted('Neutron::Subnet', subnet, { deletion_policy: policy }),
      node: adopted('Nova::Server', await tenant.server()),
    });
    sandbox.intercept(({ path }) => (path.endsWith('/template') ? answer(200, {}) : undefined));
    t.is((await destroy('one', { patienceMs: 100_000 })).outcome, 'done');
    t.is(!!(await tenant.get('load-balancer', id)), policy === 'Retain');
  });
}

test.serial(
  'the name kubernetes claims nothing for a stack without servers, unless theirs is deleted with it',
  async (t) => {
    const { tenant, destroy } = await stackWorld(t);
    const { network, subnet } = await networkStack(tenant);
    const { id } = await tenant.balancer(subnet, {
      description: 'Kubernetes external service a/b from cluster kubernetes',
    });
    t.falsy(entryFor(await destroy('network', { dryRun: true }), id));
    await stackOf(tenant, { node: adopted('Nova::Server', await tenant.server({ network })) }, 'nodes');
    t.is(outcomeFor(await destroy(['network', 'nodes'], { dryRun: true }), id), 'delete planned');
  },
);

test.serial('a container is emptied only if it is no older than the stack, and no other stack has it', async (t) => {
  const { tenant, destroy, clock } = await stackWorld(t);
  const fill = async (name: string) => {
    for (const path of [`/${name}`, `/${name}/file`]) await tenant.must('object-store', 'PUT', path);
    return adopted('Swift::Container', name);
  };
  const older = await fill('older');
  clock.tick(5000);
  const shared = await fill('shared');
  await stackOf(tenant, { older, shared, own: await fill('own') });
  await stackOf(tenant, { shared }, 'other');
  await destroy('one', { storage: 'destroy' });
  const objectsIn = async (name: string) => (await tenant.must('object-store', 'GET', `/${name}`)).length;
  t.deepEqual(await Promise.all(['older', 'shared', 'own'].map(objectsIn)), [1, 1, 0]);
});

test.serial(
  "once the stack has gone, a Service's stamped floating IP is deleted, and a kept server's disk is let go",
  async (t) => {
    const { tenant, destroy } = await stackWorld(t);
    const id = '5e1ec7ed-0000-4000-8000-000000000002';
    const address = await tenant.floatingIp({
      description: 'Floating IP for Kubernetes external service a/b from cluster c',
    });
    await tenant.tag('floating-ip', address, `unmoor-claim=stack:${id}`);
    const disk = await tenant.rootVolumeOf(await tenant.server({ rootVolume: true }));
    await tenant.must('volume', 'POST', `/volumes/${disk}/metadata`, { metadata: { 'unmoor-claim': `stack:${id}` } });
    t.is((await destroy(id)).outcome, 'done');
    t.deepEqual(
      [await tenant.get('floating-ip', address), (await tenant.get('volume', disk)).metadata],
      [undefined, {}],
    );
  },
);
