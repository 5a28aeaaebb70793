import { index, type Inventory } from '../inventory.js';
import type { Hold } from '../kind.js';
import { balancerAt, isMadeFor } from '../load-balancer/vips.js';
import { portsByDevice, portsByGroup, portsBySubnet, shareNetworksBySubnet } from '../relations.js';
import { isShareServerPort, shareNetworkRemoval } from '../shared-file-system/share-network.js';
import type { KindName, LoadBalancer, Port } from '../resources.js';
import { vpnHoldsOnRouter } from './vpn.js';

/** They only give a better name to a port that is a holder anyway. */
export const PORT_USERS: readonly KindName[] = ['server', 'load-balancer'];

/** Neutron's own ports, which go with the network or the router interface that they serve. */
const INFRASTRUCTURE = /^network:(dhcp|distributed|floatingip_agent_gateway|router_centralized_snat)$/;

/**
 * Octavia's OVN provider sends health checks from one port on each subnet that has members, for all load balancers.
 * It can leave that port behind, and Neutron does not delete it with the subnet.
 */
export function monitoredSubnetOf({ deviceOwner, deviceId, subnetIds }: Port): string | undefined {
  return deviceOwner === 'ovn-lb-hm:distributed' ? subnetIds.find((id) => deviceId === `ovn-lb-hm-${id}`) : undefined;
}

/** OpenShift reserves an egress IP with a port, which it never binds to the server that uses the address. */
export const egressServerOf = ({ deviceOwner, deviceId }: Port): string | undefined =>
  deviceOwner === 'OpenShiftEgressIP' ? /^OpenShiftEgressIP_(.+)$/.exec(deviceId)?.[1] : undefined;

const balancersBySubnet = index('load-balancer', (one) => [one.vipSubnetId]);

const isVrrp = ({ name }: Port): boolean => name.startsWith('octavia-lb-vrrp-');
const groupMatesOf = ({ groupIds }: Port, inventory: Inventory): Port[] =>
  groupIds.flatMap((id) => inventory.where(portsByGroup, id));

/** The VRRP port of the amphora that a port is on. An amphora also has a port on each of its members' networks. */
const vrrpPortBeside = (port: Port, inventory: Inventory): Port | undefined =>
  [port, ...(port.deviceOwner.startsWith('compute:') ? inventory.where(portsByDevice, port.deviceId) : [])].find(
    isVrrp,
  );

/** The balancer that a port is the address of, or whose VRRP port it is. The two share a group of Octavia's. */
export function balancerOf(port: Port, inventory: Inventory): LoadBalancer | undefined {
  const candidates = isVrrp(port) ? groupMatesOf(port, inventory) : [port];
  return candidates.flatMap(({ id }) => balancerAt(id, inventory) ?? [])[0];
}

export const balancerHold = (by: LoadBalancer, how: string): Hold => ({
  by,
  how,
  freeWith: ['loadbalancer', 'delete', '--cascade', by.id],
});

/** Kuryr takes a VIP's port out of Octavia's group. Its amphora may then be that of any balancer on the subnet. */
function balancersFor(port: Port, inventory: Inventory): readonly LoadBalancer[] {
  const vrrp = vrrpPortBeside(port, inventory);
  const balancer = balancerOf(vrrp ?? port, inventory);
  if (balancer && (vrrp || isMadeFor(port, balancer))) return [balancer];
  // A VIP's port that is still in the group belongs to a balancer that we cannot see.
  if (!vrrp || groupMatesOf(vrrp, inventory).some(({ deviceOwner }) => deviceOwner === 'Octavia')) return [];
  return inventory.where(balancersBySubnet, vrrp.subnetIds[0] ?? '');
}

/** The share networks whose share servers may be behind a port. */
export const shareNetworkHolds = (port: Port, inventory: Inventory): Hold[] =>
  (isShareServerPort(port) ? port.subnetIds : [])
    .flatMap((id) => inventory.where(shareNetworksBySubnet, id))
    .map((by) => ({ by, how: 'used by', freeWith: shareNetworkRemoval(by) }));

/** Where a port is something else's, that is named, and nobody is told to delete the port. */
function holdsThrough(port: Port, inventory: Inventory): Hold[] {
  const { id, deviceId, deviceOwner } = port;
  if (inventory.get('server', deviceId))
    return [{ by: port, how: 'used by', freeWith: ['server', 'remove', 'port', deviceId, id] }];
  if (deviceOwner === 'network:router_gateway') {
    const freeWith = ['router', 'unset', '--external-gateway', deviceId];
    const router = inventory.get('router', deviceId);
    return [{ by: router ?? port, how: `the gateway of${router ? '' : ` router ${deviceId}, through`}`, freeWith }];
  }
  if (deviceOwner === 'network:floatingip') {
    const address = inventory.get('floating-ip', deviceId);
    const how = `the source of${address ? '' : ` floating IP ${deviceId}, through`}`;
    return [{ by: address ?? port, how, freeWith: ['floating', 'ip', 'delete', deviceId] }];
  }
  const shareNetworks = shareNetworkHolds(port, inventory);
  if (shareNetworks.length > 0) return shareNetworks;
  // Manila can leak these. The list of share networks says nothing of another project's port.
  const isOnOwnNetwork = (): boolean => inventory.get('network', port.networkId)?.projectId === port.projectId;
  if (isShareServerPort(port) && deviceId && inventory.isListed('share-network') && isOnOwnNetwork())
    return [{ by: port, how: 'used by a leftover of a deleted share network,', freeWith: ['port', 'delete', id] }];
  const vpns = deviceOwner.startsWith('network:vpn_') ? vpnHoldsOnRouter(deviceId, inventory) : [];
  if (vpns.length > 0) return vpns;
  if ((!deviceId && /^(compute:.*)?$/.test(deviceOwner)) || /^(trunk:subport$|ovn-lb-hm)/.test(deviceOwner))
    return [{ by: port, how: 'used by', freeWith: ['port', 'delete', id] }];
  const device = isShareServerPort(port)
    ? "Manila's share server"
    : /^compute:(?!kuryr|zun)/.test(deviceOwner)
      ? 'server'
      : deviceOwner || 'device';
  return [{ by: port, how: `used by ${`${device} ${deviceId}`.trim()} of project ${port.projectId}, through` }];
}

/** How these ports hold their subnet or network. A balancer stands for the ports that Octavia made for it. */
export function holdsOfPorts(ports: readonly Port[], inventory: Inventory): Hold[] {
  const holds = new Map<string, Hold>();
  // A subnet's amphorae share one list, which is gone through once.
  const seen = new Set<readonly LoadBalancer[]>();
  for (const port of ports.filter(({ deviceOwner }) => !INFRASTRUCTURE.test(deviceOwner))) {
    const balancers = balancersFor(port, inventory);
    if (balancers.length > 0) {
      if (!seen.has(balancers)) for (const by of balancers) holds.set(by.id, balancerHold(by, 'used by'));
      seen.add(balancers);
      continue;
    }
    for (const hold of holdsThrough(port, inventory)) holds.set(hold.by.id, hold);
  }
  return [...holds.values()];
}

/** What is on these subnets, apart from the ports that only serve the others. */
export function usersOfSubnets(subnetIds: readonly string[], inventory: Inventory): Hold[] {
  const ports = subnetIds.flatMap((id) => inventory.where(portsBySubnet, id));
  return holdsOfPorts(
    ports.filter((port) => !monitoredSubnetOf(port)),
    inventory,
  );
}
