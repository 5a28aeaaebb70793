// The limits of docs/limits.md on files and standard input.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import sinon from 'sinon';
import { MIB, parseJson, readTextFile } from '../../lib/files/index.js';
import { parseYaml } from '../../lib/files/yaml.js';
import { openStore } from '../../lib/owners/juju/store/index.js';
import { readInstallDirectory } from '../../lib/owners/openshift/destroy-cluster.js';
import { readSavedPlan } from '../../lib/engine/saved-plan.js';
import { followRun } from '../../lib/runs/follow.js';
import { readRun } from '../../lib/runs/read.js';
import { AUTH, machine } from '../openstack/config/fixtures.js';
import { FIXTURE } from '../runs/support.js';

const ENV = Object.fromEntries(Object.entries(AUTH).map(([key, value]) => [`OS_${key.toUpperCase()}`, value]));
const HEADER = readFileSync(FIXTURE, 'utf8').split('\n')[0];
const nested = (depth: number, inner = '') => '['.repeat(depth) + inner + ']'.repeat(depth);
const times = (count: number, make) => Array.from({ length: count }, (_, at) => make(at));

/** By the file's name: its limit in MiB, and how the product comes to read it. */
const READERS = {
  'clouds.yaml': [1, ({ load, path }) => load({ env: { OS_CLIENT_CONFIG_FILE: path } })],
  'secure.yaml': [1, ({ load, path }) => load({ env: { OS_CLIENT_SECURE_FILE: path } })],
  'controllers.yaml': [16, ({ root }) => openStore({ JUJU_DATA: root })],
  'metadata.json': [1, ({ root }) => readInstallDirectory(root)],
  'plan.json': [256, ({ path }) => readSavedPlan(path)],
  'run.jsonl': [500, ({ path }) => readRun({}, path)],
  'ca.pem': [8, ({ load, path }) => load({ env: { ...ENV, OS_CACERT: path } })],
  'cert.pem': [8, ({ load, path }) => load({ env: { ...ENV, OS_CERT: path } })],
};

function fakeTime(t) {
  const clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  t.teardown(() => clock.restore());
  return clock;
}

function sparse(path: string, size: number) {
  writeFileSync(path, '');
  truncateSync(path, size);
}

for (const [name, [mib, read]] of Object.entries(READERS)) {
  async function refused(t, make, cause: RegExp) {
    const { root, load } = machine(t);
    const path = join(root, name);
    make(path);
    const { message } = await t.throwsAsync(read({ root, load, path }), { name: 'UserError', message: cause });
    t.true(message.includes(path), message);
  }

  test(`${name} is refused by name if it is too large, too deep or a directory`, async (t) => {
    await refused(t, (path) => sparse(path, mib * MIB + 1), new RegExp(`larger than ${mib} MiB`));
    await refused(t, mkdirSync, name === 'ca.pem' ? /holds no PEM certificate/ : /is a directory/);
    const deep = `${name === 'run.jsonl' ? HEADER : ''}\n${nested(100_000)}\n`;
    if (!name.endsWith('.pem')) await refused(t, (path) => writeFileSync(path, deep), /more than 500 levels/);
  });

  test.serial(`${name} is refused by name if it is a pipe with no writer`, async (t) => {
    const clock = fakeTime(t);
    const refusal = refused(t, (path) => execFileSync('mkfifo', [path]), /nothing has opened for writing in 5 s/);
    while (clock.countTimers() === 0) await turn();
    clock.tick(5000);
    await refusal;
  });
}

test.serial('a pipe whose writer is slow is still read', async (t) => {
  const clock = fakeTime(t);
  const path = join(machine(t).root, 'pipe');
  execFileSync('mkfifo', [path]);
  const reading = readTextFile(path);
  const writer = await open(path, 'w');
  while (clock.countTimers() > 0) await turn();
  clock.tick(3_600_000);
  await writer.writeFile('at last');
  await writer.close();
  t.is(await reading, 'at last');
});

test('a device with no end is cut off at the limit', async (t) => {
  await t.throwsAsync(readTextFile('/dev/zero', 1), { message: 'Cannot read /dev/zero: it is larger than 1 MiB.' });
});

test('a directory of authorities is limited as a whole', async (t) => {
  const { root, refusal } = machine(t, { 'ca/0000000a.0': '', 'ca/0000000b.0': '' });
  for (const name of ['0000000a.0', '0000000b.0']) sparse(join(root, 'ca', name), 5 * MIB);
  t.regex(await refusal({ env: { ...ENV, OS_CACERT: join(root, 'ca') } }), /\/ca .* holds more than 8 MiB/);
});

test('500 levels are read and 501 are not, and brackets in a string are no levels', (t) => {
  for (const parse of [(text) => parseJson(text, Error), (text) => parseYaml('file', text)]) {
    t.truthy(parse(`{"a": ${nested(499, JSON.stringify(`"\\${nested(600)}`))}}`));
    t.throws(() => parse(`{"a": ${nested(500)}}`), { message: /more than 500 levels/ });
  }
});

const BOMBS = {
  'block nesting': [`a:\n${'- '.repeat(100_000)}x`, /more than 500 levels/],
  'nesting by aliases': [`a: &a ${nested(300)}\nb: ${nested(300, '*a')}`, /line 2.*more than 500 levels/],
  'merged aliases': [
    `a0: &a0 {k: v}\n${times(30, (at) => `a${at + 1}: &a${at + 1} {<<: [*a${at}, *a${at}]}`).join('\n')}`,
    /aliases expand to more than 200000 values/,
  ],
  'merges of merges': [
    `${'{<<: '.repeat(400)}{${times(1000, (at) => `k${at}: v`)}}${'}'.repeat(400)}`,
    /merges more than 200000 values/,
  ],
  'an alias of itself': ['a: &a [*a]', /an alias has no anchor before it/],
  'countless faults': [']'.repeat(2_000_000), /line 1, column 1: this is not valid/],
  'countless tokens': ['\n'.repeat(1_000_001), /more than 1000000 YAML tokens/],
};

for (const [name, [text, message]] of Object.entries(BOMBS)) {
  test(`YAML with ${name} is refused`, (t) => {
    t.throws(() => parseYaml('file', text), { name: 'UserError', message });
  });
}

test('a setting that repeats a long {key} is refused', async (t) => {
  const env = { ...ENV, OS_AUTH_URL: '{pad}'.repeat(50_000), OS_PAD: 'x'.repeat(50_000) };
  t.regex(await machine(t).refusal({ env }), /auth_url expands by more than 65536 characters/);
});

test('a record of countless lines is refused, and so is following one that is too large or a pipe', async (t) => {
  const { root } = machine(t, { long: HEADER + '\n'.repeat(1_000_001) });
  await t.throwsAsync(readRun({}, join(root, 'long')), { message: /long: it has more than 1000000 lines/ });
  const follow = (name) => followRun(join(root, name), new AbortController().signal).next();
  sparse(join(root, 'large'), 500 * MIB + 1);
  await t.throwsAsync(follow('large'), { message: /larger than 500 MiB/ });
  execFileSync('mkfifo', [join(root, 'pipe')]);
  await t.throwsAsync(follow('pipe'), { message: /is not a file/ });
});

test('an answer with no end is a no, and a yes that is followed by much else is a yes', (t) => {
  const prompt = JSON.stringify(new URL('../../cli/prompt.js', import.meta.url));
  const script = `import(${prompt}).then(({ ask }) => ask('Go?', [])).then(console.log)`;
  function answerFrom(path: string) {
    const input = openSync(path, 'r');
    t.teardown(() => closeSync(input));
    return spawnSync(process.execPath, ['-e', script], { stdio: [input], encoding: 'utf8' });
  }
  const endless = answerFrom('/dev/zero');
  t.is(endless.stdout, 'false\n');
  t.regex(endless.stderr, /no line ending in its first 64 KiB/);
  const { root } = machine(t, { yes: 'y\n'.repeat(100_000) });
  t.like(answerFrom(join(root, 'yes')), { stdout: 'true\n', stderr: 'Go? [y/N] \n' });
});
