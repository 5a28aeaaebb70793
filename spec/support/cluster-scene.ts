import { microversion } from '../../lib/sandbox/tenant.js';

export const CLUSTER = 'ocp-a1b2c';
/** A cluster that was named after ours, so that all its marks and names start with our id. */
export const LOOK_ALIKE = `${CLUSTER}-x9y8z`;

export const tagOf = (cluster: string) => `openshiftClusterID=${cluster}`;
export const csiMark = (cluster: string) => ({ 'cinder.csi.openstack.org/cluster': cluster });

export const AWKWARD_NAMES = [
  'a/b/c',
  'dir/',
  '/lead',
  'a//b',
  'a/../b',
  ' space ',
  '100%2F',
  'q?x=1#y+z',
  'naïve ☃',
  'two\nlines',
];

/** Builds one cluster's resources, marked and named as the installer and the cluster's controllers do it. */
export function clusterBuilder(tenant, id = CLUSTER) {
  const tags = [tagOf(id)];
  const tagged = async (kind: string, made: string | Promise<string>) => {
    await tenant.tag(kind, await made, tagOf(id));
    return made;
  };

  return {
    tagged,

    async network(name = 'openshift') {
      const { network, subnet } = await tenant.network(`${id}-${name}`);
      return { network: await tagged('network', network), subnet: await tagged('subnet', subnet) };
    },

    router: (...subnets: string[]) => tagged('router', tenant.router({ name: `${id}-external-router`, subnets })),
    group: (role = 'master') => tenant.group({ name: `${id}-${role}`, tags }),
    port: (network: string, name: string, groups: string[] = []) =>
      tenant.port({ name: `${id}-${name}`, network, groups, tags }),

    server: (port: string, { metadata = {}, ...options } = {}) =>
      tenant.server({
        name: `${id}-master-0`,
        ports: [port],
        metadata: { openshiftClusterID: id, ...metadata },
        ...options,
      }),

    serverGroup: (role: string) =>
      tenant.create(
        'server-group',
        { name: `${id}-${role}`, policies: ['soft-anti-affinity'] },
        microversion('compute', '2.15'),
      ),

    image: async (fields = {}) =>
      (await tenant.must('image', 'POST', '/v2/images', { name: `${id}-ignition`, tags, ...fields })).id,

    async container(objects = ['blob']) {
      const name = `${id}-image-registry`;
      await tenant.must('object-store', 'PUT', `/${name}`, undefined, { 'X-Container-Meta-Openshiftclusterid': id });
      for (const object of objects)
        await tenant.must('object-store', 'PUT', `/${name}/${encodeURIComponent(object)}`, 'x');
      return name;
    },

    async csiVolume() {
      const volume = await tenant.volume({ name: 'pvc-1', metadata: csiMark(id) });
      return { volume, snapshot: await tenant.snapshot(volume, { metadata: csiMark(id) }) };
    },

    /** A namespace's network, from the pod subnet pool and joined to the router. */
    async kuryrNamespace(router: string) {
      const prefixes = { prefixes: ['10.128.0.0/14'], default_prefixlen: 24 };
      const pool = await tagged(
        'subnet-pool',
        tenant.create('subnet-pool', { name: `${id}-kuryr-pod-subnetpool`, ...prefixes }),
      );
      const network = await tagged('network', tenant.create('network', { name: 'ns/shop-net' }));
      const fields = { name: 'ns/shop-subnet', network_id: network, subnetpool_id: pool, ip_version: 4 };
      const subnet = await tagged('subnet', tenant.create('subnet', fields));
      await joinRouter(tenant, router, subnet);
      return { pool, network, subnet };
    },

    podPort: (network: string, group: string) =>
      tagged(
        'port',
        tenant.create('port', { network_id: network, device_owner: 'compute:kuryr', security_groups: [group] }),
      ),

    /** Still `PENDING_CREATE` on return. */
    serviceBalancer: (subnet: string, alsoUsedBy: string[] = []) =>
      tenant.balancer(subnet, {
        name: `kube_service_${id}_shop_web`,
        description: `Kubernetes external service shop/web from cluster ${id}`,
        tags: [id, ...alsoUsedBy].map((cluster) => `kube_service_${cluster}_shop_web`),
      }),
    serviceAddress: (port?: string) =>
      tenant.floatingIp({
        port,
        description: `Floating IP for Kubernetes external service shop/web from cluster ${id}`,
      }),
    serviceGroup: () =>
      tenant.group({
        name: 'lb-sg-1-shop-web',
        description: `Security Group for shop/web Service LoadBalancer in cluster ${id}`,
      }),
  };
}

export const joinRouter = (tenant, router: string, subnet_id: string) =>
  tenant.must('network', 'PUT', `/v2.0/routers/${router}/add_router_interface`, { subnet_id });

/** One of each kind that is quick to make. */
export async function addLookAlike(tenant) {
  const other = clusterBuilder(tenant, LOOK_ALIKE);
  const [{ network }, group] = await Promise.all([
    other.network(),
    other.group(),
    other.serverGroup('worker'),
    other.image(),
  ]);
  if (tenant.endpoint('object-store')) await other.container();
  return { other, port: await other.port(network, 'master-0', [group]) };
}

const KINDS = [
  'server',
  'server-group',
  'load-balancer',
  'port',
  'trunk',
  'floating-ip',
  'security-group',
  'network',
  'subnet',
  'subnet-pool',
  'router',
  'volume',
  'snapshot',
];
const FIELDS = [
  'name',
  'tags',
  'metadata',
  'security_groups',
  'port_id',
  'device_id',
  'routes',
  'external_gateway_info',
  'objects',
];

async function containersIn(tenant) {
  if (!tenant.endpoint('object-store')) return [];
  const names = async (path: string) =>
    (await tenant.must('object-store', 'GET', `${path}?format=json`)).map(({ name }) => name);
  return Promise.all((await names('/')).map(async (id) => ({ id, objects: await names(`/${id}`) })));
}

/** All that the project holds, by id, with the fields that a teardown could change. */
export async function holdings(tenant): Promise<Record<string, object>> {
  const images = async () =>
    (await tenant.must('image', 'GET', `/v2/images?owner=${tenant.projectId}`)).images.filter(
      ({ owner }) => owner === tenant.projectId,
    );
  const lists = await Promise.all([...KINDS.map((kind) => tenant.list(kind)), images(), containersIn(tenant)]);
  const shown = (item) =>
    Object.fromEntries(FIELDS.filter((field) => field in item).map((field) => [field, item[field]]));
  return Object.fromEntries(lists.flat().map((item) => [item.id, shown(item)]));
}
