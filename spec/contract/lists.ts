import { randomUUID } from 'node:crypto';
import { microversion } from '../../lib/sandbox/tenant.js';
import { idsOf, refusal, remove, SLOW, statusOf, type Clauses } from './clause.js';

const nextOf = (body, plural: string) => body[`${plural}_links`]?.find(({ rel }) => rel === 'next')?.href;

/** The ids on each page, following the links. */
async function pages(tenant, service: string, plural: string, first: string) {
  const found = [];
  for (let path = first; path;) {
    const body = await tenant.must(service, 'GET', path);
    found.push(idsOf(body[plural]));
    path = nextOf(body, plural);
  }
  return found;
}

const reader = (tenant, service: 'compute' | 'volume' | 'network', path: string, plural: string) => {
  const ask = (query: string, version?: string) =>
    tenant.call(service, 'GET', `${path}?${query}`, undefined, version && microversion(service, version));
  return { ask, ids: async (query: string, version?: string) => idsOf((await ask(query, version)).body[plural]) };
};

const metadataFilter = `metadata=${encodeURIComponent('{"m":"A"}')}`;

export const lists: Clauses = {
  async 'Nova pages newest first, filters names by pattern, and ignores a metadata filter'(t, { tenant }) {
    const older = await tenant.server({ name: 'm-a', state: 'ERROR', metadata: { m: 'A' } });
    const newer = await tenant.server({ name: 'm-b', state: 'ERROR' });
    const all = [older, newer, await tenant.server({ name: 'other', state: 'ERROR' })].sort();
    const { ask, ids } = reader(tenant, 'compute', '/servers/detail', 'servers');
    t.deepEqual(await pages(tenant, 'compute', 'servers', '/servers/detail?limit=1&name=m-'), [[newer], [older], []]);
    t.deepEqual(await ids('name=^m-a$'), [older]);
    for (const version of ['2.1', '2.93']) t.deepEqual(await ids(metadataFilter, version), all);
    t.deepEqual(await ids('tags=A'), all);
    t.deepEqual(await ids('tags=A', '2.93'), []);
    t.deepEqual(await ids('nonsense=1'), all);
    t.regex(refusal(await ask('nonsense=1', '2.93')), /^400 .*'nonsense' does not match any of the regexes/);

    await remove(tenant, 'server', newer);
    t.deepEqual(await ids(`marker=${newer}`), [older]);
    const unknown = randomUUID();
    t.is(refusal(await ask(`marker=${unknown}`)), `400 badRequest: marker [${unknown}] not found`);
  },

  async 'a server that is being deleted is in the short list of changed servers with its status, until it has gone'(
    t,
    { tenant },
  ) {
    const server = await tenant.server({ metadata: SLOW });
    await tenant.delete('server', server);
    const { updated } = await tenant.get('server', server);
    const { ids } = reader(tenant, 'compute', '/servers', 'servers');
    const query = `changes-since=${updated}&status=SHUTOFF&status=ACTIVE`;
    t.deepEqual(await ids(query), [server]);
    await tenant.untilGone('server', server);
    t.deepEqual(await ids(query), []);
  },

  async 'Neutron gives the revisions of several ports by their ids, and a change of groups makes a new one'(
    t,
    { tenant },
  ) {
    const [changed, deleted] = [await tenant.port({ groups: [await tenant.group()] }), await tenant.port()];
    await tenant.port();
    const path = `/v2.0/ports?id=${changed}&id=${deleted}&fields=id&fields=revision_number`;
    const before = (await tenant.must('network', 'GET', path)).ports;
    t.deepEqual(idsOf(before), [changed, deleted].sort());
    await tenant.must('network', 'PUT', `/v2.0/ports/${changed}`, { port: { security_groups: [] } });
    await tenant.delete('port', deleted);
    const after = (await tenant.must('network', 'GET', path)).ports;
    t.deepEqual(idsOf(after), [changed]);
    t.true(after[0].revision_number > before.find(({ id }) => id === changed).revision_number);
  },

  async "Neutron's links keep the filters, and a deleted marker is a 404"(t, { tenant }) {
    const tagged = [await tenant.port({ tags: ['x'] }), await tenant.port({ tags: ['x'] })];
    await tenant.port();
    const first = '/v2.0/ports?limit=1&tags=x&fields=id&fields=name&fields=nonsense';
    const found = await pages(tenant, 'network', 'ports', first);
    t.deepEqual([found.length, found.flat().sort()], [3, tagged.sort()]);
    const page = await tenant.must('network', 'GET', first);
    t.deepEqual(page.ports, [{ id: found[0][0], name: '' }]);
    await tenant.delete('port', found[0][0]);
    t.regex(refusal(await tenant.call('network', 'GET', nextOf(page, 'ports'))), /^404 PortNotFound:/);
    t.is((await tenant.must('network', 'GET', '/v2.0/ports')).ports_links, undefined);
  },

  async 'Neutron filters exactly, takes a repeated filter as "any of", and may ignore an unknown one'(t, { tenant }) {
    const [one, two] = [await tenant.group(), await tenant.group()];
    const a = await tenant.port({ name: 'm-a', groups: [one], tags: ['x', 'y'] });
    const b = await tenant.port({ name: 'm-b', groups: [two], tags: ['y'] });
    const { ask, ids } = reader(tenant, 'network', '/v2.0/ports', 'ports');
    const expected = {
      [`security_groups=${one}`]: [a],
      [`security_groups=${one}&security_groups=${two}`]: [a, b],
      [`security_groups=${one},${two}`]: [],
      'tags=x,y': [a],
      'tags-any=x,y': [a, b],
      'not-tags=x&device_owner=': [b],
      'name=m-': [],
      'name=m-a': [a],
      'device_id=': [a, b],
    };
    for (const [query, ports] of Object.entries(expected)) t.deepEqual(await ids(query), ports.sort(), query);
    // One plugin that cannot validate filters, such as VPNaaS, turns validation off for all.
    const { extensions } = await tenant.must('network', 'GET', '/v2.0/extensions');
    if (extensions.some(({ alias }) => alias === 'filter-validation'))
      t.is(refusal(await ask('nonsense=1')), "400 HTTPBadRequest: ['nonsense'] is invalid attribute for filtering");
    else t.deepEqual(await ids('nonsense=1&tags-any=x,y'), [a, b].sort());
  },

  async 'Cinder pages and filters on metadata, and a deleted marker is a 404'(t, { tenant }) {
    const [a, b] = [await tenant.volume({ metadata: { m: 'A' } }), await tenant.volume({ metadata: { m: 'A' } })];
    const all = [a, b, await tenant.volume()].sort();
    const { ask, ids } = reader(tenant, 'volume', '/volumes/detail', 'volumes');
    const found = await pages(tenant, 'volume', 'volumes', `/volumes/detail?limit=1&${metadataFilter}`);
    t.deepEqual([found.length, found.flat().sort()], [3, [a, b].sort()]);
    t.deepEqual(await ids('nonsense=1'), all);
    t.is(
      refusal(await ask('nonsense=1', '3.70')),
      '400 badRequest: Invalid filters nonsense are found in query options.',
    );
    const snapshot = await tenant.snapshot(a);
    t.deepEqual(await pages(tenant, 'volume', 'snapshots', '/snapshots/detail?limit=1'), [[snapshot], []]);
    await remove(tenant, 'volume', b);
    t.is(refusal(await ask(`marker=${b}`)), `404 itemNotFound: Volume ${b} could not be found.`);
  },

  async "another project's things are a 404 to a member, and within an administrator's reach"(t, scene) {
    const { tenant: theirs, projectId: theirId } = await scene.neighbour();
    const [server, volume] = [await theirs.server({ state: 'ERROR' }), await theirs.volume()];
    const things = { server, volume, port: await theirs.port(), 'security-group': await theirs.group() };
    for (const [kind, id] of Object.entries(things)) t.is(await statusOf(scene.tenant.delete(kind, id)), 404, kind);
    const ports = (tenant) => reader(tenant, 'network', '/v2.0/ports', 'ports');
    t.deepEqual(await ports(scene.tenant).ids(`project_id=${theirId}`), []);

    const admin = (await scene.asAdmin()).tenant;
    t.true((await ports(admin).ids('fields=id')).includes(things.port));
    t.deepEqual(await ports(admin).ids(`project_id=${scene.projectId}`), []);
    const servers = reader(admin, 'compute', '/servers/detail', 'servers');
    const volumes = reader(admin, 'volume', '/volumes/detail', 'volumes');
    t.deepEqual([await servers.ids(''), await volumes.ids('')], [[], []]);
    const everywhere = `all_tenants=1&project_id=${theirId}`;
    t.deepEqual([await servers.ids(everywhere), await volumes.ids(everywhere)], [[server], [volume]]);
    t.is(refusal(await servers.ask(metadataFilter)), '400 badRequest: Invalid filter field: metadata.');
    for (const [kind, id] of Object.entries(things)) t.true((await statusOf(admin.delete(kind, id))) < 300, kind);
  },
};
