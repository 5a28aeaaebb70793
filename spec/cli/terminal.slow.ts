import { existsSync } from 'node:fs';
import test from 'ava';
import { atTerminal } from '../../cli/terminal.js';
import { emptyReport } from '../../lib/engine/report.js';
import { resource } from '../inspector/page-runs.js';
import { PLUGIN, runProgram, unmoor } from '../support/command.js';
import { listeningProject } from '../support/juju-world.js';
import { addModel, MODEL } from '../support/scene.js';

const withFullDisk = existsSync('/dev/full') ? test : test.skip;

const destroyWith = (t, redirection: string, env) => {
  const command = [process.execPath, PLUGIN, 'destroy-model', MODEL, '-y'];
  return runProgram(t, ['sh', '-c', `exec "$@" ${redirection}`, 'sh', ...command], env);
};

withFullDisk('progress that cannot be written changes no exit code', async (t) => {
  const { tenant, env } = await listeningProject(t);
  await addModel(tenant);
  const { exitCode, stdout } = await destroyWith(t, '2>/dev/full', env);
  t.regex(stdout, /^Done/);
  t.is(exitCode, 0);
});

withFullDisk('a report that cannot be written is an error, which hides no other exit code', async (t) => {
  const { tenant, env } = await listeningProject(t);
  await addModel(tenant);
  const done = await destroyWith(t, '>/dev/full', env);
  t.is(done.exitCode, 1);
  t.regex(done.stderr, /Standard output could not be written: ENOSPC/);
  await addModel(tenant, [{ locked: true }]);
  t.is((await destroyWith(t, '>/dev/full', env)).exitCode, 3);
});

test('no input, or an empty line, is no answer to a name that ends in a separator', async (t) => {
  const { tenant, env, writes } = await listeningProject(t);
  await tenant.server({ name: 'worker:' });
  for (const input of ['', '\n']) {
    const { exitCode, stderr } = await unmoor(t, ['remove-node', 'worker:'], env, input);
    t.regex(stderr, /Aborted/);
    t.is(exitCode, 1);
  }
  t.deepEqual(writes(), []);
});

test.serial('with --verbose, a plan of 70,000 resources is shown whole', async (t) => {
  const resources = Array.from({ length: 70_000 }, (_, id) =>
    resource(`${id}`, { result: 'planned', reason: `evidence ${id}` }),
  );
  const plan = { ...emptyReport('planned'), resources, target: { type: 'model', id: MODEL }, clouds: [] };
  let said = '';
  const write = process.stderr.write;
  process.stderr.write = (text) => !!(said += text);
  t.teardown(() => (process.stderr.write = write));
  await atTerminal({ env: {} }, { yes: true, quiet: true, verbose: true, format: 'text' }, async ({ confirm }) => {
    t.true(await confirm(plan));
    return emptyReport('failed', 'that is all');
  });
  t.true(said.includes('evidence 69999'));
});
