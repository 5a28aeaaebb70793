import type { Inventory } from './inventory.js';
import type { Hold } from './kind.js';
import { balancersByVip, portsByGroup } from './relations.js';
import type { LoadBalancer, Port } from './resources.js';

/** Neutron's own ports, which go with the network or the router interface that they serve. */
const INFRASTRUCTURE =
  /^(network:(dhcp|distributed|floatingip_agent_gateway|router_centralized_snat)|ovn-lb-hm:distributed)$/;

/** The balancer that a port is the address of, or whose amphora it is on. The two share a group of Octavia's. */
export function balancerOf(port: Port, inventory: Inventory): LoadBalancer | undefined {
  const candidates = port.name.startsWith('octavia-lb-vrrp-')
    ? port.groupIds.flatMap((id) => inventory.where(portsByGroup, id))
    : [port];
  return candidates.flatMap(({ id }) => inventory.where(balancersByVip, id))[0];
}

export const isOctavias = ({ name, deviceOwner }: Port): boolean =>
  deviceOwner === 'Octavia' || name.startsWith('octavia-lb-');

export const balancerHold = (by: LoadBalancer, how: string): Hold => ({
  by,
  how,
  freeWith: ['loadbalancer', 'delete', '--cascade', by.id],
});

/** How these ports hold their subnet or network. A balancer stands for the ports that Octavia made for it. */
export function holdsOfPorts(ports: readonly Port[], inventory: Inventory): Hold[] {
  const holds = new Map<string, Hold>();
  for (const port of ports.filter(({ deviceOwner }) => !INFRASTRUCTURE.test(deviceOwner))) {
    const balancer = isOctavias(port) && balancerOf(port, inventory);
    const server = inventory.get('server', port.deviceId);
    const freeWith = server ? ['server', 'remove', 'port', server.id, port.id] : ['port', 'delete', port.id];
    const hold = balancer ? balancerHold(balancer, 'used by') : { by: port, how: 'used by', freeWith };
    holds.set(hold.by.id, hold);
  }
  return [...holds.values()];
}
