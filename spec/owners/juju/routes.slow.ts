import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import { jujuProxyFor } from '../../../lib/owners/juju/api/tunnel.js';
import { openStore } from '../../../lib/owners/juju/store/index.js';
import { gateway } from '../../support/gateway.js';
import { namedWorld } from '../../support/juju-in-process.js';
import { listeningProject } from '../../support/juju-world.js';
import { idsIn, MODEL } from '../../support/scene.js';
import { GENERATIONS } from './api/setup.js';

/** A controller whose address leads nowhere, unless through the proxy. `refusal` is what the proxy answers instead. */
async function behindProxy(t, options = {}) {
  const asked = [];
  const proxy = { refusal: undefined };
  const server = createServer().on('connect', ({ url, headers }, client) => {
    asked.push({ url, authorization: headers['proxy-authorization'] });
    client.on('error', () => client.destroy());
    if (proxy.refusal) return void client.end(`HTTP/1.1 ${proxy.refusal} No\r\n\r\n`);
    const controller = connect(Number(world.juju.endpoints[0].split(':')[1]), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(controller).pipe(client);
    }).on('error', () => client.destroy());
    t.teardown(() => controller.destroy());
  });
  const deadEnd = createServer().on('connection', (socket) => socket.destroy());
  for (const one of [server, deadEnd]) {
    await once(one.listen(0, '127.0.0.1'), 'listening');
    t.teardown(() => void one.close());
  }
  const endpoint = `127.0.0.1:${deadEnd.address().port}`;
  const world = await namedWorld(t, { ...options, store: { endpoints: [endpoint] } });
  const env = { ...world.store.env, https_proxy: `http://ann:p%40ss@127.0.0.1:${server.address().port}` };
  return { ...world, proxy, server, asked, endpoint, proxied: { env } };
}

for (const generation of GENERATIONS) {
  test(`Juju ${generation}: a controller behind a proxy is heard, blocks and all`, async (t) => {
    const { destroyModel, killController, juju, proxied, asked, endpoint, writes, destroyCalls } = await behindProxy(
      t,
      {
        generation,
      },
    );
    juju.block(MODEL, 'destroy-model');
    t.regex((await destroyModel({ force: true }, proxied)).refusals.join(), /protected by a block/);
    t.deepEqual(asked[0], { url: endpoint, authorization: `Basic ${btoa('ann:p@ss')}` });
    t.deepEqual(writes(), []);
    t.is((await killController({}, proxied)).outcome, 'done');
    t.is(destroyCalls().length, 1);
  });
}

for (const [what, breakIt] of Object.entries({
  'turns us away': ({ proxy }) => (proxy.refusal = 407),
  'is down': ({ server }) => server.removeAllListeners('connect'),
})) {
  test(`a proxy that ${what} does not make the controller dead`, async (t) => {
    const world = await behindProxy(t);
    breakIt(world);
    const { outcome, reason } = await world.killController({}, world.proxied);
    t.is(outcome, 'failed');
    t.regex(reason, /through the proxy.*Correct https_proxy/);
    t.notRegex(reason, /p%40ss|p@ss/);
    t.deepEqual(world.writes(), []);
  });
}

test('a controller that the proxy cannot reach either is dead', async (t) => {
  const { killController, proxy, proxied, tenant, empty } = await behindProxy(t);
  proxy.refusal = 503;
  t.is((await killController({}, proxied)).outcome, 'done');
  t.deepEqual(await idsIn(tenant), empty);
});

test("the proxy is chosen by Juju's rules", (t) => {
  const proxyBy = (env) => jujuProxyFor(new URL('https://192.0.2.10:17070'), env);
  const [one, other] = ['http://one:3128', 'http://other:3128'];
  t.is(proxyBy({ HTTPS_PROXY: one, http_proxy: other }), one);
  t.is(proxyBy({ https_proxy: '', http_proxy: other }), other);
  for (const no_proxy of ['localhost,*', 'localhost 192.0.2.10']) t.is(proxyBy({ https_proxy: one, no_proxy }), one);
  for (const no_proxy of ['*', 'a, 192.0.2.10:80']) t.is(proxyBy({ https_proxy: one, no_proxy }), undefined);
  t.is(jujuProxyFor(new URL('https://juju.corp.example'), { https_proxy: one, no_proxy: '*.corp.example' }), one);
  t.is(proxyBy({ all_proxy: one }), undefined);
  t.is(proxyBy({ https_proxy: one, NO_PROXY: 'localhost,192.0.2.0/24' }), undefined);
});

test('the addresses in dns-cache are tried after the names', async (t) => {
  const { store } = await namedWorld(t);
  const { controllers } = store.read('controllers.yaml');
  controllers.osa['api-endpoints'] = ['juju.example:17070'];
  controllers.osa['dns-cache'] = { 'juju.example': ['192.0.2.1', '2001:db8::1'], 'other.example': ['192.0.2.2'] };
  writeFileSync(join(store.directory, 'controllers.yaml'), JSON.stringify({ controllers }));
  t.deepEqual((await openStore(store.env)).controller('osa').endpoints, [
    'juju.example:17070',
    '192.0.2.1:17070',
    '[2001:db8::1]:17070',
  ]);
});

/** A cloud under a CA that nobody has been given, with this setting in its models' config. */
async function selfSigned(t, setting, options = {}) {
  const project = await listeningProject(t);
  const env = { ...(await gateway(t, project)).env, OS_CACERT: undefined };
  const config = { 'ssl-hostname-verification': setting };
  return namedWorld(t, { ...options, config }, { ...project, env });
}

for (const generation of GENERATIONS) {
  test(`Juju ${generation}: ssl-hostname-verification in a model's config is honoured, with a warning`, async (t) => {
    const world = await selfSigned(t, generation === '4' ? 'false' : false, { generation });
    const warnings = [];
    t.is((await world.destroyModel({}, { hooks: { warn: (line) => warnings.push(line) } })).outcome, 'done');
    t.regex(warnings.join(), /certificates of cloud "mystack" are not checked/);
    t.is((await world.destroyController()).outcome, 'done');
    t.deepEqual(await idsIn(world.tenant), world.empty);
  });
}

test('so it is for hosted models, and on a client that did not bootstrap the controller', async (t) => {
  const { killController, store, tenant, empty, destroyCalls } = await selfSigned(t, false);
  writeFileSync(join(store.directory, 'bootstrap-config.yaml'), '');
  t.is((await killController()).outcome, 'done');
  t.deepEqual([await idsIn(tenant), destroyCalls().length], [empty, 1]);
});

test('and for an ordinary user, with their own credential', async (t) => {
  const store = { user: 'ann', password: 'hers' };
  const { destroyModel, juju } = await selfSigned(t, false, { store, web: { credential: 'tenant' } });
  juju.ordinaryUser('ann', 'hers', [MODEL]);
  t.is((await destroyModel({}, {}, 'admin/web')).outcome, 'done');
});

test('certificates are checked unless the config says otherwise', async (t) => {
  const { destroyModel, killController, writes } = await selfSigned(t, true);
  for (const { reason } of [await destroyModel(), await killController()]) t.regex(reason, /certificate/);
  t.deepEqual(writes(), []);
});
