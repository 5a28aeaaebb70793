import { byId, deleting, isFound, step } from '../answers.js';
import { index } from '../inventory.js';
import type { Kind } from '../kind.js';
import { commonOf, type Resource } from '../resources.js';
import { listManila, service } from './manila.js';

declare module '../resources.js' {
  interface Shapes {
    'share-network': {
      /** Neutron's. */
      subnetIds: readonly string[];
      /** Manila's own ids for its subnets, but for the one that may be deleted with it. */
      extraSubnetIds: readonly string[];
    };
  }
}

export const isShareServerPort = (resource: Resource): boolean =>
  resource.kind === 'port' && resource.deviceOwner.startsWith('manila:');

const shareServerPorts = index('port', (port) => (isShareServerPort(port) ? ['all'] : []));

export const shareNetworkRemoval = ({ id }: Resource): string[] => ['share', 'network', 'delete', id];

export const shareNetwork: Kind<'share-network'> = {
  service,
  milestone: 'waiting-ports-release',
  mayHold: (resource, inventory) =>
    ['subnet', 'router-interface', 'route'].includes(resource.kind)
      ? inventory.where(shareServerPorts, 'all').length > 0
      : isShareServerPort(resource),

  async list(cloud) {
    const items = await listManila(cloud, 'share_networks', (manila, page) =>
      manila.GET('/share-networks/detail', page),
    );
    return items.map(({ share_network_subnets: subnets = [], ...item }) => {
      const last = subnets.find(({ availability_zone: zone }) => !zone) ?? subnets[0];
      return {
        kind: 'share-network',
        ...commonOf(item, item.project_id),
        subnetIds: [...new Set([item, ...subnets].flatMap((one) => one.neutron_subnet_id ?? []))],
        extraSubnetIds: subnets.flatMap((one) => (one === last ? [] : one.id)),
      };
    });
  },

  exists: async (cloud, { id }) => isFound((await cloud.manila()).GET('/share-networks/{id}', byId(id))),
  holds: [{ kind: 'subnet', ids: ({ subnetIds }) => subnetIds, how: 'used by', freeWith: shareNetworkRemoval }],

  // Manila deletes its share servers' ports with it.
  reads: ['port'],
  neededBy: ({ subnetIds }, { inventory }) =>
    inventory.where(shareServerPorts, 'all').filter((port) => port.subnetIds.some((id) => subnetIds.includes(id))),

  remove: ({ id, extraSubnetIds }) => [
    ...extraSubnetIds.map((subnet) =>
      step(`delete its subnet ${subnet}`, async (cloud) =>
        (await cloud.manila()).DELETE('/share-networks/{id}/subnets/{subnet}', { params: { path: { id, subnet } } }),
      ),
    ),
    deleting(async (cloud) => (await cloud.manila()).DELETE('/share-networks/{id}', byId(id))),
  ],
};
