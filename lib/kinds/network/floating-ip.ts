import { deleting, StillInUse } from '../answers.js';
import { index } from '../inventory.js';
import type { Kind, Link } from '../kind.js';
import { isLosingItsBalancer, looksLikeVip } from '../load-balancer/vips.js';
import { basicsOf, deletion, inCollection, listNeutron } from './neutron.js';
import { forwardingsOf } from './port-forwarding.js';
import { PORT_USERS } from './port-users.js';
import { describe, type ResourceOf } from '../resources.js';

declare module '../resources.js' {
  interface Shapes {
    'floating-ip': { portId: string | undefined };
  }
}

const recordsByAddress = index('ptr-record', ({ floatingIpId }) => [floatingIpId]);

export const floatingIp: Kind<'floating-ip'> = {
  ...inCollection('floatingips'),
  milestone: 'waiting-ports-release',

  async list(cloud) {
    const listed = await listNeutron(cloud, 'floatingips', (item) => {
      const address: ResourceOf<'floating-ip'> = {
        kind: 'floating-ip',
        ...basicsOf(item),
        name: item.floating_ip_address,
        status: item.port_id ? 'bound' : 'unbound',
        portId: item.port_id ?? undefined,
      };
      return { address, isForwarded: !!item.port_forwardings?.length };
    });
    const forwardings = listed
      .filter(({ isForwarded }) => isForwarded)
      .map(({ address }) => forwardingsOf(cloud, address));
    return [...listed.map(({ address }) => address), ...(await Promise.all(forwardings)).flat()];
  },

  links: (item, { inventory }) =>
    inventory
      .where(recordsByAddress, item.id)
      .map((to): Link => ({ to, action: 'delete', reason: `the reverse name of ${describe(item)}` })),

  reads: ['port', ...PORT_USERS],
  canDoWithout({ portId }, { inventory }) {
    const port = inventory.get('port', portId);
    // Only Octavia can say whether its load balancer still exists.
    if (port && looksLikeVip(port)) return ['server'];
    return portId ? PORT_USERS : [...PORT_USERS, 'port'];
  },

  heldBy({ id, portId }, { inventory }) {
    const port = inventory.get('port', portId);
    return port ? [{ by: port, how: 'bound to', freeWith: ['floating', 'ip', 'unset', '--port', id] }] : [];
  },

  stampLapsed({ portId }, { inventory, choices }) {
    if (!choices.destroyFloatingIps) return '--destroy-floating-ips was not given';
    const port = inventory.get('port', portId);
    if (!port || isLosingItsBalancer(port, inventory)) return undefined;
    const losingItsServer = port.deviceOwner.startsWith('compute:') && !inventory.get('server', port.deviceId);
    return losingItsServer ? undefined : `it is now bound to ${describe(port)}, which is not part of the teardown`;
  },

  remove: ({ id, portId, revision }) => [
    deleting(async (cloud) => {
      // Its port is not listed: either that has just gone, or it is another project's.
      if (portId) throw new StillInUse(`it is still bound to port ${portId}`);
      await deletion('floatingips', { id, revision }).send(cloud);
    }),
  ],
};
