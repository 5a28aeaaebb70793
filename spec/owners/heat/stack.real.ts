import test from 'ava';
import { unmoor, unmoorJson } from '../../support/command.js';
import { labTenant } from '../../support/lab-tenant.js';
import { addBalancer, allIn, balancersIn, createStack, heat, kuryrStack } from '../../support/stack-scene.js';
import { plain } from './differential/heat.js';

const actionsIn = ({ resources }) => resources.map(({ action, kind, id }) => `${action} ${kind} ${id}`).sort();
const writesIn = (log: string) =>
  log.split('\n').filter((line) => /^debug: (?!GET)[A-Z]+ (?!\S*auth\/tokens)/.test(line));
/** Leaves resources out of the scene, since each takes the lab a second or two. */
const without = (...names: string[]) => ({ extra: Object.fromEntries(names.map((name) => [name, undefined])) });

test('a stack that Heat has failed to delete is gone after one run', async (t) => {
  const { tenant, env } = await labTenant();
  const stack = await kuryrStack(
    { tenant },
    without(
      'router',
      'node_interface',
      'service_interface',
      'service_router_port',
      'service_subnet',
      'service_net',
      'pod_subnet_pool',
    ),
  );
  await heat(tenant, 'DELETE', stack.path);
  t.is((await stack.settled('DELETE')).stack_status, 'DELETE_FAILED');
  t.deepEqual(await tenant.list('trunk'), []);

  const { exitCode } = await unmoorJson(t, ['destroy-stack', stack.name], env);
  t.deepEqual([exitCode, await allIn(tenant)], [0, []]);
});

for (const trunks of ['ovs', 'ovn'] as const) {
  test(`with ${trunks} trunks, one run removes a stack and all that Kuryr added, as the dry run said`, async (t) => {
    const { tenant, env } = await labTenant();
    const outsider = await tenant.server({ name: 'app-node-9.openshift.example.com' });
    const before = await allIn(tenant);
    const stack = await kuryrStack({ tenant }, { trunks });
    await Promise.all([stack.addService(), stack.addNamespace(), stack.addPooledPorts()]);

    const dryRun = await unmoorJson(t, ['destroy-stack', stack.name, '--dry-run', '--debug'], env);
    t.deepEqual([dryRun.exitCode, writesIn(dryRun.stderr)], [0, []]);
    const run = await unmoorJson(t, ['destroy-stack', stack.name, '--patience', '90s', '--debug'], env);
    t.deepEqual([run.exitCode, await allIn(tenant)], [0, before]);
    t.is((await tenant.get('server', outsider)).status, 'ACTIVE');
    t.deepEqual(actionsIn(run.report), actionsIn(dryRun.report));
    const count = (pattern: RegExp) => writesIn(run.stderr).filter((line) => pattern.test(line)).length;
    t.deepEqual([count(/remove_subports/), count(/\/stacks\//), count(/DELETE \S*\/trunks\//)], [1, 1, 0]);
  });
}

test('a jump host and a hand-made balancer keep their route out, are named, and hold the stack until they go', async (t) => {
  const { tenant, env } = await labTenant();
  const stack = await kuryrStack(
    { tenant },
    { ...without('pod_net', 'pod_subnet', 'pod_subnet_pool', 'pod_group'), subports: 0 },
  );
  const [jumpHost, balancer] = await Promise.all([
    tenant.server({ name: 'jump', network: stack.ids.node_net }),
    addBalancer(tenant, 'by-hand', stack.ids.service_subnet),
  ]);

  const { exitCode, report } = await unmoorJson(t, ['destroy-stack', stack.name, '--patience', '15s'], env);
  t.is(exitCode, 3);
  const holders = report.resources.find(({ id }) => id === stack.id).heldBy.map(({ id }) => id);
  t.deepEqual([holders.includes(jumpHost), holders.includes(balancer.id)], [true, true]);
  t.like(await tenant.list('server'), [{ id: jumpHost, status: 'ACTIVE' }]);
  t.like(await balancersIn(tenant), [{ id: balancer.id, provisioning_status: 'ACTIVE' }]);
  t.is((await tenant.portsOf(stack.ids.router)).length, 2);
  t.truthy((await tenant.get('router', stack.ids.router)).external_gateway_info);
  t.is((await stack.show()).stack_status, 'CREATE_COMPLETE');

  await tenant.delete('server', jumpHost);
  await tenant.must('load-balancer', 'DELETE', `/v2/lbaas/loadbalancers/${balancer.id}?cascade=true`);
  const again = await unmoorJson(t, ['destroy-stack', stack.id], env);
  t.deepEqual([again.exitCode, await allIn(tenant)], [0, []]);
});

test('retained and external resources survive, and Heat deletes the volume only with --destroy-storage', async (t) => {
  const { tenant, env } = await labTenant();
  const external = await tenant.group({ name: 'external' });
  const stack = await createStack(
    tenant,
    'policies',
    plain({
      retained: { type: 'OS::Neutron::Net', deletion_policy: 'Retain' },
      external: { type: 'OS::Neutron::SecurityGroup', external_id: external },
      subnet: {
        type: 'OS::Neutron::Subnet',
        properties: { network: { get_resource: 'retained' }, cidr: '10.0.0.0/24' },
      },
      // For a subnet, Heat makes a port that it does not list.
      server: {
        type: 'OS::Nova::Server',
        properties: { image: 'lab-image', flavor: 'm1.tiny', networks: [{ subnet: { get_resource: 'subnet' } }] },
      },
      volume: { type: 'OS::Cinder::Volume', properties: { size: 1 } },
      attachment: {
        type: 'OS::Cinder::VolumeAttachment',
        properties: { volume_id: { get_resource: 'volume' }, instance_uuid: { get_resource: 'server' } },
      },
    }),
  );

  for (const choice of [[], ['--release-storage']]) {
    const refused = await unmoorJson(t, ['destroy-stack', stack.name, '--debug', ...choice], env);
    t.deepEqual([refused.exitCode, writesIn(refused.stderr)], [1, []]);
    t.regex(refused.report.refusals.join(), /--destroy-storage/);
  }
  const run = await unmoorJson(t, ['destroy-stack', stack.name, '--destroy-storage', '--debug'], env);
  t.deepEqual([run.exitCode, await allIn(tenant)], [0, [external, stack.ids.retained].sort()]);
  t.notRegex(writesIn(run.stderr).join('\n'), /DELETE \S*\/volumes\//);
});

test("a stack's own balancer, member and address go, and a volume that it only attached stays", async (t) => {
  const { tenant, env } = await labTenant();
  const volume = await tenant.volume();
  const [ref, attr] = [(name) => ({ get_resource: name }), (...path) => ({ get_attr: path })];
  const of = (type: string, properties = {}, more = {}) => ({ type: `OS::${type}`, properties, ...more });
  const stack = await createStack(
    tenant,
    'balanced',
    plain({
      front: of('Neutron::Net'),
      back: of('Neutron::Net'),
      front_subnet: of('Neutron::Subnet', { network: ref('front'), cidr: '10.0.0.0/24' }),
      back_subnet: of('Neutron::Subnet', { network: ref('back'), cidr: '10.0.1.0/24' }),
      router: of('Neutron::Router', { external_gateway_info: { network: 'public' } }),
      way_out: of('Neutron::RouterInterface', { router: ref('router'), subnet: ref('front_subnet') }),
      balancer: of('Octavia::LoadBalancer', { vip_subnet: ref('front_subnet') }),
      pool: of('Octavia::Pool', { loadbalancer: ref('balancer'), protocol: 'TCP', lb_algorithm: 'ROUND_ROBIN' }),
      member: of('Octavia::PoolMember', {
        pool: ref('pool'),
        address: '10.0.1.9',
        protocol_port: 80,
        subnet: ref('back_subnet'),
      }),
      address: of(
        'Neutron::FloatingIP',
        { floating_network: 'public', port_id: attr('balancer', 'vip_port_id') },
        { depends_on: 'way_out' },
      ),
      server: of('Nova::Server', { image: 'lab-image', flavor: 'm1.tiny', networks: [{ subnet: ref('back_subnet') }] }),
      attachment: of('Cinder::VolumeAttachment', { volume_id: volume, instance_uuid: ref('server') }),
    }),
  );
  t.is(stack.ids.attachment, volume);
  const { exitCode } = await unmoorJson(t, ['destroy-stack', stack.name, '--patience', '90s'], env);
  t.deepEqual([exitCode, await allIn(tenant)], [0, [volume]]);
});

test('a stack that Heat hides from its list is removed, not missed', async (t) => {
  const { tenant, env } = await labTenant();
  const body = { ...plain({ group: { type: 'OS::Neutron::SecurityGroup' } }), tags: 'data-processing-cluster' };
  const stack = await createStack(tenant, 'hidden', body);
  const { exitCode } = await unmoor(t, ['destroy-stack', stack.name, '--yes'], env);
  t.is(exitCode, 0);
  t.deepEqual([(await stack.show()).stack_status, await allIn(tenant)], ['DELETE_COMPLETE', []]);
});

test("an administrator removes only this project's stack, never a nested one, and then finds nothing", async (t) => {
  const [project, neighbour] = await Promise.all([labTenant(), labTenant()]);
  const { env } = await project.asAdmin();
  const group = { count: 1, resource_def: { type: 'OS::Neutron::SecurityGroup' } };
  const body = plain({ group: { type: 'OS::Heat::ResourceGroup', properties: group } });
  const [ours, theirs] = await Promise.all([project, neighbour].map(({ tenant }) => createStack(tenant, 'twin', body)));
  const before = await allIn(neighbour.tenant);

  const nested = await unmoor(t, ['destroy-stack', ours.ids.group, '--yes'], env);
  t.is(nested.exitCode, 1);
  t.regex(nested.stderr, new RegExp(`nested in stack ${ours.id}`));
  const { exitCode } = await unmoorJson(t, ['destroy-stack', 'twin'], env);
  t.deepEqual([exitCode, await allIn(project.tenant)], [0, []]);

  for (const target of ['twin', theirs.id]) {
    const again = await unmoor(t, ['destroy-stack', target, '--yes'], env);
    t.is(again.exitCode, 0);
    t.regex(again.stdout, /nothing found/i);
  }
  t.deepEqual(await allIn(neighbour.tenant), before);
});
