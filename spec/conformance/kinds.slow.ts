// What holds for every kind, whatever its owner says. A new kind fails here until `sampleProject` has one of it.
import test from 'ava';
import { startPlanning, tearDown } from '../../cli/library/tear-down.js';
import { byMarks } from '../../lib/engine/planning.js';
import { KIND_NAMES, kindNamed, kindOf } from '../../lib/kinds/index.js';
import { keyOf } from '../../lib/kinds/resources.js';
import { stampsOn } from '../../lib/kinds/stamps.js';
import { clusterChart } from '../../statecharts/cluster.js';
import { COMMANDS } from '../properties/worlds.js';
import { answer, inProcess } from '../support/in-process.js';
import { addExtras, extrasOf, make } from '../support/project-scene.js';
import { isWrite } from '../support/requests.js';
import { createStack } from '../support/stack-scene.js';

/** An owner that knows no rule: it claims whatever it can see, in any project. */
const greedy = (kinds, finding = () => ({})) => ({
  type: 'toy',
  id: 'toy',
  kinds,
  stampFor: () => [['unmoor-claim', 'toy']],
  disowns: () => undefined,
  judge: (_, inventory) => ({
    refusals: [],
    findings: [...inventory.everything()].flatMap((resource) => {
      const more = finding(resource);
      return more ? { resource, part: 'toy', verdict: 'marked', reason: 'it is there', ...more } : [];
    }),
  }),
});

async function furnish(tenant) {
  const { group } = await COMMANDS['destroy-cluster'].own(tenant, { machines: [{ rootVolume: true }], trunk: true });
  await tenant.rule(await tenant.group(), group);
  await tenant.server({ serverGroup: (await tenant.list('server-group'))[0].id });
  await addExtras(tenant);
  await extrasOf(tenant).transfer(await tenant.volume());
  await make(tenant, 'qos-policy', { name: 'slow' });
  await tenant.update('router', await tenant.homeRouter(), {
    routes: [{ destination: '192.0.2.0/24', nexthop: '10.1.0.9' }],
  });
  await createStack(tenant, 'empty', { template: { resources: {} } });
}

async function sampleProject(t, sandboxOptions = {}) {
  const world = await inProcess(t, { deleteSeconds: 0, ...sandboxOptions });
  await furnish(world.tenant);
  world.clock.tick(60_000);
  const withProject = (owner, options, use = (project) => project) =>
    world.drive(
      async (_, settings, hooks) => {
        const planning = startPlanning(settings, hooks);
        t.teardown(() => planning.close());
        return use(await planning.project(await planning.userCloud(), owner));
      },
      '',
      { storage: 'destroy', ...options },
    );
  return {
    ...world,
    withProject,
    planOf: async (owner, options = {}) => (await withProject(owner, options)).plan,
    run: (owner, options = {}) =>
      world.drive((_, settings, hooks) => tearDown(byMarks(owner, []), clusterChart, settings, hooks), '', {
        storage: 'destroy',
        patienceMs: 3000,
        ...options,
      }),
  };
}

const doomed = ({ entries }) => [...entries.values()].filter(({ action }) => action === 'delete');
const only =
  (target, finding = {}) =>
  (resource) =>
    keyOf(resource) === keyOf(target) && finding;

/** One of each kind that can be claimed. */
async function samplesOf({ planOf }) {
  const all = doomed(await planOf(greedy(KIND_NAMES))).map(({ resource }) => resource);
  return KIND_NAMES.map((name) => all.find(({ kind }) => kind === name) ?? { missing: name });
}

test.serial('the sample project has every kind, and each says whether one item exists', async (t) => {
  const world = await sampleProject(t);
  const samples = await samplesOf(world);
  t.deepEqual(
    samples.flatMap(({ missing }) => missing ?? []),
    [],
  );
  await world.withProject(greedy(KIND_NAMES), {}, async ({ cloud }) => {
    for (const item of samples) {
      const absent = { ...item, id: 'absent', routerId: 'absent' };
      t.deepEqual(
        [await kindOf(item).exists(cloud, item), await kindOf(item).exists(cloud, absent)],
        [true, false],
        item.kind,
      );
    }
  });
});

test.serial('--keep and unmoor-keep spare every kind', async (t) => {
  const world = await sampleProject(t);
  const samples = await samplesOf(world);
  const spared = (plan, some) => some.filter((item) => plan.entries.get(keyOf(item)).action !== 'keep');
  for (const item of samples)
    t.deepEqual(spared(await world.planOf(greedy([item.kind]), { keep: [item.id] }), [item]), []);

  const markable = samples.filter((item) => kindOf(item).stamp);
  await world.withProject(greedy(KIND_NAMES), {}, async ({ cloud }) => {
    for (const item of markable)
      for (const write of kindOf(item).stamp(item, [['unmoor-keep', 'yes']])) await write(cloud);
  });
  for (const item of markable) t.deepEqual(spared(await world.planOf(greedy([item.kind])), [item]), []);
});

test.serial(
  'no data is deleted without the choice, whatever the verdict, and none with --release-storage',
  async (t) => {
    const world = await sampleProject(t);
    const dataKinds = KIND_NAMES.filter((name) => kindNamed(name).data);
    const calm = world.sandbox.intercept(({ method, query }) =>
      method === 'DELETE' || query.has('bulk-delete') ? answer(403) : undefined,
    );
    await world.run(greedy(dataKinds, () => ({ stamp: true })));
    calm();
    for (const verdict of ['marked', 'stamped']) {
      for (const storage of [undefined, 'release']) {
        const owner = { ...greedy(dataKinds, () => ({ verdict })), releaseMetadata: { mark: '' } };
        const plan = await world.planOf(owner, { storage });
        t.deepEqual(doomed(plan), []);
        t.is(plan.refusals.length, storage ? 0 : 1);
      }
    }
    t.true(doomed(await world.planOf(greedy(dataKinds))).length >= dataKinds.length);
  },
);

test.serial(
  "nothing is claimed of another project's, of a kind that the owner does not name, or called default",
  async (t) => {
    const world = await sampleProject(t, { ignoreFilters: true });
    await furnish((await world.neighbour()).tenant);
    const { env } = await world.asAdmin();
    const plan = await world.planOf(greedy(KIND_NAMES), { env });
    t.true([...plan.view.inventory.everything()].some(({ projectId }) => projectId !== world.projectId));
    t.deepEqual(
      doomed(plan).filter(({ resource }) => resource.projectId !== world.projectId || resource.name === 'default'),
      [],
    );
    t.deepEqual(
      [...new Set(doomed(await world.planOf(greedy(['image']))).map(({ resource }) => resource.kind))],
      ['image'],
    );
  },
);

test.serial('an owner that names one kind sees the same holders as one that lists them all', async (t) => {
  const world = await sampleProject(t);
  // Only a run that lists secrets shows the key that goes with a volume.
  const standings = ({ entries }) =>
    [...entries.values()]
      .filter(({ via, resource }) => !via || resource.kind !== 'secret')
      .map(({ key, standing }) => [key, standing.is, standing.holds?.map(({ by }) => keyOf(by))]);
  // A PTR record holds its floating IP only for an owner that unsets it.
  for (const name of KIND_NAMES.filter((one) => one !== 'floating-ip')) {
    const ofKind = ({ kind }) => kind === name && {};
    const [narrow, wide] = [await world.planOf(greedy([name], ofKind)), await world.planOf(greedy(KIND_NAMES, ofKind))];
    t.deepEqual(standings(narrow), standings(wide), name);
  }
});

test.serial('a held resource never becomes free because a service cannot be listed', async (t) => {
  const world = await sampleProject(t);
  const owners = KIND_NAMES.map((name) => greedy([name]));
  const freeIn = async (owner, options) =>
    doomed(await world.planOf(owner, options)).flatMap(({ key, standing }) => (standing.is === 'free' ? key : []));
  const optional = new Set(
    KIND_NAMES.map((name) => kindNamed(name).service).filter((one) => !['compute', 'network'].includes(one)),
  );
  for (const owner of owners) {
    const free = await freeIn(owner);
    const blind = await freeIn(owner, {
      skipServices: [...optional].filter((one) => one !== kindNamed(owner.kinds[0]).service),
    });
    t.deepEqual(
      blind.filter((key) => !free.includes(key)),
      [],
    );
  }
});

test.serial('a link that a deletion cuts leads to a kind that is stamped first, or goes by itself', async (t) => {
  const world = await sampleProject(t);
  const { view, entries } = await world.planOf(greedy(KIND_NAMES), { destroyFloatingIps: true });
  const links = [...entries.values()].flatMap(({ resource: from }) =>
    (kindOf(from).links?.(from, view) ?? []).map((link) => ({ from, ...link })),
  );
  const isSafe = ({ from, to, action, implicit, stamp }) =>
    action !== 'delete' || implicit || (stamp && kindOf(to).stamp) || view.holdsOn(from).some(({ by }) => by === to);
  t.true(links.length > 5);
  t.deepEqual(
    links.filter((link) => !isSafe(link)),
    [],
  );
});

for (const name of KIND_NAMES) {
  test.serial(`a ${name} that cannot be deleted is stamped, or else its link stays`, async (t) => {
    const world = await sampleProject(t);
    const item = (await samplesOf(world)).find(({ kind }) => kind === name);
    const link = await world.tenant.port({ name: 'the link' });
    const finding = (resource) => (resource.id === link ? {} : only(item, { stamp: true })(resource));
    world.sandbox.intercept((request) => {
      const removes =
        ['DELETE', 'PATCH'].includes(request.method) ||
        /remove_|^\/groups\//.test(request.path) ||
        request.query.has('bulk-delete');
      return isWrite(request) && removes && !request.path.includes(link) ? answer(403) : undefined;
    });
    t.is((await world.run(greedy([name, 'port'], finding))).outcome, 'stuck');
    const now = (await world.planOf(greedy([name]))).view.inventory.get(name, item.id);
    const canBeStamped = !!kindNamed(name).stamp;
    t.deepEqual(
      [stampsOn(now), !!(await world.tenant.get('port', link))],
      [canBeStamped ? ['toy'] : [], !canBeStamped],
    );
  });
}
