import test from 'ava';
import { cloudsAt, identityProvider, SECRETS } from '../../support/stand-in/identity-provider.js';
import { machine } from '../config/fixtures.js';
import { stubCloud } from './fixtures.js';

const ORIGIN = 'https://keystone.test';
const HOUR_MS = 3_600_000;

async function world(t, name: string, { auth = {}, person = {}, ...options } = {}) {
  const entry = cloudsAt(ORIGIN)[name];
  const clouds = { prod: { ...entry, auth: { ...entry.auth, ...auth } } };
  const config = await machine(t, { 'work/clouds.yaml': JSON.stringify({ clouds }) }).load({
    mayAsk: !!person.askSecret,
  });
  const { clock, settle, open } = stubCloud(t);
  const { heard, fetch } = identityProvider(options);
  const told = [];
  const opening = open(config, { fetch, tell: (line) => told.push(line), ...person });
  const tokenAfter = async (ms: number) => {
    const session = await opening;
    clock.tick(ms);
    return (await (await settle(session.send('compute', new Request(`${ORIGIN}/compute`)))).json()).token;
  };
  const grants = () =>
    heard.filter(({ path }) => path === '/token').map(({ body }) => body.grant_type.replace(/.*:/, ''));
  return { opening, heard, told, tokenAfter, grants, clock };
}

for (const [name, grants] of Object.entries({
  password: ['password', 'password'],
  client: ['client_credentials', 'client_credentials'],
  device: ['device_code', 'device_code', 'refresh_token'],
})) {
  test.serial(`a login by ${name} is renewed with no help`, async (t) => {
    const login = await world(t, name);
    t.deepEqual([await login.tokenAfter(0), await login.tokenAfter(HOUR_MS)], ['scoped-1', 'scoped-2']);
    t.deepEqual(login.grants(), grants);
    t.deepEqual(login.told, name === 'device' ? [`To log in, open ${ORIGIN}/confirm and confirm the code WXYZ`] : []);
  });
}

for (const name of ['token', 'device']) {
  test.serial(`with nothing to refresh it by, the access token is used again: ${name}`, async (t) => {
    const { tokenAfter, heard } = await world(t, name, { refreshes: false });
    await tokenAfter(HOUR_MS);
    const bearers = heard
      .filter(({ path }) => path.includes('OS-FEDERATION'))
      .map(({ authorization }) => authorization);
    t.deepEqual(bearers, [bearers[0], bearers[0]]);
  });
}

test.serial('a passcode is sent once: its token serves to the end, and then the cause is named', async (t) => {
  const { tokenAfter, heard } = await world(t, 'both');
  t.is(await tokenAfter(HOUR_MS - 10_000), 'scoped-0');
  await t.throwsAsync(tokenAfter(20_000), { message: /could not be renewed: it took a one-time passcode/ });
  t.is(heard.length, 1);
});

test.serial("a password and the provider's passcode are asked for once", async (t) => {
  const questions = [];
  const askSecret = async (question: string) => (questions.push(question) > 1 ? SECRETS.passcode : SECRETS.password);
  const { tokenAfter, heard, grants } = await world(t, 'password', {
    auth: { password: null, idp_otp_key: 'totp' },
    person: { askSecret },
  });
  await tokenAfter(HOUR_MS);
  t.deepEqual(questions, ['Password of ann at corp:', 'One-time passcode of ann at corp:']);
  t.deepEqual([heard[1].body.totp, grants()], [SECRETS.passcode, ['password', 'refresh_token']]);
});

test.serial('a refusal by the provider is told without the password that it echoes', async (t) => {
  const { opening, grants } = await world(t, 'password', { auth: { password: 'wrong pass&word' } });
  const { message } = await t.throwsAsync(opening, { name: 'UserError' });
  t.regex(message, /the identity provider answered 400 invalid_grant: .*password=\*\*\*/);
  t.deepEqual([message.includes('wrong'), grants()], [false, ['password']]);
});

test.serial('a device code is polled more slowly when asked, and not for longer than it lasts', async (t) => {
  const { opening, grants } = await world(t, 'device', {
    pending: ['slow_down', ...Array(99).fill('authorization_pending')],
  });
  await t.throwsAsync(opening, { message: /the code was not confirmed in time/ });
  t.is(grants().length, 10);
});

test.serial('a setting that is missing or unusable is named', async (t) => {
  for (const [name, auth, cause] of [
    ['client', { discovery_endpoint: null }, /discovery_endpoint is missing/],
    ['token', { protocol: null }, /protocol is missing/],
    ['password', { password: null }, /password is missing/],
    ['device', { code_challenge_method: 'md5' }, /must be plain or S256/],
    ['totp', { passcode: null }, /passcode is missing.*OS_PASSCODE/],
    ['both', { auth_methods: ['v3kerberos'] }, /only v3password and v3totp/],
  ])
    await t.throwsAsync(world(t, name, { auth }), { message: cause });
});
