import { index, type Inventory } from '../inventory.js';
import type { Hold, Kind } from '../kind.js';
import type { Resource } from '../resources.js';
import { extraKind } from './extras.js';

declare module '../resources.js' {
  interface Shapes {
    'vpn-service': { routerId: string; subnetId: string | undefined };
    'vpn-connection': { usedIds: readonly string[] };
    'vpn-endpoint-group': { subnetIds: readonly string[] };
    'ike-policy': object;
    'ipsec-policy': object;
  }
}

const vpnServicesByRouter = index('vpn-service', ({ routerId }) => [routerId]);
const endpointGroupsBySubnet = index('vpn-endpoint-group', ({ subnetIds }) => subnetIds);
const connectionsByUsed = index('vpn-connection', ({ usedIds }) => usedIds);

const mayHold = ({ kind }: Resource): boolean => /^(router|subnet$|vpn-|ike-|ipsec-)/.test(kind);
const serviceRemoval = ({ id }: Resource): string[] => ['vpn', 'service', 'delete', id];
const connectionRemoval = ({ id }: Resource): string[] => ['vpn', 'ipsec', 'site', 'connection', 'delete', id];

export const vpnService: Kind<'vpn-service'> = {
  ...extraKind('vpn-service', 'vpn/vpnservices', (item) => ({
    routerId: item.router_id,
    subnetId: item.subnet_id ?? undefined,
  })),
  mayHold,
  holds: [
    { kind: 'router', ids: ({ routerId }) => [routerId], how: 'used by', freeWith: serviceRemoval },
    { kind: 'subnet', ids: ({ subnetId }) => [subnetId], how: 'used by', freeWith: serviceRemoval },
  ],
};

export const vpnConnection: Kind<'vpn-connection'> = {
  ...extraKind('vpn-connection', 'vpn/ipsec-site-connections', (item) => ({
    usedIds: [
      item.vpnservice_id,
      item.ikepolicy_id,
      item.ipsecpolicy_id,
      item.local_ep_group_id,
      item.peer_ep_group_id,
    ].flatMap((id) => id ?? []),
  })),
  mayHold,
  holds: (['vpn-service', 'vpn-endpoint-group', 'ike-policy', 'ipsec-policy'] as const).map((kind) => ({
    kind,
    ids: ({ usedIds }) => usedIds,
    how: 'used by',
    freeWith: connectionRemoval,
  })),
};

export const vpnEndpointGroup: Kind<'vpn-endpoint-group'> = {
  ...extraKind('vpn-endpoint-group', 'vpn/endpoint-groups', ({ type, endpoints }) => ({
    subnetIds: type === 'subnet' ? endpoints : [],
  })),
  mayHold,
  holds: [
    {
      kind: 'subnet',
      ids: ({ subnetIds }) => subnetIds,
      how: 'named by',
      freeWith: ({ id }) => ['vpn', 'endpoint', 'group', 'delete', id],
    },
  ],
};

export const ikePolicy: Kind<'ike-policy'> = extraKind('ike-policy', 'vpn/ikepolicies', () => ({}));
export const ipsecPolicy: Kind<'ipsec-policy'> = extraKind('ipsec-policy', 'vpn/ipsecpolicies', () => ({}));

/** The services and connections that need a router to stay on one of these subnets. */
export function vpnHoldsOn(routerId: string, subnetIds: readonly string[], inventory: Inventory): Hold[] {
  const groupIds = subnetIds.flatMap((id) => inventory.where(endpointGroupsBySubnet, id)).map(({ id }) => id);
  return inventory.where(vpnServicesByRouter, routerId).flatMap((service): Hold[] => {
    if (subnetIds.includes(service.subnetId ?? ''))
      return [{ by: service, how: 'used by', freeWith: serviceRemoval(service) }];
    return inventory
      .where(connectionsByUsed, service.id)
      .filter(({ usedIds }) => usedIds.some((id) => groupIds.includes(id)))
      .map((by) => ({ by, how: 'used by', freeWith: connectionRemoval(by) }));
  });
}

/** With OVN, a router's VPN services share ports of their own, which name the router. */
export const vpnHoldsOnRouter = (routerId: string, inventory: Inventory): Hold[] =>
  inventory.where(vpnServicesByRouter, routerId).map((by) => ({ by, how: 'used by', freeWith: serviceRemoval(by) }));
