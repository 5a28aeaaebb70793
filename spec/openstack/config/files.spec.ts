import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { cloudsFile, machine, withCloud } from './fixtures.js';

const yaml = (password = 'hunter2', more = '') => `clouds:
  prod:
    auth:
      auth_url: https://keystone.test/v3
      username: ann
      password: ${password}
      project_name: web
${more}`;
const withText = (t, text) => machine(t, { 'work/clouds.yaml': text });

test('directories and suffixes are searched in the order that openstacksdk uses', async (t) => {
  const order = [
    ...['work/clouds.yaml', 'work/clouds.yml', 'work/clouds.json', 'xdg/openstack/clouds.yaml'],
    ...['home/.config/openstack/clouds.yaml', 'etc/xdg/openstack/clouds.yaml', 'etc/openstack/clouds.yaml'],
  ];
  const { root, load } = machine(t, Object.fromEntries(order.map((name) => [name, cloudsFile()])));
  for (const name of order) {
    t.is((await load({ env: { XDG_CONFIG_HOME: join(root, 'xdg') } })).source, join(root, name));
    rmSync(join(root, name));
  }
});

test('a cloud that only a later file defines is not found', async (t) => {
  const { refusal } = withCloud(t, {}, { 'etc/openstack/clouds.yaml': cloudsFile({}, 'staging') });
  t.is(
    await refusal({ cloud: 'staging' }),
    'Cloud "staging" was not found. The clouds in /work/clouds.yaml are: prod. Choose one with --os-cloud.',
  );
});

test('with no file and no variables, the refusal says where it looked', async (t) => {
  t.regex(await machine(t).refusal(), /^No cloud is chosen: there is no clouds.yaml in \/work, \/home\/.config/);
});

test('two clouds and no choice, or an empty choice, is refused', async (t) => {
  const two = withCloud(t, {}, { 'work/secure.yaml': cloudsFile({}, 'staging') });
  t.regex(await two.refusal(), /^No cloud is chosen.*prod, staging/);
  t.regex(await withCloud(t).refusal({ cloud: '' }), /--os-cloud is empty/);
});

test('a named file is used, and a missing one does not fall through to the next', async (t) => {
  const { load, refusal } = withCloud(t, {}, { 'home/other.yaml': cloudsFile({}, 'other') });
  t.is((await load({ env: { OS_CLIENT_CONFIG_FILE: '~/other.yaml' } })).name, 'other');
  for (const variable of ['OS_CLIENT_CONFIG_FILE', 'OS_CLIENT_SECURE_FILE']) {
    t.is(
      await refusal({ env: { [variable]: 'gone.yaml' } }),
      `Cannot read /work/gone.yaml (named by ${variable}): there is no such file.`,
    );
  }
});

test('a directory or a dangling link in the place of a file does not fall through either', async (t) => {
  const { root, refusal } = machine(t, { 'work/clouds.json': cloudsFile() });
  mkdirSync(join(root, 'work/clouds.yml'));
  t.is(await refusal(), 'Cannot read /work/clouds.yml: it is a directory.');
  symlinkSync('nowhere', join(root, 'work/clouds.yaml'));
  t.is(await refusal(), 'Cannot read /work/clouds.yaml: there is no such file.');
});

test('secure.yaml lies over the cloud, and its profile under it', async (t) => {
  const { load } = machine(t, {
    'work/clouds.yaml': 'clouds: {prod: {profile: acme, interface: internal, auth: {username: ann, password: old}}}',
    'home/.config/openstack/secure.yaml': 'clouds: {prod: {auth: {password: new}}}',
    'etc/openstack/clouds-public.yaml':
      'public-clouds: {acme: {interface: admin, regions: [east], auth: {auth_url: "https://{region_name}.test"}}}',
  });
  t.like(await load(), {
    region: 'east',
    interfaces: ['internal'],
    auth: { url: 'https://east.test', user: { name: 'ann' }, password: 'new' },
  });
});

test('an unknown profile matters only when auth_url depends on it', async (t) => {
  t.is((await withCloud(t, { profile: 'acme' }).load()).name, 'prod');
  t.regex(
    await withCloud(t, { profile: 'acme', auth: { auth_url: null } }).refusal(),
    /"acme" is not in.*Set auth.auth_url/,
  );
});

const utf16 = () => Buffer.from(`\ufeff${yaml('pässword')}`, 'utf16le');
for (const [form, content] of Object.entries({
  'a byte order mark': `\ufeff${yaml('pässword')}`,
  'CRLF line ends': yaml('pässword').replaceAll('\n', '\r\n'),
  'CR line ends': yaml('pässword').replaceAll('\n', '\r'),
  'UTF-16LE text': utf16(),
  'UTF-16BE text': utf16().swap16(),
  'a repeated key': yaml('old\n      password: pässword'),
  'document markers and comments': `%YAML 1.1\n---\n${yaml('pässword # mine')}...\n`,
})) {
  test(`a file with ${form} is read`, async (t) => {
    t.like((await withText(t, content).load()).auth, { password: 'pässword', project: { name: 'web' } });
  });
}

test('a password that looks like a number, a boolean or a template stays as written', async (t) => {
  for (const password of ['012345', '1234e5', '1.50', '12:30', '0x1F', 'yes', '2024-01-01', 'a{username}']) {
    t.is((await withText(t, yaml(password)).load()).auth.password, password);
  }
  t.is((await withText(t, yaml('"null"')).load()).auth.password, 'null');
  t.regex(await withText(t, yaml('~')).refusal(), /password is missing/);
});

test("merge keys yield to the mapping's own keys, and to earlier merges in a list", async (t) => {
  const anchors = 'a: &a {region_name: one, interface: admin}\nb: &b {region_name: two, api_timeout: 5}\n';
  const { load } = withText(t, anchors + yaml('x', '    interface: internal\n    <<: [*a, *b]'));
  t.like(await load(), { region: 'one', interfaces: ['internal'], timeoutMs: 5000 });
});

test('YAML 1.1 booleans switch verification off, and quoted look-alikes do not', async (t) => {
  const insecure = async (line) => (await withText(t, yaml('x', `    ${line}`)).load()).tls.insecure;
  for (const line of ['verify: no', 'verify: Off', 'insecure: yes', 'insecure: "True"']) t.true(await insecure(line));
  for (const line of ['verify: yes', 'verify:', 'insecure: no', 'insecure: "yes"']) t.falsy(await insecure(line));
});

test('a malformed file is reported by line and column, never by its text', async (t) => {
  const passwords = [
    '"hunter2',
    '@hunter2',
    '*hunter2',
    '!hunter2',
    'hunter2: x',
    '"\\hunter2"',
    '|hunter2',
    '{{hunter2}}',
  ];
  for (const password of passwords) {
    const files = { 'work/clouds.yaml': yaml(password), 'etc/openstack/clouds.yaml': yaml() };
    const message = await machine(t, files).refusal();
    t.regex(message, /^\/work\/clouds.yaml is malformed at line \d, column \d+: /);
    t.notRegex(message, /hunter/);
  }
});

test('a file of the wrong shape or encoding is refused with the cause', async (t) => {
  for (const [content, cause] of [
    ['export OS_PASSWORD=hunter2', /clouds.yaml must be a mapping/],
    ['clouds: [prod]', /clouds.yaml: clouds must be a mapping/],
    ['', /nothing under "clouds:" in \/work\/clouds.yaml/],
    [yaml('[hunter2]'), /password must be text/],
    [`${yaml()}---\n${yaml()}`, /second document/],
    [Buffer.from(yaml('pässword'), 'latin1'), /is not UTF-8 text/],
  ]) {
    t.regex(await withText(t, content).refusal(), cause);
  }
});

test('a file that is too large, too deep or too full of aliases is refused', async (t) => {
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  t.regex(await withText(t, ['a0: &a0 x', ...levels].join('\n')).refusal(), /aliases expand to more than/);
  t.regex(await withText(t, '#'.repeat(2 ** 20 + 1)).refusal(), /larger than 1 MiB/);
  t.regex(await withText(t, '['.repeat(5000) + ']'.repeat(5000)).refusal(), /nested too deeply/);
});

test('a CA bundle is read with any line endings', async (t) => {
  const pem = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
  const { load } = withCloud(t, { cacert: 'ca.pem' }, { 'work/ca.pem': pem.replaceAll('\n', '\r') });
  t.is((await load()).tls.ca, pem);
});
