// What every teardown is held to. UNMOOR_CASES and UNMOOR_SEED make a longer run, and UNMOOR_ONLY
// replays one case of it; see docs/performance.md.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { holdings } from '../support/cluster-scene.js';
import { extrasIn } from '../support/project-scene.js';
import { stacksIn } from '../support/stack-scene.js';

const numRuns = Number(process.env.UNMOOR_CASES ?? 8);
const seed = Number(process.env.UNMOOR_SEED ?? 1);

/** All that these projects hold. A borrowed address is rightly unbound, so what it is bound to is left out. */
export async function census(...tenants): Promise<Map<string, object>> {
  const all = new Map();
  for (const tenant of tenants) {
    await tenant.login();
    for (const [id, fields] of Object.entries(await holdings(tenant))) all.set(id, { ...fields, port_id: undefined });
    for (const [id, fields] of Object.entries(await extrasIn(tenant))) all.set(id, fields);
    for (const { id } of await stacksIn(tenant)) all.set(id, {});
  }
  return all;
}

/** The record of who owns what: the ids that `build` adds to the project, with its result. */
export async function madeBy(tenant, build: () => Promise<object>) {
  const earlier = await census(tenant);
  const handles = await build();
  return { ...handles, ids: new Set([...(await census(tenant)).keys()].filter((id) => !earlier.has(id))) };
}

export const without = (all: Map<string, object>, ids: Set<string>) => new Map([...all].filter(([id]) => !ids.has(id)));

export const leftOf = (ids: Set<string>, after: Map<string, object>) => [...ids].flatMap((id) => after.get(id) ?? []);

/** `excused` says, for `stuck` and `failed`, whether the case holds something that may rightly end a run so, midway. */
export function judge(report, { own, foreign, after, writes, excused, askedJuju = false }) {
  for (const [id, fields] of foreign) assert.deepEqual(after.get(id), fields, `foreign ${fields.name ?? id} changed`);
  // Clearing delete_on_termination names the user's volume, and is the one write that may.
  const trespass = writes.find(
    ({ path }) => !path.includes('/os-volume_attachments/') && path.split('/').some((word) => foreign.has(word)),
  );
  assert.equal(trespass, undefined);

  const { outcome, reason, unchecked, resources } = report;
  const story = JSON.stringify([reason, unchecked, resources.filter(({ result }) => result === 'left')]);
  if (outcome === 'done') assert.deepEqual(leftOf(own, after), [], 'done, with something left');
  else if (outcome !== 'failed' || writes.length > 0 || askedJuju)
    assert.ok(excused[outcome], `${outcome} for no cause: ${story}`);
}

/** Runs `checkCase` on generated cases. It takes a context that lasts for one case, and gives the run's outcome. */
export async function checkProperty(t, arbitraries, checkCase) {
  t.timeout(60_000 + numRuns * 5000);
  const outcomes = {};
  // A long run goes on past a breach, so that it finds them all.
  const breaches = [];
  let number = 0;
  const property = fc.asyncProperty(...arbitraries, async (...values) => {
    if (++number !== Number(process.env.UNMOOR_ONLY ?? number)) return;
    const undo = [seedJitter(seed * 1e6 + number)];
    try {
      const outcome = await checkCase({ teardown: (step) => undo.unshift(step), log: () => {} }, ...values);
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    } catch (error) {
      breaches.push(`Case ${number}, seed ${seed}: ${JSON.stringify(values)}\n${error.stack}`);
    } finally {
      await inTurn(undo);
    }
  });
  await fc.assert(property, { numRuns, seed });
  if (breaches.length > 0) t.fail(breaches.join('\n\n'));
  if (process.env.UNMOOR_CASES) t.log(outcomes);
  t.true(outcomes.done > 0 || !!process.env.UNMOOR_ONLY, 'no case got as far as done');
}

/** The product's backoffs draw on `Math.random`, and decide which request meets which fault. Gives its undoing. */
function seedJitter(state: number) {
  // A sinon stub would keep every call, and through it every case's cloud.
  const { random } = Math;
  Math.random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return () => (Math.random = random);
}

/** A step that throws must not leave the clock fake for the next case. */
async function inTurn([step, ...rest]: (() => unknown)[]) {
  if (!step) return;
  try {
    await step();
  } finally {
    await inTurn(rest);
  }
}
