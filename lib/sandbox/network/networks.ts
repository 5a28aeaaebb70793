import { perCloud, type Cloud } from '../core/cloud.js';
import { find, type Collection } from './collection.js';
import { isSharedWith, refuseIfNeeded } from './extras.js';
import { defaultGroup } from './groups.js';
import { NETWORK, networks, neutronError, newRow, ports, revise, SUBNET, subnetPools, subnets } from './store.js';
import type { Network, Port, Subnet } from './store.js';

/** A pool hands out the /24s of its first prefix. */
function nextInPool(cloud: Cloud, id: string | null | undefined): string | undefined {
  const [prefix] = subnetPools(cloud).get(id)?.prefixes ?? [];
  return prefix?.replace(/\d+\.\d+\/\d+$/, `${subnets(cloud).count('subnetpool_id', id ?? '')}.0/24`);
}

function addSubnet(cloud: Cloud, network: Network, fields: Partial<Subnet>): Subnet {
  const cidr = fields.cidr ?? nextInPool(cloud, fields.subnetpool_id);
  return subnets(cloud).add(newRow(cloud, network.project_id, SUBNET, { ...fields, network_id: network.id, cidr }));
}

export function seedExternalNetwork(cloud: Cloud): void {
  const network = networks(cloud).add(newRow(cloud, 'operator', NETWORK, { name: 'public', 'router:external': true }));
  addSubnet(cloud, network, { name: 'public', cidr: '198.18.0.0/15' });
}

const allocated = perCloud(() => new WeakMap<Subnet, number>());

/** The next IPv4 address. None is ever reused, and a subnet never runs out. */
export function allocate(cloud: Cloud, subnet: Subnet) {
  const offset = (allocated(cloud).get(subnet) ?? 0) + 1;
  allocated(cloud).set(subnet, offset);
  const address = subnet.cidr.split('.').reduce((sum, part) => sum * 256 + Number.parseInt(part), 0) + offset;
  return { subnet_id: subnet.id, ip_address: [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.') };
}

/** Neutron's own ports, such as OVN's for metadata, hold neither their subnet nor their network. */
const isInTheWay = ({ device_owner }: Port): boolean =>
  !/^network:(dhcp|distributed|floatingip_agent_gateway)$/.test(device_owner);

export const networkKind: Collection<Network> = {
  key: 'network',
  table: networks,
  notFound: (id) => ['NetworkNotFound', `Network ${id} could not be found.`],
  filters: ['name', 'status', 'shared', 'router:external'],
  mutable: ['name'],
  isPublic: (_, network) => network.shared || network['router:external'],
  view: ({ cloud, caller }, { id, shared }) => ({
    shared: shared || isSharedWith(cloud, id, caller.projectId),
    subnets: subnets(cloud)
      .where('network_id', id)
      .map((subnet) => subnet.id),
  }),
  create({ cloud }, projectId, fields) {
    defaultGroup(cloud, projectId);
    return networks(cloud).add(newRow(cloud, projectId, NETWORK, fields));
  },
  remove({ cloud }, network) {
    const inUse = ports(cloud).where('network_id', network.id).filter(isInTheWay);
    if (inUse.length > 0) {
      const ids = inUse.map(({ id }) => id).join(',');
      const reason = `There are one or more ports still in use on the network, id for these ports is: ${ids}.`;
      throw neutronError(409, 'NetworkInUse', `Unable to complete operation on network ${network.id}. ${reason}`);
    }
    for (const port of ports(cloud).where('network_id', network.id)) ports(cloud).remove(port);
    for (const subnet of subnets(cloud).where('network_id', network.id)) subnets(cloud).remove(subnet);
    networks(cloud).remove(network);
  },
};

export const subnetKind: Collection<Subnet> = {
  key: 'subnet',
  table: subnets,
  notFound: (id) => ['SubnetNotFound', `Subnet ${id} could not be found.`],
  filters: ['name', 'network_id', 'cidr', 'ip_version', 'subnetpool_id'],
  mutable: ['name'],
  isPublic: (cloud, subnet) => networks(cloud).get(subnet.network_id)?.shared ?? false,
  create: (call, _, fields) => addSubnet(call.cloud, find(call, networkKind, fields.network_id), fields),
  remove({ cloud }, subnet) {
    refuseIfNeeded(cloud, subnet.id, 'SubnetInUse');
    const onIt = ports(cloud).where('subnet', subnet.id);
    if (onIt.some(isInTheWay)) {
      const reason = 'One or more ports have an IP allocation from this subnet.';
      throw neutronError(409, 'SubnetInUse', `Unable to complete operation on subnet ${subnet.id}: ${reason}`);
    }
    for (const port of onIt)
      revise(cloud, ports, port, { fixed_ips: port.fixed_ips.filter(({ subnet_id }) => subnet_id !== subnet.id) });
    subnets(cloud).remove(subnet);
  },
};
