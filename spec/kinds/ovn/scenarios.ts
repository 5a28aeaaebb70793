import { CLUSTER, clusterBuilder, holdings, joinRouter, LOOK_ALIKE } from '../../support/cluster-scene.js';
import { healthPortOn, leakHealthPort, metadataPortOn, ovnBalancer, secondSubnet } from '../../support/ovn-scene.js';
import { addModel, entryFor, MODEL, outcomeFor } from '../../support/scene.js';
import { allIn } from '../../support/stack-scene.js';

export const serviceOf = (cluster: string) => `Kubernetes external service shop/web from cluster ${cluster}`;

/** The user's network, with two subnets that have a way out. */
export async function twoSubnets(tenant) {
  const { network, subnet } = await tenant.homeNetwork();
  const alsoOn = await secondSubnet(tenant, network);
  await joinRouter(tenant, await tenant.homeRouter(), alsoOn);
  return { network, subnet, alsoOn };
}

/**
 * Test bodies that hold on the sandbox and on a lab with OVN. Each gets a fresh `tenant`; `destroyCluster`,
 * `destroyModel` and `destroyStack`, which give the report; and `networkStack()`, a stack of a `network`, a `subnet` with
 * a `port`, and a `second` subnet with a way out.
 */
export const scenarios = {
  async "a cluster's OVN load balancer goes with both VIP ports, their floating IPs and its health checks"(t, world) {
    const { tenant } = world;
    const cluster = clusterBuilder(tenant);
    const { network, subnet } = await cluster.network();
    const member = await cluster.port(network, 'worker-0');
    const alsoOn = await cluster.tagged('subnet', secondSubnet(tenant, network));
    await cluster.router(subnet, alsoOn);
    const balancer = await ovnBalancer(tenant, subnet, { alsoOn, member, description: serviceOf(CLUSTER) });
    const own = await cluster.serviceAddress(balancer.port);
    const users = await tenant.floatingIp({ port: balancer.additionalPort });

    const report = await world.destroyCluster();
    t.is(report.outcome, 'done');
    for (const id of [balancer.port, balancer.additionalPort, own]) t.is(outcomeFor(report, id), 'delete done');
    t.is(outcomeFor(report, users), 'unbind done');
    t.deepEqual(await allIn(tenant), [users]);
  },

  async "a model's additional VIP claims its floating IP, and a port that only has such a name claims nothing"(
    t,
    world,
  ) {
    const { tenant } = world;
    const { subnet, alsoOn } = await twoSubnets(tenant);
    await addModel(tenant, []);
    const balancer = await ovnBalancer(tenant, subnet, { alsoOn, description: serviceOf(`juju-${MODEL}`) });
    const { network: network_id } = await tenant.homeNetwork();
    const name = `ovn-lb-vip-additional-1-${balancer.id}`;
    const namesake = await tenant.create('port', { name, network_id, fixed_ips: [{ subnet_id: alsoOn }] });
    const users = await tenant.floatingIp({ port: namesake });
    const ours = await tenant.floatingIp({ port: balancer.additionalPort });

    const report = await world.destroyModel({ destroyFloatingIps: true });
    t.is(report.outcome, 'done');
    t.is(await tenant.get('floating-ip', ours), undefined);
    t.is((await tenant.get('floating-ip', users)).port_id, namesake);
    t.is(entryFor(report, namesake), undefined);
  },

  async "a shared OVN load balancer keeps its additional VIP's floating IP, and the user's network its own ports"(
    t,
    world,
  ) {
    const { tenant } = world;
    const cluster = clusterBuilder(tenant);
    const { network, subnet, alsoOn } = await twoSubnets(tenant);
    const tags = [CLUSTER, LOOK_ALIKE].map((id) => `kube_service_${id}_shop_web`);
    const balancer = await ovnBalancer(tenant, subnet, { alsoOn, tags, description: serviceOf(CLUSTER) });
    const address = await cluster.serviceAddress(balancer.additionalPort);
    const other = await tenant.network('other');
    const [metadata] = [await metadataPortOn(tenant, network), await leakHealthPort(tenant, other)];
    const before = await holdings(tenant);
    await cluster.port(other.network, 'worker-0');

    const report = await world.destroyCluster();
    t.is(report.outcome, 'done');
    t.is(entryFor(report, address).reason, `cluster ${LOOK_ALIKE} shares the load balancer`);
    t.deepEqual(await holdings(tenant), before);
    t.truthy(await tenant.get('port', metadata));
  },

  async "a leaked health check port goes with the cluster's subnet, and OVN's metadata port is left to Neutron"(
    t,
    world,
  ) {
    const { tenant } = world;
    const home = await clusterBuilder(tenant).network();
    const [metadata, leaked] = [await metadataPortOn(tenant, home.network), await leakHealthPort(tenant, home)];
    await clusterBuilder(tenant).router(home.subnet);

    const report = await world.destroyCluster();
    t.deepEqual([report.outcome, outcomeFor(report, leaked)], ['done', 'delete done']);
    t.is(entryFor(report, metadata), undefined);
    t.deepEqual([await allIn(tenant), await tenant.get('port', metadata)], [[], undefined]);
  },

  async "the user's OVN load balancer is named for its additional VIP, and the user's member keeps its checks"(
    t,
    world,
  ) {
    const { tenant } = world;
    const cluster = clusterBuilder(tenant);
    const { network, subnet } = await tenant.network();
    const alsoOn = await cluster.tagged('subnet', secondSubnet(tenant, network));
    const member = await tenant.create('port', { network_id: network, fixed_ips: [{ subnet_id: alsoOn }] });
    const balancer = await ovnBalancer(tenant, subnet, { alsoOn, member });
    const before = await holdings(tenant);

    const report = await world.destroyCluster({ patienceMs: 5000 });
    t.is(report.outcome, 'stuck');
    t.deepEqual(await holdings(tenant), before);
    const holdersOf = (id: string) => entryFor(report, id).heldBy.map((one) => one.id);
    for (const held of [alsoOn, await healthPortOn(tenant, alsoOn)])
      t.deepEqual(
        [balancer.id, member, balancer.additionalPort].map((id) => holdersOf(held).includes(id)),
        [true, true, false],
      );
  },

  async "a leaked health check port does not make Heat fail on the stack's subnet"(t, world) {
    const { tenant } = world;
    const stack = await world.networkStack();
    const leaked = await leakHealthPort(tenant, stack.ids);
    const report = await world.destroyStack(stack.name);
    t.deepEqual([report.outcome, outcomeFor(report, leaked), await allIn(tenant)], ['done', 'delete done', []]);
  },

  async "a Service's OVN load balancer on a stack's subnet goes with the floating IP of its additional VIP"(t, world) {
    const { tenant } = world;
    const stack = await world.networkStack();
    const { subnet, port: member } = stack.ids;
    const balancer = await ovnBalancer(tenant, subnet, {
      member,
      alsoOn: stack.ids.second,
      description: serviceOf(stack.name),
    });
    await clusterBuilder(tenant, stack.name).serviceAddress(balancer.additionalPort);
    const report = await world.destroyStack(stack.name);
    t.deepEqual([report.outcome, await allIn(tenant)], ['done', []]);
  },
};
