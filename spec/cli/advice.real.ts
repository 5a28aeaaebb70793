// Pastes each command as a terminal of 80 columns shows it, into a shell that has no login but a file of two clouds.
import test from 'ava';
import pLimit from 'p-limit';
import { asCloud, atTerminal, runProgram } from '../support/command.js';
import { jujuWorld } from '../support/juju-world.js';
import { labTenant } from '../support/lab-tenant.js';
import { everythingIn, extrasOf, make } from '../support/project-scene.js';
import { addModel, marks, MODEL } from '../support/scene.js';

const limit = pLimit(2);
const MOST_RUNS = 4;
const TAGGED = ['destroy-tagged', 'job=7'];
const BY_MODEL = ['destroy-model', MODEL];
const metadata = { job: '7' };

async function paste(t, screen: string, env) {
  const commands = [...new Set(screen.match(/^ +openstack (.*\\\n)*.*$/gm))];
  for (const command of commands) {
    const { exitCode, stderr } = await runProgram(t, ['sh', '-c', command], env);
    t.is(exitCode, 0, `${command}: ${stderr}`);
  }
  return commands.map((command) => command.replace(/\s*\\\n\s*/g, ' ').trim());
}

function assertUsed(t, pasted: string[], verbs: string) {
  for (const verb of verbs.split(', '))
    t.true(
      pasted.some((command) => command.includes(` ${verb} `)),
      `${verb} is not among ${pasted.join('\n')}`,
    );
}

/** Runs the teardown and its advice in turn, and gives the commands that it took. */
async function followAdvice(t, words: string[], env, more = {}) {
  const pasted = [];
  for (let runs = 0; runs < MOST_RUNS; runs++) {
    const flags = ['--destroy-storage', '--yes', '--verbose', '--patience', '6s'];
    const { exitCode, screen } = await atTerminal(t, [...words, ...flags], env).ended;
    if (exitCode === 0) return pasted;
    t.is(exitCode, 3, screen);
    pasted.push(...(await paste(t, screen.slice(screen.search(/^Stuck in/m)), { ...env, ...more })));
    if (runs === MOST_RUNS - 1) t.fail(screen);
  }
  return pasted;
}

const tag = async (tenant, kind: string, id: string) => (await tenant.tag(kind, id, 'job=7'), id);

async function taggedNetwork(tenant) {
  const made = await tenant.network('job');
  await tag(tenant, 'network', made.network);
  await tag(tenant, 'subnet', made.subnet);
  return made;
}

// Each gives the teardown, and what it must remove. A stack's hook and a stack's node have their own specs.
const SCENES = {
  async 'port set, server remove security group, port unset, server unlock, volume snapshot delete'(tenant) {
    const { baseGroup, machines } = await addModel(tenant, [{ locked: true }]);
    const bastion = await tenant.server({ name: 'bastion', groups: [baseGroup] });
    await tenant.port({ groups: [baseGroup, await tenant.group()] });
    const volume = await tenant.volume({ metadata: marks() });
    await tenant.snapshot(volume);
    const check = async (t) => {
      const [port] = await tenant.portsOf(bastion);
      t.is((await tenant.get('port', port)).security_groups.length, 1, 'the bastion still has a security group');
    };
    return { words: BY_MODEL, gone: [baseGroup, machines[0].server, volume], check };
  },
  async 'port delete, server remove port, server remove volume, floating ip unset'(tenant) {
    const { network } = await taggedNetwork(tenant);
    await tenant.port({ network });
    const volume = await tenant.volume({ metadata });
    await tenant.server({ name: 'jump', ports: [await tenant.port({ network })], volumes: [volume] });
    const address = await tag(tenant, 'floating-ip', await tenant.floatingIp({ port: await tenant.port() }));
    return { gone: [network, volume, address] };
  },
  async 'loadbalancer delete, subnet delete, router remove port'(tenant) {
    const { network, subnet } = await taggedNetwork(tenant);
    await tenant.untilStatus('load-balancer', (await tenant.balancer(subnet)).id, 'ACTIVE');
    const bare = await tag(tenant, 'network', (await tenant.network('bare')).network);
    const router = await tag(tenant, 'router', await tenant.router({ subnets: [(await tenant.homeNetwork()).subnet] }));
    return { gone: [network, bare, router] };
  },
  async 'network trunk unset, floating ip port forwarding delete, image set'(tenant) {
    const subport = await tenant.port({ tags: ['job=7'] });
    await tenant.trunk(await tenant.port(), { subports: [subport] });
    await tenant.homeRouter();
    const address = await tag(tenant, 'floating-ip', await tenant.floatingIp());
    await extrasOf(tenant).forwarding(address, await tenant.port());
    const image = await tenant.must('image', 'POST', '/v2/images', { name: 'job', protected: true, tags: ['job=7'] });
    return { gone: [subport, address, image.id] };
  },
  async 'volume transfer request delete, volume backup delete'(tenant) {
    const add = extrasOf(tenant);
    const offered = await tenant.volume({ metadata: marks() });
    await add.transfer(offered);
    const volume = await tenant.volume();
    const backup = (fields) => make(tenant, 'backup', { volume_id: volume, ...fields });
    const full = await backup({ metadata });
    await tenant.untilStatus('volume', volume, 'available');
    await backup({ incremental: true });
    return { words: [BY_MODEL, TAGGED], gone: [offered, full] };
  },
  async 'vpn ipsec site connection delete, vpn service delete, vpn endpoint group delete'(tenant) {
    const { network, subnet } = await taggedNetwork(tenant);
    const router = await tag(tenant, 'router', await tenant.router({ subnets: [subnet] }));
    await extrasOf(tenant).vpn(router, subnet);
    return { gone: [network, router] };
  },
  async 'share snapshot delete, share network delete'(tenant) {
    const own = await taggedNetwork(tenant);
    const { share, snapshot } = await extrasOf(tenant).share(own, { metadata });
    await snapshot();
    return { gone: [own.network, share] };
  },
  async 'volume set, volume attachment delete'(tenant) {
    const [failed, stranded] = [await tenant.volume({ metadata }), await tenant.volume({ metadata })];
    await tenant.act('volume', failed, 'os-reset_status', { status: 'error_deleting' });
    await tenant.strand(stranded, 'in-use');
    return { gone: [failed, stranded] };
  },
};

// Each command takes seconds to start, so CI has time for only the commonest.
for (const [verbs, build] of Object.entries(SCENES).slice(0, process.env.UNMOOR_EVERY_KIND ? undefined : 1)) {
  test(`the teardown finishes after: ${verbs}`, (t) =>
    limit(async () => {
      const member = await labTenant();
      const { tenant, env } = verbs.startsWith('volume set') ? await member.asAdmin() : member;
      const { words = TAGGED, gone, check } = await build(tenant);
      const pasted = [];
      for (const one of Array.isArray(words[0]) ? words : [words])
        pasted.push(...(await followAdvice(t, [...one, '--os-cloud', 'prod'], asCloud(t, env))));
      assertUsed(t, pasted, verbs);
      const left = await everythingIn(tenant);
      t.deepEqual(
        gone.filter((id) => id in left),
        [],
      );
      await check?.(t);
    }));
}

// A teardown would claim these holders, or keep what they hold. Each gives the resource to ask `why` about.
const QUESTIONS = {
  'network trunk delete': async (tenant) =>
    (await tenant.get('trunk', await tenant.trunk(await tenant.port()))).port_id,
  'zone delete': async (_, add) => (await add.zones())[0],
  'security group rule delete': async (tenant, add) => add.addressGroup(await tenant.group()),
  'subnet pool set': async (tenant, add) => (await tenant.get('subnet-pool', await add.scopedPool())).address_scope_id,
  'share delete': async (tenant, add) => (await add.share(await tenant.homeNetwork())).shareNetwork,
  async 'volume group snapshot delete'(_, add) {
    const { group, snapshot } = await add.volumeGroup();
    await snapshot();
    return group;
  },
  async 'router remove route'(tenant) {
    const router = await tenant.homeRouter();
    const { cidr } = await tenant.get('subnet', (await tenant.homeNetwork()).subnet);
    await tenant.update('router', router, {
      routes: [{ destination: '192.0.2.0/24', nexthop: cidr.replace(/0\/.*/, '9') }],
    });
    return (await tenant.list('port')).find(({ device_owner: owner }) => owner === 'network:router_interface').id;
  },
  async 'image set --private'(tenant) {
    return (await tenant.must('image', 'POST', '/v2/images', { name: 'open', visibility: 'community' })).id;
  },
};

for (const [verb, build] of process.env.UNMOOR_EVERY_KIND ? Object.entries(QUESTIONS) : []) {
  test(`why has no more advice after: ${verb}`, (t) =>
    limit(async () => {
      const { tenant, env: login } = await labTenant();
      const [id, env] = [await build(tenant, extrasOf(tenant)), asCloud(t, login)];
      const why = async () => (await atTerminal(t, ['why', id, '--os-cloud', 'prod'], env).ended).screen;
      assertUsed(t, await paste(t, await why(), env), verb);
      await t.notThrowsAsync(tenant.until('it is free', async () => /holds\sit/.test(await why())));
    }));
}

test("with Juju's credentials, the advice needs only the password", (t) =>
  limit(async () => {
    const { tenant, env, store, scene } = await jujuWorld(t, await labTenant(), { machines: [] });
    await tenant.port({ groups: [scene.baseGroup, await tenant.group()] });
    const pasted = await followAdvice(t, ['destroy-model', 'web'], store.env, { OS_PASSWORD: env.OS_PASSWORD });
    t.is(pasted.length, 1);
    t.false(pasted[0].includes(` ${env.OS_PASSWORD} `));
    t.falsy(await tenant.get('security-group', scene.baseGroup));
  }));
