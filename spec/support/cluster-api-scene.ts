import { clusterBuilder, csiMark } from './cluster-scene.js';

export const DEMO = { namespace: 'team-a', name: 'demo' };

/** A Service's load balancer whose members are these ports, with its floating IP. It may still be pending. */
export async function addService(tenant, name: string, subnet: string, memberPorts: string[], fields = {}) {
  const members = [];
  for (const port of memberPorts) {
    const [{ subnet_id, ip_address: address }] = (await tenant.get('port', port)).fixed_ips;
    members.push({ subnet_id, address, protocol_port: 30080 });
  }
  const default_pool = { name: 'pool', protocol: 'TCP', lb_algorithm: 'ROUND_ROBIN', members };
  const { id, port } = await tenant.balancer(subnet, {
    name: `kube_service_${name}_shop_web`,
    description: `Kubernetes external service shop/web from cluster ${name}`,
    tags: [`kube_service_${name}_shop_web`],
    listeners: [{ protocol: 'TCP', protocol_port: 80, default_pool }],
    ...fields,
  });
  return { balancer: id, vip: port, address: await clusterBuilder(tenant, name).serviceAddress(port) };
}

/** Builds what Cluster API's OpenStack provider does, with the marks in spec/lab/OBSERVED.md. */
export function capoBuilder(tenant, { namespace, name } = DEMO, providerName = 'kubernetes') {
  const handle = `${namespace}-${name}`;
  const description = `Created by cluster-api-provider-openstack cluster ${handle}`;
  const common = { name: `k8s-clusterapi-cluster-${handle}`, description };

  const builder = {
    /** Every cluster has the same addresses. */
    async network() {
      const network = await tenant.create('network', { name: common.name });
      const subnet = await tenant.create('subnet', {
        ...common,
        network_id: network,
        ip_version: 4,
        cidr: '10.6.0.0/24',
      });
      const router = await tenant.router({ name: common.name, subnets: [subnet] });
      await tenant.update('router', router, { description });
      return { network, subnet, router };
    },

    /** One that has the name already is adopted. */
    async group(role = 'worker') {
      const fields = { name: `k8s-cluster-${handle}-secgroup-${role}`, description: 'Cluster API managed group' };
      return (await tenant.list('security-group')).find((one) => one.name === fields.name)?.id ?? tenant.group(fields);
    },

    port: async (network: string, machine: string, more: string[] = []) =>
      tenant.port({
        name: `${machine}-0`,
        description: description.replace(handle, name),
        network,
        groups: [await builder.group(), ...more],
      }),

    async machine(network: string, { machine = `${name}-md-0-x7k2p`, more = [], ...options } = {}) {
      const port = await builder.port(network, machine, more);
      return { port, server: await tenant.server({ name: machine, ports: [port], ...options }) };
    },

    disk: (machine: string, suffix = 'root') =>
      tenant.create('volume', {
        size: 1,
        name: `${machine}-${suffix}`,
        description: `${suffix === 'root' ? 'Root volume' : 'Additional block device'} for ${machine}`,
      }),

    async apiBalancer(subnet: string) {
      const { id, port } = await tenant.balancer(subnet, { name: `${common.name}-kubeapi`, description });
      return { balancer: id, vip: port, address: await tenant.floatingIp({ port, description }) };
    },

    async csiVolume(server?: string, metadata = {}) {
      const volume = await tenant.volume({ name: 'pvc-1', metadata: { ...csiMark(providerName), ...metadata } });
      if (server) await tenant.attach(server, volume);
      return volume;
    },

    /** One node, with a Service and a volume. On a `borrowed` network, nothing but the node ties those to it. */
    async whole(borrowed?: { network: string; subnet: string }, machineOptions = {}) {
      const { network, subnet, router } = borrowed ?? (await builder.network());
      const [group, serviceGroup] = [await builder.group(), await clusterBuilder(tenant, providerName).serviceGroup()];
      const { port, server } = await builder.machine(network, { more: [serviceGroup], ...machineOptions });
      const service = await addService(tenant, providerName, subnet, [port]);
      const volume = await builder.csiVolume(server);
      const snapshot = await tenant.create('snapshot', {
        volume_id: volume,
        force: true,
        metadata: csiMark(providerName),
      });
      return { network, subnet, router, group, serviceGroup, port, server, ...service, volume, snapshot };
    },
  };
  return builder;
}
