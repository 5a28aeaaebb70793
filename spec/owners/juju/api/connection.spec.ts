import { once } from 'node:events';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { setImmediate as turn } from 'node:timers/promises';
import test from 'ava';
import sinon from 'sinon';
import { MODEL, OTHER_CONTROLLER } from '../../../support/scene.js';
import { certificateFor } from '../../../support/stand-in/certificate.js';
import { connected, controller, meaningOf } from './setup.js';

// The certificates are made before any clock is faked.
test.before(() => Promise.all([certificateFor(), certificateFor('stranger')]));

function fakeTime(t) {
  const clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  t.teardown(() => clock.restore());
  return clock;
}

async function until(check) {
  while (!check()) await turn();
}

async function listen(t, server = createServer((socket) => socket.resume())) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => void server.close());
  return { server, endpoint: `127.0.0.1:${server.address().port}` };
}

test.serial('a silent endpoint delays the next by the stagger, and is then let go', async (t) => {
  const { standIn, connect } = await controller(t);
  const { server, endpoint } = await listen(t);
  const clock = fakeTime(t);
  const connecting = connect({ endpoints: [endpoint, ...standIn.endpoints] });
  const [socket] = await once(server, 'connection');
  const closed = once(socket, 'close');
  clock.tick(200);
  t.is((await connecting).version, '3.3.0');
  await closed;
});

test.serial('with no answer in time the controller is unreachable, and no password is asked for', async (t) => {
  const { connect } = await controller(t);
  const { server, endpoint } = await listen(t);
  const clock = fakeTime(t);
  const password = sinon.stub();
  const connecting = connect({ endpoints: [endpoint] }, { password });
  await once(server, 'connection');
  clock.tick(10_000);
  const error = await t.throwsAsync(connecting, {
    message: `No connection to the controller (${endpoint}: no answer in 10 s)`,
  });
  t.deepEqual([error.meaning, password.callCount, clock.countTimers()], ['unreachable', 0, 0]);
});

test.serial('no timeout runs while the password is asked for', async (t) => {
  const { standIn, connect, sent } = await controller(t);
  const clock = fakeTime(t);
  const password = async () => clock.tick(3_600_000) && standIn.password;
  t.true((await connect({}, { password })).superuser);
  t.is(sent('Login').length, 1);
});

test.serial('a call that is not answered in time is unreachable', async (t) => {
  const clock = fakeTime(t);
  const { standIn, connect, sent } = await controller(t);
  const api = await connect({}, { callTimeoutMs: 5000 });
  standIn.hang('ModelStatus');
  const status = api.modelStatus([MODEL]);
  await until(() => sent('ModelStatus').length);
  clock.tick(5000);
  t.is(await meaningOf(t, status), 'unreachable');
});

test.serial('pings go every minute, and 30 s of silence after one ends the call in flight', async (t) => {
  const clock = fakeTime(t);
  const { standIn, api, sent } = await connected(t);
  clock.tick(60_000);
  await api.allModels();
  t.is(sent('Ping').length, 1);
  standIn.hang('*');
  clock.tick(30_000);
  const listing = api.listModels();
  await until(() => sent('ListModels').length);
  clock.tick(60_000);
  await t.throwsAsync(listing, { message: 'The controller did not answer Pinger.Ping in 30 s' });
  t.is(clock.countTimers(), 0);
});

for (const how of ['close', 'abort']) {
  test.serial(`${how} settles the calls in flight, leaves no timer and allows no more calls`, async (t) => {
    const clock = fakeTime(t);
    const { standIn, connect, sent } = await controller(t);
    const aborter = new AbortController();
    const api = await connect({}, { signal: aborter.signal });
    standIn.hang('List');
    const blocks = api.modelBlocks(MODEL);
    await until(() => sent('List').length);
    if (how === 'close') api.close();
    else aborter.abort();
    t.is(await meaningOf(t, blocks), 'other');
    t.is(await meaningOf(t, api.listModels()), 'other');
    t.is(clock.countTimers(), 0);
  });
}

test('a dropped call is not sent again, and the next calls share one new login', async (t) => {
  const { standIn, api, sent } = await connected(t);
  standIn.drop('DestroyModels');
  t.is(await meaningOf(t, api.destroyModel(MODEL, {})), 'unreachable');
  await Promise.all([api.listModels(), api.allModels()]);
  t.deepEqual([sent('DestroyModels').length, sent('Login').length], [1, 2]);
});

test('a stopped controller is unreachable, never a missing model', async (t) => {
  const { standIn, api } = await connected(t);
  await standIn.stop();
  t.is(await meaningOf(t, api.modelStatus([MODEL])), 'unreachable');
  t.is(await meaningOf(t, api.modelStatus([MODEL])), 'unreachable');
});

test('an address that does not parse is passed over', async (t) => {
  const { standIn, connect } = await controller(t);
  t.true((await connect({ endpoints: ['127.0.0.1:port', ...standIn.endpoints] })).superuser);
  t.is(await meaningOf(t, connect({ endpoints: [] })), 'unreachable');
});

test('a certificate from another CA, or for another name, gets no login', async (t) => {
  const right = await controller(t);
  const misnamed = await controller(t, { certificateName: 'stranger' });
  t.is(await meaningOf(t, right.connect({ caCert: misnamed.standIn.caCert })), 'unreachable');
  t.is(await meaningOf(t, right.connect({ caCert: undefined })), 'unreachable');
  await t.throwsAsync(misnamed.connect(), { message: /juju-apiserver\. is not in the cert's altnames/ });
  t.deepEqual([...right.standIn.calls, ...misnamed.standIn.calls], []);
});

test('after a certificate error the public host name is tried, without trusting the CA for it', async (t) => {
  const { connect } = await controller(t);
  const { caCert, key, cert } = await certificateFor('stranger');
  const names = [];
  const SNICallback = (name, done) => names.push(name) && done(null);
  const { endpoint } = await listen(t, createHttpsServer({ key, cert, SNICallback }));
  const connecting = connect({ endpoints: [endpoint], caCert, publicHostname: 'stranger' });
  await t.throwsAsync(connecting, { message: /unable to verify/ });
  t.deepEqual(names, ['juju-apiserver', 'stranger', 'stranger']);
});

test('an HTTP redirect is not followed', async (t) => {
  const { standIn, connect } = await controller(t);
  const redirect = (_, response) => response.writeHead(302, { Location: `wss://${standIn.endpoints[0]}/api` }).end();
  const { endpoint } = await listen(t, createHttpsServer(await certificateFor(), redirect));
  await t.throwsAsync(connect({ endpoints: [endpoint] }), { message: /302/ });
  t.deepEqual(standIn.calls, []);
});

test('another controller at the address is refused', async (t) => {
  const { connect } = await controller(t, { uuid: OTHER_CONTROLLER });
  await t.throwsAsync(connect(), { message: new RegExp(`but controller-${OTHER_CONTROLLER} answered`) });
});

test('a wrong password and a demand for a macaroon both leave us logged out', async (t) => {
  const { connect } = await controller(t);
  t.is(await meaningOf(t, connect({}, { password: async () => 'wrong' })), 'logged-out');
  const error = await t.throwsAsync(connect({}, { password: async () => '' }), { message: /has expired\. Log in$/ });
  t.is(error.meaning, 'logged-out');
});

test('a failure to get the password passes through', async (t) => {
  const { connect } = await controller(t);
  const failure = new Error('no terminal');
  await t.throwsAsync(connect({}, { password: () => Promise.reject(failure) }), { is: failure });
});

test('an abort ends the wait for a password', async (t) => {
  const { connect } = await controller(t);
  const aborter = new AbortController();
  const password = () => new Promise(() => aborter.abort());
  t.is(await meaningOf(t, connect({}, { password, signal: aborter.signal })), 'other');
});

test('a login that answers "not found" does not make a model gone', async (t) => {
  const { standIn, api } = await connected(t);
  standIn.fail('Login', 'not found');
  t.is(await meaningOf(t, api.machines(MODEL)), 'other');
});

test('without the right version on file, the login is repeated with the one that the controller gives', async (t) => {
  const { connect, sent } = await controller(t, { generation: '2.9' });
  t.is((await (await connect({ agentVersion: undefined })).allModels()).length, 2);
  t.deepEqual(
    sent('Login').map(({ params }) => params['client-version']),
    ['3.6.0', '2.9.47'],
  );
});

test('debug lines hold the call and its outcome, and nothing else', async (t) => {
  const lines = [];
  const api = await (await controller(t)).connect({}, { debug: (line) => lines.push(line) });
  await api.cloudSpecs();
  t.deepEqual(lines, ['juju Admin(3).Login: ok', 'juju Controller(11).HostedModelConfigs: ok']);
});
