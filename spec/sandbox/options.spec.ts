import test from 'ava';
import sinon from 'sinon';
import { createSandbox } from '../../lib/sandbox/index.js';
import { microversion } from '../../lib/sandbox/tenant.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';

const tenantOn = async (options) => (await sandboxTenant(createSandbox(options))).tenant;

function fakeClock(t) {
  const clock = sinon.useFakeTimers({ now: Date.now(), toFake: ['Date', 'setTimeout', 'setInterval'] });
  t.teardown(() => clock.restore());
  return clock;
}

test.serial('a deletion follows the clock with no timer, and shows DELETED just before the end', async (t) => {
  const clock = fakeClock(t);
  const tenant = await tenantOn({ deleteSeconds: 10 });
  const server = await tenant.server();
  await tenant.delete('server', server);
  t.is(clock.countTimers(), 0);
  const after = async (milliseconds: number) => {
    clock.tick(milliseconds);
    return [(await tenant.get('server', server))?.status, (await tenant.portsOf(server)).length];
  };
  t.deepEqual(await after(9499), ['ACTIVE', 1]);
  t.deepEqual(await after(500), ['DELETED', 0]);
  t.deepEqual(await after(1), [undefined, 0]);
});

test.serial('deletions end in the order that they are due, not the order asked for', async (t) => {
  const clock = fakeClock(t);
  const tenant = await tenantOn({});
  const delays = [7, 3, 9, 1, 8, 2, 6, 4, 5];
  for (const seconds of delays) {
    await tenant.delete('volume', await tenant.volume({ metadata: { 'lab-delete-seconds': String(seconds) } }));
  }
  for (let left = delays.length; left >= 0; left--, clock.tick(1000)) t.is((await tenant.list('volume')).length, left);
});

test.serial('a token expires after tokenSeconds', async (t) => {
  const clock = fakeClock(t);
  const tenant = await tenantOn({ tokenSeconds: 60 });
  const list = () => tenant.call('compute', 'GET', '/servers', undefined, { 'X-Auth-Token': tenant.token });
  clock.tick(59_999);
  t.is((await list()).status, 200);
  clock.tick(1);
  t.is((await list()).status, 401);
});

test('pageSize caps every list, whatever limit is asked for', async (t) => {
  const tenant = await tenantOn({ pageSize: 2 });
  for (let count = 0; count < 5; count++) await tenant.server({ rootVolume: true });
  const lists = { server: ['compute', '/servers'], port: ['network', '/v2.0/ports'], volume: ['volume', '/volumes'] };
  for (const [kind, [service, path]] of Object.entries(lists)) {
    t.is((await tenant.must(service, 'GET', `${path}?limit=100`))[`${kind}s`].length, 2);
    t.is((await tenant.list(kind)).length, 5);
  }
});

test("with ignoreFilters an administrator's project filter has no effect", async (t) => {
  const scene = await sandboxTenant(createSandbox({ ignoreFilters: true }));
  const foreign = await (await scene.neighbour()).tenant.port();
  const { tenant } = await scene.asAdmin();
  t.like(await tenant.must('network', 'GET', `/v2.0/ports?project_id=${scene.projectId}`), {
    ports: [{ id: foreign }],
  });
  t.deepEqual(await tenant.list('port'), []);
});

test('a cloud can lack a service or an extension', async (t) => {
  const tenant = await tenantOn({ without: ['cinder', 'trunk', 'standard-attr-tag'] });
  const port = await tenant.port();
  t.is(tenant.endpoint('volume'), undefined);
  t.is((await tenant.call('network', 'GET', '/v2.0/trunks')).status, 404);
  await t.throwsAsync(tenant.tag('port', port, 'x'), { message: /answered 404/ });
  const { ports } = await tenant.must('network', 'GET', '/v2.0/ports?tags=x');
  t.like(ports, [{ id: port, tags: undefined }]);
  t.like(await tenant.everything(), { port: [port] });
});

test('novaMaxVersion is both advertised and enforced', async (t) => {
  const tenant = await tenantOn({ novaMaxVersion: '2.8' });
  t.like(await tenant.must('compute', 'GET', ''), { version: { version: '2.8' } });
  t.is((await tenant.call('compute', 'GET', '/servers', undefined, microversion('compute', '2.9'))).status, 406);
  t.like(await tenant.get('server', await tenant.server()), { status: 'ACTIVE', locked: undefined });
});

test('with OVN trunks, one can be made and deleted under a running server', async (t) => {
  const tenant = await tenantOn({ trunks: 'ovn' });
  const [port] = await tenant.portsOf(await tenant.server());
  t.is((await tenant.delete('trunk', await tenant.trunk(port))).status, 204);
});
