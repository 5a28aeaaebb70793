// Not Juju: the requests that Juju 3.6 makes to destroy a model, rebuilt from a reading of its source, as a baseline.
// Where releases differ it takes the cheaper way. It handles no volumes, since the benchmark's models have none.
import { setTimeout as pause } from 'node:timers/promises';
import { TenantSession } from '../../lib/sandbox/tenant-session.js';

const [model] = process.argv.slice(2);
const cloud = await new TenantSession({ env: process.env }).login();
const list = async (service, path: string) => Object.values(await cloud.must(service, 'GET', path)).find(Array.isArray);

const servers = async () =>
  (await list('compute', '/servers/detail?name=juju-.*')).filter(
    ({ metadata, status }) =>
      metadata['juju-model-uuid'] === model && ['ACTIVE', 'BUILD', 'SHUTOFF', 'SUSPENDED'].includes(status),
  );

/** One at a time, 30 attempts a second apart, and success whatever comes of it. */
async function deleteGroups(matches: (name: string) => boolean) {
  for (const { id } of (await list('network', '/v2.0/security-groups')).filter(({ name }) => matches(name))) {
    for (let attempt = 1; attempt <= 30; attempt++) {
      if ([204, 404].includes((await cloud.call('network', 'DELETE', `/v2.0/security-groups/${id}`)).status)) break;
      await pause(1000);
    }
  }
}

const doomed = await servers();
const groups = (await servers()).flatMap((server) => server.security_groups.map(({ name }) => name));
for (const { id } of doomed) {
  await list('compute', `/servers/${id}/os-interface`);
  for (const port of await list('network', `/v2.0/ports?device_id=${id}`)) {
    if (port.name.startsWith('juju-')) await cloud.call('network', 'DELETE', `/v2.0/ports/${port.id}`);
  }
}
for (const { id } of doomed) await cloud.call('compute', 'DELETE', `/servers/${id}`);
await deleteGroups((name) => groups.includes(name) && name.includes(`${model}-`));
await list('volume', '/volumes/detail');
await deleteGroups((name) => name.startsWith('juju-') && name.includes(model));
