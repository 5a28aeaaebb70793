// What holds for every owner. A new teardown command fails here until `COMMANDS` has a scene for it.
import test from 'ava';
import { tearDown } from '../../cli/library/tear-down.js';
import { KIND_NAMES, kindNamed } from '../../lib/kinds/index.js';
import { census, leftOf, madeBy } from '../properties/check.js';
import { COMMANDS } from '../properties/worlds.js';
import { unmoor } from '../support/command.js';
import { answer, inProcess } from '../support/in-process.js';
import { isWrite } from '../support/requests.js';

const SHAPE = { machines: [{ premadePort: true, volume: true, rootVolume: true }], trunk: true, balancer: 'deletable' };
/** Its owner is kill-controller's. */
const BY_NAME_ONLY = ['destroy-controller'];

test('every command that tears down has a scene', async (t) => {
  const names = [...(await unmoor(t, ['--help'])).stdout.matchAll(/^ {2}([a-z][a-z-]+)/gm)].map(([, name]) => name);
  const helps = await Promise.all(names.map((name) => unmoor(t, [name, '--help'])));
  const teardowns = names.filter((_, at) => helps[at].stdout.includes('--dry-run'));
  t.deepEqual(
    teardowns.sort(),
    [...new Set(Object.keys(COMMANDS).map((name) => name.split(' ')[0])), ...BY_NAME_ONLY].sort(),
  );
});

/** Builds the command's scene afresh, and gives `use` what a dry run would delete there. */
async function inScene(command, use, sandboxOptions = {}) {
  const undo = [];
  try {
    const world = await inProcess(
      { teardown: (step) => undo.push(step) },
      { deleteSeconds: 0.2, ...command.cloud, ...sandboxOptions },
    );
    await world.tenant.homeRouter();
    await command.neighbours(world.tenant, SHAPE);
    const { ids: own } = await madeBy(world.tenant, () => command.own(world.tenant, SHAPE));
    let again;
    async function run(options = {}) {
      const report = await world.drive((_, settings, hooks) => tearDown(...command.run(again), settings, hooks), '', {
        storage: 'destroy',
        patienceMs: 15_000,
        ...options,
        env: { ...(options.env ?? world.env), HOME: '/nonexistent' },
      });
      again = report.target?.id;
      return report;
    }
    const doomed = (await run({ dryRun: true })).resources.filter(
      ({ action, id }) => action === 'delete' && own.has(id),
    );
    return await use({ ...world, run, own, doomed });
  } finally {
    for (const step of undo) step();
  }
}

/** Runs `check` in a scene of its own for each kind that the command deletes. */
async function forEachKind(t, command, check) {
  const kinds = await inScene(command, ({ doomed }) => [...new Set(doomed.map(({ kind }) => kind))]);
  t.true(kinds.length > 1);
  // A project has forty kinds.
  const step = command.ownsAll && !process.env.UNMOOR_EVERY_KIND ? 8 : 1;
  for (const name of kinds.filter((_, at) => at % step === 0))
    await inScene(command, (world) =>
      check(
        world,
        world.doomed.filter(({ kind }) => kind === name),
        name,
      ),
    );
}

for (const [name, command] of Object.entries(COMMANDS)) {
  test.serial(`${name} spares a kept resource of each kind`, (t) =>
    forEachKind(t, command, async ({ run, tenant }, items, kind) => {
      const { refusals } = await run({ keep: items.map(({ id }) => id), patienceMs: 3000 });
      const after = await census(tenant);
      t.deepEqual(
        items.filter(({ id }) => !after.has(id)),
        [],
        `${kind} ${refusals}`,
      );
    }),
  );

  for (const refused of ['deletions', 'deletions and stamps']) {
    test.serial(`${name} is finished by a second run after the cloud has refused ${refused} for any one kind`, (t) =>
      forEachKind(t, command, async ({ run, tenant, sandbox, own }, items, kind) => {
        const isRefused = (request) => (refused === 'deletions' ? request.method === 'DELETE' : isWrite(request));
        const calm = sandbox.intercept((request) =>
          isRefused(request) && items.some(({ id }) => request.path.includes(id)) ? answer(409) : undefined,
        );
        const first = await run();
        if (first.outcome === 'done') t.deepEqual(leftOf(own, await census(tenant)), [], kind);
        calm();
        t.is((await run({ patienceMs: 120_000 })).outcome, 'done', kind);
        t.deepEqual(leftOf(own, await census(tenant)), [], kind);
      }),
    );
  }

  test.serial(`${name} deletes no data but root volumes without the choice`, (t) =>
    inScene(command, async ({ run, tenant, doomed }) => {
      const dataKinds = KIND_NAMES.filter((kind) => kindNamed(kind).data);
      const roots = (await tenant.list('volume')).flatMap(({ id, bootable }) => (bootable === 'true' ? id : []));
      const data = doomed.filter(({ kind, id }) => dataKinds.includes(kind) && !roots.includes(id));
      const { outcome } = await run({ storage: undefined });
      t.is(outcome, data.length > 0 ? 'failed' : 'done');
      await run({ storage: 'release' });
      const after = await census(tenant);
      t.deepEqual(
        data.filter(({ id }) => !after.has(id)),
        [],
      );
    }),
  );

  test.serial(`${name} spares the same scene in another project, though an administrator is shown it`, (t) =>
    inScene(
      command,
      async ({ run, tenant, own, neighbour, asAdmin }) => {
        const other = (await neighbour()).tenant;
        await command.own(other, SHAPE);
        const before = await census(other);
        t.is((await run({ env: (await asAdmin()).env })).outcome, 'done');
        t.deepEqual(leftOf(own, await census(tenant)), []);
        t.deepEqual(await census(other), before);
      },
      { ignoreFilters: true },
    ),
  );
}
