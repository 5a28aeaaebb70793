import test from 'ava';
import { listExtra } from '../../support/project-scene.js';
import {
  AWKWARD_NAMES,
  CLUSTER,
  clusterBuilder,
  holdings,
  joinRouter,
  LOOK_ALIKE,
} from '../../support/cluster-scene.js';
import { answer } from '../../support/in-process.js';
import { addModel, entryFor, MODEL, outcomeFor } from '../../support/scene.js';
import { scenarios } from './scenarios.js';
import { clusterInProcess } from './support.js';

for (const [title, scenario] of Object.entries(scenarios)) {
  test.serial(title, async (t) => scenario(t, await clusterInProcess(t)));
}

test.serial('a first listing that takes longer than the patience does not use it up', async (t) => {
  const { cluster, destroy, sandbox, clock } = await clusterInProcess(t);
  await cluster.port((await cluster.network()).network, 'api-port', [await cluster.group()]);
  const stop = sandbox.intercept(({ path }) => {
    if (path !== '/v2.0/ports') return;
    stop();
    clock.tick(3000);
  });
  sandbox.intercept(({ method }) => void (method === 'DELETE' && clock.tick(900)));
  t.is((await destroy({ patienceMs: 2000 })).outcome, 'done');
});

test.serial("the cluster's share is deleted with --destroy-storage, and no other", async (t) => {
  const { tenant, destroy } = await clusterInProcess(t, { pageSize: 1 });
  const add = async (id) =>
    (
      await tenant.must('sharev2', 'POST', '/shares', {
        share: { metadata: { 'manila.csi.openstack.org/cluster': id } },
      })
    ).share.id;
  const [theirs, ours] = [await add(LOOK_ALIKE), await add(CLUSTER)];
  const ids = async () => (await listExtra(tenant, 'share')).map(({ id }) => id);
  t.is((await destroy({ storage: 'release' })).outcome, 'done');
  t.deepEqual(await ids(), [theirs, ours]);
  t.is((await destroy({ storage: 'destroy' })).outcome, 'done');
  t.deepEqual(await ids(), [theirs]);
});

test.serial('services and extensions that the cloud lacks are skipped', async (t) => {
  const without = ['octavia', 'swift', 'manila', 'cinder', 'trunk', 'router', 'subnet_allocation'];
  const { tenant, cluster, destroy } = await clusterInProcess(t, { without });
  const before = await holdings(tenant);
  await cluster.server(await cluster.port((await cluster.network()).network, 'master-0', [await cluster.group()]));
  const { outcome, skipped } = await destroy();
  t.is(outcome, 'done');
  t.deepEqual(skipped.map(({ service }) => service).sort(), [
    'block-storage',
    'load-balancer',
    'object-store',
    'shared-file-system',
  ]);
  t.deepEqual(await holdings(tenant), before);
});

test.serial('a Swift that refuses us leaves the run unchecked, and the rest goes', async (t) => {
  const { tenant, cluster, destroy, sandbox } = await clusterInProcess(t);
  const { network } = await cluster.network();
  sandbox.intercept(({ service }) => (service === 'object-store' ? answer(403) : undefined));
  const { outcome, unchecked } = await destroy();
  t.deepEqual([outcome, unchecked.map(({ service }) => service)], ['stuck', ['object-store']]);
  t.falsy(await tenant.get('network', network));
  t.is((await destroy({ skipServices: ['object-store'] })).outcome, 'done');
});

for (const without of [[], ['bulk-delete']]) {
  test.serial(
    `a container of many pages is emptied ${without.length ? 'without' : 'with'} bulk deletion`,
    async (t) => {
      const { tenant, cluster, destroy, writes } = await clusterInProcess(t, { without, pageSize: 4 });
      await clusterBuilder(tenant, LOOK_ALIKE).container(AWKWARD_NAMES);
      const before = await holdings(tenant);
      await cluster.container(AWKWARD_NAMES);
      t.is((await destroy({ storage: 'destroy' })).outcome, 'done');
      t.deepEqual(await holdings(tenant), before);
      t.is(writes().filter(({ method }) => method === 'DELETE').length, without.length ? AWKWARD_NAMES.length + 1 : 1);
    },
  );
}

test.serial("without atomic route changes, a route that the user adds meanwhile isn't lost", async (t) => {
  const { tenant, cluster, destroy, sandbox } = await clusterInProcess(t, { without: ['extraroute-atomic'] });
  const router = await tenant.homeRouter();
  await joinRouter(tenant, router, (await cluster.network()).subnet);
  const [ours, added] = ['10.1.0.9', '10.0.0.9'].map((nexthop) => ({ destination: '192.0.2.0/24', nexthop }));
  await tenant.update('router', router, { routes: [ours] });
  const stop = sandbox.intercept(async ({ method, path }) => {
    if (method !== 'PUT' || !path.endsWith(router)) return;
    stop();
    await tenant.update('router', router, { routes: [ours, added] });
  });
  t.is((await destroy()).outcome, 'done');
  t.deepEqual((await tenant.get('router', router)).routes, [added]);
});

test.serial("a pending balancer is waited out, and Octavia's ports are left to it", async (t) => {
  const { cluster, destroy, writes } = await clusterInProcess(t);
  const { network, subnet } = await cluster.network();
  const { id } = await cluster.serviceBalancer(subnet);
  t.is((await destroy()).outcome, 'done');
  t.deepEqual(
    writes().map(({ path, status }) => `${status} ${path}`),
    [`204 /v2/lbaas/loadbalancers/${id}`, `204 /v2.0/subnets/${subnet}`, `204 /v2.0/networks/${network}`],
  );
});

test.serial('a cluster that calls itself kubernetes has only the Services on its own subnet', async (t) => {
  const { tenant, cluster, destroy } = await clusterInProcess(t);
  const unnamed = clusterBuilder(tenant, 'kubernetes');
  await tenant.homeRouter();
  await unnamed.serviceAddress((await unnamed.serviceBalancer((await tenant.homeNetwork()).subnet)).port);
  await tenant.port({ groups: [await unnamed.serviceGroup()] });
  const before = await holdings(tenant);
  const { network, subnet } = await cluster.network();
  await cluster.router(subnet);
  await unnamed.serviceAddress((await unnamed.serviceBalancer(subnet)).port);
  await cluster.port(network, 'worker-0', [await unnamed.serviceGroup()]);
  t.is((await destroy()).outcome, 'done');
  t.deepEqual(await holdings(tenant), before);
});

test.serial("another project's resources stay when filters are ignored, even for an administrator", async (t) => {
  const { neighbour, asAdmin, cluster, destroy } = await clusterInProcess(t, { ignoreFilters: true });
  const { tenant } = await neighbour();
  const twin = clusterBuilder(tenant);
  await Promise.all([twin.serviceBalancer((await twin.network()).subnet), twin.image(), twin.group(), twin.router()]);
  const image = await cluster.image();
  const report = await destroy({ env: (await asAdmin()).env });
  t.deepEqual([report.outcome, report.resources.map(({ id }) => id)], ['done', [image]]);
});

test.serial('an image that is protected, or that a foreign server was booted from, is left', async (t) => {
  const { tenant, cluster, destroy } = await clusterInProcess(t);
  const [guarded, booted] = [await cluster.image({ protected: true }), await cluster.image()];
  const server = await tenant.create('server', { name: 'other', imageRef: booted, flavorRef: '1' });
  const report = await destroy({ patienceMs: 1000 });
  t.deepEqual(
    [guarded, booted].map((id) => outcomeFor(report, id)),
    ['delete left', 'delete left'],
  );
  t.like(entryFor(report, booted).heldBy, [{ id: server }]);
});

test.serial("a Juju model's Service balancer goes with it, and any other is named as a holder", async (t) => {
  const { tenant, destroyModel, asAdmin } = await clusterInProcess(t);
  const { subnet } = await tenant.homeNetwork();
  await tenant.homeRouter();
  const { machines } = await addModel(tenant);
  const named = clusterBuilder(tenant, `kubernetes-${MODEL}`);
  const ours = await named.serviceBalancer(subnet);
  const address = await named.serviceAddress(ours.port);
  const other = await clusterBuilder(tenant, 'kubernetes').serviceBalancer(subnet);
  const { security_groups: groups } = await tenant.get('port', other.port);
  const { group } = machines[0];
  const admin = (await asAdmin()).tenant;
  await admin.update('port', other.port, { security_groups: [...groups, group] });

  const report = await destroyModel({ patienceMs: 15_000 });
  t.is(report.outcome, 'stuck');
  t.deepEqual(
    [ours.id, address].map((id) => outcomeFor(report, id)),
    ['delete done', 'delete done'],
  );
  t.true(entryFor(report, group).heldBy.some(({ id }) => id === other.id));
  t.is((await tenant.get('load-balancer', other.id)).provisioning_status, 'ACTIVE');
});
