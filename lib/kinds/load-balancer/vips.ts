// The ports that carry a load balancer's addresses.
import { isUuid } from '../../uuid.js';
import { index, type Inventory } from '../inventory.js';
import { balancersByVip } from '../relations.js';
import type { LoadBalancer, Port } from '../resources.js';

const VIP_OWNERS = ['Octavia', 'ovn-lb:vip'];

/** The amphora provider puts additional VIPs on the first one's port. The OVN provider makes a port for each. */
export const balancerIdInAdditionalVip = (portName: string): string | undefined =>
  /^ovn-lb-vip-additional-\d+-(.+)$/.exec(portName)?.[1];

const additionalVipsByBalancer = index('port', ({ name }) => [balancerIdInAdditionalVip(name)]);

/** Octavia does not say which port has an additional VIP. Anyone can copy a name, and an address can be reused. */
const isAdditionalVipOf = ({ name, subnetIds, addresses }: Port, { id, additionalVips }: LoadBalancer): boolean =>
  balancerIdInAdditionalVip(name) === id &&
  additionalVips.some(({ subnetId, address }) =>
    addresses?.some((one, at) => one === address && subnetIds[at] === subnetId),
  );

export function vipPortsOf(balancer: LoadBalancer, inventory: Inventory): Port[] {
  const first = inventory.get('port', balancer.vipPortId);
  const others = inventory.where(additionalVipsByBalancer, balancer.id);
  return [...(first ? [first] : []), ...others.filter((port) => isAdditionalVipOf(port, balancer))];
}

/** The load balancer that has a VIP on this port. */
export function balancerAt(portId: string | undefined, inventory: Inventory): LoadBalancer | undefined {
  const [balancer] = inventory.where(balancersByVip, portId ?? '');
  const port = inventory.get('port', portId);
  if (balancer || !port) return balancer;
  const named = inventory.get('load-balancer', balancerIdInAdditionalVip(port.name));
  return named && isAdditionalVipOf(port, named) ? named : undefined;
}

export const hasVipOwner = ({ deviceOwner }: Port): boolean => VIP_OWNERS.includes(deviceOwner);

/** Whether Octavia made this VIP port of the load balancer, and so deletes it. A user can lend the first. */
export const isMadeFor = (vip: Port, { id, vipPortId }: LoadBalancer): boolean =>
  vip.id !== vipPortId || hasVipOwner(vip) || [`octavia-lb-${id}`, `ovn-lb-vip-${id}`].includes(vip.name);

/** A reason to ask Octavia, and no evidence. Up to 2025.1 at least, the OVN provider's ports have no owner. */
export const looksLikeVip = (port: Port): boolean => hasVipOwner(port) || port.name.startsWith('ovn-lb-vip-');

/** Octavia deletes its ports before their load balancer, but the listing of ports can be the older one. */
export function isLosingItsBalancer(port: Port, inventory: Inventory): boolean {
  const named = /^(?:octavia-lb|ovn-lb-vip(?:-additional-\d+)?)-(.+)$/.exec(port.name)?.[1] ?? '';
  const id = hasVipOwner(port) ? port.deviceId.replace(/^lb-/, '') : named;
  return isUuid(id) && !inventory.get('load-balancer', id);
}
