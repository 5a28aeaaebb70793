import { AWKWARD_NAMES, CLUSTER, clusterBuilder } from '../support/cluster-scene.js';
import { idsOf, refusal, statusOf, type Clauses } from './clause.js';

export const clusters: Clauses = {
  async "a pending balancer refuses deletion, and Octavia's ports show on the subnet until it has gone"(t, { tenant }) {
    const { network, subnet } = await tenant.homeNetwork();
    const { id, port } = await tenant.balancer(subnet);
    const early = await tenant.delete('load-balancer', id);
    t.deepEqual(
      [early.status, early.body.faultstring],
      [409, `Invalid state PENDING_CREATE of loadbalancer resource ${id}`],
    );
    await tenant.untilStatus('load-balancer', id, 'ACTIVE');
    const onNetwork = async () => (await tenant.must('network', 'GET', `/v2.0/ports?network_id=${network}`)).ports;
    const ports = async () => (await onNetwork()).filter(({ device_owner }) => device_owner !== 'network:distributed');
    const [vip, vrrp] = (await ports()).sort((one) => (one.id === port ? -1 : 1));
    t.like(vip, { name: `octavia-lb-${id}`, device_owner: 'Octavia', project_id: tenant.projectId });
    t.regex(vrrp.name, /^octavia-lb-vrrp-/);
    t.not(vrrp.project_id, tenant.projectId);
    t.deepEqual(vrrp.security_groups, vip.security_groups);
    t.is(await statusOf(tenant.delete('load-balancer', id)), 204);
    await tenant.untilGone('load-balancer', id);
    t.deepEqual(await ports(), []);
  },

  async 'a route holds the interface that its next hop is behind, and can be removed alone'(t, { tenant }) {
    const [router, { subnet }] = [await tenant.homeRouter(), await tenant.homeNetwork()];
    const routes = ['192.0.2.0/24', '198.51.100.0/24'].map((destination) => ({ destination, nexthop: '10.0.0.9' }));
    await tenant.update('router', router, { routes });
    const put = (action: string, body: object) =>
      tenant.call('network', 'PUT', `/v2.0/routers/${router}/${action}`, body);
    t.is(
      refusal(await put('remove_router_interface', { subnet_id: subnet })),
      `409 RouterInterfaceInUseByRoute: Router interface for subnet ${subnet} on router ${router} cannot be deleted, as it is required by one or more routes.`,
    );
    t.is(await statusOf(put('remove_extraroutes', { router: { routes: [routes[0]] } })), 200);
    t.deepEqual((await tenant.get('router', router)).routes, [routes[1]]);
  },

  async 'an image is `shared` by default, and only its members say with whom'(t, { tenant }) {
    const path = `/v2/images/${await clusterBuilder(tenant).image()}`;
    const members = async () =>
      (await tenant.must('image', 'GET', `${path}/members`)).members.map((one) => one.member_id);
    t.deepEqual([(await tenant.must('image', 'GET', path)).visibility, await members()], ['shared', []]);
    await tenant.must('image', 'POST', `${path}/members`, { member: 'friend' });
    t.deepEqual(await members(), ['friend']);
    t.is(await statusOf(tenant.call('image', 'DELETE', path)), 204);
  },

  async "one key of a server's metadata can be added and removed, but not in ERROR"(t, { tenant }) {
    const [running, failed] = await Promise.all([
      tenant.server({ metadata: { a: '1' } }),
      tenant.server({ state: 'ERROR' }),
    ]);
    const add = (id: string) =>
      statusOf(tenant.call('compute', 'POST', `/servers/${id}/metadata`, { metadata: { b: '2' } }));
    t.deepEqual([await add(running), await add(failed)], [200, 409]);
    t.is(await statusOf(tenant.call('compute', 'DELETE', `/servers/${running}/metadata/a`)), 204);
    t.deepEqual((await tenant.get('server', running)).metadata, { b: '2' });
  },

  async 'a subnet holds the pool that it came from'(t, { tenant }) {
    const { pool, subnet } = await clusterBuilder(tenant).kuryrNamespace(await tenant.router());
    t.is((await tenant.get('subnet', subnet)).subnetpool_id, pool);
    t.is(
      refusal(await tenant.delete('subnet-pool', pool)),
      '400 SubnetPoolDeleteError: Unable to delete subnet pool: Subnet pool has existing allocations.',
    );
  },

  async 'objects hold their container, and a bulk delete takes any encoded name'(t, { tenant }) {
    const name = await clusterBuilder(tenant).container(AWKWARD_NAMES);
    const { headers } = await tenant.call('object-store', 'HEAD', `/${name}`);
    t.is(headers.get('x-container-meta-openshiftclusterid'), CLUSTER);
    t.is(headers.get('x-container-object-count'), String(AWKWARD_NAMES.length));
    t.is(await statusOf(tenant.call('object-store', 'DELETE', `/${name}`)), 409);
    const lines = [...AWKWARD_NAMES, 'absent'].map((object) => `/${name}/${encodeURIComponent(object)}`);
    const answer = await tenant.must('object-store', 'POST', '/?bulk-delete=true', lines.join('\n'), {
      'Content-Type': 'text/plain',
    });
    t.like(answer, { 'Number Deleted': AWKWARD_NAMES.length, 'Number Not Found': 1, 'Response Status': '200 OK' });
    t.is(await statusOf(tenant.call('object-store', 'DELETE', `/${name}`)), 204);
  },

  async 'a hidden image is listed only on request, and a protected one cannot be deleted'(t, { tenant }) {
    const cluster = clusterBuilder(tenant);
    const [hidden, guarded] = [await cluster.image({ os_hidden: true }), await cluster.image({ protected: true })];
    const listed = async (query = '') =>
      idsOf((await tenant.must('image', 'GET', `/v2/images?owner=${tenant.projectId}${query}`)).images);
    t.deepEqual([await listed(), await listed('&os_hidden=true')], [[guarded], [hidden]]);
    t.is(await statusOf(tenant.call('image', 'DELETE', `/v2/images/${guarded}`)), 403);
  },

  async 'server groups are paged by offset, with no links'(t, { tenant }) {
    const cluster = clusterBuilder(tenant);
    const made = [await cluster.serverGroup('master'), await cluster.serverGroup('worker')];
    const pages = await Promise.all(
      [0, 1, 2].map((offset) => tenant.must('compute', 'GET', `/os-server-groups?limit=1&offset=${offset}`)),
    );
    t.deepEqual(Object.keys(pages[0]), ['server_groups']);
    t.deepEqual(idsOf(pages.flatMap((page) => page.server_groups)), made.sort());
  },
};
