import test from 'ava';
import { killAfter } from '../../support/kill.js';
import { answer } from '../../support/in-process.js';
import { entryFor, outcomeFor, sorted } from '../../support/scene.js';
import { addBalancer, allIn, createStack, heat } from '../../support/stack-scene.js';
import { adopted, adoptedCluster, stackWorld } from './world.js';

const holdersOf = (report, id: string) => entryFor(report, id).heldBy.map((holder) => holder.id);
const deleted = (report, ids: string[]) => ids.filter((id) => entryFor(report, id)?.action === 'delete');

async function busyCluster(tenant, options = {}) {
  const cluster = await adoptedCluster(tenant, options);
  const additions = [
    await cluster.addSubports(0),
    await cluster.addPooledPorts(),
    Object.values(await cluster.addService()),
    Object.values(await cluster.addNamespace()),
  ];
  return { ...cluster, additions: additions.flat() as string[] };
}

test.serial('a stack goes with all that Kuryr added, beside a cluster with the same names', async (t) => {
  const { tenant, destroy, writes } = await stackWorld(t);
  await busyCluster(tenant, { name: 'openshift-cluster-2' });
  const before = await allIn(tenant);
  const { name, id, server, additions } = await busyCluster(tenant);

  const report = await destroy(name);
  t.deepEqual([report.outcome, await allIn(tenant)], ['done', before]);
  t.deepEqual(deleted(report, additions), additions);
  t.is(entryFor(report, server).reason, "the stack's compute_nodes/0/server");
  t.deepEqual(
    report.resources.filter(({ reason }) => /not at our request|no longer/.test(reason)),
    [],
  );
  const paths = writes().map(({ path }) => path);
  t.true(paths.indexOf(`/servers/${server}`) < paths.findIndex((path) => path.endsWith('remove_subports')));
  t.deepEqual(
    paths.filter((path) => path.startsWith('/stacks')),
    [`/stacks/${name}/${id}`],
  );
});

test.serial("what only resembles Kuryr's work is not claimed, and Heat is not asked", async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const { name, id, ids, podPort, show, addService } = await adoptedCluster(tenant);
  const { vipPort, address } = await addService();
  await tenant.update('floating-ip', address, { description: 'mine' });
  const pooled = { network_id: await tenant.create('network', { name: 'mine' }), subnetpool_id: ids.pod_subnet_pool };
  const holders = [
    await podPort('demo/pod'),
    await podPort('kuryr-pool-port-2'),
    (await addBalancer(tenant, 'by-hand', ids.service_subnet)).id,
    (await addBalancer(tenant, 'demo/api', ids.node_subnet)).id,
    await tenant.create('subnet', { ...pooled, ip_version: 4 }),
  ];
  const elsewhere = await tenant.network('ns/demo-net');
  const bystanders = [
    ...Object.values(elsewhere),
    await tenant.port({ name: 'kuryr-pool-port', network: elsewhere.network }),
    await tenant.group({ name: 'ns/demo-sg' }),
    await tenant.group({ name: 'demo/web' }),
    address,
  ];

  const report = await destroy(name);
  const left = await allIn(tenant);
  t.is(report.outcome, 'stuck');
  t.deepEqual(
    [...holders, ...bystanders, vipPort].filter((one) => !left.includes(one)),
    [vipPort],
  );
  t.deepEqual(
    holders.filter((one) => !holdersOf(report, id).includes(one)),
    [],
  );
  t.is((await show()).stack_status, 'CREATE_COMPLETE');
});

test.serial("after a failed deletion, only unbound pod ports in none but the stack's groups are claimed", async (t) => {
  const { tenant, destroy, clock } = await stackWorld(t);
  const { name, ids, path, show, podPort, addSubports } = await adoptedCluster(tenant);
  const orphans = await addSubports(0);
  const nearMisses = [
    await podPort('database'),
    await podPort('', { security_groups: [ids.pod_group, await tenant.group()] }),
    await podPort('', { security_groups: [] }),
    await podPort('', { network_id: ids.node_net }),
    await podPort('', { device_id: 'appliance' }),
  ];
  await heat(tenant, 'DELETE', path);
  clock.tick(90_000);
  t.deepEqual([(await show()).stack_status, await tenant.list('trunk')], ['DELETE_FAILED', []]);

  t.deepEqual(deleted(await destroy(name, { dryRun: true }), [...orphans, ...nearMisses]), orphans);
  for (const port of nearMisses) await tenant.delete('port', port);
  t.is((await destroy(name)).outcome, 'done');
  t.is((await show()).stack_status, 'DELETE_COMPLETE');
});

test.serial("someone else's deletion that fails during the run is finished", async (t) => {
  const { tenant, destroy, clock } = await stackWorld(t);
  const { name, path, addSubports } = await adoptedCluster(tenant);
  await addSubports(0);
  await heat(tenant, 'DELETE', path);
  clock.tick(74_000);
  t.deepEqual([(await destroy(name, { patienceMs: 20_000 })).outcome, await allIn(tenant)], ['done', []]);
});

test.serial('retained and external resources stay, also by a parameter or in a retained nested stack', async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const { network, subnet } = await tenant.homeNetwork();
  const [retained, byParameter, nested] = [await tenant.server(), await tenant.server(), await tenant.server()];
  const external = await tenant.server();
  const before = await allIn(tenant);
  const inner = { resources: { server: adopted('Nova::Server', nested) } };
  const resources = {
    retained: adopted('Nova::Server', retained, { deletion_policy: 'Retain' }),
    by_parameter: adopted('Nova::Server', byParameter, { deletion_policy: { get_param: 'policy' } }),
    external: { type: 'OS::Nova::Server', external_id: external },
    inner: { type: 'inner.yaml', deletion_policy: 'retain', nested: inner },
    doomed: adopted('Nova::Server', await tenant.server({ network })),
    subnet: { type: 'OS::Neutron::Subnet', external_id: subnet },
  };
  await createStack(tenant, 'policies', { template: { resources }, parameters: { policy: 'Retain' } });

  const report = await destroy('policies');
  t.deepEqual([report.outcome, await allIn(tenant)], ['done', before]);
  t.is(outcomeFor(report, retained), 'keep done');
});

test.serial('a volume whose deletion policy cannot be worked out is data at stake', async (t) => {
  const { tenant, destroy, writes } = await stackWorld(t);
  const data = adopted('Cinder::Volume', await tenant.volume(), {
    deletion_policy: { if: ['prod', 'Retain', 'Delete'] },
  });
  await createStack(tenant, 'one', { template: { resources: { data } } });
  t.regex((await destroy('one')).refusals.join(), /is data; give --destroy-storage/);
  t.deepEqual(writes(), []);
});

test.serial("the port that Heat makes for a server's subnet goes, and a user's port stays", async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const users = await tenant.port({ name: 'other-port-1' });
  const before = await allIn(tenant);
  const server = await tenant.server({ ports: [await tenant.port({ name: 'web-port-0' }), users] });
  await createStack(tenant, 'one', { template: { resources: { web: adopted('Nova::Server', server) } } });
  t.deepEqual([(await destroy('one')).outcome, await allIn(tenant)], ['done', before]);
});

test.serial('keeping a member, undecided data and a changing stack are refused before any write', async (t) => {
  const { tenant, destroy, writes, sandbox } = await stackWorld(t);
  const extra = { data: adopted('Cinder::Volume', await tenant.volume()) };
  const { name, id, ids, server } = await adoptedCluster(tenant, { extra });
  const refusalsOf = async (options) => (await destroy(name, options)).refusals.join('\n');

  for (const kept of [server, ids.pod_group, id]) {
    t.regex(
      await refusalsOf({ keep: [kept], storage: 'destroy' }),
      /cannot be deleted|Heat would delete .* is to stay/,
    );
  }
  for (const storage of [undefined, 'release']) {
    t.regex(await refusalsOf({ storage }), /^[^\n]*is data; give --destroy-storage, or [^\n]*Retain\.$/);
  }
  sandbox.intercept(async ({ path }, proceed) => {
    if (path !== '/stacks') return;
    const { stacks } = (await (await proceed()).json()) as { stacks: object[] };
    return Response.json({ stacks: stacks.map((one) => ({ ...one, stack_status: 'UPDATE_IN_PROGRESS' })) });
  });
  t.regex(await refusalsOf({ storage: 'destroy' }), /UPDATE_IN_PROGRESS.*openstack stack cancel/);
  t.deepEqual(writes(), []);
});

test.serial('a locked server keeps its pods and holds the stack, until --unlock', async (t) => {
  const { tenant, destroy } = await stackWorld(t);
  const { name, id, server, trunk, addSubports } = await adoptedCluster(tenant, { locked: true });
  const pods = await addSubports(0);

  const report = await destroy(name);
  t.is(report.outcome, 'stuck');
  t.true(holdersOf(report, id).includes(server));
  const { sub_ports } = (await tenant.get('trunk', trunk)) as { id: string; sub_ports: { port_id: string }[] };
  t.deepEqual(sorted(sub_ports.map(({ port_id }) => port_id)), sorted(pods));
  t.deepEqual([(await destroy(name, { unlock: true })).outcome, await allIn(tenant)], ['done', []]);
});

test.serial('ports that keep appearing until the last server has gone are removed too', async (t) => {
  const { tenant, destroy, sandbox, writes } = await stackWorld(t);
  const { name, server, addSubports, addPooledPorts } = await adoptedCluster(tenant);
  let made = 0;
  sandbox.intercept(async ({ path }, proceed) => {
    const response = await proceed();
    if (path === '/servers/detail' && (await tenant.get('server', server))) {
      made += (await addSubports(0, 1)).length + (await addPooledPorts()).length;
    }
    return response;
  });
  t.deepEqual([(await destroy(name)).outcome, await allIn(tenant)], ['done', []]);
  t.true(made > 3);
  t.is(writes().filter(({ service }) => service === 'orchestration').length, 1);
});

test.serial("a subport with Kuryr's owner is stamped, since it loses that owner with its trunk", async (t) => {
  const { tenant, destroy, sandbox } = await stackWorld(t);
  const { name, addSubports } = await adoptedCluster(tenant);
  const [pod] = await addSubports(0, 1);
  await tenant.update('port', pod, { device_owner: 'compute:kuryr' });
  t.is((await tenant.get('port', pod)).device_owner, 'compute:kuryr');
  t.deepEqual([(await destroy(name)).outcome, await allIn(tenant)], ['done', []]);
  t.true(sandbox.requests.some(({ path }) => path.startsWith(`/v2.0/ports/${pod}/tags/`)));
});

test.serial('killed after each write in turn, it is finished by runs that know only the id', async (t) => {
  const { tenant, destroy, sandbox } = await stackWorld(t);
  const { id } = await busyCluster(tenant);
  let [runs, outcome] = [0, ''];
  do {
    ({ outcome } = await killAfter(sandbox, 1, (signal) => destroy(id, { signal })));
  } while (outcome === 'interrupted' && ++runs < 60);
  t.deepEqual([outcome, await allIn(tenant)], ['done', []]);
  t.true(runs > 15);
});

test.serial('what outlives its stack is neither deleted nor called done', async (t) => {
  const { tenant, destroy, sandbox } = await stackWorld(t);
  const group = await tenant.group();
  await createStack(tenant, 'one', { template: { resources: { group: adopted('Neutron::SecurityGroup', group) } } });
  let abandoned = false;
  sandbox.intercept(({ method, path }) => {
    if (abandoned && path === '/stacks') return Response.json({ stacks: [] });
    abandoned ||= method === 'DELETE';
    return method === 'DELETE' && path.startsWith('/stacks') ? new Response(null, { status: 204 }) : undefined;
  });
  const report = await destroy('one');
  t.is(report.outcome, 'stuck');
  t.like(entryFor(report, group), { result: 'left', reason: 'it is still listed, though its stack no longer exists' });
  t.truthy(await tenant.get('security-group', group));
});

test.serial('a failed lookup of an unlisted stack is a report, not a crash', async (t) => {
  const { destroy, sandbox } = await stackWorld(t);
  sandbox.intercept(({ path }) => (path === '/stacks/nested' ? answer(403) : undefined));
  t.regex((await destroy('nested')).reason, /^Nothing was changed: orchestration answered 403/);
});

test.serial("a stack that the list lacks is found where Heat's redirect names a host behind a gateway", async (t) => {
  const { tenant, destroy, sandbox } = await stackWorld(t);
  const before = await allIn(tenant);
  const { name } = await adoptedCluster(tenant);
  let redirects = 0;
  sandbox.intercept(async ({ query }, proceed) => {
    if (query.has('show_nested')) return Response.json({ stacks: [] });
    const location = (await proceed()).headers.get('location');
    if (!location) return proceed();
    redirects++;
    return Response.redirect(`http://127.0.0.1:8004/inner${new URL(location).pathname}`, 302);
  });
  t.deepEqual([(await destroy(name)).outcome, await allIn(tenant)], ['done', before]);
  t.true(redirects > 0);
});

test.serial("Heat is not asked to delete another project's volume, unless the stack retains it", async (t) => {
  const { neighbour, asAdmin, destroy, writes } = await stackWorld(t);
  const [{ tenant, env }, other] = [await asAdmin(), (await neighbour()).tenant];
  const volume = await other.volume();
  const stackWith = (name: string, more = {}) =>
    createStack(tenant, name, { template: { resources: { disk: adopted('Cinder::Volume', volume, more) } } });
  await stackWith('deletes');
  t.regex((await destroy('deletes', { env, storage: 'destroy' })).refusals.join(), /not in this project: disk /);
  t.deepEqual(writes(), []);
  await stackWith('retains', { deletion_policy: 'Retain' });
  t.like(await destroy('retains', { env }), { outcome: 'done' });
  t.truthy(await other.get('volume', volume));
});

test.serial(
  "a service that fails only during planning does not let Heat delete another project's volume",
  async (t) => {
    const { neighbour, asAdmin, destroy, writes, sandbox } = await stackWorld(t);
    const [{ tenant, env }, other] = [await asAdmin(), (await neighbour()).tenant];
    const volume = await other.volume();
    await createStack(tenant, 'one', { template: { resources: { disk: adopted('Cinder::Volume', volume) } } });
    const recover = sandbox.intercept(({ service }) => (service === 'volume' ? answer(500) : undefined));
    const { reason } = await destroy('one', { env, storage: 'destroy', confirm: () => (recover(), true) });
    t.deepEqual(writes(), []);
    t.regex(reason, /^Cannot tell whether the stack's disk is in this project.*--skip-service block-storage/);
  },
);

for (const hasGone of [true, false]) {
  test.serial(
    `a stack that leaves the list during planning is ${hasGone ? 'done if' : 'refused unless'} it has gone`,
    async (t) => {
      const { tenant, destroy, sandbox, clock } = await stackWorld(t);
      const resources = { group: adopted('Neutron::SecurityGroup', await tenant.group()) };
      const stack = await createStack(tenant, 'one', { template: { resources } });
      let listings = 0;
      sandbox.intercept(async ({ path }, proceed) => {
        if (path !== '/stacks') return undefined;
        if (listings++ === 0) {
          const { stacks } = await (await proceed()).json();
          return Response.json({ stacks: stacks.map((one) => ({ ...one, stack_status: 'DELETE_IN_PROGRESS' })) });
        }
        if (hasGone && listings === 2) {
          await heat(tenant, 'DELETE', stack.path);
          clock.tick(2000);
        }
        return hasGone ? undefined : Response.json({ stacks: [] });
      });
      const { outcome, refusals } = await destroy('one');
      t.deepEqual([outcome, refusals.length], hasGone ? ['done', 0] : ['failed', 1]);
    },
  );
}
