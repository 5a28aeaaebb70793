// An administrator's template or update can put a stack's resources in another project.
import test from 'ava';
import { unmoor, unmoorJson } from '../../support/command.js';
import { labTenant } from '../../support/lab-tenant.js';
import { allIn, createStack, heat, stacksIn } from '../../support/stack-scene.js';
import { of, plain } from './differential/heat.js';

async function twoProjects() {
  const [own, other] = [await labTenant(), await labTenant()];
  return { member: own, admin: await own.asAdmin(), other };
}

async function refusalsOf(t, { id }, env): Promise<string> {
  const { exitCode, report } = await unmoorJson(t, ['destroy-stack', id, '--destroy-storage'], env);
  t.is(exitCode, 1);
  return report.refusals.join();
}

test("an administrator's stack that has a network in another project is refused, and is no stack of that project", async (t) => {
  const [own, other] = [await labTenant(), await labTenant()];
  const { tenant, env } = await own.asAdmin();
  const net = { type: 'OS::Neutron::Net', properties: { tenant_id: other.projectId } };
  const stack = await createStack(tenant, 'onboard', plain({ net }));
  for (const command of [
    ['destroy-stack', stack.id],
    ['empty-project', own.projectId],
  ]) {
    const { exitCode, report } = await unmoorJson(t, [...command, '--destroy-storage'], env);
    t.is(exitCode, 1);
    t.regex(report.refusals.join(), new RegExp(`not in this project: net \\(${stack.ids.net}\\) of stack onboard`));
  }
  t.truthy(await other.tenant.get('network', stack.ids.net));
  t.like(await unmoor(t, ['why', stack.id], (await other.asAdmin()).env), { exitCode: 1 });

  await other.tenant.must('network', 'DELETE', `/v2.0/networks/${stack.ids.net}`);
  t.like(await unmoorJson(t, ['destroy-stack', stack.id], env), { exitCode: 0 });
});

test('each kind is refused in another project, and deleted in its own', async (t) => {
  const { admin, other } = await twoProjects();
  async function partsIn({ tenant, projectId: tenant_id }) {
    const { network, subnet } = await tenant.network('lent');
    const router = await tenant.router();
    const rbac = { action: 'access_as_shared', object_type: 'network', object_id: network, target_tenant: 'nobody' };
    return {
      interface: of('Neutron::RouterInterface', { router, subnet }),
      qos: of('Neutron::QoSPolicy', { tenant_id }),
      scope: of('Neutron::AddressScope', { tenant_id }),
      rbac: of('Neutron::RBACPolicy', { ...rbac, tenant_id }),
    };
  }
  const refused = Object.entries(await partsIn(other)).map(async ([name, part]) => {
    const stack = await createStack(admin.tenant, name, plain({ part }));
    t.regex(await refusalsOf(t, stack, admin.env), /not in this project: part /, name);
    return stack.id;
  });
  const left = await Promise.all(refused);

  const own = await createStack(admin.tenant, 'own', plain(await partsIn(admin)));
  t.like(await unmoorJson(t, ['destroy-stack', own.id], admin.env), { exitCode: 0 });
  const ids = (await stacksIn(admin.tenant)).map(({ id }) => id);
  t.deepEqual([ids.includes(own.id), left.filter((id) => ids.includes(id))], [false, left]);
});

test("a member's stack with a security group rule is deleted", async (t) => {
  const { tenant, env } = await labTenant();
  const rule = of('Neutron::SecurityGroupRule', { security_group: { get_resource: 'group' }, protocol: 'tcp' });
  const { id } = await createStack(tenant, 'web', plain({ group: of('Neutron::SecurityGroup'), rule }));
  t.deepEqual([(await unmoorJson(t, ['destroy-stack', id], env)).exitCode, await allIn(tenant)], [0, []]);
});

test('a rule is judged by its own project, also in a group that another project shares', async (t) => {
  const { member, admin, other } = await twoProjects();
  const security_group = await other.tenant.group();
  const sharing = { action: 'access_as_shared', object_type: 'security_group', object_id: security_group };
  await other.tenant.must('network', 'POST', '/v2.0/rbac-policies', {
    rbac_policy: { ...sharing, target_tenant: member.projectId },
  });
  const rule = (protocol: string) => plain({ rule: of('Neutron::SecurityGroupRule', { security_group, protocol }) });
  const [ours, theirs] = [
    await createStack(admin.tenant, 'ours', rule('tcp')),
    await createStack(admin.tenant, 'theirs', plain({})),
  ];
  await heat((await other.asAdmin()).tenant, 'PUT', theirs.path, rule('udp'));
  await theirs.settled('UPDATE');
  t.regex(await refusalsOf(t, theirs, admin.env), /not in this project: rule /);
  t.like(await unmoorJson(t, ['destroy-stack', ours.id], admin.env), { exitCode: 0 });
  const { security_group_rules: rules } = await other.tenant.get('security-group', security_group);
  t.deepEqual(
    rules.flatMap(({ protocol }) => protocol ?? []),
    ['udp'],
  );
});

test('a router stays if it routes a subnet that the login cannot read', async (t) => {
  const { member, admin, other } = await twoProjects();
  const { network } = await member.tenant.network('own');
  const router = await member.tenant.router();
  const body = { subnet: { network_id: network, cidr: '10.8.0.0/24', ip_version: 4, project_id: other.projectId } };
  const { id } = (await admin.tenant.must('network', 'POST', '/v2.0/subnets', body)).subnet;
  await admin.tenant.must('network', 'PUT', `/v2.0/routers/${router}/add_router_interface`, { subnet_id: id });
  await member.tenant.update('router', router, { routes: [{ destination: '192.0.2.0/24', nexthop: '10.8.0.9' }] });
  const { exitCode, report } = await unmoorJson(t, ['empty-project', member.projectId, '--dry-run'], member.env);
  t.deepEqual([exitCode, report.resources.find((one) => one.id === router).action], [0, 'keep']);
});

test("a nested stack that an administrator's update has made in another project is refused", async (t) => {
  const { admin, other } = await twoProjects();
  const stack = await createStack(admin.tenant, 'grown', plain({}));
  const group = of('Heat::ResourceGroup', { count: 1, resource_def: of('Neutron::Net') });
  await heat((await other.asAdmin()).tenant, 'PUT', stack.path, plain({ group }));
  await stack.settled('UPDATE');
  t.regex(
    await refusalsOf(t, stack, admin.env),
    new RegExp(`group is nested stack \\S+ of project ${other.projectId}`),
  );
  t.is((await other.tenant.list('network')).length, 1);
});

test('an alias is checked after a failed update, when Heat does not show what it stands for', async (t) => {
  const { admin, other } = await twoProjects();
  const environment = { resource_registry: { 'My::Net': 'OS::Neutron::Net' } };
  async function broken(name: string, tenant_id: string) {
    const net = { type: 'My::Net', properties: { tenant_id } };
    const stack = await createStack(admin.tenant, name, { ...plain({ net }), environment });
    const failing = plain({ net, fault: of('Heat::TestResource', { fail: true }) });
    await heat(admin.tenant, 'PUT', stack.path, { ...failing, environment });
    t.like(await stack.settled('UPDATE'), { stack_status: 'UPDATE_FAILED' });
    return stack;
  }
  const [theirs, ours] = await Promise.all([broken('theirs', other.projectId), broken('ours', admin.projectId)]);
  t.regex(await refusalsOf(t, theirs, admin.env), /not in this project: net /);
  t.like(await unmoorJson(t, ['destroy-stack', ours.id, '--destroy-storage'], admin.env), { exitCode: 0 });
  const exists = async ({ ids }) => !!(await admin.tenant.get('network', ids.net));
  t.deepEqual([await exists(theirs), await exists(ours)], [true, false]);
});

test("another project's subnet holds its network, whether or not the login can read it", async (t) => {
  const { member, admin, other } = await twoProjects();
  const stack = await createStack(member.tenant, 'base', plain({ net: of('Neutron::Net') }));
  const body = {
    subnet: { network_id: stack.ids.net, cidr: '10.8.0.0/24', ip_version: 4, project_id: other.projectId },
  };
  const { id } = (await admin.tenant.must('network', 'POST', '/v2.0/subnets', body)).subnet;
  for (const { env } of [member, admin]) {
    for (const command of [
      ['destroy-stack', stack.id],
      ['empty-project', member.projectId],
    ]) {
      const { exitCode, report } = await unmoorJson(t, [...command, '--patience', '3s'], env);
      const { heldBy } = report.resources.find((one) => one.id === stack.id);
      t.deepEqual([exitCode, heldBy.map((one) => one.id)], [3, [id]]);
    }
  }
  await admin.tenant.must('network', 'DELETE', `/v2.0/subnets/${id}`);
  const { exitCode } = await unmoorJson(t, ['destroy-stack', stack.id], member.env);
  t.deepEqual([exitCode, await allIn(member.tenant)], [0, []]);
});
