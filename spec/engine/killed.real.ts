// Each run is a real process with an empty home, and gets SIGKILL once the lab has acted on one of its writes.
import test from 'ava';
import { addLabStack } from '../owners/project/lab.js';
import { addEveryKind } from '../owners/project/scenarios.js';
import { taggedOwn } from '../properties/worlds.js';
import { unmoor } from '../support/command.js';
import { gateway } from '../support/gateway.js';
import { labTenant } from '../support/lab-tenant.js';
import { everythingIn } from '../support/project-scene.js';
import { isWrite } from '../support/requests.js';
import { addModel, LOOK_ALIKE, MODEL } from '../support/scene.js';
import { kuryrStack } from '../support/stack-scene.js';

const SCENES = {
  'a model': {
    args: ['destroy-model', MODEL, '--destroy-storage', '--destroy-floating-ips'],
    fewestWrites: 12,
    async neighbours(tenant) {
      await tenant.homeRouter();
      await addModel(tenant, [], { modelUuid: LOOK_ALIKE });
    },
    // The root volume, the address, the trunk and the subport have no mark of their own.
    async build(tenant) {
      const { servers } = await addModel(tenant, [{ rootVolume: true }, { premadePort: true, volume: true }]);
      const [port] = await tenant.portsOf(servers[0]);
      await tenant.floatingIp({ port });
      await tenant.trunk(port, { subports: [await tenant.port()], like: 'ovn' });
    },
  },
  'a Kuryr stack': {
    args: ['destroy-stack', 'openshift-cluster'],
    fewestWrites: 12,
    neighbours: (tenant) => tenant.port({ name: 'kuryr-pool-port' }),
    async build(tenant) {
      const stack = await kuryrStack({ tenant }, { subports: 1 });
      await Promise.all([stack.addService(), stack.addNamespace()]);
    },
  },
  'what is tagged': {
    args: ['destroy-tagged', 'job=7', '--destroy-storage'],
    fewestWrites: 8,
    neighbours: (tenant) => tenant.port({ tags: ['job=77'] }),
    build: (tenant) => taggedOwn(tenant, { machines: [], trunk: true }),
  },
  // A run for each of its writes takes ten minutes.
  ...(process.env.UNMOOR_EVERY_KIND && {
    'a project with every kind': {
      args: ['empty-project', 'PROJECT', '--destroy-storage'],
      fewestWrites: 45,
      neighbours: () => undefined,
      build: (tenant) => addEveryKind(tenant, { addStack: addLabStack, firewall: false }),
    },
  }),
};

/** Runs the command, and lets no write through after the one that `isLast` picks. Says whether there was one. */
async function runUntil(t, proxy, args: string[], isLast: (write) => boolean): Promise<boolean> {
  let killed = false;
  let killing: Promise<unknown> | undefined;
  const running = unmoor(
    t,
    [...args.map((word) => (word === 'PROJECT' ? proxy.env.OS_PROJECT_NAME : word)), '--yes'],
    proxy.env,
  );
  const stop = proxy.intercept(async (request, proceed) => {
    if (!isWrite(request)) return undefined;
    if (!killed && !isLast(request)) return undefined;
    killed = true;
    await (killing ??= proceed().then(() => running.child.kill('SIGKILL')));
    throw new Error('killed');
  });
  const { exitCode, stdout, stderr } = await running;
  stop();
  if (!killed) t.is(exitCode, 0, stderr + stdout);
  return killed;
}

for (const [name, { args, fewestWrites, neighbours, build }] of Object.entries(SCENES)) {
  async function setUp(t) {
    const project = await labTenant();
    await neighbours(project.tenant);
    return { tenant: project.tenant, before: await everythingIn(project.tenant), proxy: await gateway(t, project) };
  }

  test(`${name} goes although every run is killed after its first new write`, async (t) => {
    const { tenant, before, proxy } = await setUp(t);
    await build(tenant);
    const seen = new Set();
    const isNew = ({ method, path }) => seen.size < seen.add(`${method} ${path}`).size;
    while (await runUntil(t, proxy, args, isNew));
    t.deepEqual(await everythingIn(tenant), before);
    t.true(seen.size >= fewestWrites, `only ${seen.size} writes`);
  });

  // A new scene for each write is too slow for CI.
  if (!process.env.UNMOOR_EVERY_WRITE) continue;
  test(`${name} goes in a second run, whichever write the first is killed after`, async (t) => {
    const { tenant, before, proxy } = await setUp(t);
    let limit = 0;
    for (let killed = true; killed;) {
      await build(tenant);
      let allowed = ++limit;
      killed = await runUntil(t, proxy, args, () => --allowed === 0);
      if (killed) await runUntil(t, proxy, args, () => false);
      t.deepEqual(await everythingIn(tenant), before, `after write ${limit}`);
      console.log(`${name}: ${killed ? `killed after write ${limit}` : 'undisturbed'}`);
    }
    t.true(limit > fewestWrites);
  });
}
