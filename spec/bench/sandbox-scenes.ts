import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import pLimit from 'p-limit';
import { createSandbox } from '../../lib/sandbox/index.js';
import { isWrite } from '../support/requests.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { addModel, idsIn, LOOK_ALIKE, MODEL } from '../support/scene.js';
import { alternate, capture, interrupt, JUJU, MAIN, measure, RUNS } from './measure.js';

const UNMOOR = ['node', MAIN, 'destroy-model', MODEL, '--yes', '--quiet'];
const machines = (count: number) => Array.from({ length: count }, () => ({}));

/** A sandbox in this process, on which each call builds a model and has a command remove it. */
async function cloud(options: object, foreignMachines = 0) {
  const sandbox = createSandbox(options);
  await sandbox.listen();
  const { tenant, env } = await sandboxTenant(sandbox);
  for (let made = 0; made < foreignMachines; made += 1000)
    await addModel(tenant, machines(Math.min(1000, foreignMachines - made)), { modelUuid: LOOK_ALIKE });
  const before = await idsIn(tenant);

  async function destroy(count: number, argv = UNMOOR) {
    await addModel(tenant, machines(count));
    sandbox.requests.length = 0;
    const figures = await measure(argv, env);
    assert.deepEqual(await idsIn(tenant), before);
    const writesPerResource = sandbox.requests.filter(isWrite).length / (count * 3 + 1);
    return { ...figures, requests: sandbox.requests.length, writesPerResource };
  }
  return { sandbox, tenant, env, destroy };
}

export async function largeCloud() {
  const { sandbox, destroy } = await cloud({ deleteSeconds: 10 });
  const limit = pLimit(32);
  sandbox.intercept((_, proceed) => limit(() => pause(100).then(proceed)));
  // A login, a listing, the servers' deletions, their wait, a listing, the groups' deletions, and a last listing.
  const floor = 0.1 * (1 + 1 + Math.ceil(200 / 32) + 1 + Math.ceil(201 / 32) + 1) + 10;
  return alternate(RUNS, {
    unmoor: () => destroy(200),
    'the floor': async () => ({ seconds: floor }),
    "Juju's algorithm, rebuilt": () => destroy(200, ['node', JUJU, MODEL]),
  }).finally(() => sandbox.close());
}

export async function scale() {
  const [small, large] = [await cloud({ deleteSeconds: 1 }, 3333), await cloud({ deleteSeconds: 1 }, 33_333)];
  return alternate(RUNS, {
    '10,000 resources': () => large.destroy(3333),
    '1,000 resources': () => small.destroy(333),
  }).finally(() => Promise.all([small.sandbox.close(), large.sandbox.close()]));
}

/** `seconds` is the time from Ctrl-C to the end of the process. Together the moments span a whole run. */
export async function scaleInterrupt() {
  const { sandbox, tenant, env } = await cloud({ deleteSeconds: 1 }, 33_333);
  const atRequest = (count: number) => async () => {
    await addModel(tenant, machines(3333));
    let seen = 0;
    const due = new Promise<void>((resolve) => sandbox.intercept(() => void (++seen === count && resolve())));
    const figures = await interrupt(UNMOOR, env, due);
    await measure(UNMOOR, env);
    return figures;
  };
  const moments = [60, 120, 200, 3400, 3600, 6000].map((count) => [`at request ${count}`, atRequest(count)]);
  return alternate(RUNS, Object.fromEntries(moments)).finally(() => sandbox.close());
}

/** What a minute costs of waiting for a foreign server to let go of a group, from the end of the first listing on. */
export function waiting() {
  const beside = (foreignMachines: number) => async () => {
    const { sandbox, tenant, env } = await cloud({}, foreignMachines);
    await tenant.server({ name: 'bastion', groups: (await addModel(tenant, [])).groups });
    const answers = [];
    sandbox.intercept(async ({ query }, proceed) => {
      const bytes = (await (await proceed()).clone().arrayBuffer()).byteLength;
      answers.push({ at: performance.now(), bytes, isPeek: query.has('id') });
    });
    const { figures } = await capture([...UNMOOR, '--patience', '70s'], env, { mayFail: true });
    await sandbox.close();
    const began = answers.find(({ isPeek }) => isPeek).at;
    const minute = answers.filter(({ at }) => at >= began && at < began + 60_000);
    const megabytes = minute.reduce((sum, { bytes }) => sum + bytes / 1e6, 0);
    return { seconds: figures.seconds, 'requests a minute': minute.length, 'MB a minute': megabytes };
  };
  return alternate(RUNS, { '3,000 foreign machines': beside(3000), '30 foreign machines': beside(30) });
}
