import type { Kind, Link } from '../kind.js';
import { inCollection, neutronKind, untagging } from './neutron.js';
import { holdsOfPorts, monitoredSubnetOf, PORT_USERS } from './port-users.js';
import { interfacesBySubnet, portsByNetwork, portsBySubnet, subnetsByNetwork } from '../relations.js';
import { describe, type Resource } from '../resources.js';
import { listSubnets } from './subnet-listing.js';

declare module '../resources.js' {
  interface Shapes {
    network: { isExternal: boolean };
    /** One that the login may not read has no `cidr`. */
    subnet: { networkId: string; cidr?: string; poolId: string | undefined };
    'subnet-pool': { scopeId: string | undefined };
  }
}

const subnetRemoval = ({ id }: Resource): string[] => ['subnet', 'delete', id];

export const network: Kind<'network'> = {
  ...neutronKind('network', 'networks', (item) => ({
    isPublic: item.shared,
    isExternal: item['router:external'] ?? false,
  })),
  milestone: 'deleting-networks',
  reads: ['subnet', 'port', ...PORT_USERS],
  canDoWithout: () => PORT_USERS,

  heldBy(item, view) {
    if (view.actionOn(item) === 'release') return [];
    const { inventory } = view;
    // Neutron would delete its subnets with it, whoever made them. Each accounts for the ports that are on it.
    const others = inventory
      .where(portsByNetwork, item.id)
      .filter(({ subnetIds }) => !subnetIds.some((id) => inventory.get('subnet', id)));
    return [
      ...inventory.where(subnetsByNetwork, item.id).map((by) => ({ by, how: 'carries', freeWith: subnetRemoval(by) })),
      ...holdsOfPorts(others, inventory),
    ];
  },

  release: (item, { tag }) => [untagging('networks', item, tag!)],
};

export const subnet: Kind<'subnet'> = {
  ...inCollection('subnets'),
  list: listSubnets,
  milestone: 'deleting-networks',

  // Other projects' ports are listed by the network that they are on.
  reads: ['port', 'router-interface', 'network', ...PORT_USERS],
  canDoWithout: () => ['network', ...PORT_USERS],

  heldBy: ({ id }, { inventory }) => holdsOfPorts(inventory.where(portsBySubnet, id), inventory),
  holds: [{ kind: 'subnet-pool', ids: ({ poolId }) => [poolId], how: 'the source of', freeWith: subnetRemoval }],

  links: (item, view) => [
    ...view.inventory
      .where(interfacesBySubnet, item.id)
      // A router has one port for all the IPv6 subnets of a network.
      .filter(({ subnetIds }) =>
        subnetIds.every(
          (id) => view.inventory.get('subnet', id) && view.actionOn(view.inventory.get('subnet', id)!) === 'delete',
        ),
      )
      .map((to): Link => ({ to, action: 'delete', reason: `it joins ${describe(item)} to router ${to.routerId}` })),
    ...view.inventory
      .where(portsBySubnet, item.id)
      .filter((port) => monitoredSubnetOf(port) === item.id)
      .map((to): Link => ({ to, action: 'delete', reason: `Octavia made it for health checks on ${describe(item)}` })),
  ],
};

export const subnetPool: Kind<'subnet-pool'> = {
  ...neutronKind('subnet-pool', 'subnetpools', (item) => ({
    isPublic: item.shared,
    scopeId: item.address_scope_id ?? undefined,
  })),
  milestone: 'deleting-networks',
  refusesForGood: true,
};
