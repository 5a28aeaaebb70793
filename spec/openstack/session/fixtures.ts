import sinon from 'sinon';
import { openSession } from '../../../lib/openstack/session/index.js';

export const NOVA = 'https://nova.test/compute/v2.1';
export const AUTH = {
  type: 'password',
  url: 'https://keystone.test',
  user: { name: 'ann' },
  password: 'hunter2',
  project: { name: 'web' },
};

export const entry = (type, url, more) => ({
  type,
  endpoints: [{ url, interface: 'public', region_id: 'east', ...more }],
});
export const reply = (status, headers, body = null) => new Response(body, { status, headers });
export const never = () => new Promise(() => {});
export const connectionError = (code) =>
  new TypeError('fetch failed', { cause: Object.assign(new Error(code), { code }) });

export const tokenBody = (more) => ({
  token: {
    expires_at: new Date(Date.now() + 3_600_000).toISOString(),
    project: { id: 'p1', name: 'web' },
    catalog: [entry('compute', NOVA), entry('network', 'https://neutron.test')],
    ...more,
  },
});

/** A cloud of two stubs, on fake time: specs that use it must be serial. */
export function stubCloud(t, token = {}) {
  const clock = sinon.useFakeTimers({
    now: Date.UTC(2030, 0),
    toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'],
  });
  t.teardown(() => clock.restore());
  const keystone = sinon.stub();
  keystone.callsFake(async () =>
    Response.json(tokenBody(token), { status: 201, headers: { 'x-subject-token': `token-${keystone.callCount}` } }),
  );
  const service = sinon.stub().callsFake(async () => Response.json({}));
  const fetch = (request) => (request.url.endsWith('/auth/tokens') ? keystone : service)(request);

  /** Runs the clock until the promise settles. */
  const settle = async (promise) => {
    let settled = false;
    promise.finally(() => (settled = true)).catch(() => {});
    for (await clock.tickAsync(0); !settled;) await clock.nextAsync();
    return promise;
  };
  const open = (config, options) =>
    settle(openSession({ name: 'prod', source: 'clouds.yaml', auth: AUTH, ...config }, { fetch, ...options }));
  const refusal = async (config) => (await t.throwsAsync(open(config), { name: 'UserError' })).message;
  return { clock, keystone, service, settle, open, refusal };
}

export const ask = (session, init, path = '/servers') => session.send('compute', new Request(NOVA + path, init));
export const tokensSeen = (stub) => stub.args.map(([request]) => request.headers.get('x-auth-token'));
