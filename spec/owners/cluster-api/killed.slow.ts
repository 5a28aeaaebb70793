import test from 'ava';
import { capoBuilder, DEMO } from '../../support/cluster-api-scene.js';
import { holdings } from '../../support/cluster-scene.js';
import { killAfter } from '../../support/kill.js';
import { addHeatCluster, MAGNUM } from '../magnum/world.js';
import { CLUSTER_API } from './scenarios.js';
import { clusterWorld, resumeOf } from './world.js';

const borrowing = async ({ tenant }, providerName = 'kubernetes', name = DEMO) =>
  capoBuilder(tenant, name, providerName).whole(await tenant.homeNetwork(), { rootVolume: true });

const SCENES = {
  'a Cluster API cluster on a borrowed network': async (world) => (await borrowing(world), CLUSTER_API),
  async 'a Cluster whose controllers work'(world) {
    world.management.adopt(await borrowing(world));
    return [...CLUSTER_API, '--context', 'memory'];
  },
  async 'a Cluster whose controllers are dead'(world) {
    world.management.adopt(await borrowing(world));
    world.management.isAlive = false;
    return [...CLUSTER_API, '--context', 'memory', '--force'];
  },
  "a cluster of Magnum's Heat driver": async ({ tenant }) => (
    await addHeatCluster(tenant),
    ['destroy-cluster', '--magnum', MAGNUM]
  ),
};

for (const [title, build] of Object.entries(SCENES)) {
  test.serial(`stopped after each write in turn, ${title} goes in a second run with no memory`, async (t) => {
    const world = await clusterWorld(t, { with: ['magnum'], without: ['swift', 'manila', 'barbican', 'designate'] });
    const { tenant, run, sandbox, clock, management } = world;
    await tenant.homeRouter();
    const before = await holdings(tenant);
    let [report, limit] = [undefined, 0];
    do {
      const command = [...(await build(world)), '--destroy-storage'];
      clock.tick(20_000);
      report = await killAfter(sandbox, ++limit, (signal) => run(command, { signal }));
      const { outcome, reason } = await run(resumeOf(report));
      t.is(outcome, 'done', `after write ${limit}: ${reason}`);
      t.deepEqual([await holdings(tenant), management.all()], [before, []], `after write ${limit}`);
    } while (report.outcome === 'interrupted');
    t.true(limit > 5);
  });
}

test.serial(
  'stopped after each write to the management cluster in turn, --force finishes in a second run',
  async (t) => {
    const world = await clusterWorld(t, { without: ['swift', 'manila', 'barbican', 'designate'] });
    const { tenant, run, management } = world;
    await tenant.homeRouter();
    const before = await holdings(tenant);
    const command = [...CLUSTER_API, '--destroy-storage', '--context', 'memory', '--force', '--patience', '15s'];
    management.isAlive = false;
    let [outcome, limit] = ['', 0];
    do {
      management.adopt(await borrowing(world));
      const killed = new AbortController();
      let left = ++limit;
      management.api.afterWrite = () => {
        if (--left !== 0) return;
        killed.abort();
        throw new Error('killed');
      };
      ({ outcome } = await run(command, { signal: killed.signal }));
      management.api.afterWrite = () => undefined;
      t.is((await run(command)).outcome, 'done', `after write ${limit}`);
      t.deepEqual([await holdings(tenant), management.all()], [before, []], `after write ${limit}`);
    } while (outcome === 'interrupted');
    t.true(limit > 8);
  },
);
