import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSandbox } from '../../lib/sandbox/index.js';
import { adoptedCluster } from '../owners/heat/world.js';
import { addJumpHost, clusterOf, nestedStacks } from '../support/large-stacks.js';
import { isWrite } from '../support/requests.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { allIn } from '../support/stack-scene.js';
import { alternate, capture, interrupt, MAIN, measure, RUNS } from './measure.js';

const UNMOOR = ['node', MAIN, 'destroy-stack', 'large'];
const [DESTROY, PLAN] = [
  [...UNMOOR, '--yes', '--quiet'],
  [...UNMOOR, '--dry-run', '--format', 'json'],
];
const kilobytes = (text: string) => Buffer.byteLength(text) / 1024;

/** A contender that has a sandbox to itself, with one stack on it. */
const on = (build, use) => async () => {
  const sandbox = createSandbox({ deleteSeconds: 1 });
  await sandbox.listen();
  try {
    const project = await sandboxTenant(sandbox);
    return await use({ ...project, stack: await build(project.tenant) });
  } finally {
    await sandbox.close();
  }
};

async function planAndDestroy({ sandbox, tenant, env }): Promise<Record<string, number>> {
  const plan = await capture(PLAN, env);
  sandbox.requests.length = 0;
  const { figures, recordKilobytes } = await capture(DESTROY, env);
  assert.deepEqual(await allIn(tenant), []);
  return { ...figures, requests: sandbox.requests.length, planKilobytes: kilobytes(plan.stdout), recordKilobytes };
}

/** The last row is the large scene's figures as multiples of the small one's. */
async function tenfold(build, small: number, noun: string, use: (scene) => Promise<object> = planAndDestroy) {
  const sizes = [small * 10, small].map((size) => [`${size} ${noun}`, on((tenant) => build(tenant, size), use)]);
  const rows = await alternate(RUNS, Object.fromEntries(sizes));
  const [more, fewer] = Object.values(rows);
  const figures = Object.keys(more).filter((figure) => !['range', 'first / this'].includes(figure));
  return { ...rows, ratio: Object.fromEntries(figures.map((one) => [one, +(more[one] / fewer[one]).toFixed(1)])) };
}

export const stackNodes = () => tenfold(clusterOf, 10, 'nodes');
export const stackNested = () => tenfold(nestedStacks, 100, 'nested stacks');

async function withNamespaces(tenant, count: number) {
  const stack = await adoptedCluster(tenant, { name: 'large' });
  for (let at = 0; at < count; at++) await stack.addNamespace(`n${at}`);
}

export const stackNamespaces = () => tenfold(withNamespaces, 300, 'Kuryr networks');

/** The plan while a jump host holds the stack, the run that is stuck on it, and the run that follows that plan. */
async function heldByJumpHost({ tenant, env, stack }) {
  const jumpHost = await addJumpHost(tenant, stack);
  const plan = await capture(PLAN, env);
  const directory = mkdtempSync(join(tmpdir(), 'unmoor-bench-'));
  try {
    const saved = ['--plan', join(directory, 'plan.json')];
    writeFileSync(saved[1], plan.stdout);
    const stuck = await capture([...DESTROY, ...saved, '--patience', '10s'], env, { mayFail: true });
    assert.match(stuck.stdout, /^Stuck[^]*server "jump"/m);
    await tenant.delete('server', jumpHost);
    await tenant.untilGone('server', jumpHost);
    await measure([...DESTROY, ...saved], env);
    assert.deepEqual(await allIn(tenant), []);
    return { ...stuck.figures, planKilobytes: kilobytes(plan.stdout), recordKilobytes: stuck.recordKilobytes };
  } finally {
    rmSync(directory, { recursive: true });
  }
}

export const stackHeld = () => tenfold(clusterOf, 10, 'nodes', heldByJumpHost);

/** `seconds` is the time from the signal to the end of the process, with its report written. */
export function stackInterrupt() {
  const afterWrites = (count: number) =>
    on(
      async (tenant) => addJumpHost(tenant, await clusterOf(tenant, 100)),
      ({ sandbox, env }) => {
        let writes = 0;
        const due = new Promise<void>((resolve) =>
          sandbox.intercept((request) => void (isWrite(request) && ++writes === count && resolve())),
        );
        return interrupt(DESTROY, env, due);
      },
    );
  return alternate(RUNS, { 'at the first write': afterWrites(1), 'at write 4,000': afterWrites(4000) });
}
