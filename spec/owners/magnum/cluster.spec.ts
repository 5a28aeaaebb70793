import test from 'ava';
import { capoBuilder } from '../../support/cluster-api-scene.js';
import { clusterBuilder, holdings } from '../../support/cluster-scene.js';
import { outcomeFor } from '../../support/scene.js';
import { clusterWorld, resumeOf } from '../cluster-api/world.js';
import { addHeatCluster, addRecord, MAGNUM } from './world.js';

const DESTROY = ['destroy-cluster', '--magnum', 'k8s', '--destroy-storage'];
const magnumWorld = (t) => clusterWorld(t, { with: ['magnum'] });
const askedOf = (writes, service: string) => writes().filter((one) => one.service === service).length;

for (const status of ['CREATE_COMPLETE', 'DELETE_FAILED']) {
  test.serial(`Magnum deletes a cluster in ${status}, and we delete its Service and its volume`, async (t) => {
    const { tenant, run, writes } = await magnumWorld(t);
    const before = await holdings(tenant);
    await addHeatCluster(tenant, { status });
    const report = await run(DESTROY);
    t.deepEqual([report.outcome, outcomeFor(report, MAGNUM)], ['done', 'delete done']);
    t.deepEqual(await holdings(tenant), before);
    t.is(askedOf(writes, 'orchestration'), 0);
  });
}

test.serial("Magnum is not asked while the user's server is in Heat's way, even with --force", async (t) => {
  const { tenant, run, writes } = await magnumWorld(t);
  await tenant.server({ name: 'jump', network: (await addHeatCluster(tenant)).network });
  const { outcome, reason } = await run([...DESTROY, '--force']);
  t.deepEqual([outcome, askedOf(writes, 'container-infra')], ['stuck', 0]);
  t.regex(reason, /Magnum was not asked .*held by server "jump"/);
});

test.serial('Magnum is not asked if it would delete a kept balancer, or if the name is not clear', async (t) => {
  const { tenant, run, writes, neighbour, asAdmin } = await magnumWorld(t);
  const { balancer } = await addHeatCluster(tenant);
  t.regex((await run([...DESTROY, '--keep', balancer])).refusals.join(), /Magnum would delete load balancer/);
  t.regex((await run(['destroy-cluster', MAGNUM, '--destroy-storage'])).refusals.join(), /--magnum 5d1b3c2e/);
  const other = MAGNUM.replace('5', '6');
  await addRecord((await neighbour()).tenant, 'kube-zzzzz', { uuid: other });
  t.regex((await run(['destroy-cluster', '--magnum', other], await asAdmin())).reason, /is in project/);
  await addRecord(tenant, 'kube-yyyyy', { uuid: MAGNUM.replace('5', '7') });
  t.regex((await run(DESTROY)).reason, /could be .* Give the UUID/);
  t.deepEqual(writes(), []);
});

for (const [driver, name, namespace, providerName] of [
  ['vexxhost', 'kube-x7k2p', 'magnum-system', MAGNUM],
  ['Helm', 'k8s-abcdefghijkl', 'magnum-0123', 'k8s-abcdefghijkl'],
]) {
  test.serial(
    `the record of the ${driver} driver leads to its Cluster API cluster, which --force removes`,
    async (t) => {
      const { tenant, run, sandbox } = await magnumWorld(t);
      await capoBuilder(tenant, { namespace, name: `${name}2` }, 'another').whole();
      const before = await holdings(tenant);
      const capo = capoBuilder(tenant, { namespace, name }, providerName);
      const { server } = await capo.whole();
      await capo.csiVolume();
      if (driver === 'vexxhost') await clusterBuilder(tenant, name).serverGroup('default-worker');
      await addRecord(tenant, name);
      const stuck = await run(DESTROY);
      t.regex(stuck.reason, /Magnum has made no progress .*DELETE_IN_PROGRESS.*--force/);
      t.truthy(await tenant.get('server', server));
      t.regex((await run([...DESTROY, '--force'])).reason, /the cloud is clean, but Magnum/);
      t.deepEqual(await holdings(tenant), before);

      // With the record gone, the printed command still finds what is left.
      await capo.whole();
      sandbox.intercept(({ service, path }) =>
        service === 'container-infra'
          ? Response.json({ clusters: [] }, { status: path.endsWith('detail') ? 200 : 404 })
          : undefined,
      );
      t.is((await run(resumeOf(stuck))).outcome, 'done');
      t.deepEqual(await holdings(tenant), before);
    },
  );
}

test.serial("with no record, a name that only ends like another cluster's takes nothing", async (t) => {
  const { tenant, run, writes } = await magnumWorld(t);
  for (const name of ['big-demo', 'big-my-applications'])
    await capoBuilder(tenant, { namespace: 'prod', name }).whole();
  const destroy = (name: string) =>
    run(['destroy-cluster', '--magnum', MAGNUM, '--provider-name', name, '--destroy-storage']);
  t.regex((await destroy('demo')).reason, /Magnum does not give its clusters names like demo/);
  t.is((await destroy('my-applications')).outcome, 'done');
  t.deepEqual(writes(), []);
});
