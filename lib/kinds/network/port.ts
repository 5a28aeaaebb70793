import { confirmServerGone } from '../answers.js';
import type { Hold, Kind, Link, Step } from '../kind.js';
import { hasVipOwner, looksLikeVip } from '../load-balancer/vips.js';
import { deletion, inCollection, unchangedSince, untagging } from './neutron.js';
import { forwardingRemoval } from './port-forwarding.js';
import { listPorts } from './port-listing.js';
import {
  balancerHold,
  balancerOf,
  egressServerOf,
  monitoredSubnetOf,
  shareNetworkHolds,
  usersOfSubnets,
} from './port-users.js';
import { addressesByPort, forwardingsByPort, trunksByParent } from '../relations.js';
import { isShareServerPort } from '../shared-file-system/share-network.js';
import { describe, type KindName, type Port } from '../resources.js';
import { keptBecause } from '../stamps.js';

declare module '../resources.js' {
  interface Shapes {
    port: {
      networkId: string;
      subnetIds: readonly string[];
      /** One for each of `subnetIds`. To save memory, only for an additional VIP, or where members are read. */
      addresses?: readonly (string | undefined)[];
      deviceId: string;
      deviceOwner: string;
      groupIds: readonly string[];
    };
  }
}

/** Containers borrow Nova's prefix, and Nova's 404 says nothing of them. */
const namesServer = ({ deviceId, deviceOwner }: Port): boolean =>
  deviceId !== '' && /^(compute:(?!kuryr$|zun$).*)?$/.test(deviceOwner);

export const port: Kind<'port'> = {
  ...inCollection('ports'),
  milestone: 'waiting-ports-release',
  list: listPorts,

  reads: ['server', 'trunk', 'floating-ip', 'load-balancer', 'security-group', 'port-forwarding', 'share-network'],
  canDoWithout(item, view) {
    const needs: KindName[] = item.deviceOwner === 'Octavia' ? ['floating-ip'] : ['trunk', 'floating-ip'];
    if (looksLikeVip(item)) needs.push('load-balancer');
    if (isShareServerPort(item)) needs.push('share-network');
    if (namesServer(item) || egressServerOf(item)) needs.push('server');
    if (view.actionOn(item) === 'release') needs.push('security-group');
    return port.reads!.filter((name) => !needs.includes(name));
  },

  // Neutron would delete a running server's port without complaint.
  heldBy(item, view) {
    const { id, deviceId } = item;
    const { inventory } = view;
    if (view.actionOn(item) === 'release') return [];
    // Anyone's load balancer may use it for as long as there is a port to check.
    const monitored = monitoredSubnetOf(item);
    if (monitored) return usersOfSubnets([monitored], inventory).map((hold) => ({ ...hold, how: 'may monitor' }));
    const balancer = balancerOf(item, inventory);
    const server = inventory.get('server', deviceId);
    const holds: Hold[] = balancer ? [balancerHold(balancer, 'an address of')] : shareNetworkHolds(item, inventory);
    if (server) holds.push({ by: server, how: 'attached to', freeWith: ['server', 'remove', 'port', server.id, id] });
    const node = inventory.get('server', egressServerOf(item));
    return node ? [...holds, { by: node, how: 'an egress IP of' }] : holds;
  },

  links(item, view) {
    const { inventory, choices } = view;
    const trunks = inventory
      .where(trunksByParent, item.id)
      .map((trunk): Link => ({ to: trunk, action: 'delete', reason: `the trunk on ${describe(item)}` }));
    const addresses = inventory.where(addressesByPort, item.id).map((address): Link => {
      const bound = `bound to ${describe(item)}`;
      return choices.destroyFloatingIps && !keptBecause(address, view)
        ? { to: address, action: 'delete', reason: `${bound}, and --destroy-floating-ips was given`, stamp: true }
        : { to: address, action: 'unbind', reason: `${bound}; the floating IP stays in the project`, implicit: true };
    });
    const forwardings = inventory.where(forwardingsByPort, item.id).map((to): Link => ({
      to,
      action: 'delete',
      reason: `it leads to ${describe(item)}`,
      implicit: true,
    }));
    return [...trunks, ...addresses, ...forwardings];
  },

  neededBy: ({ id }, { inventory }) => [...inventory.where(forwardingsByPort, id)],

  obstacle(item, { inventory }) {
    const { deviceId, deviceOwner } = item;
    if (
      !deviceId ||
      namesServer(item) ||
      egressServerOf(item) ||
      hasVipOwner(item) ||
      monitoredSubnetOf(item) ||
      // Manila can leak a share server's ports. Only the list of share networks says that they are no longer needed.
      (isShareServerPort(item) && inventory.isListed('share-network')) ||
      ['trunk:subport', 'compute:kuryr'].includes(deviceOwner)
    )
      return undefined;
    return inventory.get('server', deviceId) ? undefined : { why: `it is in use by ${deviceOwner} ${deviceId}` };
  },

  /** Hands a borrowed port back without our groups, and without the address that led to us. */
  release(item, { tag }, view) {
    const isOurs = (id: string): boolean => {
      const group = view.inventory.get('security-group', id);
      return !!group && view.actionOn(group) === 'delete';
    };
    const body = { port: { security_groups: item.groupIds.filter((id) => !isOurs(id)) } };
    const params = { path: { id: item.id }, header: unchangedSince(item.revision) };
    const steps: Step[] = item.groupIds.some(isOurs)
      ? [
          {
            does: "take the owner's security groups off it",
            send: (cloud) => cloud.network.PUT('/v2.0/ports/{id}', { params, body }),
          },
        ]
      : [];
    for (const { id, name, revision } of view.inventory.where(addressesByPort, item.id)) {
      const unbinding = {
        params: { path: { id }, header: unchangedSince(revision) },
        body: { floatingip: { port_id: null } },
      };
      steps.push({ does: `unbind ${name}`, send: (cloud) => cloud.network.PUT('/v2.0/floatingips/{id}', unbinding) });
    }
    return [...steps, untagging('ports', item, tag!)];
  },

  remove(item, view) {
    // Neutron would delete these with it, but that raises its revision, and so fails our own `If-Match`.
    const forwardings = view.inventory.where(forwardingsByPort, item.id);
    const steps = forwardings.length > 0 ? forwardings.map(forwardingRemoval) : [deletion('ports', item)];
    return steps.map(({ does, send }) => ({
      does,
      async send(cloud) {
        const serverId = namesServer(item) ? item.deviceId : egressServerOf(item);
        if (serverId) await confirmServerGone(cloud, serverId);
        await send(cloud);
      },
    }));
  },
};
