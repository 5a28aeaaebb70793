import test from 'ava';
import { answer, inProcess } from '../support/in-process.js';
import { advised, addModel, entryFor, idsIn, MODEL, outcomeFor, sorted } from '../support/scene.js';

test.serial('a group that a foreign server holds is left, with the chain and the command that frees it', async (t) => {
  const { tenant, destroyModel, timed, writes } = await inProcess(t);
  const bastion = await tenant.server({ name: 'bastion' });
  const before = await idsIn(tenant);
  const { baseGroup } = await addModel(tenant);
  await tenant.act('server', bastion, 'addSecurityGroup', { name: baseGroup });

  const report = await timed(() => destroyModel({ patienceMs: 60_000 }));

  t.deepEqual(await idsIn(tenant), sorted(before, baseGroup));
  t.like(report, { outcome: 'stuck', reason: 'no progress for 1m' });
  t.deepEqual(report.states.slice(-2), ['deleting-secgroups', 'stuck']);
  t.true(report.seconds > 60 && report.seconds < 70);
  t.like(entryFor(report, baseGroup), {
    result: 'left',
    heldBy: [{ kind: 'port' }, { kind: 'server', id: bastion, name: 'bastion' }],
    freeWith: [advised(`server remove security group ${bastion} ${baseGroup}`)],
  });
  t.false(writes().some(({ path }) => path.endsWith(baseGroup)));
});

test.serial('when the holder lets go in time, the same run finishes', async (t) => {
  const { tenant, destroyModel, clock, progress } = await inProcess(t);
  const { baseGroup } = await addModel(tenant);
  const port = await tenant.port({ name: 'mine', groups: [baseGroup] });
  clock.setTimeout(() => tenant.update('port', port, { security_groups: [] }), 120_000);
  t.is((await destroyModel()).outcome, 'done');
  t.falsy(await tenant.get('security-group', baseGroup));
  t.true(progress.some(({ state, result }) => state === 'deleting-secgroups' && result?.cause === 'in-use'));
});

test.serial("a conflict with no visible holder is retried, and then told in the cloud's own words", async (t) => {
  const { tenant, destroyModel, sandbox, writes } = await inProcess(t);
  const { baseGroup } = await addModel(tenant, []);
  const conflict = { NeutronError: { type: 'SecurityGroupInUse', message: 'Security Group in use.' } };
  sandbox.intercept(({ method }) => (method === 'DELETE' ? answer(409, conflict) : undefined));
  const report = await destroyModel();
  t.is(report.outcome, 'stuck');
  t.deepEqual(entryFor(report, baseGroup).error, {
    message: 'Security Group in use.',
    status: 409,
    requestId: 'req-on-cue',
  });
  t.true(writes().length > 5 && writes().length < 30);
});

test.serial('a write that policy forbids is tried once, and the run does not wait for it', async (t) => {
  const { tenant, destroyModel, sandbox, writes, timed } = await inProcess(t);
  const { baseGroup } = await addModel(tenant, []);
  sandbox.intercept(({ method }) => (method === 'DELETE' ? answer(403) : undefined));
  const report = await timed(destroyModel);
  t.regex(entryFor(report, baseGroup).reason, /could not delete it.*403/);
  t.is(writes().length, 1);
  t.true(report.seconds < 5);
});

test.serial('a locked server is left at once, even by an administrator, and holds up only what it uses', async (t) => {
  const { tenant, destroyModel, asAdmin, timed } = await inProcess(t);
  const before = await idsIn(tenant);
  const { baseGroup, machines } = await addModel(tenant, [{ locked: true }, {}]);
  const { server, group } = machines[0];
  const [port] = await tenant.portsOf(server);
  const { env } = await asAdmin();

  const report = await timed(() => destroyModel({ env }));
  t.deepEqual(await idsIn(tenant), sorted(before, server, port, group, baseGroup));
  t.deepEqual(report.states.slice(-2), ['deleting-instances', 'stuck']);
  t.deepEqual(entryFor(report, group).freeWith, [advised(`server unlock ${server}`)]);
  t.true(report.seconds < 10);

  t.is((await destroyModel({ unlock: true })).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial('a failed server deletion is asked for again', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const { servers } = await addModel(tenant, [{ metadata: { 'lab-delete-fails': '2' } }]);
  t.is((await destroyModel()).outcome, 'done');
  t.falsy(await tenant.get('server', servers[0]));
});

test.serial("a server that never goes ends the run with Nova's fault", async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const { servers } = await addModel(tenant, [{ metadata: { 'lab-delete-fails': '3000' } }]);
  const report = await destroyModel();
  t.is(report.outcome, 'stuck');
  t.regex(entryFor(report, servers[0]).reason, /lab-delete-fails is set/);
});

test.serial('our port and volume stay on a foreign server that uses them', async (t) => {
  const { tenant, destroyModel, writes } = await inProcess(t);
  const port = await tenant.port({ name: `juju-${MODEL}-borrowed` });
  const volume = await tenant.volume({ metadata: { 'juju-model-uuid': MODEL } });
  await tenant.floatingIp({ port });
  const server = await tenant.server({ ports: [port], volumes: [volume] });
  const report = await destroyModel({ storage: 'destroy', destroyFloatingIps: true });
  for (const id of [port, volume]) t.like(entryFor(report, id), { result: 'left', heldBy: [{ id: server }] });
  t.deepEqual(writes(), []);
});

test.serial('a port is not deleted when its server is merely missing from the listing', async (t) => {
  const { tenant, destroyModel, sandbox, writes } = await inProcess(t);
  const port = await tenant.port({ name: `juju-${MODEL}-borrowed` });
  await tenant.server({ ports: [port] });
  sandbox.intercept(({ path }) => (path === '/servers/detail' ? answer(200, { servers: [] }) : undefined));
  t.regex(entryFor(await destroyModel(), port).reason, /still uses it/);
  t.deepEqual(writes(), []);
});

test.serial('a port that someone takes between the listing and the deletion survives', async (t) => {
  const { tenant, destroyModel, sandbox } = await inProcess(t);
  const port = await tenant.port({ name: `juju-${MODEL}-snatched` });
  const stop = sandbox.intercept(async ({ method }) => {
    if (method !== 'DELETE') return;
    stop();
    await tenant.server({ ports: [port] });
  });
  t.is(outcomeFor(await destroyModel(), port), 'delete left');
  t.truthy(await tenant.get('port', port));
});

test.serial('--keep spares a server and all that it needs, and the run is done', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const before = await idsIn(tenant);
  const { baseGroup, machines } = await addModel(tenant, [{ premadePort: true, volume: true }, {}]);
  const { server, port, volume, group } = machines[0];
  const report = await destroyModel({ keep: [server] });
  t.is(report.outcome, 'done');
  t.deepEqual(await idsIn(tenant), sorted(before, server, port, volume, group, baseGroup));
  t.regex(entryFor(report, baseGroup).reason, /needed by server/);
});

test.serial('unmoor-keep works as metadata and as a tag', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const { machines } = await addModel(tenant, [{ metadata: { 'unmoor-keep': '' } }, {}, {}]);
  await tenant.tag('security-group', machines[1].group, 'unmoor-keep');
  t.is((await destroyModel()).outcome, 'done');
  const ids = await idsIn(tenant);
  t.deepEqual(
    machines.map(({ server, group }) => [ids.includes(server), ids.includes(group)]),
    [
      [true, true],
      [false, true],
      [false, false],
    ],
  );
});

test.serial('a kept group keeps the groups that its rules name', async (t) => {
  const { tenant, destroyModel } = await inProcess(t);
  const { baseGroup } = await addModel(tenant);
  await tenant.rule(await tenant.group({ name: 'mine', tags: ['unmoor-keep'] }), baseGroup);
  t.is(outcomeFor(await destroyModel(), baseGroup), 'keep done');
  t.truthy(await tenant.get('security-group', baseGroup));
});

test.serial('keeping a port that Nova would delete with its server is refused', async (t) => {
  const { tenant, destroyModel, writes } = await inProcess(t);
  const { servers } = await addModel(tenant);
  t.regex((await destroyModel({ keep: await tenant.portsOf(servers[0]) })).refusals[0], /Nova would delete port/);
  t.deepEqual(writes(), []);
});
