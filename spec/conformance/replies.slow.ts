// Finds every reply that a teardown reads, and spoils each in turn: one field left out, `{}`, or a proxy's page.
import test from 'ava';
import { tearDown } from '../../cli/library/tear-down.js';
import { KIND_NAMES } from '../../lib/kinds/index.js';
import { census, madeBy } from '../properties/check.js';
import { COMMANDS, tie } from '../properties/worlds.js';
import { CLUSTER, clusterBuilder, csiMark, tagOf } from '../support/cluster-scene.js';
import { fieldsIn, loginPage, withField } from '../support/damage.js';
import { inProcess } from '../support/in-process.js';
import { addExtras, extrasOf, listExtra, make } from '../support/project-scene.js';
import { addModel, marks } from '../support/scene.js';
import { adopted, adoptedCluster } from '../owners/heat/world.js';

const SHAPE = { machines: [{ state: 'ACTIVE', premadePort: true, volume: true, rootVolume: true }], trunk: true };
const KEEP = 'unmoor-keep';
const PROGRAMMING_ERROR = /TypeError|Cannot read propert|is not (a function|iterable)|undefined|NaN/;

/** What a command owns, with the user's things tied to it in ways that hold nothing up. */
const tiedScene = (command: string, ties: string[]) => async (tenant) => {
  const { ids, ...handles } = await madeBy(tenant, () => COMMANDS[command].own(tenant, SHAPE));
  await tie(tenant, ties, handles);
  await tenant.rule(await tenant.group({ name: 'mine' }), handles.group);
  return { ours: ids, doomed: ids };
};

/** All of it carries the cluster's marks, and one field stands between each resource and its deletion. */
async function heldScene(tenant) {
  const cluster = clusterBuilder(tenant);
  const tags = [tagOf(CLUSTER), KEEP];
  const home = await tenant.homeNetwork();
  const { ids } = await madeBy(tenant, async () => {
    await tenant.port({ tags });
    await tenant.group({ tags });
    await tenant.volume({ metadata: { ...csiMark(CLUSTER), [KEEP]: '' } });
    await tenant.snapshot(await tenant.volume(), { metadata: { ...csiMark(CLUSTER), [KEEP]: '' } });
    await tenant.balancer(home.subnet, {
      tags,
      description: `Kubernetes external service a/b from cluster ${CLUSTER}`,
    });
    const headers = { 'X-Container-Meta-Unmoor-Keep': 'yes' };
    await tenant.must('object-store', 'PUT', `/${await cluster.container()}`, undefined, headers);
    for (const fields of [{ tags }, { protected: true }, { visibility: 'community' }]) await cluster.image(fields);
    await tenant.must('image', 'POST', `/v2/images/${await cluster.image()}/members`, { member: 'friend' });
    await tenant.must('sharev2', 'POST', '/shares', {
      share: { metadata: { 'manila.csi.openstack.org/cluster': CLUSTER }, is_public: true },
    });
    await tenant.server({ metadata: { openshiftClusterID: CLUSTER }, locked: true });
    await tenant.server({ metadata: { openshiftClusterID: CLUSTER, [KEEP]: '' } });

    const { network, subnet } = await cluster.network();
    const router = await cluster.router(subnet);
    const port = await cluster.port(network, 'borrowed', [await cluster.group()]);
    const volume = await tenant.volume({ metadata: csiMark(CLUSTER) });
    await tenant.server({
      name: 'mine',
      ports: [port],
      volumes: [volume],
      serverGroup: await cluster.serverGroup('worker'),
    });
    await tenant.snapshot(await tenant.volume({ metadata: csiMark(CLUSTER) }));
    await cluster.serviceAddress(await tenant.port({ name: 'mine', network }));
    const { ip_address: nexthop } = (await tenant.get('port', port)).fixed_ips[0];
    const routes = [{ destination: '192.0.2.0/24', nexthop }];
    await tenant.must('network', 'PUT', `/v2.0/routers/${router}`, { router: { routes } });
    return {};
  });
  return { ours: ids, doomed: new Set() };
}

async function stackScene(tenant) {
  const [retained, external] = [await tenant.server(), await tenant.server()];
  const extra = {
    retained: adopted('Nova::Server', retained, { deletion_policy: { get_param: 'policy' } }),
    external: { type: 'OS::Nova::Server', external_id: external },
  };
  const { ids } = await madeBy(tenant, async () => {
    const stack = await adoptedCluster(tenant, { extra, parameters: { policy: 'Retain' } });
    return (await stack.addSubports(0), {});
  });
  return { ours: ids, doomed: ids };
}

/** The kinds that only a project's teardown deletes, and some that one field saves from it. */
async function projectScene(tenant) {
  const add = extrasOf(tenant);
  const { ids: doomed } = await madeBy(
    tenant,
    async () => (await addExtras(tenant), make(tenant, 'qos-policy', {}), {}),
  );
  const shared = await tenant.network();
  await add.shareWith(shared.network, 'friend');
  await add.share(shared, { is_public: true });
  await add.transfer(await add.volumeWith({ volume_type: 'encrypted' }));
  const { secret } = await add.secrets();
  await tenant.must('key-manager', 'PUT', `/v1/secrets/${secret}/metadata`, { metadata: { [KEEP]: '' } });
  await tenant.create('network', { shared: true });
  await make(tenant, 'address-scope', { shared: true });
  const home = [...Object.values(await tenant.homeNetwork()), await tenant.homeRouter()];
  const others = [...(await tenant.list('port')), ...(await listExtra(tenant, 'secret-container'))].filter(
    ({ device_owner: owner }) => owner !== 'manila:share',
  );
  return { ours: doomed, doomed: new Set([...doomed, ...home, ...others.map(({ id }) => id)]) };
}

const SCENES = {
  'a model': {
    command: 'destroy-model',
    build: tiedScene('destroy-model', ['volume by hand', 'address']),
    outcome: 'done',
  },
  'a cluster': { command: 'destroy-cluster', build: tiedScene('destroy-cluster', ['volume by hand']), outcome: 'done' },
  'a cluster that is all kept or held': { command: 'destroy-cluster', build: heldScene, outcome: 'stuck' },
  'a stack': { command: 'destroy-stack', build: stackScene, outcome: 'done' },
  'a project': { command: 'empty-project', build: projectScene, outcome: 'done', isLong: true },
};

/** The run is an administrator's, on a cloud that also lists another project's copy of the same marks. */
async function worldFor({ command, build, outcome }) {
  const undo = [];
  const project = await inProcess({ teardown: (step) => undo.push(step) }, { deleteSeconds: 0, ignoreFilters: true });
  const other = (await project.neighbour()).tenant;
  await addModel(other, []);
  await Promise.all([
    other.volume({ metadata: marks() }),
    clusterBuilder(other).group(),
    clusterBuilder(other).image(),
  ]);
  await project.tenant.homeRouter();
  const { ours, doomed } = await build(project.tenant);
  project.clock.tick(60_000);
  const before = await census(project.tenant, other);
  const env = { ...(await project.asAdmin()).env, HOME: '/nonexistent' };

  async function run(interceptor) {
    const calm = project.sandbox.intercept(interceptor);
    const start = (_, options, hooks) => tearDown(...COMMANDS[command].run(), options, hooks);
    const patienceMs = outcome === 'done' ? 10_000 : 500;
    const report = await project.drive(start, '', { env, storage: 'destroy', patienceMs }).finally(calm);
    const after = await census(project.tenant, other);
    const named = (ids: string[]) => ids.map((id) => before.get(id).name || id).join(', ');
    const lost = [...before.keys()].filter((id) => !doomed.has(id) && !after.has(id));
    const left = report.outcome === 'done' ? [...ours].filter((id) => after.has(id)) : [];
    const breaches = [
      lost.length > 0 && `deleted ${named(lost)}`,
      left.length > 0 && `done, with ${named(left)} left`,
      PROGRAMMING_ERROR.exec(JSON.stringify([report, project.warnings.splice(0)]))?.[0],
    ];
    return { report, breaches: breaches.filter(Boolean) };
  }
  return { run, isUntouched: () => project.writes().length === 0, close: () => undo.forEach((step) => step()) };
}

/** The same for the same request in another build of the scene. */
const nameOf = ({ service, method, path }) => `${service} ${method} ${path.replace(/[0-9a-f-]{32,}/g, 'ID')}`;
const isRead = ({ service, method }) => service !== 'identity' && ['GET', 'HEAD'].includes(method);

/** Each way to spoil this reply, by name. */
async function damagesTo(method: string, response: Response) {
  const withoutHeader = (name: string) => (good: Response) => (good.headers.delete(name), good);
  const headers = [...response.headers.keys()].filter((name) => method === 'HEAD' && !name.includes('-meta-'));
  const fields = method === 'GET' ? fieldsIn(await response.clone().json()) : [];
  return [
    ['as a login page', () => loginPage(method)],
    ['as {}', () => Response.json({})],
    ...headers.map((name) => [`without the header ${name}`, withoutHeader(name)]),
    ...fields.map((path) => [`without ${path}`, (good: Response) => withField(good, path)]),
  ];
}

for (const [title, scene] of Object.entries(SCENES)) {
  if (scene.isLong && !process.env.UNMOOR_EVERY_KIND) continue;
  test.serial(`no spoilt reply makes the teardown of ${title} delete too much, or say "done" too soon`, async (t) => {
    let world = await worldFor(scene);
    t.teardown(() => world.close());
    const cases = new Map();
    await world.run(async (request, proceed) => {
      const response = await proceed();
      if (!isRead(request) || !response.ok) return response;
      for (const [how, damage] of await damagesTo(request.method, response))
        cases.set(`${nameOf(request)} ${how}`, { target: nameOf(request), damage });
      return response;
    });

    const found = [];
    for (const [name, { target, damage }] of cases) {
      if (!world.isUntouched()) {
        world.close();
        world = await worldFor(scene);
      }
      const spoil = async (request, proceed) => (nameOf(request) === target ? damage(await proceed()) : undefined);
      const result = await world.run(spoil).catch((error) => ({ breaches: [String(error)] }));
      found.push(...result.breaches.map((breach) => `${name}: ${breach}`));
    }
    t.true(cases.size > 100, `only ${cases.size} replies were found`);
    t.deepEqual(found, []);
  });
}

test.serial('unspoilt, those scenes end as they should, and have every kind', async (t) => {
  const seen = new Set<string>();
  for (const scene of Object.values(SCENES)) {
    const world = await worldFor(scene);
    const { report, breaches } = await world.run(() => undefined).finally(world.close);
    t.deepEqual([report.outcome, breaches], [scene.outcome, []], report.reason);
    for (const { kind } of report.resources) seen.add(kind);
  }
  t.deepEqual([...seen].sort(), [...KIND_NAMES].sort());
});
