import test from 'ava';
import { tearDown } from '../../cli/library/tear-down.js';
import { answer, inProcess } from '../support/in-process.js';
import { everythingIn } from '../support/project-scene.js';
import { addModel } from '../support/scene.js';
import { census, checkProperty, judge, madeBy, without } from './check.js';
import { inflict, weather } from './faults.js';
import { COMMANDS, shapes, tie } from './worlds.js';

async function checkCase(t, command, shape, { cloud, admin, faults }) {
  const project = await inProcess(t, { ...cloud, ...command.cloud });
  const { tenant, sandbox } = project;

  const other = (await project.neighbour()).tenant;
  await addModel(other, [{ premadePort: true }]);
  await tenant.homeRouter();
  await command.neighbours(tenant, shape);
  const { ids: own, ...handles } = await madeBy(tenant, () => command.own(tenant, shape));
  const isHeld = (await tie(tenant, shape.ties, handles)) && !command.ownsAll;
  if (command.ownsAll) for (const id of Object.keys(await everythingIn(tenant))) own.add(id);
  const foreign = without(await census(tenant, other), own);

  const env = { ...(admin ? await project.asAdmin() : project).env, HOME: '/nonexistent' };
  const calm = inflict(
    sandbox,
    faults,
    async () => void (command.late && (await tenant.login(), own.add(await command.late(tenant)))),
  );
  const run = (_, options, hooks) => tearDown(...command.run(handles.id), options, hooks);
  // The driver throws if the run does not end.
  const options = { env, storage: 'destroy', patienceMs: isHeld ? 30_000 : 900_000 };
  if (shape.balancer === 'refuses at first') {
    const relent = sandbox.intercept(({ method, path }) =>
      method === 'DELETE' && path.includes('/loadbalancers/') ? answer(409) : undefined,
    );
    await project.drive(run, '', { ...options, patienceMs: 30_000 });
    relent();
  }
  const earlierWrites = project.writes().length;
  const report = await project.drive(run, '', options);
  calm();

  const after = await census(tenant, other);
  const writes = project.writes();
  judge(report, { own, foreign, after, writes, excused: { stuck: isHeld, failed: writes.length === earlierWrites } });
  return report.outcome;
}

for (const [name, command] of Object.entries(COMMANDS)) {
  test.serial(`under faults, ${name} touches nothing foreign, is done only when nothing is left, and ends`, (t) =>
    checkProperty(t, [shapes, weather], (context, ...values) => checkCase(context, command, ...values)),
  );
}

// A few random cases may all have something else that names the controller.
test.serial('kill-controller finds a load balancer that is all that a first run has left', async (t) => {
  const shape = { machines: [{}], balancer: 'refuses at first', ties: [] };
  t.is(await checkCase(t, COMMANDS['kill-controller'], shape, { cloud: {}, faults: [] }), 'done');
});

// Only an administrator whose filters are ignored is shown another project's copy, which a few random cases may miss.
for (const name of ['destroy-model', 'kill-controller']) {
  test.serial(`${name} spares another project's copy of its marks, though the cloud lists it`, async (t) => {
    const shape = { machines: [{ premadePort: true }], trunk: true, ties: [] };
    const conditions = { cloud: { ignoreFilters: true, pageSize: 3 }, admin: true, faults: [] };
    t.is(await checkCase(t, COMMANDS[name], shape, conditions), 'done');
  });
}
