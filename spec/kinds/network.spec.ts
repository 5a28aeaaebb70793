import test from 'ava';
import { inProcess } from '../support/in-process.js';
import {
  addModel,
  CONTROLLER,
  entryFor,
  OTHER_CONTROLLER,
  idsIn,
  LOOK_ALIKE,
  marks,
  MODEL,
  outcomeFor,
  sorted,
} from '../support/scene.js';
import { advised } from '../support/scene.js';

test.serial('a floating IP is only unbound, unless asked', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const { servers } = await addModel(tenant);
  const address = await tenant.floatingIp({ port: (await tenant.portsOf(servers[0]))[0] });
  t.is(outcomeFor(await destroyModel(), address), 'unbind done');
  t.like(await tenant.get('floating-ip', address), { port_id: null, tags: [] });
});

test.serial(
  '--destroy-floating-ips takes the addresses on our ports, and neither a kept nor a spare one',
  async (t) => {
    const { tenant, destroyModel } = await inProcess(t);
    await tenant.homeRouter();
    await tenant.floatingIp();
    const before = await idsIn(tenant);
    const { servers } = await addModel(tenant, [{}, { premadePort: true }, {}]);
    const addresses = [];
    for (const server of servers) addresses.push(await tenant.floatingIp({ port: (await tenant.portsOf(server))[0] }));
    t.is((await destroyModel({ destroyFloatingIps: true, keep: [addresses[2]] })).outcome, 'done');
    t.deepEqual(await idsIn(tenant), sorted(before, addresses[2]));
  },
);

for (const name of ['mine', '']) {
  test.serial(
    `a port that the user made ${name ? 'with' : 'without'} a name survives our server, with its address`,
    async (t) => {
      const { tenant, destroyModel } = await inProcess(t);
      const port = await tenant.port({ name });
      await tenant.floatingIp({ port });
      const before = await idsIn(tenant);
      await tenant.server({ metadata: marks(), ports: [port] });
      const report = await destroyModel();
      t.is(report.outcome, 'done');
      t.is(outcomeFor(report, port), 'keep done');
      t.deepEqual(await idsIn(tenant), before);
    },
  );
}

for (const trunks of ['ovs', 'ovn']) {
  test.serial(`a disabled trunk on a pre-made port goes with its subports (${trunks})`, async (t) => {
    const { tenant, destroyModel, writes } = await inProcess(t, { trunks });
    const before = await idsIn(tenant);
    const parent = await tenant.port({ name: `juju-${MODEL}-parent00` });
    const trunk = await tenant.trunk(parent, { subports: [await tenant.port(), await tenant.port({ name: 'pod' })] });
    await tenant.server({ metadata: marks(), ports: [parent] });
    await tenant.update('trunk', trunk, { admin_state_up: false });
    t.is((await destroyModel()).outcome, 'done');
    t.deepEqual(await idsIn(tenant), before);
    t.deepEqual(
      writes().filter(({ status }) => status >= 400),
      [],
    );
  });
}

test.serial('a trunk on a port that Nova proves to be its own goes, but not while the server is locked', async (t) => {
  const { tenant, destroyModel, writes } = await inProcess(t, { trunks: 'ovn' });
  const before = await idsIn(tenant);
  const { servers } = await addModel(tenant, [{ locked: true }]);
  const trunk = await tenant.trunk((await tenant.portsOf(servers[0]))[0], { subports: [await tenant.port()] });

  t.is(outcomeFor(await destroyModel(), trunk), 'delete left');
  t.deepEqual(writes(), []);
  t.is((await destroyModel({ unlock: true })).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
  const deleted = writes()
    .filter(({ method }) => method === 'DELETE')
    .map(({ path }) => path.split('/').at(-1));
  t.deepEqual(
    deleted.filter((id) => id === trunk || id === servers[0]),
    [servers[0], trunk, servers[0]],
  );
});

test.serial("the user's own trunk on our server survives, with its subport", async (t) => {
  const { tenant, destroyModel, clock } = await inProcess(t, { trunks: 'ovn' });
  const parent = await tenant.port({ name: '' });
  await tenant.trunk(parent, { subports: [await tenant.port()] });
  const before = await idsIn(tenant);
  clock.tick(5000);
  await tenant.server({ metadata: marks(), ports: [parent] });
  t.is((await destroyModel()).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial('a subport that is marked for another model survives our trunk', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const subport = await tenant.port({ name: `juju-${LOOK_ALIKE}-subport0` });
  const before = await idsIn(tenant);
  await tenant.trunk(await tenant.port({ name: `juju-${MODEL}-parent00` }), { subports: [subport] });
  t.is((await destroyModel()).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial('a trunk on a port that was made during the boot goes before the server is tried', async (t) => {
  const { tenant, destroyModel, writes, sandbox } = await inProcess(t, { trunks: 'ovn' });
  const { servers } = await addModel(tenant);
  const trunk = await tenant.trunk((await tenant.portsOf(servers[0]))[0]);
  sandbox.intercept(async ({ path }, proceed) => {
    if (path !== '/servers/detail') return;
    const times = { created: '2025-12-31T23:59:50Z', 'OS-SRV-USG:launched_at': '2026-01-01T00:00:09.000000' };
    return Response.json({ servers: (await (await proceed()).json()).servers.map((one) => ({ ...one, ...times })) });
  });
  t.is((await destroyModel()).outcome, 'done');
  t.deepEqual(
    writes()
      .slice(0, 2)
      .map(({ path }) => path),
    [`/v2.0/trunks/${trunk}`, `/servers/${servers[0]}`],
  );
});

for (const trunks of ['ovs', 'ovn']) {
  test.serial(
    `a nameless port that the user attached later keeps its trunk, subport and address (${trunks})`,
    async (t) => {
      const { tenant, destroyModel, clock } = await inProcess(t, { trunks });
      const server = await tenant.server({ metadata: marks() });
      const own = [server, ...(await tenant.portsOf(server))];
      clock.tick(60_000);
      const [parent, subport] = [await tenant.port({ name: '' }), await tenant.port({ name: 'vlan' })];
      await tenant.trunk(parent, { subports: [subport] });
      const address = await tenant.floatingIp({ port: parent });
      await tenant.must('compute', 'POST', `/servers/${server}/os-interface`, {
        interfaceAttachment: { port_id: parent },
      });
      const others = (await idsIn(tenant)).filter((id) => !own.includes(id));

      t.is((await destroyModel({ destroyFloatingIps: true })).outcome, 'done');
      t.deepEqual(await idsIn(tenant), others);
      t.deepEqual(
        [(await tenant.get('port', subport)).tags, (await tenant.get('floating-ip', address)).tags],
        [[], []],
      );
    },
  );
}

test.serial("a renamed port of Nova's cannot be kept, and its trunk is named as the server's holder", async (t) => {
  const { tenant, destroyModel } = await inProcess(t, { trunks: 'ovn' });
  const [server] = (await addModel(tenant)).servers;
  const [port] = await tenant.portsOf(server);
  await tenant.update('port', port, { name: 'renamed' });
  const trunk = await tenant.trunk(port);
  t.regex((await destroyModel({ keep: [port] })).refusals[0], /Nova would delete port/);
  t.deepEqual(entryFor(await destroyModel(), server).freeWith, [advised(`network trunk delete ${trunk}`)]);
  await tenant.delete('trunk', trunk);
  const report = await destroyModel();
  t.like(entryFor(report, port), { action: 'delete', lost: true });
  t.is(report.outcome, 'failed');
  t.deepEqual(await tenant.list('server'), []);
});

test.serial("a rule in the other side's group holds ours", async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const [ours, theirs] = [await addModel(tenant, []), await addModel(tenant, [], { controllerUuid: OTHER_CONTROLLER })];
  const rule = await tenant.rule(theirs.baseGroup, ours.baseGroup);
  t.like(entryFor(await destroyModel({ controllerUuid: CONTROLLER }), ours.baseGroup), {
    result: 'left',
    heldBy: [{ id: rule }],
  });
});

test.serial("a container's port is not deleted on Nova's 404", async (t) => {
  const { tenant, destroyModel, writes } = await inProcess(t);
  const fields = { name: `juju-${MODEL}-borrowed`, device_owner: 'compute:zun', device_id: 'a-container' };
  const port = await tenant.create('port', { ...fields, network_id: (await tenant.homeNetwork()).network });
  t.regex(entryFor(await destroyModel(), port).reason, /in use by compute:zun/);
  t.deepEqual(writes(), []);
});
