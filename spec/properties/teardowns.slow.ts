// UNMOOR_CASES and UNMOOR_SEED make a longer run; see docs/performance.md.
import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import { tearDown } from '../../cli/tear-down.js';
import { holdings } from '../support/cluster-scene.js';
import { inProcess } from '../support/in-process.js';
import { addModel } from '../support/scene.js';
import { stacksIn } from '../support/stack-scene.js';
import { inflict, weather } from './faults.js';
import { COMMANDS, shapes, tie } from './worlds.js';

const numRuns = Number(process.env.UNMOOR_CASES ?? 8);
const seed = Number(process.env.UNMOOR_SEED ?? 1);

/** All that the project holds. A borrowed address is rightly unbound, so what it is bound to is left out. */
async function census(tenant) {
  await tenant.login();
  const stacks = (await stacksIn(tenant)).map(({ id }) => [id, {}]);
  const all = Object.entries(await holdings(tenant)).map(([id, fields]) => [id, { ...fields, port_id: undefined }]);
  return new Map([...all, ...stacks]);
}

async function checkCase(command, shape, { cloud, admin, faults }, teardown) {
  const project = await inProcess({ teardown }, cloud);
  const { tenant, sandbox } = project;
  const ids = async () => [...(await census(tenant)).keys()];

  const other = (await project.neighbour()).tenant;
  await addModel(other, [{ premadePort: true }]);
  await tenant.homeRouter();
  await command.neighbours(tenant, shape);
  const earlier = new Set(await ids());
  const handles = await command.own(tenant, shape);
  const own = new Set((await ids()).filter((id) => !earlier.has(id)));
  const isHeld = await tie(tenant, shape.ties, handles);
  const foreign = new Map([...(await census(tenant)), ...(await census(other))].filter(([id]) => !own.has(id)));

  const env = { ...(admin ? await project.asAdmin() : project).env, HOME: '/nonexistent' };
  const calm = inflict(
    sandbox,
    faults,
    async () => void (command.late && (await tenant.login(), own.add(await command.late(tenant)))),
  );
  const run = (_, options, hooks) => tearDown(...command.run(), options, hooks);
  // The driver throws if the run does not end.
  const report = await project.drive(run, '', { env, storage: 'destroy', patienceMs: isHeld ? 30_000 : 900_000 });
  calm();

  const after = new Map([...(await census(tenant)), ...(await census(other))]);
  for (const [id, fields] of foreign) assert.deepEqual(after.get(id), fields, `foreign ${id} changed`);
  // Clearing delete_on_termination names the user's volume, and is the one write that may.
  const trespass = project
    .writes()
    .find(({ path }) => !path.includes('/os-volume_attachments/') && path.split('/').some((word) => foreign.has(word)));
  assert.equal(trespass, undefined);
  if (report.outcome === 'done')
    assert.deepEqual(
      [...own].filter((id) => after.has(id)).map((id) => after.get(id)),
      [],
      'done, with something left',
    );
  else if (report.outcome === 'failed')
    assert.deepEqual(project.writes(), [], `failed after a write: ${report.reason}`);
  else
    assert.ok(
      isHeld,
      `stuck with no holder: ${JSON.stringify([report.unchecked, report.resources.filter(({ result }) => result === 'left')])}`,
    );
  return report.outcome;
}

for (const [name, command] of Object.entries(COMMANDS)) {
  test.serial(
    `under faults, ${name} touches nothing foreign, is done only when nothing is left, and ends`,
    async (t) => {
      const outcomes = {};
      const property = fc.asyncProperty(shapes, weather, async (shape, conditions) => {
        const undo = [];
        try {
          const outcome = await checkCase(command, shape, conditions, (step) => undo.push(step));
          outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
        } finally {
          for (const step of undo) step();
        }
      });
      await fc.assert(property, { numRuns, seed, endOnFailure: true, includeErrorInReport: true });
      if (process.env.UNMOOR_CASES) t.log(outcomes);
      t.true(outcomes.done > 0, 'no case got as far as done');
    },
  );
}
