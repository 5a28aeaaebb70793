import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import pLimit from 'p-limit';
import { createSandbox } from '../../lib/sandbox/index.js';
import { isWrite } from '../support/requests.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { addModel, idsIn, LOOK_ALIKE, MODEL } from '../support/scene.js';
import { alternate, JUJU, MAIN, measure, RUNS } from './measure.js';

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
  return { sandbox, destroy };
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
    '10,000, in a heap of 160 MB': () => large.destroy(3333, UNMOOR.toSpliced(1, 0, '--max-old-space-size=160')),
    '1,000 resources': () => small.destroy(333),
  }).finally(() => Promise.all([small.sandbox.close(), large.sandbox.close()]));
}
