import { nodeName, NODE_TEMPLATE, stackTemplate } from './stack-template.js';
import type { TestTenant } from './tenant.js';

export { DOMAIN, NODE_TEMPLATE, nodeName, stackTemplate } from './stack-template.js';

export const heat = (tenant, method: string, path: string, body?: object) =>
  tenant.must('orchestration', method, path, body);

/** The project's top-level stacks. */
export const stacksIn = async (tenant) => (await heat(tenant, 'GET', '/stacks')).stacks;

export const balancersIn = async (tenant) =>
  (await tenant.must('load-balancer', 'GET', `/v2/lbaas/loadbalancers?project_id=${tenant.projectId}`)).loadbalancers;

/** The ids of all that the project holds, but for the group that Neutron makes by itself. */
export async function allIn(tenant): Promise<string[]> {
  const kinds = ['server', 'port', 'trunk', 'floating-ip', 'security-group', 'network', 'subnet', 'router', 'volume'];
  const pools = tenant.must('network', 'GET', `/v2.0/subnetpools?project_id=${tenant.projectId}`);
  const lists = await Promise.all([
    ...kinds.map((kind) => tenant.list(kind)),
    pools.then(({ subnetpools }) => subnetpools),
    stacksIn(tenant),
    balancersIn(tenant),
  ]);
  return lists
    .flat()
    .filter(({ name }) => name !== 'default')
    .map(({ id }) => id)
    .sort();
}

/** Makes a stack and waits for it. `body` is that of Heat's own request. */
export async function createStack(tenant, name: string, body: object) {
  const { id } = (await heat(tenant, 'POST', '/stacks', { stack_name: name, ...body })).stack;
  const path = `/stacks/${name}/${id}`;
  const show = async () => (await heat(tenant, 'GET', `${path}?resolve_outputs=false`)).stack;

  /** Waits until Heat has finished an action, well or badly, and returns the stack. */
  const settled = (action: string, isNew = (stack) => !!stack) =>
    tenant.until(`stack ${name} ends its ${action}`, async () => {
      // Heat loads the whole template to show a stack, but not to list it.
      const stack = (await stacksIn(tenant)).find((one) => one.id === id) ?? (await show());
      return new RegExp(`^${action}_(COMPLETE|FAILED)$`).test(stack.stack_status) && isNew(stack) && stack;
    });

  const { stack_status, stack_status_reason } = await settled('CREATE');
  if (stack_status !== 'CREATE_COMPLETE') throw new Error(`Stack ${name}: ${stack_status_reason}`);
  const { resources } = await heat(tenant, 'GET', `${path}/resources`);
  return {
    id,
    name,
    path,
    show,
    settled,
    /** The physical id of each top-level resource, by its name in the template. */
    ids: Object.fromEntries(resources.map((one) => [one.resource_name, one.physical_resource_id])),
    /** Changes some parameters, and returns the stack once the update is complete or has failed. */
    async update(parameters: object) {
      const before = (await show()).updated_time;
      await heat(tenant, 'PATCH', path, { parameters });
      return settled('UPDATE', ({ updated_time }) => updated_time !== before);
    },
  };
}

export async function addBalancer(tenant, name: string, subnet: string) {
  const path = '/v2/lbaas/loadbalancers';
  const body = { loadbalancer: { name, vip_subnet_id: subnet } };
  const { id, vip_port_id: vipPort } = (await tenant.must('load-balancer', 'POST', path, body)).loadbalancer;
  await tenant.until(`balancer ${name} is active`, async () => {
    const status = (await tenant.must('load-balancer', 'GET', `${path}/${id}`)).loadbalancer.provisioning_status;
    if (status === 'ERROR') throw new Error(`Balancer ${name} could not be made`);
    return status === 'ACTIVE';
  });
  return { id, vipPort };
}

/** What Kuryr does to a running cluster. `ids` names the stack's resources as the template does. */
export function kuryrOn(tenant, ids: Record<string, string>) {
  let vlan = 100;
  const podPort = (name: string, fields = {}) =>
    tenant.create('port', { name, network_id: ids.pod_net, security_groups: [ids.pod_group], ...fields });

  async function node(index: number) {
    // Another cluster's node can have the same name.
    for (const trunk of (await tenant.list('trunk')).filter(({ name }) => name === nodeName(index))) {
      const port = await tenant.get('port', trunk.port_id);
      if (port.network_id === ids.node_net) return { server: port.device_id, trunk: trunk.id, port: port.id };
    }
    throw new Error(`The stack has no node ${index}`);
  }

  return {
    node,
    podPort,

    /** Puts pods' ports on a node's trunk, and returns their ids. */
    async addSubports(index: number, count = 2, fields = {}): Promise<string[]> {
      const vlans = Array.from({ length: count }, () => ++vlan);
      const ports = await Promise.all(vlans.map((at) => podPort(at % 2 ? `demo/pod-${at}` : '', fields)));
      const sub_ports = ports.map((port_id, at) => ({
        port_id,
        segmentation_type: 'vlan',
        segmentation_id: vlans[at],
      }));
      await tenant.must('network', 'PUT', `/v2.0/trunks/${(await node(index)).trunk}/add_subports`, { sub_ports });
      return ports;
    },

    /** Two ports that are on no trunk: one is known by its name, the other by its owner. */
    addPooledPorts: () => Promise.all([podPort('kuryr-pool-port'), podPort('', { device_owner: 'compute:kuryr' })]),

    async addService(name = 'demo/web') {
      const [{ id: balancer, vipPort }, group] = await Promise.all([
        addBalancer(tenant, name, ids.service_subnet),
        tenant.group({ name }),
      ]);
      await tenant.must('network', 'PUT', `/v2.0/ports/${vipPort}`, { port: { security_groups: [group] } });
      return { balancer, vipPort, group, address: await tenant.floatingIp({ port: vipPort, description: 'kuryr_lb' }) };
    },

    async addNamespace(name = 'demo') {
      const network = await tenant.create('network', { name: `ns/${name}-net` });
      const [subnet, group] = await Promise.all([
        tenant.create('subnet', {
          name: `ns/${name}-subnet`,
          network_id: network,
          ip_version: 4,
          subnetpool_id: ids.pod_subnet_pool,
        }),
        tenant.group({ name: `ns/${name}-sg` }),
      ]);
      await tenant.must('network', 'PUT', `/v2.0/routers/${ids.router}/add_router_interface`, { subnet_id: subnet });
      const port = await podPort('kuryr-pool-port', { network_id: network, security_groups: [ids.pod_group, group] });
      return { network, subnet, group, port };
    },
  };
}

export interface KuryrStackOptions {
  name?: string;
  /** The stack's parameter `count`. */
  nodes?: number;
  trunks?: 'ovs' | 'ovn';
  /** On each node's trunk. */
  subports?: number;
  /** More resources for the template. */
  extra?: object;
}

/**
 * An OpenShift 3.11 cluster on the lab, with pods on each node. The result's methods make Kuryr's other additions.
 * To scale it down: `update({ count: 1, removal_policies: [{ resource_list: ['0'] }] })`.
 */
export async function kuryrStack({ tenant }: Pick<TestTenant, 'tenant'>, options: KuryrStackOptions = {}) {
  const { name = 'openshift-cluster', nodes = 1, trunks = 'ovs', subports = 2, extra } = options;
  const stack = await createStack(tenant, name, {
    template: stackTemplate(extra),
    files: { 'node.yaml': JSON.stringify(NODE_TEMPLATE) },
    parameters: { count: nodes, trunks },
  });
  const kuryr = kuryrOn(tenant, stack.ids);
  const withPods = async (_, index: number) => ({
    ...(await kuryr.node(index)),
    subports: subports > 0 ? await kuryr.addSubports(index, subports) : [],
  });
  return { ...stack, ...kuryr, nodes: await Promise.all(Array.from({ length: nodes }, withPods)) };
}
