import assert from 'node:assert/strict';
import { createSandbox } from '../../lib/sandbox/index.js';
import { clusterOf } from '../support/large-stacks.js';
import { isRefused, rateLimit } from '../support/rate-limit.js';
import { isWrite } from '../support/requests.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { addModel, idsIn, MODEL } from '../support/scene.js';
import { alternate, MAIN, measure, RUNS } from './measure.js';

const A_SECOND = 5;

/** The floor is the time that the limit takes to serve a dry run, each write once, and a last listing. */
function limited(build, words: string[]) {
  const argv = ['node', MAIN, ...words, '--yes', '--quiet'];
  const behind = (retryAfter: boolean) => async () => {
    const sandbox = createSandbox({ deleteSeconds: 10 });
    await sandbox.listen();
    const { tenant, env } = await sandboxTenant(sandbox);
    const before = await idsIn(tenant);
    await build(tenant);
    await measure([...argv, '--dry-run'], env);
    const planning = sandbox.requests.splice(0);
    sandbox.intercept(rateLimit({ count: A_SECOND, retryAfter }));
    const { seconds } = await measure(argv, env);
    await sandbox.close();
    assert.deepEqual(await idsIn(tenant), before);

    const { requests } = sandbox;
    const writes = new Set(requests.filter(isWrite).map(({ method, path }) => `${method} ${path}`));
    const listing = planning.filter(({ service }) => service !== 'identity' && service !== 'orchestration');
    const floor = (planning.length + writes.size + listing.length) / A_SECOND;
    const refusedPercent = (100 * requests.filter(isRefused).length) / requests.length;
    return { seconds, floor, 'times the floor': seconds / floor, requests: requests.length, refusedPercent };
  };
  return alternate(RUNS, { 'without Retry-After': behind(false), 'with Retry-After': behind(true) });
}

export const limitedModel = () => limited((tenant) => addModel(tenant, Array(200).fill({})), ['destroy-model', MODEL]);
export const limitedStack = () => limited((tenant) => clusterOf(tenant, 100, 0), ['destroy-stack', 'large']);
