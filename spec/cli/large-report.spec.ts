import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { planLines } from '../../cli/output/plan.js';
import { resultLines } from '../../cli/output/report.js';
import { Chains } from '../../lib/runs/chains.js';
import { addJumpHost, clusterOf, nestedStacks } from '../support/large-stacks.js';
import { advised, entryFor } from '../support/scene.js';
import { allIn } from '../support/stack-scene.js';
import { stackWorld } from '../owners/heat/world.js';

const sizeOf = (report) => JSON.stringify(report).length;
const count = (lines: string[], text: string) => lines.filter((line) => line.includes(text)).length;

/** The plan for a stack that a jump host holds. */
async function held(world, build, members: number) {
  const { tenant, env } = await world.neighbour();
  const jumpHost = await addJumpHost(tenant, await build(tenant, members));
  const plan = await world.destroy('large', { env, dryRun: true });
  return { tenant, env, jumpHost, plan };
}

const cluster = (tenant, nodes: number) => clusterOf(tenant, nodes, 5);

for (const [noun, build] of Object.entries({ nodes: cluster, 'nested stacks': nestedStacks })) {
  test.serial(`ten times the ${noun} make at most twelve times the plan, the report and the text`, async (t) => {
    const world = await stackWorld(t);
    const sizes = [];
    for (const members of [4, 40]) {
      const { env, plan } = await held(world, build, members);
      const stuck = await world.destroy('large', { env });
      t.is(stuck.outcome, 'stuck');
      sizes.push([plan, stuck, planLines(plan, true)].map(sizeOf));
    }
    sizes[0].forEach((small, at) => t.true(sizes[1][at] <= 12 * small, `${small} grew to ${sizes[1][at]}`));
  });
}

test.serial('each member leads to the jump host and its command, and the text gives them once', async (t) => {
  const { plan, jumpHost, tenant } = await held(await stackWorld(t), cluster, 4);
  const [port] = await tenant.portsOf(jumpHost);
  const command = advised(`server remove port ${jumpHost} ${port}`);
  const blocked = plan.resources.filter(({ holders }) => holders.length > 0);
  const chains = new Chains(plan.resources);
  t.true(blocked.length > 4);
  for (const entry of blocked) {
    t.true(chains.allStrangersOf(entry).some(({ id }) => id === jumpHost));
    t.deepEqual(entry.freeWith, [command]);
  }
  t.deepEqual(
    blocked.filter(({ heldBy }) => heldBy.some(({ id }) => id === jumpHost)).map(({ kind }) => kind),
    ['stack'],
  );
  const lines = planLines(plan);
  t.regex(
    lines.join('\n'),
    /\nStack "large" is held by server "jump", which is not part of this stack\.\n {2}stack "large".*\n.*used by port.*\n.*server "jump"/,
  );
  t.deepEqual([count(lines, 'is held by'), count(lines, command)], [1, 1]);
});

test.serial('a plan that was saved while the stack was held opens, and is carried out', async (t) => {
  const world = await stackWorld(t);
  const { plan, jumpHost, tenant, env } = await held(world, cluster, 4);
  const path = join(mkdtempSync(join(tmpdir(), 'unmoor-plan-')), 'plan.json');
  t.teardown(() => rmSync(join(path, '..'), { recursive: true }));
  writeFileSync(path, JSON.stringify(plan));
  await tenant.delete('server', jumpHost);
  await tenant.untilGone('server', jumpHost);
  t.is((await world.destroy('large', { env, plan: path })).outcome, 'done');
  t.deepEqual(await allIn(tenant), []);
});

test.serial('a stack that a plan leaves is not given with all its holders under each member', async (t) => {
  const world = await stackWorld(t);
  const { plan, env } = await held(world, cluster, 4);
  const stack = plan.resources.find(({ kind }) => kind === 'stack');
  const path = join(mkdtempSync(join(tmpdir(), 'unmoor-plan-')), 'plan.json');
  t.teardown(() => rmSync(join(path, '..'), { recursive: true }));
  writeFileSync(path, JSON.stringify({ ...plan, resources: plan.resources.filter((one) => one !== stack) }));
  const report = await world.destroy('large', { env, plan: path, dryRun: true });
  t.is(entryFor(report, stack.id).result, 'left');
  t.true(sizeOf(report) < 2 * sizeOf(plan));
});

test.serial('an interrupted run only counts what it has not come to', async (t) => {
  const { plan } = await held(await stackWorld(t), cluster, 10);
  const resources = plan.resources.map((one) => ({
    ...one,
    result: 'left',
    cause: one.holders.length > 0 ? 'held' : 'unreached',
  }));
  const report = { ...plan, outcome: 'interrupted', states: ['reclaiming', 'interrupted'], resources };
  t.true(resultLines(report).length <= 40, resultLines(report).join('\n'));
  t.true(resultLines(report, { verbose: true }).length > resources.length);
  t.regex(
    resultLines(report).join('\n'),
    /The run has not begun to delete .*50 ports[^]*To go on from here, run the same command again/,
  );
});
