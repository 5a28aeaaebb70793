// What a stuck run suggests. advice.real.ts runs it.
import test from 'ava';
import { resultLines } from '../../cli/output/report.js';
import { adopted } from '../owners/heat/world.js';
import { projectWorld } from '../owners/project/world.js';
import { CLUSTER, clusterBuilder } from '../support/cluster-scene.js';
import { asCloud } from '../support/command.js';
import { extrasOf } from '../support/project-scene.js';
import { addModel, advised, entryFor, MODEL } from '../support/scene.js';

const BRIEFLY = ['--patience', '5s'];
const commandsIn = ({ resources }) => resources.flatMap(({ freeWith }) => freeWith);

test.serial('advice, refusals and the survey name the cloud and the region', async (t) => {
  const { tenant, env, run } = await projectWorld(t);
  const { baseGroup } = await addModel(tenant, []);
  const port = await tenant.port({ groups: [baseGroup, await tenant.group()] });
  const named = (words: string[]) => run(words, asCloud(t, env), { cloud: 'prod' });
  const flags = '--os-cloud prod --os-region-name RegionOne';
  t.deepEqual(commandsIn(await named(['destroy-model', MODEL, ...BRIEFLY])), [
    `openstack port unset --security-group ${baseGroup} ${port} ${flags}`,
  ]);
  const { owners, sweepCommand } = await named(['survey']);
  t.deepEqual(
    [owners[0].command, sweepCommand],
    [`unmoor destroy-model ${MODEL} ${flags}`, `unmoor sweep --dry-run ${flags}`],
  );
});

test.serial('a server that would be left with no security group gets one first, with a warning', async (t) => {
  const { tenant, run } = await projectWorld(t);
  const { baseGroup } = await addModel(tenant, []);
  const ports = [await tenant.port({ groups: [baseGroup] }), await tenant.port({ groups: [baseGroup] })];
  const safe = await tenant.port({ groups: [baseGroup, await tenant.group()] });
  const bastion = await tenant.server({ name: 'bastion', ports: [...ports, safe] });
  const spare = (await tenant.list('security-group')).find(({ name }) => name === 'default').id;

  const report = await run(['destroy-model', MODEL, ...BRIEFLY]);
  const commands = commandsIn(report);
  t.deepEqual(
    commands.slice(0, -1).sort(),
    ports.map((id) => advised(`port set --security-group ${spare} ${id}`)).sort(),
  );
  t.is(commands.at(-1), advised(`server remove security group ${bastion} ${baseGroup}`));
  t.regex(
    resultLines(report).join('\n'),
    /Take care\. A port with no security group drops all traffic[^]*To free it:\n +openstack port set/,
  );
});

test.serial("a stack's port, a VPN's and a service's are not to be deleted, and their owner is named", async (t) => {
  const { tenant, run, addStack } = await projectWorld(t);
  const cluster = clusterBuilder(tenant);
  const { network, subnet } = await cluster.network();
  const [stacked, loose] = [await tenant.port({ network }), await tenant.port({ network })];
  const stack = await addStack(tenant, { port: adopted('Neutron::Port', stacked) });
  const home = await tenant.homeNetwork();
  const router = await tenant.homeRouter();
  const { service, connection } = await extrasOf(tenant).vpn(router, home.subnet);
  await tenant.create('port', { network_id: network, device_owner: 'network:vpn_router_gateway', device_id: router });
  await tenant.create('port', { network_id: network, device_owner: 'manila:share' });

  const report = await run(['destroy-cluster', CLUSTER, ...BRIEFLY]);
  const { holders, freeWith } = entryFor(report, subnet);
  t.deepEqual(
    freeWith.toSorted(),
    [`port delete ${loose}`, `vpn ipsec site connection delete ${connection}`, `vpn service delete ${service}`].map(
      advised,
    ),
  );
  t.is(holders.find(({ id }) => id === stacked).belongsTo.id, stack.id);
  t.regex(resultLines(report).join('\n'), /Update or delete stack "web"/);
  t.regex(resultLines(report).join('\n'), /used by Manila's share server of project/);
});

test.serial('a Heat that hangs costs a teardown that has no business with it only the name of the stack', async (t) => {
  const { tenant, run, sandbox, timed } = await projectWorld(t);
  const { baseGroup } = await addModel(tenant, []);
  await tenant.port({ groups: [baseGroup] });
  sandbox.intercept(({ path }) => (path.includes('/stacks') ? new Promise(() => {}) : undefined));
  const report = await timed(() => run(['destroy-model', MODEL, '--dry-run']));
  t.deepEqual([report.unchecked, commandsIn(report).length, report.seconds < 12], [[], 2, true]);
});

test.serial('the command for another host keeps to the saved plan, without its local path', async (t) => {
  const { tenant, run, save } = await projectWorld(t);
  await tenant.group({ tags: ['ci'] });
  const plan = save(await run(['destroy-tagged', 'ci', '--dry-run']));
  const [line] = (await run(['destroy-tagged', 'ci', '--plan', plan])).resume;
  t.regex(
    line,
    /^unmoor destroy-tagged --plan plan\.json .*# .*with a copy of the saved plan, plan\.json, in the working/,
  );
  t.false(line.includes(plan));
});

test.serial(
  'a holder that is itself held is to be deleted last, and not while something of ours holds it',
  async (t) => {
    const { tenant, run } = await projectWorld(t);
    const { network, subnet } = await tenant.network();
    await tenant.tag('network', network, 'ci');
    const port = await tenant.port({ network });
    const advice = async () => entryFor(await run(['destroy-tagged', 'ci', '--dry-run']), network).freeWith;
    t.deepEqual(await advice(), [advised(`port delete ${port}`), advised(`subnet delete ${subnet}`)]);
    const server = await tenant.server({ ports: [await tenant.port({ network, tags: ['ci'] })] });
    t.deepEqual(
      (await advice()).filter((command) => !command.includes(server)),
      [advised(`port delete ${port}`)],
    );
  },
);

test.serial('a port forwarding can be deleted although it leads to a port', async (t) => {
  const { tenant, run } = await projectWorld(t);
  await tenant.homeRouter();
  const address = await tenant.floatingIp();
  await tenant.tag('floating-ip', address, 'ci');
  await extrasOf(tenant).forwarding(address, await tenant.port());
  const { freeWith } = entryFor(await run(['destroy-tagged', 'ci', '--dry-run']), address);
  t.regex(freeWith.join(), new RegExp(`^openstack floating ip port forwarding delete ${address} `));
});
