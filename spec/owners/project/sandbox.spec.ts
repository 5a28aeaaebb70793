import test from 'ava';
import { clusterBuilder, CLUSTER } from '../../support/cluster-scene.js';
import { answer } from '../../support/in-process.js';
import { addExtras, everythingIn, extrasOf, make } from '../../support/project-scene.js';
import { addController, addModel, entryFor, MODEL, outcomeFor } from '../../support/scene.js';
import { adopted } from '../heat/world.js';
import { scenarios } from './scenarios.js';
import { projectWorld } from './world.js';

for (const [title, scenario] of Object.entries(scenarios))
  test.serial(title, async (t) => scenario(t, await projectWorld(t)));

const idsIn = async (tenant) => Object.keys(await everythingIn(tenant)).sort();

test.serial('the login alone never chooses the project', async (t) => {
  const { tenant, run, neighbour, asAdmin, writes } = await projectWorld(t);
  await tenant.port();
  const { projectId } = await neighbour();
  t.regex((await run(['empty-project', projectId])).reason, new RegExp(`no admin role.*--os-project-id ${projectId}`));
  t.regex((await run(['empty-project', 'nobody'], (await asAdmin()).env)).reason, /Keystone has no project "nobody"/);
  t.deepEqual(writes(), []);
});

test.serial("a project is not emptied while its tags cannot be read, or if it has the cloud's plumbing", async (t) => {
  const { tenant, run, projectId, sandbox, writes } = await projectWorld(t);
  const calm = sandbox.intercept(({ path }) => (path.startsWith('/projects/') ? answer(404) : undefined));
  t.regex((await run(['empty-project', projectId])).reason, /^Cannot ask Keystone/);
  calm();
  const network = await tenant.create('network', { name: 'ext', 'router:external': true });
  t.regex((await run(['empty-project', projectId])).refusals[0], /network "ext" .*, an external network/);
  await tenant.delete('network', network);
  await tenant.server({ name: `amphora-${MODEL}` });
  t.regex((await run(['empty-project', projectId])).refusals[0], /amphorae/);
  t.deepEqual(writes(), []);
});

test.serial('--older-than spares what is newer and all that it needs, and a stack with a newer resource', async (t) => {
  const { tenant, run, projectId, clock, addStack } = await projectWorld(t);
  const [needed, old] = [await tenant.group(), await tenant.group()];
  await tenant.homeRouter();
  const volume = await tenant.volume();
  await addStack(tenant, { volume: adopted('Cinder::Volume', volume) });
  clock.tick(7_200_000);
  await tenant.server({ groups: [needed] });
  await tenant.snapshot(volume);
  const before = await idsIn(tenant);
  t.is((await run(['empty-project', projectId, '--older-than', '1h', '--destroy-storage'])).outcome, 'done');
  t.deepEqual(
    await idsIn(tenant),
    before.filter((id) => id !== old),
  );
});

test.serial("--only server takes Nova's ports and the root volume, and --except volume spares that", async (t) => {
  const { tenant, run, projectId, clock } = await projectWorld(t);
  const [port, volume] = [await tenant.port({ name: 'mine' }), await tenant.volume()];
  const before = await idsIn(tenant);
  for (const except of [[], ['--except', 'volume']]) {
    clock.tick(5000);
    const { network } = await tenant.homeNetwork();
    const root = await tenant.rootVolumeOf(
      await tenant.server({ rootVolume: true, ports: [port], network, volumes: [volume] }),
    );
    t.is((await run(['empty-project', projectId, '--only', 'server', ...except])).outcome, 'done');
    t.deepEqual(await idsIn(tenant), [...before, ...(except.length > 0 ? [root] : [])].sort());
  }
});

test.serial('--release-storage keeps the data with all that it needs, and removes the rest', async (t) => {
  const { tenant, run, projectId } = await projectWorld(t);
  const add = extrasOf(tenant);
  await Promise.all([
    add.share(await tenant.homeNetwork()),
    add.volumeGroup(),
    add.zones(),
    clusterBuilder(tenant).image(),
  ]);
  const before = await idsIn(tenant);
  await tenant.server({ rootVolume: true });
  t.is((await run(['empty-project', projectId, '--release-storage'])).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial(
  "a kept load balancer keeps its listener's certificate, and no secret is deleted while Octavia fails",
  async (t) => {
    const { tenant, run, projectId, sandbox } = await projectWorld(t);
    const { container, secret } = await extrasOf(tenant).secrets();
    const { id } = await tenant.balancer((await tenant.homeNetwork()).subnet);
    const listener = { loadbalancer_id: id, sni_container_refs: [`https://keys/v1/containers/${container}`] };
    await tenant.must('load-balancer', 'POST', '/v2/lbaas/listeners', { listener });
    const report = await run(['empty-project', projectId, '--destroy-storage', '--keep', id]);
    t.deepEqual(
      [container, secret].map((one) => outcomeFor(report, one)),
      ['keep done', 'keep done'],
    );
    sandbox.intercept(({ path }) => (path.endsWith('/listeners') ? answer(403) : undefined));
    t.is(
      outcomeFor(await run(['empty-project', projectId, '--destroy-storage', '--patience', '2s']), secret),
      'delete left',
    );
  },
);

test.serial('a controller is powered off before anything is deleted', async (t) => {
  const { tenant, run, projectId, writes } = await projectWorld(t);
  await addModel(tenant);
  await addController(tenant);
  t.is((await run(['empty-project', projectId])).outcome, 'done');
  t.regex(writes()[0].path, /^\/servers\/.*\/action$/);
});

test.serial("a stack's retained resource is deleted too, and the others only by Heat", async (t) => {
  const { tenant, run, projectId, addStack, writes } = await projectWorld(t);
  const retained = await tenant.group();
  await addStack(tenant, { retained: adopted('Neutron::SecurityGroup', retained, { deletion_policy: 'Retain' }) });
  t.is((await run(['empty-project', projectId])).outcome, 'done');
  t.deepEqual(
    [
      await idsIn(tenant),
      writes()
        .map(({ service }) => service)
        .sort(),
    ],
    [[], ['network', 'orchestration']],
  );
});

test.serial("an administrator does not ask Heat to delete another project's stack that has a container", async (t) => {
  const { tenant, run, projectId, addStack, neighbour, writes } = await projectWorld(t);
  const stack = await addStack(tenant, {
    files: adopted('Swift::Container', await clusterBuilder(tenant).container()),
  });
  const report = await run(
    ['empty-project', projectId, '--destroy-storage', '--skip-service', 'object-store'],
    (await (await neighbour()).asAdmin()).env,
  );
  t.regex(entryFor(report, stack.id).reason, /among the administrator's own/);
  t.deepEqual([report.outcome, writes()], ['stuck', []]);
});

test.serial('a member cannot delete a QoS policy, and is told so after one try', async (t) => {
  const { tenant, run, projectId, writes } = await projectWorld(t);
  const id = await make(tenant, 'qos-policy', { name: 'slow' });
  t.regex(entryFor(await run(['empty-project', projectId]), id).reason, /403 PolicyNotAuthorized/);
  t.is(writes().length, 1);
});

test.serial('the report names other regions, and services that unmoor does not know', async (t) => {
  const { run, projectId, sandbox } = await projectWorld(t);
  const entry = (type: string, region: string) => ({
    type,
    endpoints: [{ interface: 'public', region, url: 'http://127.0.0.1:1' }],
  });
  sandbox.intercept(async ({ path }, proceed) => {
    if (path !== '/auth/tokens') return undefined;
    const response = await proceed();
    const body = await response.json();
    body.token.catalog.push(
      entry('database', 'RegionOne'),
      entry('placement', 'RegionOne'),
      entry('compute', 'RegionTwo'),
    );
    return Response.json(body, response);
  });
  const { unlisted, notes } = await run(['empty-project', projectId]);
  t.deepEqual(unlisted, { services: ['database'], regions: ['RegionTwo'] });
  t.regex(notes.join(), /database.*RegionTwo/);
});

test.serial('a failing Designate, Barbican or VPNaaS changes nothing for a cluster or a survey', async (t) => {
  const { tenant, run, sandbox } = await projectWorld(t);
  const cluster = clusterBuilder(tenant);
  await cluster.router((await cluster.network()).subnet);
  sandbox.intercept(({ service, path }) =>
    ['dns', 'key-manager'].includes(service) || path.includes('/vpn/') ? answer(403) : undefined,
  );
  const { unchecked, notListed } = await run(['survey']);
  t.deepEqual([unchecked, notListed.map(({ service }) => service).sort()], [[], ['dns', 'key-manager', 'network']]);
  t.like(await run(['destroy-cluster', CLUSTER]), { outcome: 'done', unchecked: [], skipped: [] });
});

async function assertNewStackIsSpared(t, { tenant, run, addStack }, env?) {
  await tenant.port({ tags: ['ci'] });
  let stack;
  async function confirm() {
    stack = await addStack(tenant);
    await tenant.tag('network', stack.ids.net, 'ci');
    return true;
  }
  const report = await run(['destroy-tagged', 'ci'], env, { confirm });
  t.regex(entryFor(report, stack.ids.net).reason, /may belong to stack "web"/);
  t.truthy(await tenant.get('network', stack.ids.net));
}

test.serial('destroy-tagged leaves what a stack that was made meanwhile may own', async (t) => {
  await assertNewStackIsSpared(t, await projectWorld(t));
});

test.serial("for an administrator too, only the project's own stacks can hold up destroy-tagged", async (t) => {
  const world = await projectWorld(t);
  const { tenant, run, addStack, neighbour, asAdmin } = world;
  await addStack((await neighbour()).tenant);
  const { env } = await asAdmin();
  const port = await tenant.port({ tags: ['ci'] });
  t.like(await run(['destroy-tagged', 'ci'], env), { outcome: 'done' });
  t.falsy(await tenant.get('port', port));
  await assertNewStackIsSpared(t, world, env);
});

test.serial('the survey sorts a project by owner, with age, size and a command', async (t) => {
  const { tenant, run, addStack, clock, projectId } = await projectWorld(t);
  await addModel(tenant, [{ rootVolume: true }]);
  const stack = await addStack(tenant);
  await clusterBuilder(tenant).network();
  clock.tick(3_600_000);
  const { owners, unexplained } = await run(['survey']);
  const place = '--os-region-name RegionOne';
  t.deepEqual(
    owners
      .map(({ state, holds, command }) => [state, holds, command])
      .sort((one, other) => one[2].localeCompare(other[2])),
    [
      ['no servers', { network: 1, subnet: 1 }, `unmoor destroy-cluster ${CLUSTER} ${place}`],
      ['alive', { server: 1, port: 1, volume: 1, 'security-group': 2 }, `unmoor destroy-model ${MODEL} ${place}`],
      ['CREATE_COMPLETE', { network: 1, 'security-group': 1, stack: 1 }, `unmoor destroy-stack ${stack.id} ${place}`],
    ],
  );
  t.true(owners.every(({ ageSeconds }) => ageSeconds >= 3600 && ageSeconds < 3700));
  t.like(unexplained, [{ projectId, holds: { network: 1, subnet: 1 } }]);
});

test.serial('a survey or a sweep of every project takes as many requests for thirty as for three', async (t) => {
  const { run, neighbour, sandbox, asAdmin } = await projectWorld(t);
  const { env } = await asAdmin();
  const counts = [];
  for (const more of [3, 27]) {
    for (let made = 0; made < more; made++)
      await addModel((await neighbour()).tenant, [], { modelUuid: crypto.randomUUID() });
    sandbox.requests.length = 0;
    await run(['survey', '--all-projects'], env);
    await run(['sweep', '--all-projects', '--dry-run'], env);
    counts.push(sandbox.requests.length);
  }
  t.is(counts[0], counts[1]);
});

test.serial('an image that stays, or may exist unseen, holds the snapshot that has its data', async (t) => {
  const { tenant, run, projectId, sandbox } = await projectWorld(t);
  const snapshot = await tenant.snapshot(await tenant.volume(), { metadata: { job: '7' } });
  const block_device_mapping = JSON.stringify([{ snapshot_id: snapshot }]);
  await clusterBuilder(tenant).image({ protected: true, block_device_mapping });
  const before = await idsIn(tenant);
  for (const isGlanceDown of [false, true]) {
    if (isGlanceDown) sandbox.intercept(({ service }) => (service === 'image' ? answer(500) : undefined));
    for (const words of [
      ['empty-project', projectId],
      ['destroy-tagged', 'job=7'],
    ])
      t.is((await run([...words, '--destroy-storage', '--patience', '2s'])).outcome, 'stuck');
    t.deepEqual(await idsIn(tenant), before);
  }
});

test.serial("a restored volume, and a port whose owner only begins like Neutron's, are the project's", async (t) => {
  const { tenant, run, projectId } = await projectWorld(t);
  await tenant.volume({ metadata: { src_backup_id: 'nightly' } });
  await tenant.update('port', await tenant.port(), { device_owner: 'network:vip' });
  t.is((await run(['empty-project', projectId, '--destroy-storage'])).outcome, 'done');
  t.deepEqual(await idsIn(tenant), []);
});

test.serial('the plan shows the key that Cinder deletes with a volume', async (t) => {
  const { tenant, run, projectId } = await projectWorld(t);
  for (const words of [
    ['empty-project', projectId, '--only', 'volume'],
    ['destroy-tagged', 'job=7'],
  ]) {
    await extrasOf(tenant).volumeWith({ volume_type: 'encrypted', metadata: { job: '7' } });
    const ids = await idsIn(tenant);
    const report = await run([...words, '--destroy-storage']);
    t.deepEqual([ids.map((id) => outcomeFor(report, id)), await idsIn(tenant)], [['delete done', 'delete done'], []]);
  }
});

test.serial('what only a person can settle ends the run at once, as unfinished', async (t) => {
  const { tenant, run, projectId } = await projectWorld(t);
  const volume = await tenant.volume({ name: `image-${MODEL}`, metadata: { glance_image_id: MODEL } });
  const port = await tenant.port();
  await tenant.update('port', port, { device_owner: 'network:router_interface', device_id: MODEL });
  const addresses = await extrasOf(tenant).addressGroup((await tenant.list('security-group'))[0].id);
  const report = await run(['empty-project', projectId, '--destroy-storage']);
  t.is(report.reasonCode, 'pointless-to-wait');
  t.deepEqual(
    [volume, port, addresses].map((id) => outcomeFor(report, id)),
    Array(3).fill('delete left'),
  );
});

test.serial('a kept VIP port keeps its load balancer', async (t) => {
  const { tenant, run, projectId } = await projectWorld(t);
  const { port } = await tenant.balancer((await tenant.homeNetwork()).subnet);
  const before = await idsIn(tenant);
  t.is((await run(['empty-project', projectId, '--keep', port])).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial("a share server's port that is kept keeps its share network", async (t) => {
  const { tenant, run, projectId } = await projectWorld(t);
  await addExtras(tenant);
  const { id } = (await tenant.list('port')).find(({ device_owner: owner }) => owner === 'manila:share');
  t.is((await run(['empty-project', projectId, '--destroy-storage', '--keep', id])).outcome, 'done');
  t.truthy(await tenant.get('port', id));
});
