// Passwords and passcodes that are typed at a terminal, against the lab's Keystone.
import { createHmac } from 'node:crypto';
import test from 'ava';
import { atTerminal, unmoor } from '../../support/command.js';
import { labTenant } from '../../support/lab-tenant.js';

/** The key of RFC 6238's examples, and its Base32. */
const [KEY, KEY_IN_BASE32] = ['12345678901234567890', 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ'];

function passcode() {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const digest = createHmac('sha1', KEY).update(counter).digest();
  return String((digest.readUInt32BE(digest.at(-1) & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

async function withTotp(rules?: string[][]) {
  const member = await labTenant();
  const [{ userId }, admin] = [member.tenant, (await member.asAdmin()).tenant];
  const group = await member.tenant.group({ tags: ['ci'] });
  await admin.must('identity', 'POST', '/credentials', {
    credential: { type: 'totp', user_id: userId, blob: KEY_IN_BASE32 },
  });
  const options = { multi_factor_auth_enabled: true, multi_factor_auth_rules: rules };
  if (rules) await admin.must('identity', 'PATCH', `/users/${userId}`, { user: { options } });
  return { env: member.env, isLeft: async () => !!(await admin.get('security-group', group)) };
}

const DESTROY = ['destroy-tagged', 'ci'];

test('a password, and the passcode that Keystone then asks for, are typed unseen', async (t) => {
  const { env, isLeft } = await withTotp([['password', 'totp']]);
  const terminal = atTerminal(t, DESTROY, { ...env, OS_PASSWORD: '' });
  await terminal.type(/Password of \S+ at \S+ $/, `${env.OS_PASSWORD}\r`);
  await terminal.shows(/One-time passcode of \S+ at \S+ $/);
  const code = passcode();
  await terminal.type(/passcode/, `${code}\r`);
  await terminal.type(/\[y\/N\] $/, 'y\r');
  const { exitCode, screen } = await terminal.ended;
  t.deepEqual([exitCode, await isLeft()], [0, false]);
  t.regex(screen, /^Password of \S+ at \S+ \nOne-time passcode of \S+ at \S+ \n/);
});

test('a script gives the passcode, or is told that it is needed', async (t) => {
  const { env } = await withTotp([['password', 'totp']]);
  const why = (more) => unmoor(t, ['why', 'default'], { ...env, ...more });
  t.regex((await why({})).stderr, /it needs a passcode\. Type one at a terminal, or set OS_PASSCODE/);
  t.regex((await why({ OS_PASSCODE: '000000' })).stderr, /Cannot log in .* 401/);
  t.like(await why({ OS_PASSCODE: passcode() }), { exitCode: 0 });
  t.like(await why({ OS_PASSCODE: passcode(), OS_AUTH_TYPE: 'v3multifactor', OS_AUTH_METHODS: 'v3password,v3totp' }), {
    exitCode: 0,
  });
});

test('v3totp needs no password', async (t) => {
  const { env, isLeft } = await withTotp();
  const login = { ...env, OS_PASSWORD: '', OS_AUTH_TYPE: 'v3totp', OS_PASSCODE: passcode() };
  t.deepEqual([(await unmoor(t, [...DESTROY, '--yes'], login)).exitCode, await isLeft()], [0, false]);
});

for (const words of [DESTROY, ['survey']]) {
  test(`Ctrl-C at the password ends ${words[0]}, and an empty password is not sent`, async (t) => {
    const env = { ...(await labTenant()).env, OS_PASSWORD: '' };
    for (const [keys, exitCode, says] of [
      ['\u0003', 130, /^Password .*\n(Interrupted.*\n)?$/],
      ['\r', 1, /it\sneeds\sa\spassword/],
    ]) {
      const terminal = atTerminal(t, words, env);
      await terminal.type(/Password of .* $/, keys);
      t.is((await terminal.ended).exitCode, exitCode);
      t.regex((await terminal.ended).screen, says);
    }
  });
}
