import { microversion } from '../../lib/sandbox/tenant.js';
import { refusal, statusOf, type Clauses } from './clause.js';

const UNAUTHORIZED = {
  error: { code: 401, title: 'Unauthorized', message: 'The request you have made requires authentication.' },
};
const LISTS = { compute: '/servers', network: '/v2.0/ports', volume: '/volumes' };
const NO_TOKEN = { 'X-Auth-Token': '' };

const logIn = (tenant, method: string, proof: object, scope?: object) =>
  tenant.call(
    'identity',
    'POST',
    '/auth/tokens',
    { auth: { identity: { methods: [method], [method]: proof }, scope } },
    NO_TOKEN,
  );

export const tokens: Clauses = {
  async 'a bad token and a wrong password get the same 401'(t, { tenant }) {
    for (const [service, path] of Object.entries(LISTS)) {
      const { status, body, headers } = await tenant.call(service, 'GET', path, undefined, { 'X-Auth-Token': 'bad' });
      t.deepEqual([status, body], [401, UNAUTHORIZED]);
      t.is(headers.get('WWW-Authenticate'), `Keystone uri="${tenant.endpoint('identity')}"`);
    }
    const { status, body } = await logIn(tenant, 'password', { user: { id: tenant.userId, password: 'wrong' } });
    t.deepEqual([status, body], [401, UNAUTHORIZED]);
  },

  async 'a token buys another for its own project only'(t, { tenant, projectId, neighbour }) {
    const trade = (id: string) => logIn(tenant, 'token', { id: tenant.token }, { project: { id } });
    t.like(await trade(projectId), { status: 201, body: { token: { project: { id: projectId } } } });
    t.is(await statusOf(trade((await neighbour()).projectId)), 401);
    t.is(await statusOf(logIn(tenant, 'token', { id: 'bad' })), 404);
    const unscoped = (await logIn(tenant, 'token', { id: tenant.token })).body.token;
    t.deepEqual([unscoped.project, unscoped.catalog], [undefined, undefined]);
  },

  async 'an application credential takes no scope, and its tokens end when it does'(t, { tenant, projectId }) {
    const expires_at = new Date(Date.now() + 30_000).toISOString().slice(0, 19);
    const path = `/users/${tenant.userId}/application_credentials`;
    const made = await tenant.must('identity', 'POST', path, { application_credential: { name: 'short', expires_at } });
    const { id, secret } = made.application_credential;
    const use = (proof: object, scope?: object) => logIn(tenant, 'application_credential', proof, scope);

    const { body, headers } = await use({ id, secret });
    t.is(body.token.project.id, projectId);
    // In UTC, but Zed gives no zone.
    t.is(body.token.expires_at.replace('.000000Z', ''), expires_at);
    t.is(await statusOf(use({ name: 'short', user: { id: tenant.userId }, secret })), 201);
    t.is(await statusOf(use({ id, secret: 'wrong' })), 401);
    t.regex(refusal(await use({ id, secret }, { project: { id: projectId } })), /^401 .*cannot request a scope\.$/);

    const token = { 'X-Auth-Token': headers.get('X-Subject-Token') };
    const list = () => statusOf(tenant.call('compute', 'GET', '/servers', undefined, token));
    t.is(await list(), 200);
    await tenant.until('the token has expired', async () => (await list()) === 401);
    t.is(await statusOf(use({ id, secret })), 401);
  },

  async 'every answer has a request id, and a microversion out of range is a 406'(t, { tenant }) {
    for (const [service, path] of Object.entries(LISTS)) {
      const { status, headers } = await tenant.call(service, 'GET', `${path}/missing`);
      t.is(status, 404);
      t.regex(headers.get('X-OpenStack-Request-Id'), /^req-[0-9a-f-]{36}$/);
    }
    const at = (service, version: string) =>
      tenant.call(service, 'GET', LISTS[service], undefined, microversion(service, version));
    t.is((await at('compute', '2.85')).headers.get('OpenStack-API-Version'), 'compute 2.85');
    t.regex(
      refusal(await at('compute', '2.200')),
      /^406 computeFault: Version 2.200 is not supported by the API. Minimum is 2.1 and maximum is 2.(93|100).$/,
    );
    t.is(await statusOf(at('volume', '3.200')), 406);
    t.is(await statusOf(tenant.call('volume', 'GET', '/attachments')), 404);
  },

  async "Nova's version document is at its catalog URL, and Cinder's is not"(t, { tenant, projectId }) {
    const nova = await tenant.call('compute', 'GET', '', undefined, NO_TOKEN);
    t.like(nova, { status: 200, body: { version: { id: 'v2.1', min_version: '2.1' } } });
    t.regex(nova.body.version.version, /^2\.(93|100)$/);
    const root = tenant.endpoint('volume').replace(`/v3/${projectId}`, '');
    const body = { versions: [{ id: 'v3.0', min_version: '3.0' }] };
    t.is(await statusOf(tenant.call('volume', 'GET', '')), 404);
    t.is(await statusOf(tenant.call('volume', 'GET', `${root}/v3`)), 302);
    const cinder = await tenant.call('volume', 'GET', `${root}/v3/`);
    t.like(cinder, { status: 200, body });
    t.regex(cinder.body.versions[0].version, /^3\.7[01]$/);
    t.like(await tenant.call('volume', 'GET', `${root}/`, undefined, NO_TOKEN), { status: 300, body });
  },

  async 'Neutron lists the extensions that a teardown relies on'(t, { tenant }) {
    const aliases = (await tenant.must('network', 'GET', '/v2.0/extensions')).extensions.map(({ alias }) => alias);
    for (const alias of ['router', 'trunk', 'security-group', 'standard-attr-tag', 'revision-if-match']) {
      t.true(aliases.includes(alias), alias);
    }
  },
};
