import test from 'ava';
import { tearDown } from '../../../cli/library/tear-down.js';
import { destroyStack } from '../../../lib/owners/heat/destroy-stack.js';
import { stackChart } from '../../../statecharts/stack.js';
import { adopted } from '../../owners/heat/world.js';
import { clusterInProcess } from '../../owners/openshift/support.js';
import { CLUSTER, holdings } from '../../support/cluster-scene.js';
import { answer, inProcess } from '../../support/in-process.js';
import { healthPortOn, leakHealthPort, ovnBalancer, secondSubnet } from '../../support/ovn-scene.js';
import { addModel, entryFor, outcomeFor } from '../../support/scene.js';
import { allIn, createStack } from '../../support/stack-scene.js';
import { scenarios, serviceOf, twoSubnets } from './scenarios.js';

async function onTheSandbox(t) {
  const world = await clusterInProcess(t);
  const { tenant } = world;
  const removeStack = (name, options, hooks) => tearDown(destroyStack(name), stackChart, options, hooks);
  async function networkStack() {
    const { network, subnet } = await tenant.network();
    const port = await tenant.port({ network });
    const second = await secondSubnet(tenant, network);
    const router = await tenant.router({ subnets: [second] });
    const resources = {
      network: adopted('Neutron::Net', network),
      subnet: adopted('Neutron::Subnet', subnet),
      port: adopted('Neutron::Port', port),
      second: adopted('Neutron::Subnet', second),
      router: adopted('Neutron::Router', router),
      way_out: adopted('Neutron::RouterInterface', `${router}:subnet_id=${second}`),
    };
    return createStack(tenant, 'shop', { template: { resources } });
  }
  const destroyStackNamed = (name: string) => world.drive(removeStack, name, {});
  return { ...world, destroyCluster: world.destroy, destroyStack: destroyStackNamed, networkStack };
}

for (const [title, scenario] of Object.entries(scenarios)) {
  test.serial(title, async (t) => scenario(t, await onTheSandbox(t)));
}

test.serial('VIP ports that have the owner ovn-lb:vip, as after 2025.1, go the same way', async (t) => {
  const { tenant, destroy } = await onTheSandbox(t);
  const { subnet, alsoOn } = await twoSubnets(tenant);
  const before = await allIn(tenant);
  const { id, port, additionalPort } = await ovnBalancer(tenant, subnet, { alsoOn, description: serviceOf(CLUSTER) });
  for (const vip of [port, additionalPort]) {
    await tenant.update('port', vip, { device_owner: 'ovn-lb:vip', device_id: `lb-${id}` });
    await tenant.floatingIp({ port: vip });
  }
  t.is((await destroy({ destroyFloatingIps: true })).outcome, 'done');
  t.deepEqual(await allIn(tenant), before);
});

for (const name of ['octavia-lb-front', 'ovn-lb-vip-front']) {
  test.serial(`a lent VIP port called ${name} stays, with its floating IP`, async (t) => {
    const { tenant, destroy } = await onTheSandbox(t);
    const port = await tenant.port({ name });
    const address = await tenant.floatingIp({ port });
    await tenant.create('load-balancer', { vip_port_id: port, description: serviceOf(CLUSTER) });
    const report = await destroy({ destroyFloatingIps: true });
    t.is(report.outcome, 'done');
    t.regex(entryFor(report, port).reason, /^not marked for this owner; it was only lent/);
    t.is((await tenant.get('floating-ip', address))?.port_id, port);
  });
}

test.serial("marked VIP ports are not deleted from under the user's OVN load balancer, listed or not", async (t) => {
  const { tenant, cluster, destroy, sandbox } = await onTheSandbox(t);
  const { subnet, alsoOn } = await twoSubnets(tenant);
  const { port, additionalPort } = await ovnBalancer(tenant, subnet, { alsoOn });
  for (const vip of [port, additionalPort]) await cluster.tagged('port', vip);
  const before = await holdings(tenant);
  t.is((await destroy({ patienceMs: 2000 })).outcome, 'stuck');
  sandbox.intercept(({ service }) => (service === 'load-balancer' ? answer(403) : undefined));
  t.is((await destroy({ patienceMs: 2000 })).outcome, 'stuck');
  t.deepEqual(await holdings(tenant), before);
});

test.serial("a health check port that is not provably the subnet's and the project's is only named", async (t) => {
  const { tenant, cluster, destroy, neighbour, asAdmin } = await onTheSandbox(t);
  const { network, subnet } = await cluster.network();
  const fields = { network_id: network, device_owner: 'ovn-lb-hm:distributed', device_id: `ovn-lb-hm-${subnet}` };
  const ports = [
    await tenant.create('port', { ...fields, device_id: '' }),
    await tenant.create('port', { network_id: network, name: fields.device_id }),
    await (await asAdmin()).tenant.create('port', { ...fields, project_id: (await neighbour()).projectId }),
  ];
  const report = await destroy({ patienceMs: 2000 });
  t.is(report.outcome, 'stuck');
  t.deepEqual(
    entryFor(report, subnet)
      .heldBy.map(({ id }) => id)
      .sort(),
    ports.sort(),
  );
});

test.serial('a health check port stays with a subnet that is kept', async (t) => {
  const { tenant, cluster, destroy } = await onTheSandbox(t);
  const home = await cluster.network();
  const port = await leakHealthPort(tenant, home);
  const report = await destroy({ keep: [home.subnet] });
  t.deepEqual([outcomeFor(report, port), await healthPortOn(tenant, home.subnet)], ['keep done', port]);
});

for (const provider of ['amphora', 'ovn']) {
  test.serial(
    `a floating IP stays claimed while the VIP port of a deleted ${provider} load balancer is still listed`,
    async (t) => {
      const { tenant, destroy, sandbox } = await onTheSandbox(t);
      const fields = { provider, description: serviceOf(CLUSTER) };
      const { id, port } = await tenant.balancer((await tenant.homeNetwork()).subnet, fields);
      const address = await tenant.floatingIp({ port });
      let lag = 8;
      const old = new Map<string, Response>();
      sandbox.intercept(async ({ method, path }, proceed) => {
        if (method !== 'GET' || !['/v2.0/ports', '/v2.0/floatingips'].includes(path)) return undefined;
        const response = await proceed();
        if (await tenant.get('load-balancer', id)) old.set(path, response.clone());
        else if (lag-- > 0) return old.get(path)!.clone();
        return response;
      });
      t.is((await destroy({ destroyFloatingIps: true })).outcome, 'done');
      t.is(await tenant.get('floating-ip', address), undefined);
    },
  );
}

test.serial(
  "a stamped floating IP on a load balancer's port is not judged while Octavia cannot be listed",
  async (t) => {
    const { tenant, sandbox, destroyModel } = await inProcess(t);
    const [port] = await tenant.portsOf((await addModel(tenant, [{}])).servers[0]);
    const address = await tenant.floatingIp({ port });
    const relent = sandbox.intercept(({ method, path }) =>
      method === 'DELETE' && path.includes('floatingips') ? answer(403) : undefined,
    );
    await destroyModel({ destroyFloatingIps: true });
    relent();
    const users = await ovnBalancer(tenant, (await tenant.homeNetwork()).subnet, {});
    await tenant.update('floating-ip', address, { port_id: users.port });
    const report = await destroyModel({ destroyFloatingIps: true, skipServices: ['load-balancer'] });
    t.like(entryFor(report, address), { result: 'left', freeWith: [] });
    t.regex(entryFor(report, address).reason, /^load balancers cannot be listed/);
  },
);
