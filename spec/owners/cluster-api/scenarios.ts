// These run on the sandbox and on the lab.
import { addService, capoBuilder, DEMO } from '../../support/cluster-api-scene.js';
import { CLUSTER, clusterBuilder, holdings } from '../../support/cluster-scene.js';
import { outcomeFor } from '../../support/scene.js';

export const CLUSTER_API = ['destroy-cluster', '--cluster-api', 'team-a/demo'];
const ALL = '--destroy-storage';

/** The lab takes a while to build a balancer, and adds ports to the project until it has. */
export const untilActive = (tenant) =>
  tenant.until('the balancers are built', async () =>
    (await tenant.list('load-balancer')).every((one) => one.provisioning_status === 'ACTIVE'),
  );

export const scenarios = {
  async 'a cluster goes with its Service and volume, and spares a neighbour that also calls itself kubernetes'(
    t,
    world,
  ) {
    const { tenant, run } = world;
    const neighbour = await capoBuilder(tenant, { ...DEMO, name: 'demo-2' }, 'kubernetes').whole();
    await untilActive(tenant);
    await tenant.untilStatus('snapshot', neighbour.snapshot, 'available');
    const before = await holdings(tenant);
    const capo = capoBuilder(tenant);
    await capo.apiBalancer((await capo.whole(undefined, { rootVolume: true })).subnet);
    await untilActive(tenant);

    t.regex((await run(CLUSTER_API)).refusals.join(), /Data is at stake/);
    const report = await run([...CLUSTER_API, ALL]);
    t.is(report.outcome, 'done');
    t.regex(report.notes.join(), /will rebuild what is deleted/);
    t.deepEqual(await holdings(tenant), before);
  },

  async "another builder's name is refused, with the command that removes that cluster from a borrowed network"(
    t,
    world,
  ) {
    const { tenant, run } = world;
    await tenant.homeRouter();
    const before = await holdings(tenant);
    const capo = capoBuilder(tenant, DEMO, 'demo');
    await capo.whole(await tenant.homeNetwork());
    await capo.csiVolume();
    await untilActive(tenant);

    const { outcome, refusals } = await run(['destroy-cluster', 'demo', ALL]);
    t.is(outcome, 'failed');
    const command = /run: unmoor (.*)$/.exec(refusals.join())[1].split(' ');
    t.deepEqual(command.slice(0, 5), [...CLUSTER_API, '--provider-name', 'demo']);
    t.is((await run([...command.slice(0, 5), ALL])).outcome, 'done');
    t.deepEqual(await holdings(tenant), before);
  },

  async "on a borrowed network, OpenShift's egress IP, its kubernetes Service and its Ingress go"(t, { tenant, run }) {
    await tenant.homeRouter();
    const { network, subnet } = await tenant.homeNetwork();
    const lent = await tenant.floatingIp({
      description: `Floating IP for Kubernetes ingress old in namespace shop from cluster ${CLUSTER}`,
    });
    const before = await holdings(tenant);
    const cluster = clusterBuilder(tenant);
    const name = `kube_ingress_${CLUSTER}_shop_web`;
    const description = `Security group created for Ingress shop/web from cluster ${CLUSTER}`;
    const port = await cluster.port(network, 'worker-0', [await tenant.group({ name, description })]);
    const server = await cluster.server(port);
    const egress = { device_owner: 'OpenShiftEgressIP', device_id: `OpenShiftEgressIP_${server}` };
    await tenant.create('port', { network_id: network, name: 'egressip-10.0.0.99', ...egress });
    await addService(tenant, 'kubernetes', subnet, [port]);
    const ingress = await tenant.balancer(subnet, {
      name,
      description: `Kubernetes Ingress web in namespace shop from cluster ${CLUSTER}, version: 4711`,
    });
    await tenant.floatingIp({
      port: ingress.port,
      description: `Floating IP for Kubernetes ingress web in namespace shop from cluster ${CLUSTER}`,
    });
    await untilActive(tenant);

    const report = await run(['destroy-cluster', CLUSTER]);
    t.deepEqual([report.outcome, outcomeFor(report, lent)], ['done', 'keep done']);
    t.deepEqual(await holdings(tenant), before);
  },
};
