import ava from 'ava';
import { canonicalServiceType } from '../../../lib/openstack/session/index.js';
import { ask, AUTH, connectionError, entry, never, NOVA, reply, stubCloud, tokenBody, tokensSeen } from './fixtures.js';

const test = ava.serial;
const MINUTE = 60_000;

test('auth_url may have a path prefix, and may or may not end in /v3', async (t) => {
  const { keystone, open } = stubCloud(t);
  for (const path of ['/identity', '/identity/', '/identity/v3', '/identity/v3/']) {
    await open({ auth: { ...AUTH, url: `https://cloud.test${path}` } });
    t.is(keystone.lastCall.firstArg.url, 'https://cloud.test/identity/v3/auth/tokens');
  }
});

test('each kind of login sends what Keystone expects', async (t) => {
  const { keystone, open } = stubCloud(t);
  const sent = async (auth) => (await open({ auth }), (await keystone.lastCall.firstArg.json()).auth);
  const { url, project } = AUTH;
  const scope = { project: { name: 'web', domain: { id: 'default' } } };
  const user = { name: 'ann', domain: { name: 'corp' } };
  t.deepEqual(await sent({ ...AUTH, user }), {
    identity: { methods: ['password'], password: { user: { ...user, password: 'hunter2' } } },
    scope,
  });
  t.deepEqual(await sent({ type: 'token', url, project, token: 'given' }), {
    identity: { methods: ['token'], token: { id: 'given' } },
    scope,
  });
  t.deepEqual(await sent({ type: 'application-credential', url, project, credential: { id: 'c' }, secret: 's' }), {
    identity: { methods: ['application_credential'], application_credential: { id: 'c', secret: 's' } },
  });
});

test('a token with no project setting keeps its own project', async (t) => {
  const { keystone, service, open, settle } = stubCloud(t);
  await settle(ask(await open({ auth: { type: 'token', url: AUTH.url, token: 'given' } })));
  t.is(keystone.firstCall.firstArg.method, 'GET');
  t.deepEqual(tokensSeen(service), ['given']);
});

test('a token that may not be traded in is used as it is, but only in the configured project', async (t) => {
  const project = { id: 'p1', name: 'web', domain: { id: 'd1', name: 'corp' } };
  const { keystone, open, refusal } = stubCloud(t);
  keystone.callsFake(async ({ method }) => (method === 'POST' ? reply(403) : Response.json(tokenBody({ project }))));
  const within = (name) => ({
    auth: { type: 'token', url: AUTH.url, token: 'given', project: { name: 'web', domain: { name } } },
  });
  t.deepEqual((await open(within('corp'))).project, { id: 'p1', name: 'web' });
  t.regex(await refusal(within('other')), /but project_domain_name is "other"/);
});

test('a refused login is tried once, and names the cloud, URL and cause but no secret', async (t) => {
  const { keystone, refusal } = stubCloud(t);
  keystone.resolves(reply(401, {}, '{"error": {"message": "Bad password hunter2."}}'));
  t.is(
    await refusal(),
    'Cannot log in to cloud "prod" (clouds.yaml) at https://keystone.test: identity answered 401: Bad password ***. ' +
      'Check the user, the password, the project and their domains.',
  );
  t.is(keystone.callCount, 1);
});

test('a login that is unscoped, in another project or not from Keystone is refused', async (t) => {
  const { keystone, refusal } = stubCloud(t);
  t.regex(
    await refusal({ auth: { ...AUTH, project: { id: 'p1', name: 'db' } } }),
    /"web" \(p1\), but project_name is "db"/,
  );
  t.regex(await refusal({ auth: { ...AUTH, project: { id: 'p2' } } }), /but project_id is "p2"/);
  t.regex(await refusal({ auth: { ...AUTH, url: 'https://keystone.test/v2.0' } }), /only version 3/);
  t.regex(await refusal({ auth: { type: 'token', url: AUTH.url, token: 'one\ntwo' } }), /stray character\.$/);
  keystone.resolves(Response.json(tokenBody({ project: undefined }), { headers: { 'x-subject-token': 't' } }));
  t.regex(await refusal(), /not scoped to a project/);
  keystone.resolves(reply(200, {}, '<html>Horizon</html>'));
  t.regex(await refusal(), /not a Keystone token/);
});

test('the password does not follow a redirect to another origin', async (t) => {
  const { keystone, refusal } = stubCloud(t);
  keystone.resolves(reply(307, { location: 'https://other.test/v3/auth/tokens' }));
  t.regex(await refusal(), /redirect to https:\/\/other.test was not followed/);
  t.is(keystone.callCount, 1);
});

test('the region is never guessed', async (t) => {
  const catalog = [entry('compute', NOVA), entry('compute', 'https://west.test/', { region_id: 'west' })];
  const { open, refusal } = stubCloud(t, { catalog: [...catalog, entry('image', 'https://glance.test')] });
  t.regex(await refusal(), /has several regions: east, west\./);
  t.regex(await refusal({ region: 'north' }), /has no region "north"\. It has east, west\./);
  const west = await open({ region: 'west' });
  t.is(west.endpoint('compute'), 'https://west.test');
  t.is(west.endpoint('image'), undefined);
});

test('endpoints follow aliases, interface preference and overrides', async (t) => {
  const catalog = [
    entry('identity', 'https://keystone.test', { region_id: 'global' }),
    entry('volumev2', 'https://cinder.test/v2'),
    entry('volumev3', 'https://cinder.test/v3'),
    entry('compute', NOVA),
    entry('compute', 'http://nova.internal.test', { interface: 'internal' }),
  ];
  const overrides = { orchestration: { endpoint: 'https://heat.test/v1/%(tenant_id)s/' } };
  const session = await stubCloud(t, { catalog }).open({ interfaces: ['internalURL', 'public'], overrides });
  t.like(session, { region: 'east', project: { id: 'p1', name: 'web' } });
  t.is(session.endpoint('block-storage'), 'https://cinder.test/v3');
  t.is(session.endpoint('compute'), 'http://nova.internal.test');
  t.is(session.endpoint('orchestration'), 'https://heat.test/v1/p1');
  t.deepEqual(['volumev3', 'load_balancer', 'baremetal'].map(canonicalServiceType), [
    'block-storage',
    'load-balancer',
    undefined,
  ]);
});

test('a service that is there but has no single usable URL does not look absent', async (t) => {
  const catalog = [
    entry('compute', NOVA, { interface: 'admin' }),
    entry('network', 'https://a.test'),
    entry('network', 'https://b.test'),
    entry('image', 'https://glance.test', { region_id: null }),
    entry('volumev3', 'cinder:8776'),
  ];
  const session = await stubCloud(t, { catalog }).open({ region: 'east' });
  const refuses = (service, message) => t.throws(() => session.endpoint(service), { name: 'UserError', message });
  refuses('compute', /no public endpoint for compute, only admin/);
  refuses('network', /several public endpoints for network: https:\/\/a.test, https:\/\/b.test/);
  refuses('image', /lists image without a region/);
  refuses('block-storage', /unusable URL for block-storage/);
});

test('a token about to expire is renewed once for all waiting requests', async (t) => {
  const { clock, keystone, service, open, settle } = stubCloud(t);
  const session = await open();
  clock.tick(57 * MINUTE);
  await settle(ask(session));
  clock.tick(2.9 * MINUTE);
  await settle(Promise.all([ask(session), ask(session)]));
  t.deepEqual(tokensSeen(service), ['token-1', 'token-2', 'token-2']);
  t.is(keystone.callCount, 2);
});

test('a hanging Keystone holds nothing up while the token is still good', async (t) => {
  const { clock, keystone, open, settle } = stubCloud(t);
  const session = await open();
  keystone.callsFake(never);
  const now = clock.tick(58.5 * MINUTE);
  t.is((await settle(ask(session))).status, 200);
  t.deepEqual([clock.now, keystone.callCount], [now, 2]);
  await session.close();
  await clock.tickAsync(0);
  t.is(clock.countTimers(), 0);
});

test('a revoked token is replaced once, and the requests are sent again whole', async (t) => {
  const { keystone, service, open, settle } = stubCloud(t);
  service.callsFake(async (request) =>
    request.headers.get('x-auth-token') === 'token-1' ? reply(401) : reply(202, {}, await request.text()),
  );
  const session = await open();
  const answers = await settle(Promise.all(['a', 'b'].map((body) => ask(session, { method: 'POST', body }))));
  t.deepEqual(await Promise.all(answers.map((answer) => answer.text())), ['a', 'b']);
  t.is(keystone.callCount, 2);
});

test('a service that refuses every token does not cause a login for each request', async (t) => {
  const { keystone, service, open, settle } = stubCloud(t);
  service.callsFake(async () => reply(401));
  const session = await open();
  for (let n = 0; n < 5; n++) t.is((await settle(ask(session))).status, 401);
  t.is(keystone.callCount, 2);
});

test('a new token that has worked, and is then revoked, is replaced too', async (t) => {
  const { service, open, settle } = stubCloud(t);
  const session = await open();
  for (const call of [0, 2]) service.onCall(call).resolves(reply(401));
  for (let n = 0; n < 2; n++) t.is((await settle(ask(session))).status, 200);
  t.deepEqual(tokensSeen(service), ['token-1', 'token-2', 'token-2', 'token-3']);
});

test('a password that Keystone has refused is never sent again', async (t) => {
  const { clock, keystone, open, settle } = stubCloud(t);
  const session = await open();
  keystone.callsFake(async () => reply(401));
  for (let n = 0; n < 3; n++) {
    clock.tick(61 * MINUTE);
    const error = await t.throwsAsync(settle(ask(session)), {
      name: 'CloudError',
      message: /could not be renewed.*401/,
    });
    t.is(error.details.status, undefined);
  }
  t.is(keystone.callCount, 2);
});

test('a renewal that met an outage is tried again after a pause', async (t) => {
  const { clock, keystone, open, settle } = stubCloud(t);
  const session = await open();
  for (const call of [1, 2, 3, 4]) keystone.onCall(call).rejects(connectionError('ECONNREFUSED'));
  clock.tick(61 * MINUTE);
  await t.throwsAsync(settle(ask(session)), { message: /ECONNREFUSED/ });
  await t.throwsAsync(settle(ask(session)), { message: /ECONNREFUSED/ });
  t.is(keystone.callCount, 5);
  clock.tick(5000);
  t.is((await settle(ask(session))).status, 200);
});

test('a renewed token for another project of the same name is never used', async (t) => {
  const token = {};
  const { clock, service, open, settle } = stubCloud(t, token);
  const session = await open();
  token.project = { id: 'p2', name: 'web' };
  clock.tick(61 * MINUTE);
  await t.throwsAsync(settle(ask(session)), { name: 'CloudError', message: /for project p2, not p1/ });
  t.is(service.callCount, 0);
});
