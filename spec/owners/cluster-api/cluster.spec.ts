import test from 'ava';
import { addService, capoBuilder, DEMO } from '../../support/cluster-api-scene.js';
import { CLUSTER, clusterBuilder, csiMark, holdings } from '../../support/cluster-scene.js';
import { answer } from '../../support/in-process.js';
import { listExtra } from '../../support/project-scene.js';
import { entryFor, outcomeFor } from '../../support/scene.js';
import { CLUSTER_API, scenarios } from './scenarios.js';
import { clusterWorld } from './world.js';

const DESTROY = [...CLUSTER_API, '--destroy-storage'];
const written = (name: string) => `Created by cluster-api-provider-openstack cluster ${name}`;
const planOf = (run, ...more: string[]) => run([...DESTROY, '--dry-run', ...more]);

for (const [title, scenario] of Object.entries(scenarios))
  test.serial(title, async (t) => scenario(t, await clusterWorld(t)));

test.serial('what may be ours and has no link keeps the run from being done, until it is kept', async (t) => {
  const { tenant, run } = await clusterWorld(t);
  const capo = capoBuilder(tenant);
  await capo.whole();
  const detached = await capo.csiVolume();
  const description = 'provisioned-by=manila.csi.openstack.org';
  const { share } = await tenant.must('sharev2', 'POST', '/shares', { share: { description } });
  const unrelated = await capoBuilder(tenant, DEMO, 'another').csiVolume();
  const report = await run(DESTROY);
  t.deepEqual([report.outcome, outcomeFor(report, unrelated)], ['stuck', 'keep done']);
  t.deepEqual([outcomeFor(report, detached), outcomeFor(report, share.id)], ['keep left', 'keep left']);
  t.regex(entryFor(report, detached).reason, new RegExp(`calls itself "kubernetes".*--keep ${detached}`));
  t.is((await run([...DESTROY, '--keep', detached, '--keep', share.id])).outcome, 'done');
  t.is((await run([...CLUSTER_API, '--release-storage'])).outcome, 'done');
  t.truthy(await tenant.get('volume', detached));
});

test.serial("a balancer is not ours by our subnet or an address, if its members are another's", async (t) => {
  const { tenant, run, clock } = await clusterWorld(t);
  const capo = capoBuilder(tenant);
  const { network, subnet, port, group } = await capo.whole();
  const guest = await capoBuilder(tenant, { ...DEMO, name: 'guest' }).machine(network);
  const theirs = await addService(tenant, 'kubernetes', subnet, [guest.port]);
  const mixed = await addService(tenant, 'kubernetes', subnet, [guest.port, port]);

  // A balancer of a cluster that has gone, whose member's address one of our nodes has taken since.
  await tenant.homeRouter();
  const home = await tenant.homeNetwork();
  const old = await tenant.port();
  const { fixed_ips } = await tenant.get('port', old);
  const stale = await addService(tenant, 'kubernetes', home.subnet, [old]);
  await tenant.delete('port', old);
  clock.tick(60_000);
  await tenant.create('port', {
    network_id: home.network,
    fixed_ips,
    description: written('demo'),
    security_groups: [group],
  });

  const plan = await planOf(run);
  t.deepEqual(
    [theirs, mixed, stale].flatMap(({ balancer, address }) => [outcomeFor(plan, balancer), outcomeFor(plan, address)]),
    ['undefined undefined', 'undefined undefined', 'keep left', 'keep left', 'keep left', 'keep left'],
  );
});

test.serial("another cluster's balancer on our subnet, and its volume on our node, stay", async (t) => {
  const { tenant, run } = await clusterWorld(t);
  const { subnet, server } = await capoBuilder(tenant).whole();
  const prod = capoBuilder(tenant, { ...DEMO, name: 'prod' }, 'prod');
  await prod.csiVolume((await prod.machine((await tenant.homeNetwork()).network)).server);
  const lent = await prod.csiVolume(server);
  // The provider records a node beyond a router as on the balancer's own subnet.
  const listeners = [{ default_pool: { members: [{ subnet_id: subnet, address: '192.0.2.7' }] } }];
  const { balancer } = await addService(tenant, 'kubernetes', subnet, [], { listeners });
  const plan = await planOf(run);
  t.deepEqual([outcomeFor(plan, lent), outcomeFor(plan, balancer)], ['keep planned', 'keep left']);
});

test.serial('neither a likely server group nor the word kubernetes makes an OpenShift cluster', async (t) => {
  const { tenant, run, writes } = await clusterWorld(t);
  await capoBuilder(tenant, DEMO, 'demo').whole();
  await clusterBuilder(tenant, 'demo').serverGroup('worker');
  await capoBuilder(tenant).csiVolume();
  t.regex((await run(['destroy-cluster', 'demo', '--destroy-storage'])).refusals.join(), /--cluster-api team-a\/demo/);
  t.deepEqual((await run(['destroy-cluster', 'kubernetes', '--destroy-storage'])).resources, []);
  t.deepEqual(writes(), []);
});

test.serial('a cluster whose own deletion has hung, with its nodes gone, is finished', async (t) => {
  const { tenant, run, clock } = await clusterWorld(t);
  const before = await holdings(tenant);
  const capo = capoBuilder(tenant);
  const { network, subnet } = await capo.network();
  const port = await capo.port(network, 'demo-md-0');
  await addService(tenant, 'kubernetes', subnet, [port]);
  await clusterBuilder(tenant, 'kubernetes').serviceGroup();
  await tenant.delete('port', port);
  clock.tick(20_000);
  t.is((await run(CLUSTER_API)).outcome, 'done');
  t.deepEqual(await holdings(tenant), before);
});

test.serial('while Octavia cannot be listed, the ports stay that tie its balancers to the cluster', async (t) => {
  const { tenant, run, sandbox } = await clusterWorld(t);
  await tenant.homeRouter();
  const before = await holdings(tenant);
  await capoBuilder(tenant).whole(await tenant.homeNetwork());
  const calm = sandbox.intercept(({ service }) => (service === 'load-balancer' ? answer(403) : undefined));
  t.is((await run(DESTROY)).outcome, 'stuck');
  calm();
  t.is((await run(DESTROY)).outcome, 'done');
  t.deepEqual(await holdings(tenant), before);
});

test.serial('marks that show two clusters, or an OpenShift one, are refused', async (t) => {
  const { tenant, run, writes } = await clusterWorld(t);
  const { network } = await capoBuilder(tenant).whole();
  const twin = capoBuilder(tenant, { namespace: 'team', name: 'a-demo' });
  const { server } = await twin.machine(network);
  t.regex((await run(DESTROY)).refusals.join(), /team-a\/demo and team\/a-demo write the same marks/);
  t.regex((await planOf(run, '--keep', server)).refusals.join(), /write the same marks/);
  await twin.network();
  t.regex((await run([...DESTROY, '--keep', server])).refusals.join(), /two clusters: .* more than one router/);

  await capoBuilder(tenant, { namespace: 'openshift-machine-api', name: CLUSTER }).machine(network);
  const report = await run(['destroy-cluster', '--cluster-api', `openshift-machine-api/${CLUSTER}`]);
  t.regex(report.refusals.join(), new RegExp(`run: unmoor destroy-cluster ${CLUSTER}`));
  t.deepEqual(writes(), []);
});

test.serial(
  "a port has only its cluster's bare name, so a group or a network must say which cluster that is",
  async (t) => {
    const { tenant, run } = await clusterWorld(t);
    const { network: own } = await capoBuilder(tenant).whole();
    const { network } = await tenant.homeNetwork();
    const bare = async (name: string, mark: string, on = network) =>
      tenant.server({
        name,
        ports: [await tenant.port({ name: `${name}-0`, description: written(mark), network: on })],
      });
    const namesake = await capoBuilder(tenant, { namespace: 'team-b', name: 'demo' }).machine(own);
    const likeOurHandle = await capoBuilder(tenant, { namespace: 'default', name: 'team-a-demo' }).machine(network);
    const inDoubt = [
      await bare('demo-md-1', 'demo'),
      await bare('demo-md-2', 'demo', own),
      await bare('team-a-demo-md-0', 'team-a-demo'),
    ];
    const older = await bare('demo-md-3', 'team-a-demo');
    const plan = await planOf(run);
    t.deepEqual([entryFor(plan, namesake.server), entryFor(plan, likeOurHandle.server)], [undefined, undefined]);
    t.deepEqual(
      [...inDoubt, older].map((id) => outcomeFor(plan, id)),
      ['keep left', 'keep left', 'keep left', 'delete planned'],
    );
  },
);

test.serial('a provider name that another cluster uses too is refused', async (t) => {
  const { tenant, run } = await clusterWorld(t);
  await capoBuilder(tenant, { namespace: 'team-b', name: 'demo' }, 'demo').whole();
  const { refusals } = await run([...DESTROY, '--provider-name', 'demo']);
  t.regex(refusals.join(), /Another cluster may call itself "demo" too: .* of cluster team-b-demo/);
});

for (const [builder, metadata, advice] of [
  ['kops', { KubernetesCluster: 'demo' }, /kops delete cluster demo/],
  ['Gardener', { 'kubernetes.io-cluster-demo': '1' }, /Delete its Shoot/],
  ['an unknown builder', {}, /another builder: volume .* serves server "node"/],
]) {
  test.serial(`the name of a cluster of ${builder} is not taken for an infra id`, async (t) => {
    const { tenant, run } = await clusterWorld(t);
    const add = () => tenant.volume({ metadata: csiMark('demo') });
    await add();
    await tenant.server({ name: 'node', metadata, volumes: [await add()] });
    t.regex((await run(['destroy-cluster', 'demo', '--destroy-storage'])).refusals.join(), advice);
  });
}

test.serial("a machine's own disks go, even if it never booted, but not those of a namesake", async (t) => {
  const { tenant, run, clock } = await clusterWorld(t);
  const [capo, other] = [capoBuilder(tenant), capoBuilder(tenant, { namespace: 'team-b', name: 'demo' })];
  const { network } = await tenant.homeNetwork();
  await other.port(network, 'demo-bastion');
  await capo.port(network, 'demo-bastion');
  await capo.port(network, 'demo-md-1');
  const { server } = await capo.machine(network, { machine: 'demo-cp' });
  const disks = [await capo.disk('demo-md-1'), await capo.disk('demo-cp', 'etcd'), await other.disk('demo-bastion')];
  clock.tick(5000);
  await tenant.attach(server, disks[1], { deleteOnTermination: true });
  t.regex((await run(CLUSTER_API)).refusals.join(), /Data is at stake: volume "demo-cp-etcd"/);
  t.is((await run(DESTROY)).outcome, 'done');
  t.deepEqual(
    (await tenant.list('volume')).map(({ id }) => id),
    [disks[2]],
  );
});

test.serial("a server is not ours by a port that it only borrowed, and the janitor's keep mark holds", async (t) => {
  const { tenant, run } = await clusterWorld(t);
  const capo = capoBuilder(tenant);
  const { network, server } = await capo.whole();
  const jumpHost = await tenant.server({ name: 'demo', ports: [await capo.port(network, 'demo-md-9')] });
  const kept = await capo.csiVolume(server, { 'janitor.capi.azimuth-cloud.com/keep': 'true' });
  const report = await run(DESTROY);
  t.deepEqual([report.outcome, outcomeFor(report, kept)], ['stuck', 'keep done']);
  t.deepEqual(
    (await tenant.list('server')).map(({ id }) => id),
    [jumpHost],
  );
});

test.serial("CSI's backups and share snapshots, and an Ingress's secret, go with --destroy-storage", async (t) => {
  const { tenant, run } = await clusterWorld(t);
  const { volume } = await capoBuilder(tenant).whole();
  await tenant.must('volume', 'POST', '/backups', { backup: { volume_id: volume, metadata: csiMark('kubernetes') } });
  const metadata = { 'manila.csi.openstack.org/cluster': 'demo' };
  const { share } = await tenant.must('sharev2', 'POST', '/shares', { share: { metadata } });
  const snapshot = { share_id: share.id, description: 'snapshotted-by=manila.csi.openstack.org' };
  await tenant.must('sharev2', 'POST', '/snapshots', { snapshot });
  for (const name of ['demo', 'demo_2'])
    await tenant.must('key-manager', 'POST', '/v1/secrets', { name: `kube_ingress_${name}_shop_web_tls` });
  t.is((await run([...DESTROY, '--provider-name', 'demo'])).outcome, 'done');
  const left = await Promise.all(['backup', 'share', 'secret'].map((kind) => listExtra(tenant, kind)));
  t.deepEqual(
    left.flat().map(({ name }) => name),
    ['kube_ingress_demo_2_shop_web_tls'],
  );
});

test.serial("what OpenShift never tagged, and its providers' older and renamed balancers, go too", async (t) => {
  const { tenant, run, clock } = await clusterWorld(t);
  await tenant.homeRouter();
  const lent = await tenant.floatingIp({
    description: `Floating IP for Kubernetes ingress web in namespace shop from cluster ${CLUSTER}`,
  });
  const before = await holdings(tenant);
  clock.tick(60_000);
  const cluster = clusterBuilder(tenant);
  const { network, subnet } = await cluster.network();
  await cluster.router(subnet);
  const inTree = `a${'0'.repeat(31)}`;
  const tags = ['kubernetes', CLUSTER].map((name) => `kube_service_${name}_shop_old`);
  await tenant.balancer(subnet, { name: inTree, description: `Kubernetes external service ${inTree}`, tags });
  const renamed = `kube_service_${CLUSTER}_shop_web`;
  await addService(tenant, 'kubernetes', (await tenant.homeNetwork()).subnet, [], { name: renamed, tags: [renamed] });
  const description = `Kubernetes Ingress web in namespace shop from cluster ${CLUSTER}, version: 7`;
  await tenant.update('floating-ip', lent, { port_id: (await tenant.balancer(subnet, { description })).port });
  await tenant.create('port', { network_id: network, device_owner: 'compute:kuryr' });
  await tenant.create('port', {
    network_id: network,
    device_owner: 'OpenShiftEgressIP',
    device_id: 'OpenShiftEgressIP_gone',
  });
  await tenant.create('network', { description: `openshiftClusterID=${CLUSTER}` });
  await tenant.floatingIp({ description: `${CLUSTER}-bootstrap-fip` });
  await cluster.serverGroup('master-az1');
  const capo = capoBuilder(tenant, { namespace: 'openshift-machine-api', name: CLUSTER });
  await tenant.port({ network, description: written(`openshift-machine-api-${CLUSTER}`) });
  await capo.disk(`${CLUSTER}-master-abcde-0`);
  await tenant.create('volume', {
    size: 1,
    name: `${CLUSTER}-master-0`,
    description: 'Created By OpenShift Installer',
  });
  clock.tick(60_000);
  const volume = await tenant.volume({ metadata: csiMark(CLUSTER) });
  await tenant.create('snapshot', { volume_id: volume, description: 'Created by OpenStack Cinder CSI driver' });
  t.is((await run(['destroy-cluster', CLUSTER, '--destroy-storage'])).outcome, 'done');
  t.deepEqual(await holdings(tenant), before);
});
