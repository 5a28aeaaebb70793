import test from 'ava';
import { cloudsFile, machine, withCloud } from './fixtures.js';

const OPENRC = {
  OS_AUTH_URL: 'https://other.test',
  OS_USERNAME: 'bob',
  OS_PASSWORD: 'swordfish',
  OS_TENANT_NAME: 'db',
};

test('an openrc is a cloud of its own, and wins when no cloud is named', async (t) => {
  const env = { ...OPENRC, OS_DOMAIN_NAME: 'corp', OS_REGION_NAME: 'east', OS_PROJECT_ID: '', OS_CLOUD: '' };
  const config = await withCloud(t).load({
    env: { ...env, OS_ENDPOINT_TYPE: 'internalURL', OS_INTERFACE: 'internal' },
  });
  t.like(config, { name: 'envvars', source: 'environment', region: 'east', interfaces: ['internal'] });
  t.deepEqual(config.auth, {
    type: 'password',
    url: 'https://other.test',
    user: { name: 'bob', domain: { name: 'corp' } },
    password: 'swordfish',
    project: { name: 'db', domain: { name: 'corp' } },
  });
});

test('half an openrc does not fall back on the only cloud in the file', async (t) => {
  t.regex(await withCloud(t).refusal({ env: { OS_PROJECT_NAME: 'db' } }), /environment: auth_url is missing/);
});

test('a name that both the file and the environment define is refused', async (t) => {
  t.regex(await withCloud(t).refusal({ env: { ...OPENRC, OS_CLOUD_NAME: 'prod' } }), /^Both \/work\/clouds.yaml and/);
});

test('the flags win over OS_CLOUD and OS_REGION_NAME', async (t) => {
  const { load } = withCloud(t, {}, { 'work/secure.yaml': cloudsFile({}, 'staging') });
  const env = { OS_CLOUD: 'staging', OS_REGION_NAME: 'east' };
  t.like(await load({ env }), { name: 'staging', region: 'east' });
  t.like(await load({ env, cloud: 'prod', region: 'west' }), { name: 'prod', region: 'west' });
});

test('variables override the password and interface of a named cloud, and fill its gaps', async (t) => {
  const env = { OS_PASSWORD: 'new', OS_INTERFACE: 'admin', OS_USER_DOMAIN_NAME: 'corp', OS_INSECURE: 'true' };
  t.like(await withCloud(t, { interface: 'internal' }).load({ cloud: 'prod', env }), {
    interfaces: ['admin'],
    auth: { password: 'new', user: { name: 'ann', domain: { name: 'corp' } } },
    tls: { insecure: undefined },
  });
});

test('variables that point elsewhere than the named cloud are refused, naming both', async (t) => {
  const { refusal } = withCloud(t, { auth: { project_domain_name: 'corp' } });
  for (const [variable, value, ours] of [
    ['OS_AUTH_URL', 'https://other.test', 'auth_url "https://keystone.test/v3"'],
    ['OS_PROJECT_NAME', 'db', 'project_name "web"'],
    ['OS_PROJECT_ID', 'abc', 'project_name "web"'],
    ['OS_USERNAME', 'bob', 'username "ann"'],
    ['OS_DOMAIN_ID', 'abc', 'project_domain_name "corp"'],
  ]) {
    t.is(
      await refusal({ cloud: 'prod', env: { [variable]: value } }),
      `Cloud "prod" in /work/clouds.yaml: it has ${ours}, but the environment has ${variable} "${value}". ` +
        'Unset the OS_* variables to use this cloud, or name no cloud to use them.',
    );
  }
});

test("a cloud's own openrc agrees with it, however it is spelled", async (t) => {
  const env = { OS_AUTH_URL: 'https://KEYSTONE.test:443/', OS_TENANT_NAME: 'web', OS_PROJECT_ID: 'abc' };
  const { load } = withCloud(t, { auth: { project_domain_name: 'Default' } });
  const { auth } = await load({ cloud: 'prod', env: { ...env, OS_PROJECT_DOMAIN_ID: 'default' } });
  t.like(auth, { url: 'https://keystone.test/v3', project: { id: 'abc', name: 'web' } });
});

test('two spellings of one key must agree', async (t) => {
  t.regex(await withCloud(t, { 'tenant-name': 'db' }).refusal(), /tenant-name and auth.project_name differ/);
  t.regex(await machine(t).refusal({ env: { ...OPENRC, OS_PROJECT_NAME: 'x' } }), /OS_TENANT_NAME and OS_PROJECT_NAME/);
});

test('an unsupported login says how to use a token instead, and that works', async (t) => {
  const { load, refusal } = withCloud(t, { auth_type: 'v3samlpassword' });
  t.regex(await refusal(), /"v3samlpassword" is not supported.*OS_AUTH_TYPE=token/);
  const { auth } = await load({ env: { OS_AUTH_TYPE: 'token', OS_TOKEN: 'gAAA\r' } });
  t.deepEqual(auth, { type: 'token', token: 'gAAA', url: 'https://keystone.test/v3', project: { name: 'web' } });
});

test('an application credential is read by id or by name, and is not swapped for another login', async (t) => {
  const entry = (auth) => ({
    auth_type: 'v3applicationcredential',
    auth: { application_credential_secret: 's', ...auth },
  });
  const byId = withCloud(t, entry({ application_credential_id: 'c1' }));
  t.like((await byId.load()).auth, { type: 'application-credential', credential: { id: 'c1' }, user: undefined });
  t.like((await withCloud(t, entry({ application_credential_name: 'ci' })).load()).auth, { user: { name: 'ann' } });
  t.regex(await byId.refusal({ env: { OS_AUTH_TYPE: 'password' } }), /environment has OS_AUTH_TYPE "password"/);
});

test('a domain or system scope is refused', async (t) => {
  t.regex(await withCloud(t, { auth: { project_name: null, domain_name: 'corp' } }).refusal(), /outside any project/);
  t.regex(await withCloud(t, { auth: { system_scope: 'all' } }).refusal(), /outside any project/);
});

test('a secret never gets into a URL or its refusal', async (t) => {
  for (const url of ['https://ann:hunter2@keystone.test', 'https://keystone.test/{password}', 'keystone.test:5000']) {
    const message = await withCloud(t, { auth: { auth_url: url } }).refusal();
    t.regex(message, /auth_url/);
    t.notRegex(message, /hunter2/);
  }
});

test('of several regions one must be chosen, and its values apply', async (t) => {
  const regions = ['east', { name: 'west', values: { auth: { auth_url: 'https://west.test' } } }];
  const { load, refusal } = withCloud(t, { regions });
  t.regex(await refusal(), /no region is chosen, and it has east, west\./);
  t.regex(await refusal({ region: 'West' }), /region "West" is asked for, but it has only east, west\./);
  t.like(await load({ region: 'west' }), { region: 'west', auth: { url: 'https://west.test', password: 'hunter2' } });
  t.regex(await withCloud(t, { region_name: 'east' }).refusal({ env: { OS_REGION_NAME: 'west' } }), /only east/);
});

test('settings for one service are read under any of its names', async (t) => {
  const { load } = withCloud(t, {
    interface: ['internal', 'public'],
    api_timeout: 2.5,
    volumev3_endpoint_override: 'https://cinder.test/v3/%(project_id)s',
    'load-balancer-endpoint-type': 'admin',
    concurrency: { compute: 4, volume: 2 },
    rate_limit: { compute: 0.5 },
  });
  const config = await load();
  t.like(config, { interfaces: ['internal', 'public'], timeoutMs: 2500, concurrency: undefined });
  t.deepEqual(config.overrides, {
    compute: { concurrency: 4, rateLimit: 0.5 },
    'block-storage': { endpoint: 'https://cinder.test/v3/%(project_id)s', concurrency: 2 },
    'load-balancer': { interfaces: ['admin'] },
  });
  t.like(await withCloud(t, { concurrency: 8, rate_limit: 2.5 }).load(), { concurrency: 8, rateLimit: 2.5 });
  t.regex(await withCloud(t, { api_timeout: '1m' }).refusal(), /api_timeout must be a positive number/);
});

test('authorities come from OS_CACERT, cacert, REQUESTS_CA_BUNDLE or the system, in that order', async (t) => {
  const pem = (name) => `-----BEGIN CERTIFICATE-----\n${name}`;
  const files = {
    'work/env.pem': pem('env'),
    'home/file.pem': pem('file'),
    'work/hashed/0123abcd.0': pem('requests'),
    'etc/ssl/certs/ca-certificates.crt': pem('system'),
  };
  const [own, plain] = [withCloud(t, { cacert: '~/file.pem' }, files), withCloud(t, {}, files)];
  const env = { REQUESTS_CA_BUNDLE: 'hashed' };
  t.deepEqual((await own.load({ env: { ...env, OS_CACERT: 'env.pem' } })).tls, { ca: pem('env') });
  t.deepEqual((await own.load({ env })).tls, { ca: pem('file') });
  t.deepEqual((await plain.load({ env })).tls, { ca: pem('requests') });
  t.deepEqual((await plain.load()).tls, { systemCa: pem('system') });
});

test('an unusable CA file or client certificate is refused by name', async (t) => {
  t.is(
    await withCloud(t, { cacert: 'ca' }).refusal(),
    'Cannot read /work/ca (named by cacert): there is no such file.',
  );
  t.regex(await withCloud(t, { cacert: 'clouds.yaml' }).refusal(), /holds no PEM certificate/);
  t.regex(await withCloud(t, { cert: 'clouds.yaml' }).refusal(), /not a PEM certificate and its unencrypted key/);
});

test('lower-case proxy variables win, even when empty', async (t) => {
  const env = {
    https_proxy: 'http://a.test',
    HTTPS_PROXY: 'http://b.test',
    http_proxy: '',
    HTTP_PROXY: 'x',
    NO_PROXY: 'n',
  };
  t.deepEqual((await withCloud(t).load({ env })).proxy, { http: undefined, https: 'http://a.test', noProxy: 'n' });
});
