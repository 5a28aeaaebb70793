import {
  addLookAlike,
  AWKWARD_NAMES,
  CLUSTER,
  clusterBuilder,
  holdings,
  joinRouter,
  LOOK_ALIKE,
} from '../../support/cluster-scene.js';
import { entryFor, outcomeFor } from '../../support/scene.js';

/**
 * Test bodies that hold on the sandbox and on the lab. Each gets a fresh `tenant`; `destroy(options)`, which gives the
 * report; and `meanwhile(step)`, which repeats a step beside the run until it returns false.
 */
export const scenarios = {
  async 'a cluster with floating IPs, Kuryr, a Service and storage goes in one run'(t, { tenant, destroy }) {
    const cluster = clusterBuilder(tenant);
    const [{ other, port }, apiAddress] = await Promise.all([addLookAlike(tenant), tenant.floatingIp()]);
    await Promise.all([other.server(port), other.serviceAddress(), other.serviceGroup(), other.csiVolume()]);
    const before = await holdings(tenant);

    const { network, subnet } = await cluster.network();
    const [router, balancer, group, serviceGroup, serverGroup, { volume }] = await Promise.all([
      cluster.router(subnet),
      cluster.serviceBalancer(subnet),
      cluster.group(),
      cluster.serviceGroup(),
      cluster.serverGroup('master'),
      cluster.csiVolume(),
      cluster.serverGroup('worker-az1'),
      cluster.image(),
      cluster.image({ os_hidden: true }),
      cluster.container(AWKWARD_NAMES),
    ]);
    const pods = await cluster.kuryrNamespace(router);
    const [parent, api, subport] = await Promise.all([
      cluster.port(network, 'master-0', [group, serviceGroup]),
      cluster.port(network, 'api-port', [group]),
      cluster.podPort(pods.network, group),
      cluster.podPort(pods.network, group),
      cluster.serviceAddress(balancer.port),
    ]);
    await cluster.tagged('trunk', tenant.trunk(parent, { subports: [subport], like: 'ovs' }));
    await Promise.all([
      cluster.server(parent, { serverGroup, volumes: [volume] }),
      cluster.tagged('floating-ip', tenant.floatingIp({ port: parent })),
      tenant.update('floating-ip', apiAddress, { port_id: api }),
    ]);

    const refused = await destroy();
    t.is(refused.outcome, 'failed');
    t.regex(refused.refusals[0], /--destroy-storage/);

    const report = await destroy({ storage: 'destroy' });
    t.is(report.outcome, 'done');
    t.deepEqual(await holdings(tenant), before);
    t.deepEqual((await tenant.must('image', 'GET', '/v2/images?os_hidden=true')).images, []);
    t.is(outcomeFor(report, apiAddress), 'unbind done');
    t.true(report.states.includes('deleting-networks'));
    const actions = ({ resources }) => resources.filter(({ action }) => action !== 'keep').map(({ id }) => id);
    t.deepEqual(
      actions(refused).filter((id) => !actions(report).includes(id)),
      [],
    );
  },

  async 'a hand-made balancer and a jump host survive, keep their route out, and are named'(t, { tenant, destroy }) {
    const cluster = clusterBuilder(tenant);
    const { network, subnet } = await cluster.network();
    const [router, balancer, jumpHost, group] = await Promise.all([
      cluster.router(subnet),
      tenant.balancer(subnet, { name: `${CLUSTER}-by-hand`, description: `in front of ${CLUSTER}` }),
      tenant.server({ name: `${CLUSTER}-jump`, network }),
      cluster.group(),
    ]);
    const [jumpPort] = await tenant.portsOf(jumpHost);
    await tenant.update('router', router, { routes: [{ destination: '192.0.2.0/24', nexthop: '10.0.0.9' }] });
    const api = await cluster.port(network, 'api-port', [group]);
    await tenant.untilStatus('load-balancer', balancer.id, 'ACTIVE');
    const staying = await holdings(tenant);
    for (const id of [api, group]) delete staying[id];

    const report = await destroy({ patienceMs: 25_000 });
    t.is(report.outcome, 'stuck');
    t.deepEqual(await holdings(tenant), staying);
    const holders = entryFor(report, subnet).heldBy.map(({ id }) => id);
    t.deepEqual(
      [balancer.id, jumpPort, jumpHost].filter((id) => !holders.includes(id)),
      [],
    );

    await Promise.all([tenant.delete('server', jumpHost), tenant.delete('load-balancer', balancer.id)]);
    t.is((await destroy()).outcome, 'done');
    t.deepEqual(
      Object.values(await holdings(tenant)).map(({ name }) => name),
      ['default'],
    );
  },

  async "on the user's network, that network, a lent VIP port and a shared balancer stay"(t, { tenant, destroy }) {
    const cluster = clusterBuilder(tenant);
    const { network, subnet } = await tenant.homeNetwork();
    const [shared, own, address] = await Promise.all([
      cluster.serviceBalancer(subnet, [LOOK_ALIKE]),
      tenant.group({ name: 'own' }),
      tenant.floatingIp(),
      tenant.homeRouter(),
      addLookAlike(tenant),
    ]);
    const vip = await tenant.port({ name: 'vip', groups: [own], tags: ['mine'] });
    const sharedAddress = await cluster.serviceAddress(shared.port);
    await tenant.untilStatus('load-balancer', shared.id, 'ACTIVE');
    const before = await holdings(tenant);

    const group = await cluster.group();
    await tenant.tag('network', network, `${CLUSTER}-primaryClusterNetwork`);
    await tenant.tag('port', vip, `${CLUSTER}-dual-stack-vips-port`);
    await tenant.update('port', vip, { security_groups: [own, group] });
    await tenant.update('floating-ip', address, { port_id: vip });
    await cluster.port(network, 'master-0', [group]);

    const report = await destroy();
    t.is(report.outcome, 'done');
    t.deepEqual(await holdings(tenant), before);
    t.deepEqual(
      [network, vip].map((id) => outcomeFor(report, id)),
      ['release done', 'release done'],
    );
    for (const id of [shared.id, sharedAddress])
      t.is(entryFor(report, id).reason, `cluster ${LOOK_ALIKE} shares the load balancer`);
  },

  async 'with no floating IPs, ports that appear until the last server has gone go too'(
    t,
    { tenant, destroy, meanwhile },
  ) {
    const cluster = clusterBuilder(tenant);
    await addLookAlike(tenant);
    const before = await holdings(tenant);
    const [{ network, subnet }, group] = await Promise.all([cluster.network(), cluster.group()]);
    const [parent, subport] = await Promise.all([
      cluster.port(network, 'master-port-0', [group]),
      tenant.port({ network, groups: [group] }),
      cluster.router(subnet),
    ]);
    // As early playbooks made them: only the port has a mark.
    const server = await tenant.server({
      name: `${CLUSTER}-master-0`,
      ports: [parent],
      metadata: { 'lab-delete-seconds': '6' },
    });
    await tenant.trunk(parent, { subports: [subport], like: 'ovn' });

    const late = [];
    const making = meanwhile(async () => {
      const now = await tenant.get('server', server);
      // The teardown may delete a port while Neutron is still making it, which then fails.
      if (now?.['OS-EXT-STS:task_state'] === 'deleting')
        await cluster.podPort(network, group).then((id) => late.push(id), t.log);
      return !!now;
    });
    const [report] = await Promise.all([destroy(), making]);
    t.is(report.outcome, 'done');
    t.not(late.length, 0);
    t.deepEqual(await holdings(tenant), before);
  },

  async 'with no external network and no router, --release-storage leaves data with its marks'(t, { tenant, destroy }) {
    const cluster = clusterBuilder(tenant);
    const [{ volume, snapshot }, container] = await Promise.all([
      cluster.csiVolume(),
      cluster.container(),
      addLookAlike(tenant),
    ]);
    const before = await holdings(tenant);
    const [{ network }, group] = await Promise.all([cluster.network(), cluster.group()]);
    await cluster.server(await cluster.port(network, 'master-0', [group]), { volumes: [volume] });

    const report = await destroy({ storage: 'release' });
    t.is(report.outcome, 'done');
    t.deepEqual(await holdings(tenant), before);
    t.is((await tenant.get('volume', volume)).status, 'available');
    for (const id of [volume, snapshot, container]) t.regex(entryFor(report, id).reason, /keeps that mark/);
    t.is(
      (await tenant.call('object-store', 'HEAD', `/${container}`)).headers.get('x-container-meta-openshiftclusterid'),
      CLUSTER,
    );
  },

  async 'a hand-made router keeps its gateway, its other interfaces and its other routes'(t, { tenant, destroy }) {
    const cluster = clusterBuilder(tenant);
    const router = await tenant.homeRouter();
    const kept = { destination: '192.0.2.0/24', nexthop: '10.0.0.9' };
    const [address] = await Promise.all([
      tenant.floatingIp(),
      tenant.update('router', router, { routes: [kept] }),
      addLookAlike(tenant),
    ]);
    const before = await holdings(tenant);
    t.deepEqual(before[router].routes, [kept]);

    const { network, subnet } = await cluster.network();
    await joinRouter(tenant, router, subnet);
    const routes = [kept, { destination: '198.51.100.0/24', nexthop: '10.2.0.9' }];
    t.is((await tenant.update('router', router, { routes })).status, 200);
    await tenant.update('floating-ip', address, { port_id: await cluster.port(network, 'api-port') });

    t.is((await destroy()).outcome, 'done');
    t.deepEqual(await holdings(tenant), before);
  },
};
