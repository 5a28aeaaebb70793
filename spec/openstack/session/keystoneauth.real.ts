// We wrote both the stand-in provider and our client, so they could share a mistake. This client is OpenStack's own.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import test from 'ava';
import { $ } from 'zx/core';
import { openSession } from '../../../lib/openstack/session/index.js';
import { runProgram } from '../../support/command.js';
import { cloudsAt, identityProvider } from '../../support/stand-in/identity-provider.js';
import { machine } from '../config/fixtures.js';

const VERSION = '5.20.0';
const PREFIX = join(tmpdir(), `unmoor-keystoneauth-${VERSION}`);
const PYTHON = join(PREFIX, 'bin/python');
const LOG_IN = `
import json, sys
from keystoneauth1 import loading, session
cloud = json.loads(sys.argv[1])
loader = loading.get_plugin_loader(cloud['auth_type'])
given = {opt.dest: opt.default for opt in loader.get_options() if opt.default or opt.dest == 'client_secret'}
dests = {opt.name.replace('-', '_'): opt.dest for opt in loader.get_options()}
given.update({dests.get(key, key): value for key, value in cloud['auth'].items()})
print(session.Session(auth=loader.load_from_options(**given)).get_token())`;

test.before(async () => {
  const run = $({ quiet: true });
  if (!existsSync(PYTHON)) await run`micromamba create -y -p ${PREFIX} -c conda-forge python=3.11 pip`;
  await run`${PYTHON} -m pip install --disable-pip-version-check keystoneauth1==${VERSION}`;
});

/** What a provider hears while `logIn` runs. The random halves of a PKCE challenge are checked by the provider. */
async function heardFrom(t, name: string, logIn: (cloud: object) => Promise<unknown>) {
  const { heard, fetch } = identityProvider();
  const server = createServer(async (request, response) => {
    const { method, headers, url } = request;
    const body = method === 'GET' ? undefined : await buffer(request);
    const answer = await fetch(new Request(`http://${headers.host}${url}`, { method, headers, body }));
    response.writeHead(answer.status, [...answer.headers].flat()).end(await answer.text());
  });
  t.teardown(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await logIn(cloudsAt(`http://127.0.0.1:${server.address().port}`)[name]);
  return JSON.parse(
    JSON.stringify(heard, (key, value) => (/^code_(challenge|verifier)$/.test(key) ? 'random' : value)),
  );
}

for (const name of Object.keys(cloudsAt(''))) {
  test(`a login sends what keystoneauth sends: ${name}`, async (t) => {
    const theirs = await heardFrom(t, name, async (cloud) => {
      const { stdout, stderr } = await runProgram(t, [PYTHON, '-c', LOG_IN, JSON.stringify(cloud)]);
      t.regex(stdout, /^scoped-/, stderr);
    });
    const ours = await heardFrom(t, name, async (prod) => {
      const config = await machine(t, { 'work/clouds.yaml': JSON.stringify({ clouds: { prod } }) }).load();
      await (await openSession(config, { tell() {} })).close();
    });
    t.deepEqual(ours, theirs);
  });
}
