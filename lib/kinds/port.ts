import { allPages } from '../openstack/paging.js';
import { confirmServerGone, unlessGone } from './answers.js';
import type { Hold, Kind, Link } from './kind.js';
import { basicsOf, COMMON_FIELDS, stampsAsTags, unchangedSince } from './neutron.js';
import { addressesByPort, trunksByParent, trunksBySubport } from './relations.js';
import { describe, type Port } from './resources.js';
import { keptBecause } from './stamps.js';

const fields = [...COMMON_FIELDS, 'description', 'device_id', 'device_owner', 'security_groups', 'revision_number'];

/** Containers borrow Nova's prefix, and Nova's 404 says nothing of them. */
const namesServer = ({ deviceId, deviceOwner }: Port): boolean =>
  deviceId !== '' && /^(compute:(?!kuryr$|zun$).*)?$/.test(deviceOwner);

export const port: Kind<Port> = {
  service: 'network',
  milestone: 'waiting-ports-release',

  async list(cloud) {
    const items = await allPages('network', 'ports', (page) =>
      cloud.network.GET('/v2.0/ports', { params: { query: { project_id: cloud.projectId, fields, ...page } } }),
    );
    return items.map((item) => ({
      kind: 'port',
      ...basicsOf(item),
      description: item.description ?? '',
      deviceId: item.device_id ?? '',
      deviceOwner: item.device_owner ?? '',
      groupIds: item.security_groups ?? [],
      revision: item.revision_number,
    }));
  },

  reads: (item) => (item.deviceId ? ['server', 'trunk', 'floating-ip'] : ['trunk', 'floating-ip']),

  // Neutron would delete a running server's port without complaint.
  holds({ id, deviceId }, { inventory }) {
    const server = inventory.get('server', deviceId);
    const holds: Hold[] = [];
    if (server) holds.push({ by: server, how: 'attached to', freeWith: ['server', 'remove', 'port', server.id, id] });
    for (const trunk of inventory.where(trunksByParent, id)) {
      holds.push({ by: trunk, how: 'the parent of', freeWith: ['network', 'trunk', 'delete', trunk.id] });
    }
    for (const trunk of inventory.where(trunksBySubport, id)) {
      const freeWith = ['network', 'trunk', 'unset', '--subport', id, trunk.id];
      holds.push({ by: trunk, how: 'a subport of', freeWith });
    }
    return holds;
  },

  links(item, { inventory, choices }) {
    const trunks = inventory
      .where(trunksByParent, item.id)
      .map((trunk): Link => ({ to: trunk, action: 'delete', reason: `the trunk on ${describe(item)}` }));
    const addresses = inventory.where(addressesByPort, item.id).map((address): Link => {
      const bound = `bound to ${describe(item)}`;
      return choices.destroyFloatingIps && !keptBecause(address, choices)
        ? { to: address, action: 'delete', reason: `${bound}, and --destroy-floating-ips was given`, stamp: true }
        : { to: address, action: 'unbind', reason: `${bound}; the address stays in the project`, implicit: true };
    });
    return [...trunks, ...addresses];
  },

  obstacle(item, { inventory }) {
    const { deviceId, deviceOwner } = item;
    if (!deviceId || namesServer(item) || deviceOwner === 'trunk:subport') return undefined;
    return inventory.get('server', deviceId) ? undefined : { why: `it is in use by ${deviceOwner} ${deviceId}` };
  },

  ...stampsAsTags('ports'),

  remove: (item) => [
    {
      does: 'delete it',
      async send(cloud) {
        if (namesServer(item)) await confirmServerGone(cloud, item.deviceId);
        const params = { path: { id: item.id }, header: unchangedSince(item.revision) };
        await unlessGone(cloud.network.DELETE('/v2.0/ports/{id}', { params }));
      },
    },
  ],
};
