import test from 'ava';
import * as unmoor from 'unmoor';
import { nearMatches } from '../../lib/near-matches.js';
import { addRecord } from '../owners/magnum/world.js';
import { capoBuilder } from '../support/cluster-api-scene.js';
import { clusterBuilder } from '../support/cluster-scene.js';
import { listeningProject } from '../support/juju-world.js';
import { createStack } from '../support/stack-scene.js';

test('a slip of a letter or two, of case, or a missing suffix is near, and another word is not', (t) => {
  const names = ['production', 'ocp-a1b2c', 'web', 'db', 'Shop'];
  const near = (typed: string) => nearMatches(typed, names);
  t.deepEqual(['prodcution', 'ocp', 'shop', 'staging', 'web'].map(near), [
    ['production'],
    ['ocp-a1b2c'],
    ['Shop'],
    [],
    [],
  ]);
});

test('a mistyped stack, cluster or tag is done with nothing, and names what is near', async (t) => {
  const { tenant, env, writes } = await listeningProject(t, { with: ['magnum'] });
  await createStack(tenant, 'shop', { template: { resources: {} } });
  await clusterBuilder(tenant).network();
  await capoBuilder(tenant, { namespace: 'team', name: 'demo' }).network();
  await addRecord(tenant, 'kube-abcde');
  await tenant.volume({ metadata: { job: '4711', key: 'not-for-a-log' } });
  for (const [report, near] of [
    [await unmoor.destroyStack('shpo', { env }), '"shop"'],
    [await unmoor.destroyCluster('ocp-a1b2', { env }), '"ocp-a1b2c"'],
    [await unmoor.destroyCluster({ clusterApi: 'team/dmeo' }, { env }), '"team/demo"'],
    [await unmoor.destroyCluster({ magnum: 'k9s' }, { env }), '"k8s"'],
    [await unmoor.destroyTagged('jbo=4711', { env }), '"job=4711"'],
  ]) {
    t.is(report.outcome, 'done', report.reason);
    t.true(unmoor.explain(report).includes(`Did you mean ${near}?`), unmoor.explain(report));
  }
  t.deepEqual((await unmoor.destroyTagged('key', { env })).notes, []);
  t.deepEqual(writes(), []);
});
