import test from 'ava';
import pLimit from 'p-limit';
import { unmoor, unmoorJson } from '../../support/command.js';
import { CLUSTER, joinRouter, tagOf } from '../../support/cluster-scene.js';
import { labTenant } from '../../support/lab-tenant.js';
import { everythingIn, extrasOf } from '../../support/project-scene.js';
import { advised, entryFor, outcomeFor } from '../../support/scene.js';
import { addLabStack } from './lab.js';
import { scenarios } from './scenarios.js';
import { saver } from './world.js';

const limit = pLimit(3);

const onLab = (title: string, scenario) =>
  test(title, (t) =>
    limit(async () => {
      const project = await labTenant();
      const run = async (words: string[], env = project.env) => (await unmoorJson(t, words, env)).report;
      await scenario(t, { ...project, run, addStack: addLabStack, save: saver(t), firewall: false });
    }),
  );

// Filling projects with every kind takes the lab several minutes.
for (const [title, scenario] of Object.entries(scenarios))
  if (process.env.UNMOOR_EVERY_KIND || !title.includes('every kind')) onLab(title, scenario);

/** A dual-stack network whose two IPv6 subnets share one port of the router. */
async function dualStack(tenant, router: string) {
  const network = await tenant.create('network', { name: 'dual' });
  const subnets = [await tenant.create('subnet', { network_id: network, ip_version: 4, cidr: '10.9.0.0/24' })];
  for (const cidr of ['fd00:1::/64', 'fd00:2::/64'])
    subnets.push(
      await tenant.create('subnet', {
        network_id: network,
        ip_version: 6,
        cidr,
        ipv6_ra_mode: 'slaac',
        ipv6_address_mode: 'slaac',
      }),
    );
  for (const subnet of subnets) await joinRouter(tenant, router, subnet);
  const routes = [
    { destination: 'fd00:9::/64', nexthop: 'fd00:2::9' },
    { destination: '192.0.2.0/24', nexthop: '10.9.0.9' },
  ];
  await tenant.update('router', router, { routes });
  return { network, subnets };
}

onLab(
  "a cluster's dual-stack network is taken off the user's router, unless a subnet is the user's",
  async (t, { tenant, run }) => {
    const router = await tenant.router();
    const before = await everythingIn(tenant);
    const { network, subnets } = await dualStack(tenant, router);
    await tenant.tag('network', network, tagOf(CLUSTER));
    for (const id of subnets.slice(0, 2)) await tenant.tag('subnet', id, tagOf(CLUSTER));
    const report = await run(['destroy-cluster', CLUSTER, '--patience', '8s']);
    t.deepEqual(entryFor(report, subnets[1]).freeWith, [advised(`router remove subnet ${router} ${subnets[1]}`)]);
    await tenant.tag('subnet', subnets[2], tagOf(CLUSTER));
    t.is((await run(['destroy-cluster', CLUSTER])).outcome, 'done');
    t.deepEqual(await everythingIn(tenant), before);
  },
);

onLab("routers are detached however they are attached, but not from another project's network", async (t, world) => {
  const { tenant, projectId, run } = world;
  const landlord = (await world.neighbour()).tenant;
  const lent = await landlord.homeNetwork();
  await extrasOf(landlord).shareWith(lent.network, projectId);
  const attach = async (router: string, network: string) =>
    tenant.must('network', 'PUT', `/v2.0/routers/${router}/add_router_interface`, {
      port_id: await tenant.port({ network }),
    });
  const guest = await tenant.create('router', { name: 'guest' });
  await attach(guest, lent.network);
  const staying = await everythingIn(tenant);
  const router = await tenant.router();
  await dualStack(tenant, router);
  await attach(router, (await tenant.homeNetwork()).network);
  const report = await run(['empty-project', projectId]);
  t.deepEqual([report.outcome, outcomeFor(report, guest)], ['done', 'keep done']);
  t.deepEqual(await everythingIn(tenant), staying);
});

onLab('only the name of the project agrees, and --os-project-name rescopes the login', async (t, world) => {
  const { tenant, projectId, env } = world;
  const other = await world.neighbour();
  const keystone = (await world.asAdmin()).tenant;
  for (const { id, name } of (await keystone.must('identity', 'GET', '/roles')).roles)
    if (/member|creator|owner/.test(name))
      await keystone.must('identity', 'PUT', `/projects/${projectId}/users/${other.tenant.userId}/roles/${id}`);
  await tenant.group();
  const name = env.OS_PROJECT_NAME;
  const answer = (text: string) =>
    unmoor(t, ['empty-project', name, '--os-project-name', name], other.env, `${text}\n`);
  for (const text of ['yes', projectId]) t.is((await answer(text)).exitCode, 1);
  t.is(Object.keys(await everythingIn(tenant)).length, 1);
  const { exitCode, stderr } = await answer(name);
  t.deepEqual([exitCode, await everythingIn(tenant)], [0, {}]);
  t.regex(stderr, new RegExp(`unmoor empty-project ${projectId} .*--os-project-id ${projectId}`));
});
