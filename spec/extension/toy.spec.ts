import test from 'ava';
import { tearDown } from '../../cli/library/tear-down.js';
import { byMarks } from '../../lib/engine/planning.js';
import { addKind, kindNamed } from '../../lib/kinds/index.js';
import { openshiftCluster } from '../../lib/owners/openshift/owner.js';
import { clusterChart } from '../../statecharts/cluster.js';
import { answer, inProcess } from '../support/in-process.js';
import { entryFor, idsIn, outcomeFor, sorted } from '../support/scene.js';
import { team } from './toy.js';

const BLUE = { team: 'blue' };

/** A sandbox whose Cinder also has leases. It would delete a leased volume without complaint. */
async function withLeases(t) {
  const world = await inProcess(t);
  const service = { leases: new Map(), isDown: false };
  world.sandbox.intercept(({ method, path }) => {
    const [, collection, id] = path.split('/');
    if (collection !== 'leases') return undefined;
    if (service.isDown) return answer(503);
    if (!id) return answer(200, { leases: [...service.leases.values()] });
    const lease = service.leases.get(id);
    if (method === 'DELETE') service.leases.delete(id);
    return lease ? answer(200, { lease }) : answer(404);
  });
  return {
    ...world,
    service,
    lease: (id, volume, metadata = {}) =>
      service.leases.set(id, { id, project_id: world.projectId, volume_id: volume, metadata }),
    run: (owner) =>
      world.drive((_, options, hooks) => tearDown(byMarks(owner, []), clusterChart, options, hooks), '', {
        storage: 'destroy',
        patienceMs: 5000,
      }),
  };
}

test.serial('an added owner is torn down, with an added kind before what that holds', async (t) => {
  const { tenant, service, lease, run, writes } = await withLeases(t);
  lease('theirs', await tenant.volume({ metadata: { team: 'red' } }), { team: 'red' });
  const before = await idsIn(tenant);
  const volume = await tenant.volume({ metadata: BLUE });
  await tenant.server({ metadata: BLUE, rootVolume: true });
  lease('ours', volume, BLUE);

  const report = await run(team('blue'));
  t.deepEqual([report.outcome, outcomeFor(report, 'ours')], ['done', 'delete done']);
  t.deepEqual(await idsIn(tenant), before);
  t.deepEqual([...service.leases.keys()], ['theirs']);
  const paths = writes().map(({ path }) => path);
  t.true(paths.indexOf('/leases/ours') < paths.indexOf(`/volumes/${volume}`));
});

test.serial('an added kind holds for an owner that does not name it', async (t) => {
  const { tenant, lease, run } = await withLeases(t);
  const before = await idsIn(tenant);
  const [leased] = [await tenant.volume({ metadata: BLUE }), await tenant.volume({ metadata: BLUE })];
  lease('theirs', leased);

  const report = await run({ ...team('blue'), kinds: ['volume'] });
  t.is(report.outcome, 'stuck');
  t.like(entryFor(report, leased), {
    holders: [{ kind: 'lease', id: 'theirs', how: 'leased by', ours: false }],
    freeWith: ['openstack lease delete theirs --os-region-name RegionOne'],
  });
  t.deepEqual(await idsIn(tenant), sorted(before, leased));
});

test.serial(
  'while an added kind cannot be listed, all that it might hold stays, and the rest is deleted',
  async (t) => {
    const { tenant, service, run } = await withLeases(t);
    const before = await idsIn(tenant);
    const volume = await tenant.volume({ metadata: BLUE });
    await tenant.server({ metadata: BLUE });
    service.isDown = true;

    const report = await run({ ...team('blue'), kinds: ['server', 'volume'] });
    t.is(report.outcome, 'stuck');
    t.regex(entryFor(report, volume).reason, /^leases cannot be listed/);
    t.deepEqual(await idsIn(tenant), sorted(before, volume));
  },
);

test.serial("an added kind is not a cluster's, even with its mark", async (t) => {
  const { tenant, service, lease, run } = await withLeases(t);
  const metadata = { openshiftClusterID: 'shop-x7k2p' };
  const server = await tenant.server({ metadata });
  lease('marked', await tenant.volume(), metadata);

  t.is((await run(openshiftCluster('shop-x7k2p'))).outcome, 'done');
  t.falsy(await tenant.get('server', server));
  t.true(service.leases.has('marked'));
});

test.serial('a kind cannot be replaced', (t) => {
  t.throws(() => addKind('volume', kindNamed('lease')), { message: 'there is a kind called volume already' });
});
