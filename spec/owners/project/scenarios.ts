// What `empty-project`, `destroy-tagged` and the survey do, on the sandbox and on the lab alike.
import { clusterBuilder, CLUSTER, csiMark, tagOf } from '../../support/cluster-scene.js';
import { addExtras, everythingIn, extrasOf, listExtra, make } from '../../support/project-scene.js';
import { advised, addModel, entryFor, marks, MODEL, outcomeFor } from '../../support/scene.js';

const ALL = ['--destroy-storage'];
const SEALED = ['--skip-service', 'object-store', '--skip-service', 'key-manager'];
const BRIEFLY = ['--patience', '8s'];

const holdersOf = (report, id: string) => entryFor(report, id).heldBy.map((one) => one.id);

/** Every kind that a member can make. `addStack` makes a stack with a network and a security group. */
export async function addEveryKind(tenant, { addStack, firewall }) {
  const cluster = clusterBuilder(tenant);
  const home = await tenant.homeNetwork();
  await tenant.homeRouter();
  await tenant.update('router', await tenant.homeRouter(), {
    routes: [{ destination: '192.0.2.0/24', nexthop: '10.0.0.9' }],
  });
  async function addServer() {
    const group = await tenant.group({ name: 'web', tags: ['web'] });
    await tenant.rule((await tenant.list('security-group')).find(({ name }) => name === 'default').id, group);
    const parent = await tenant.port({ name: 'web', groups: [group], tags: ['web'] });
    await tenant.trunk(parent, { subports: [await tenant.port()] });
    await tenant.floatingIp({ port: parent });
    const volume = await tenant.volume({ name: 'web' });
    await tenant.snapshot(volume);
    const serverGroup = await cluster.serverGroup('worker');
    await tenant.server({
      name: 'web',
      ports: [parent],
      network: home.network,
      rootVolume: true,
      volumes: [volume],
      serverGroup,
    });
  }
  const addBalancer = async () =>
    tenant.untilStatus('load-balancer', (await tenant.balancer(home.subnet, { name: 'web' })).id, 'ACTIVE');
  await Promise.all([
    addExtras(tenant, { firewall }),
    addServer(),
    addBalancer(),
    cluster.container(),
    cluster.image(),
    addStack(tenant),
  ]);
}

/** Each gets a project, and `run(words, env)`, which gives the report of a command that is not asked. */
export const scenarios = {
  async 'a member and then an administrator each empty a project with every kind, and spare its twin'(t, world) {
    const { tenant, projectId, run } = world;
    const [twin, admin] = [await world.neighbour(), await (await world.neighbour()).asAdmin()];
    await Promise.all([addEveryKind(tenant, world), addEveryKind(twin.tenant, world)]);
    const qos_policy_id = await make(admin.tenant, 'qos-policy', { name: 'slow', project_id: twin.projectId });
    await twin.tenant.create('network', { name: 'slow', qos_policy_id });
    await admin.tenant.group({ name: 'web' });
    const [twins, admins] = [await everythingIn(twin.tenant), await everythingIn(admin.tenant)];

    t.regex((await run(['empty-project', projectId])).refusals.join(), /Data is at stake/);
    const plan = await run(['empty-project', projectId, ...ALL, '--dry-run']);
    const own = Object.keys(await everythingIn(tenant));
    t.deepEqual(
      own.filter((id) => outcomeFor(plan, id) !== 'delete planned'),
      [],
    );
    t.like(await run(['empty-project', world.env.OS_PROJECT_NAME, ...ALL]), { outcome: 'done', unchecked: [] });
    t.deepEqual(await everythingIn(tenant), {});
    t.deepEqual(await everythingIn(twin.tenant), twins);

    const sealed = await run(['empty-project', twin.env.OS_PROJECT_NAME, ...ALL, '--dry-run'], admin.env);
    t.deepEqual(sealed.unchecked.map(({ service }) => service).sort(), ['key-manager', 'object-store']);
    const { resources } = await run(['empty-project', twin.env.OS_PROJECT_NAME, ...ALL, ...SEALED], admin.env);
    t.like(
      resources.filter(({ result }) => result === 'left'),
      [{ name: 'encrypted', error: undefined }],
    );
    const left = Object.entries(await everythingIn(twin.tenant));
    t.deepEqual(left.map(([id, { kind, name }]) => kind ?? name ?? id).sort(), [
      'encrypted',
      `${CLUSTER}-image-registry`,
      'secret',
      'secret',
      'secret-container',
    ]);
    t.deepEqual(await everythingIn(admin.tenant), admins);
  },

  async 'an administrator empties a disabled project, and a deleted one that the survey has found'(t, world) {
    const { tenant, projectId, run } = world;
    const admin = await (await world.neighbour()).asAdmin();
    const keystone = (method: string, body?: object) =>
      admin.tenant.must('identity', method, `/projects/${projectId}`, body);
    const [port, volume] = [await tenant.port(), await tenant.volume()];
    const exist = async () => [!!(await admin.tenant.get('port', port)), !!(await admin.tenant.get('volume', volume))];
    const empty = (...more: string[]) => run(['empty-project', projectId, ...ALL, ...SEALED, ...more], admin.env);

    await keystone('PATCH', { project: { tags: ['unmoor-keep'] } });
    t.regex((await empty()).reason, /has the Keystone tag unmoor-keep/);
    await keystone('PATCH', { project: { tags: [], enabled: false } });
    t.is((await empty('--only', 'port')).outcome, 'done');
    t.deepEqual(await exist(), [false, true]);

    await keystone('DELETE');
    const { projects, unexplained } = await run(['survey', '--all-projects'], admin.env);
    t.like(
      projects.find(({ id }) => id === projectId),
      { state: 'deleted' },
    );
    const found = unexplained.find((one) => one.projectId === projectId);
    t.deepEqual(found.holds, { volume: 1, network: 1, subnet: 1 });
    t.regex(found.command, new RegExp(`^unmoor empty-project ${projectId} --dry-run`));
    t.is((await empty()).outcome, 'done');
    t.deepEqual(await exist(), [false, false]);
  },

  async 'a mistyped id finds nothing, and makes no default security group'(t, { neighbour, run }) {
    const admin = await (await neighbour()).asAdmin();
    const id = admin.projectId.split('').reverse().join('');
    t.like(await run(['empty-project', id, ...SEALED], admin.env), { outcome: 'done', resources: [] });
    const { security_groups: groups } = await admin.tenant.must(
      'network',
      'GET',
      '/v2.0/security-groups?fields=project_id',
    );
    t.false(groups.some(({ project_id }) => project_id === id));
  },

  async 'what other projects may use stays with all that it needs, until its sharing is withdrawn'(t, world) {
    const { tenant, projectId, run } = world;
    const friend = await world.neighbour();
    const add = extrasOf(tenant);
    const [{ network, subnet }, router] = [await tenant.homeNetwork(), await tenant.homeRouter()];
    const policy = await add.shareWith(network, friend.projectId);
    const image = await clusterBuilder(tenant).image({ tags: [] });
    await tenant.must('image', 'POST', `/v2/images/${image}/members`, { member: friend.projectId });
    const volume = await tenant.volume();
    const transfer = await add.transfer(volume);
    const before = await everythingIn(tenant);
    await tenant.port();

    const report = await run(['empty-project', projectId, ...ALL]);
    t.is(report.outcome, 'done');
    t.deepEqual(await everythingIn(tenant), before);
    for (const id of [network, subnet, router, policy, image, volume, transfer])
      t.is(outcomeFor(report, id), 'keep done');

    t.is(
      (await run(['empty-project', projectId, '--only', 'rbac-policy', '--only', 'volume-transfer'])).outcome,
      'done',
    );
    t.is((await run(['empty-project', projectId, ...ALL])).outcome, 'done');
    t.deepEqual(Object.keys(await everythingIn(tenant)), [image]);
  },

  async 'a kept volume keeps its key, a kept increment its base, and a kept secret its volume'(
    t,
    { tenant, projectId, run },
  ) {
    const add = extrasOf(tenant);
    const encrypted = () => add.volumeWith({ volume_type: 'encrypted' });
    const kept = await encrypted();
    const [{ id: key }] = await listExtra(tenant, 'secret');
    const other = await encrypted();
    const { id: otherKey } = (await listExtra(tenant, 'secret')).find(({ id }) => id !== key);
    await tenant.must('key-manager', 'PUT', `/v1/secrets/${otherKey}/metadata`, { metadata: { 'unmoor-keep': 'yes' } });
    const [full, increment] = await add.backups(await tenant.volume());
    await add.secrets();
    t.is((await run(['empty-project', projectId, ...ALL, '--keep', kept, '--keep', increment])).outcome, 'done');
    t.deepEqual(Object.keys(await everythingIn(tenant)).sort(), [kept, key, other, otherKey, full, increment].sort());
  },

  async "a model's volume that is in a transfer, in a group or the source of a clone stays, with that named"(
    t,
    { tenant, run },
  ) {
    const add = extrasOf(tenant);
    const offered = await tenant.volume({ metadata: marks() });
    const transfer = await add.transfer(offered);
    const { group, volume: member } = await add.volumeGroup(marks());
    const source = await tenant.volume({ metadata: { ...marks(), 'lab-cow': '1' } });
    const clone = await add.volumeWith({ source_volid: source, metadata: {} });
    await tenant.must('volume', 'POST', `/volumes/${clone}/metadata`, { metadata: { 'juju-model-uuid': '' } });
    const report = await run(['destroy-model', MODEL, ...ALL, '--patience', '15s']);
    t.is(report.outcome, 'stuck');
    t.deepEqual(
      [offered, member, source].map((id) => holdersOf(report, id)),
      [[transfer], [group], [clone]],
    );
    t.deepEqual(entryFor(report, offered).freeWith, [advised(`volume transfer request delete ${transfer}`)]);
    t.deepEqual(
      [offered, member].map((id) => entryFor(report, id).error),
      [undefined, undefined],
    );
  },

  async "a cluster's shares are deleted, and a user's VPN, share network and port forwarding are named"(
    t,
    { tenant, run },
  ) {
    const [cluster, add] = [clusterBuilder(tenant), extrasOf(tenant)];
    const own = await cluster.network();
    const router = await cluster.router(own.subnet);
    const { service, connection } = await add.vpn(router, own.subnet);
    const { share, shareNetwork } = await add.share(own, { metadata: { 'manila.csi.openstack.org/cluster': CLUSTER } });
    const address = await tenant.floatingIp();
    await tenant.tag('floating-ip', address, tagOf(CLUSTER));
    await tenant.homeRouter();
    const forwarding = await add.forwarding(address, await tenant.port());
    await tenant.volume({ metadata: csiMark(CLUSTER) });

    const report = await run(['destroy-cluster', CLUSTER, ...ALL, ...BRIEFLY]);
    t.deepEqual([outcomeFor(report, share), await listExtra(tenant, 'share')], ['delete done', []]);
    t.true(holdersOf(report, router).includes(service));
    t.true(holdersOf(report, own.subnet).includes(shareNetwork));
    t.true(holdersOf(report, address).includes(forwarding));
    t.true(
      report.resources.some(
        ({ kind, heldBy }) => kind === 'router-interface' && heldBy.some(({ id }) => id === connection),
      ),
    );
    t.deepEqual(
      report.resources.filter(({ error }) => error),
      [],
    );
    t.notRegex(report.resources.flatMap(({ freeWith }) => freeWith).join(), /port delete/);
  },

  async "destroy-tagged takes only whole matches, with their links, and names a stack's"(t, world) {
    const { tenant, run } = world;
    const stack = await world.addStack(tenant);
    for (const tag of ['ci', 'job=7']) await tenant.tag('network', stack.ids.net, tag);
    for (const tags of [['ci'], ['ci', 'job=77'], ['cidr', 'job=7']]) await tenant.port({ tags });
    const before = await everythingIn(tenant);
    const address = await tenant.floatingIp();
    for (const tag of ['ci', 'job=7']) await tenant.tag('floating-ip', address, tag);
    await extrasOf(tenant).ptr(address);
    await tenant.trunk(await tenant.port({ tags: ['ci', 'job=7', 'more'] }), { subports: [await tenant.port()] });

    t.is(
      (await run(['destroy-tagged', 'ci', 'job=7', '--older-than', '1h'])).resources.filter(
        ({ action }) => action === 'delete',
      ).length,
      0,
    );
    const report = await run(['destroy-tagged', 'ci', 'job=7']);
    t.is(report.outcome, 'done');
    t.deepEqual(await everythingIn(tenant), before);
    t.regex(
      entryFor(report, stack.ids.net).reason,
      new RegExp(`unmoor destroy-stack ${stack.id} --os-region-name RegionOne$`),
    );
  },

  async "sweep --all-projects removes each project's leaks, but for a kept project's"(t, world) {
    const { tenant, run } = world;
    const [other, kept, admin] = [
      await world.neighbour(),
      await world.neighbour(),
      await (await world.neighbour()).asAdmin(),
    ];
    const groups = [];
    for (const one of [tenant, other.tenant, kept.tenant])
      groups.push(
        (await addModel(one, [], { modelUuid: crypto.randomUUID(), controllerUuid: crypto.randomUUID() })).baseGroup,
      );
    await admin.tenant.must('identity', 'PATCH', `/projects/${kept.projectId}`, { project: { tags: ['unmoor-keep'] } });
    const words = ['sweep', '--all-projects', '--older-than', '0'];
    t.regex((await run(words)).reason, /needs a login with the admin role/);

    // The lab has other specs' leaks too.
    const plan = await run([...words, '--dry-run'], admin.env);
    const own = plan.resources.filter(({ id }) => groups.includes(id));
    await run([...words, ...BRIEFLY, '--plan', world.save({ ...plan, resources: own })], admin.env);
    t.deepEqual(await Promise.all(groups.map(async (id) => !!(await admin.tenant.get('security-group', id)))), [
      false,
      false,
      true,
    ]);
  },
};
