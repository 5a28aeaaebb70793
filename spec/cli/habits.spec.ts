// What someone who is used to the openstack command expects.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { COMMANDS } from '../../cli/commands/index.js';
import { withGlobalFlagsLast } from '../../cli/global-flags.js';
import { exportRun } from '../../cli/inspector/recorded.js';
import { listRuns } from '../../lib/runs/list.js';
import { readRun } from '../../lib/runs/read.js';
import { end, record, start, stateDirectory } from '../runs/support.js';
import { unmoor, unmoorJson } from '../support/command.js';
import { jujuWorld, listeningProject } from '../support/juju-world.js';
import { MODEL } from '../support/scene.js';

test('flags for the cloud move behind the command, even when a value is the name of one', (t) => {
  const moved = (line: string) => withGlobalFlagsLast(line.split(' '), ['survey', 'destroy-model']).join(' ');
  t.is(moved('--os-cloud survey -f json survey -c a'), 'survey --os-cloud survey -f json -c a');
  t.is(moved('--log-file x --os-cloud=a destroy-model web'), '--log-file x destroy-model --os-cloud=a web');
  t.is(moved('-fjson -v destroy-model web'), 'destroy-model -fjson -v web');
  t.is(moved('--os-cloud a'), '--os-cloud a');
});

test('with -f json, a failure to log in and a mistyped flag are JSON too', async (t) => {
  for (const [line, code, reason] of [
    ['--os-cloud nowhere -f json survey', 1, /nowhere/],
    ['survey --format=json --colour', 2, /unknown option '--colour'/],
  ]) {
    const { exitCode, stdout } = await unmoor(t, line.split(' '));
    t.deepEqual([exitCode, JSON.parse(stdout).outcome], [code, 'failed']);
    t.regex(JSON.parse(stdout).reason, reason);
  }
});

test('--must-exist fails only when nothing is found, and the run is then listed', async (t) => {
  const { tenant, env: login } = await listeningProject(t);
  const env = { ...login, ...stateDirectory(t).env };
  const destroy = () => unmoor(t, ['destroy-tagged', 'job=7', '--must-exist', '--yes', '--patience', '1d'], env);
  await tenant.group({ tags: ['job=7'] });
  t.is((await destroy()).exitCode, 0);
  const { exitCode, stderr } = await destroy();
  t.is(exitCode, 1);
  t.regex(stderr, /Nothing was found in project .* --must-exist/);
  t.regex((await unmoor(t, ['runs'], env)).stdout, /^\S+ +done +tagged job=7 in spec-/m);
});

test('--must-exist does not say "nothing" of a model that Juju has, or of a service that did not answer', async (t) => {
  const project = await listeningProject(t);
  const { store } = await jujuWorld(t, project, { machines: [] });
  for (const { id, name } of await project.tenant.list('security-group'))
    if (name.includes(MODEL)) await project.tenant.must('network', 'DELETE', `/v2.0/security-groups/${id}`);
  const { exitCode, report } = await unmoorJson(t, ['destroy-model', 'web', '--dry-run', '--must-exist'], store.env);
  t.deepEqual([exitCode, report.resources], [0, []]);

  project.sandbox.intercept(({ path }) =>
    path.includes('/volumes') ? new Response('{}', { status: 403 }) : undefined,
  );
  t.like(await unmoor(t, ['destroy-tagged', 'job=7', '--dry-run', '--must-exist'], project.env), { exitCode: 3 });
});

test('a damaged record is listed as such, beside the others', async (t) => {
  const { env } = stateDirectory(t);
  await record(env, [start(), end()]);
  writeFileSync(join((await readRun(env)).path, '../20200101-000000-000-abcd.jsonl'), 'nonsense\n');
  t.deepEqual(
    (await listRuns(env)).map(({ outcome }) => outcome === 'unreadable'),
    [false, true],
  );
});

test('an export replaces an earlier one, and no other file', async (t) => {
  const { env, home } = stateDirectory(t);
  await record(env, [start(), end()]);
  const [run, page, notes] = [await readRun(env), join(home, 'run.html'), join(home, 'notes.html')];
  await exportRun(run, page);
  await t.notThrowsAsync(exportRun(run, page));
  writeFileSync(notes, '<!doctype html><title>mine</title>');
  await t.throwsAsync(exportRun(run, notes), { message: /is not an export of unmoor/ });
  t.is(readFileSync(notes, 'utf8'), '<!doctype html><title>mine</title>');
});

test("each command's example uses that command, and only its flags", (t) => {
  for (const { name, example, flags } of COMMANDS) {
    const known = Object.values(flags).flatMap(({ usage }) => usage.split(/,? /));
    const [verb, ...words] = example.split(' ');
    t.deepEqual([verb, words.filter((word) => word.startsWith('-') && !known.includes(word))], [name, []]);
  }
});
