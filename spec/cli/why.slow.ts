import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { unmoor, untilItSays } from '../support/command.js';
import { jujuWorld, listeningProject } from '../support/juju-world.js';
import { addModel, MODEL } from '../support/scene.js';
import { startPlanning } from '../../cli/library/tear-down.js';
import { findHolders } from '../../lib/owners/why/why.js';
import { answer } from '../support/in-process.js';
import { addJumpHost, clusterOf } from '../support/large-stacks.js';
import { addExtras, everythingIn } from '../support/project-scene.js';

test('why names what holds any group, network or volume, and writes nothing', async (t) => {
  const { tenant, env, writes } = await listeningProject(t);
  const [group, volume] = [await tenant.group({ name: 'mine' }), await tenant.volume()];
  const server = await tenant.server({ name: 'jump', groups: [group], volumes: [volume] });
  const [byName, network, json, missing] = await Promise.all(
    [['mine'], [(await tenant.homeNetwork()).network], [volume, '--format', 'json'], ['nonesuch']].map((args) =>
      unmoor(t, ['why', ...args], env),
    ),
  );
  t.regex(
    byName.stdout,
    new RegExp(`used by port[^]*server "jump"[^]*server remove security group ${server} ${group}`),
  );
  t.regex(network.stdout, /carries subnet[^]*used by port[^]*server "jump"/);
  t.like(JSON.parse(json.stdout).resources[0], { heldBy: [{ id: server }] });
  t.like(missing, { exitCode: 1, stdout: '' });
  t.deepEqual(writes(), []);
});

test('why explains the latest run while it goes on, and after it is killed', async (t) => {
  const { tenant, env: cloud } = await listeningProject(t);
  const env = { XDG_STATE_HOME: mkdtempSync(join(tmpdir(), 'unmoor-state-')) };
  t.teardown(() => rmSync(env.XDG_STATE_HOME, { recursive: true }));
  const { baseGroup } = await addModel(tenant, []);
  await tenant.server({ name: 'bastion', groups: [baseGroup] });

  const running = unmoor(t, ['destroy-model', MODEL, '-y'], { ...cloud, ...env });
  await untilItSays(running, /backoff-in-use/);
  t.regex((await unmoor(t, ['why'], env)).stdout, /Running in deleting-secgroups[^]*server "bastion"[^]*To free it/);
  running.child.kill('SIGKILL');
  await running;
  t.regex(
    (await unmoor(t, ['why'], env)).stdout,
    /Killed in deleting-secgroups.*could not record that[^]*To finish the job, .*\n {2}unmoor destroy-model[^#\n]*\n {2}\(with OS_\* set for project /,
  );
});

test('why says what a stalled Juju still has', async (t) => {
  const { juju, store } = await jujuWorld(t, await listeningProject(t));
  const env = { XDG_STATE_HOME: mkdtempSync(join(tmpdir(), 'unmoor-state-')) };
  t.teardown(() => rmSync(env.XDG_STATE_HOME, { recursive: true }));
  juju.stall();

  const running = unmoor(t, ['destroy-model', 'web', '-y'], { ...store.env, ...env });
  await untilItSays(running, /Juju is removing/);
  const { stdout } = await unmoor(t, ['why'], env);
  running.child.kill('SIGKILL');
  await running;
  t.regex(
    stdout,
    /Running in reclaiming > asking-juju: .*\n {2}Juju controller osa is in [\w-]+: .*\n {4}Juju is removing .*web: 1 machine/,
  );
});

test('why knows a stack, a container and a resource of every other kind', async (t) => {
  const { tenant, env, sandbox, writes } = await listeningProject(t);
  await addExtras(tenant);
  await tenant.must('object-store', 'PUT', '/logs');
  await tenant.must('object-store', 'PUT', '/logs/one', {});
  const stack = await clusterOf(tenant, 1, 0);
  const jumpHost = await addJumpHost(tenant, stack);
  const why = (...args) => unmoor(t, ['why', ...args], env);
  t.regex(
    (await why('large')).stdout,
    new RegExp(`Stack "large" is held by server "jump"[^]*server remove port ${jumpHost}`),
  );
  t.regex((await why('logs')).stdout, /Container "logs" .*: it has 1 object/);
  t.regex((await why(stack.group)).stdout, /it belongs to stack "large"/);
  t.regex((await why('lgos')).stderr, /Did you mean container "logs"/);

  const all = Object.entries(await everythingIn(tenant));
  for (const [kind, id] of new Map(all.map(([id, { kind }]) => [kind, id]))) {
    const planning = startPlanning({ env }, {});
    const { resources } = await findHolders(planning, id).finally(() => planning.close());
    t.is(resources[0].id, id, kind);
  }
  t.deepEqual(writes(), []);

  sandbox.intercept(({ service }) => (service === 'object-store' ? answer(403) : undefined));
  t.like(await why(stack.group), { exitCode: 0 }, 'Swift can hold no security group');
});
