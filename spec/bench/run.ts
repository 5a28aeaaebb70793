// npm run bench [-- SCENE...]. RUNS sets how many times each contender runs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import pLimit from 'p-limit';
import { createSandbox } from '../../lib/sandbox/index.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { addModel, idsIn, LOOK_ALIKE, MODEL } from '../support/scene.js';
import { alternate, MAIN, measure } from './measure.js';

const runs = Number(process.env.RUNS ?? 3);
const machines = (count: number) => Array.from({ length: count }, () => ({}));

/** A sandbox in this process, on which each call builds a model and has the command remove it. */
async function cloud(options: object, foreignMachines = 0) {
  const sandbox = createSandbox(options);
  await sandbox.listen();
  const { tenant, env } = await sandboxTenant(sandbox);
  for (let made = 0; made < foreignMachines; made += 1000)
    await addModel(tenant, machines(Math.min(1000, foreignMachines - made)), { modelUuid: LOOK_ALIKE });
  const before = (await idsIn(tenant)).length;

  async function destroy(count: number) {
    await addModel(tenant, machines(count));
    sandbox.requests.length = 0;
    const figures = await measure([MAIN, 'destroy-model', MODEL, '--yes', '--quiet'], env);
    assert.equal((await idsIn(tenant)).length, before);
    const writes = sandbox.requests.filter(({ method, service }) => method !== 'GET' && service !== 'identity').length;
    return { ...figures, requests: sandbox.requests.length, writesPerResource: writes / (count * 3 + 1) };
  }
  return { sandbox, destroy };
}

const SCENES = {
  help() {
    const time = (args: string[]) => async () => {
      const began = performance.now();
      assert.equal(spawnSync(process.execPath, args).status, 0);
      return { seconds: (performance.now() - began) / 1000 };
    };
    return alternate(runs * 7, { 'node -e 0': time(['-e', '0']), 'unmoor --help': time([MAIN, '--help']) });
  },

  async 'large-cloud'() {
    const { sandbox, destroy } = await cloud({ deleteSeconds: 10 });
    const limit = pLimit(32);
    sandbox.intercept((_, proceed) => limit(() => pause(100).then(proceed)));
    // A login, a listing, the servers' deletions, their wait, a listing, the groups' deletions, and a last listing.
    const floor = 0.1 * (1 + 1 + Math.ceil(200 / 32) + 1 + Math.ceil(201 / 32) + 1) + 10;
    return {
      floor: { seconds: floor },
      ...(await alternate(runs, { unmoor: () => destroy(200) }).finally(() => sandbox.close())),
    };
  },

  async scale() {
    const [small, large] = [await cloud({ deleteSeconds: 1 }, 3333), await cloud({ deleteSeconds: 1 }, 33_333)];
    const results = await alternate(runs, {
      '1,000 resources': () => small.destroy(333),
      '10,000 resources': () => large.destroy(3333),
    });
    await Promise.all([small.sandbox.close(), large.sandbox.close()]);
    return results;
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES)) {
  console.log(name);
  console.table(await SCENES[name]());
}
