// What is a stack's although Heat lists it under another id, or not at all.
import test from 'ava';
import { unmoorJson } from '../../support/command.js';
import { labHasOvn, labTenant } from '../../support/lab-tenant.js';
import { listExtra } from '../../support/project-scene.js';
import { allIn, createStack, heat } from '../../support/stack-scene.js';
import { of, plain } from './differential/heat.js';

const [network, subnet, router] = ['net', 'subnet', 'router'].map((name) => ({ get_resource: name }));
const ROUTED = {
  net: of('Neutron::Net'),
  subnet: of('Neutron::Subnet', { network, cidr: '10.1.0.0/24' }),
  router: of('Neutron::Router'),
  link: of('Neutron::RouterInterface', { router, subnet }),
};
const route = (destination: string) => ({ destination, nexthop: '10.1.0.9' });
const routes = of('Neutron::ExtraRouteSet', { router, routes: [route('192.0.2.0/24')] }, { depends_on: 'link' });

// The lab's OVN lacks the extension extraroute-atomic, without which Heat has no such type.
const withRouteSets = labHasOvn() ? test.skip : test;

async function isRemoved(t, { id }, { tenant, env }, ...flags: string[]) {
  const { exitCode } = await unmoorJson(t, ['destroy-stack', id, ...flags], env);
  t.deepEqual([exitCode, await allIn(tenant)], [0, []]);
}

withRouteSets("a held stack keeps its set's routes, and then goes with one that was added by hand", async (t) => {
  const project = await labTenant();
  const { tenant, env } = project;
  const stack = await createStack(
    tenant,
    'app',
    plain({ ...ROUTED, routes, web: of('Neutron::Port', { network }, { depends_on: 'subnet' }) }),
  );
  const server = await tenant.server({ ports: [stack.ids.web] });
  t.like(await unmoorJson(t, ['destroy-stack', stack.id, '--patience', '3s'], env), { exitCode: 3 });
  t.deepEqual((await tenant.get('router', stack.ids.router)).routes, [route('192.0.2.0/24')]);

  await tenant.must('compute', 'DELETE', `/servers/${server}`);
  await tenant.until('the server is deleted', async () => (await tenant.list('server')).length === 0);
  await tenant.update('router', stack.ids.router, { routes: [route('192.0.2.0/24'), route('198.51.100.0/24')] });
  await isRemoved(t, stack, project);
});

withRouteSets("a set's route does not hold its stack after a failed update", async (t) => {
  const project = await labTenant();
  const stack = await createStack(project.tenant, 'app', plain({ ...ROUTED, routes }));
  const fault = of('Heat::TestResource', { fail: true });
  await heat(project.tenant, 'PUT', stack.path, plain({ ...ROUTED, routes, fault }));
  t.like(await stack.settled('UPDATE'), { stack_status: 'UPDATE_FAILED' });
  await isRemoved(t, stack, project);
});

test("a stack's own share network does not hold it", async (t) => {
  const project = await labTenant();
  const shares = of('Manila::ShareNetwork', { neutron_network: network, neutron_subnet: subnet });
  const share_network = { get_resource: 'shares' };
  const files = of('Manila::Share', { share_protocol: 'NFS', size: 1, share_type: 'lab', share_network });
  const stack = await createStack(project.tenant, 'app', plain({ ...ROUTED, shares, files }));
  const { tenant } = project;
  // The lab's Manila leaves its share server's port behind.
  async function tidyUp() {
    await tenant.until('the share network is deleted', async () => !(await listExtra(tenant, 'share-network')).length);
    const ports = (await tenant.list('port')).filter((port) => port.device_owner === 'manila:share');
    for (const { id } of ports) await tenant.call('network', 'DELETE', `/v2.0/ports/${id}`);
  }
  await Promise.all([isRemoved(t, stack, project, '--destroy-storage'), tidyUp()]);
});

test("a stack's own VPN service does not hold it", async (t) => {
  const project = await labTenant();
  const { tenant } = project;
  const gateway = of('Neutron::Router', { external_gateway_info: { network: 'public' } });
  const vpn = of('Neutron::VPNService', { router, subnet }, { depends_on: 'link' });
  // With no VPN agent on the lab, Heat waits for the service for ever.
  const { stack } = await heat(tenant, 'POST', '/stacks', {
    stack_name: 'app',
    ...plain({ ...ROUTED, router: gateway, vpn }),
  });
  await tenant.until('Heat has made the VPN service', async () => {
    const { resources } = await heat(tenant, 'GET', `/stacks/app/${stack.id}/resources`);
    return resources.some((one) => one.resource_name === 'vpn' && one.physical_resource_id);
  });
  await isRemoved(t, stack, project, '--force');
});

test("a VPC's router and interfaces are planned, and left to Heat", async (t) => {
  const project = await labTenant();
  const aws = (type: string, properties: object) => ({ type: `AWS::EC2::${type}`, properties });
  const [VpcId, SubnetId, RouteTableId] = ['vpc', 'back', 'table'].map((name) => ({ get_resource: name }));
  const resources = {
    vpc: aws('VPC', { CidrBlock: '10.1.0.0/16' }),
    front: aws('Subnet', { VpcId, CidrBlock: '10.1.0.0/24' }),
    back: aws('Subnet', { VpcId, CidrBlock: '10.1.1.0/24' }),
    table: aws('RouteTable', { VpcId }),
    link: aws('SubnetRouteTableAssociation', { RouteTableId, SubnetId }),
  };
  const stack = await createStack(project.tenant, 'app', plain(resources));
  const { report } = await unmoorJson(t, ['destroy-stack', stack.id, '--dry-run'], project.env);
  const routing = report.resources.filter(({ kind }) => kind.startsWith('router'));
  t.deepEqual(
    routing.map(({ action }) => action),
    Array(4).fill('delete'),
  );
  await isRemoved(t, stack, project);
});
