import test from 'ava';
import { createSandbox } from '../../lib/sandbox/index.js';
import { Tenant } from '../../lib/sandbox/tenant.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';

/** `client` is observed, as the product would be; `tenant` is not. */
async function scene(t, overHttp = false) {
  const { sandbox, tenant, ...rest } = await sandboxTenant();
  t.teardown(() => sandbox.close());
  if (overHttp) await sandbox.listen();
  const env = sandbox.addProject(rest.env.OS_PROJECT_NAME).env;
  const client = await new Tenant({ env, fetch: overHttp ? undefined : sandbox.fetch }).login();
  sandbox.requests.length = 0;
  return { sandbox, tenant, client, group: await tenant.group() };
}

for (const [way, overHttp] of Object.entries({ 'in process': false, 'over HTTP': true })) {
  test(`the log has the observed requests only, ${way}`, async (t) => {
    const { sandbox, client, group } = await scene(t, overHttp);
    await client.delete('security-group', group);
    await client.call('volume', 'GET', '/volumes/detail?limit=1');
    const { projectId } = client;
    t.deepEqual(sandbox.requests, [
      {
        service: 'network',
        method: 'DELETE',
        path: `/v2.0/security-groups/${group}`,
        query: '',
        status: 204,
        projectId,
      },
      { service: 'volume', method: 'GET', path: '/volumes/detail', query: 'limit=1', status: 200, projectId },
    ]);
  });

  test(`an interceptor answers in the cloud's place until it is removed, ${way}`, async (t) => {
    const { sandbox, tenant, client, group } = await scene(t, overHttp);
    const remove = sandbox.intercept(({ method }) =>
      method === 'DELETE' ? new Response('slow down', { status: 429, headers: { 'Retry-After': '1' } }) : undefined,
    );
    const { status, headers } = await client.delete('security-group', group);
    t.deepEqual([status, headers.get('Retry-After')], [429, '1']);
    t.truthy(await client.get('security-group', group));
    remove();
    await client.delete('security-group', group);
    t.is(await tenant.get('security-group', group), undefined);
  });

  test(`a throw after proceeding loses the reply to a delete that did happen, ${way}`, async (t) => {
    const { sandbox, tenant, client, group } = await scene(t, overHttp);
    sandbox.intercept(async (_, proceed) => {
      await proceed();
      throw new Error('dropped');
    });
    const error = await t.throwsAsync(client.delete('security-group', group), { instanceOf: TypeError });
    t.is(error.cause.code, 'UND_ERR_SOCKET');
    t.like(sandbox.requests, [{ status: 0 }]);
    t.is(await tenant.get('security-group', group), undefined);
  });
}

test('an interceptor that proceeds and returns nothing does not repeat the request', async (t) => {
  const { sandbox, client, group } = await scene(t);
  sandbox.intercept(async (_, proceed) => void (await proceed()));
  t.is((await client.delete('security-group', group)).status, 204);
});

test('a hung request ends when its signal aborts', async (t) => {
  const sandbox = createSandbox();
  const controller = new AbortController();
  sandbox.intercept(() => new Promise(() => controller.abort()));
  const request = new Request(sandbox.addProject('p').env.OS_AUTH_URL, { signal: controller.signal });
  t.is(await sandbox.fetch(request).catch((error) => error), controller.signal.reason);
});

test('after listening, the environment and the catalog name the port, until it closes', async (t) => {
  const sandbox = createSandbox();
  const account = sandbox.addProject('p');
  const origin = await sandbox.listen();
  t.regex(origin, /^http:\/\/127\.0\.0\.1:\d+$/);
  const tenant = await new Tenant({ env: account.env }).login();
  t.is(tenant.endpoint('volume'), `${origin}/volume/v3/${account.id}`);
  await sandbox.close();
  await t.throwsAsync(tenant.login(), { instanceOf: TypeError });
});

test('a malformed request gets a 4xx', async (t) => {
  const { tenant } = await sandboxTenant();
  t.is((await tenant.call('network', 'POST', '/v2.0/ports', 'text')).status, 400);
  t.is((await tenant.call('compute', 'POST', '/servers', {})).status, 400);
  t.is((await tenant.act('server', await tenant.server(), 'constructor')).status, 400);
  t.is((await tenant.call('network', 'DELETE', '/v2.0/ports/')).status, 404);
});
