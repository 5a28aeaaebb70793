import { index } from './inventory.js';
import type { View } from './kind.js';
import type { Port, Server, Trunk } from './resources.js';

export const portsByDevice = index('port', (port) => [port.deviceId]);
export const portsByGroup = index('port', (port) => port.groupIds);
export const trunksByParent = index('trunk', (trunk) => [trunk.parentPortId]);
export const trunksBySubport = index('trunk', (trunk) => trunk.subportIds);
export const addressesByPort = index('floating-ip', (address) => [address.portId]);
export const serversByVolume = index('server', ({ volumes }) => volumes.map(({ id }) => id));
export const volumesBySource = index('volume', ({ sourceIds }) => sourceIds);
export const volumesByGroup = index('volume', ({ groupId }) => [groupId]);
export const forwardingsByPort = index('port-forwarding', ({ portId }) => [portId]);
export const shareNetworksBySubnet = index('share-network', ({ subnetIds }) => subnetIds);
export const rulesByRemoteGroup = index('security-group-rule', (rule) => [rule.remoteGroupId]);

export const portsByNetwork = index('port', (port) => [port.networkId]);
export const portsBySubnet = index('port', (port) => port.subnetIds);
export const subnetsByNetwork = index('subnet', (subnet) => [subnet.networkId]);
export const interfacesBySubnet = index('router-interface', (one) => one.subnetIds);
export const interfacesByRouter = index('router-interface', (one) => [one.routerId]);
export const routesByRouter = index('route', (route) => [route.routerId]);
export const balancersByVip = index('load-balancer', (one) => [one.vipPortId]);

/** Only a port that is older than its server was provably made in advance: anyone can rename Nova's. */
export const predates = (port: Port, server: Server): boolean => (port.createdAt ?? Infinity) < (server.createdAt ?? 0);

/**
 * No API says who made a port, but Nova's have no name or description.
 * We never delete one while its server exists, so Nova has the last word: it hands back a port that it did not make.
 */
export const looksNovaMade = (port: Port, server: Server): boolean =>
  port.name === '' && !port.description && !predates(port, server);

/** Made while the server was being built, when nobody but Nova can attach one. */
const madeAtBoot = ({ createdAt = 0 }: Port, server: Server): boolean =>
  createdAt > (server.createdAt ?? Infinity) && createdAt <= (server.launchedAt ?? 0);

/** How Nova fails when it tries to delete a port of its own that has become a trunk's parent. */
const trippedOverTrunk = ({ state, fault = '' }: Server): boolean => state === 'ERROR' && /conflict|trunk/i.test(fault);

export const isSurelyNovaMade = (port: Port, server: Server): boolean =>
  looksNovaMade(port, server) && (madeAtBoot(port, server) || trippedOverTrunk(server));

/**
 * A trunk on Nova's own port must go before the server. In doubt, the server is tried first, and its failure tells.
 * Where Neutron refuses to delete the trunk, it would have refused to make it on a port of Nova's.
 */
export function goesBeforeServer(trunk: Trunk, view: View): boolean {
  const parent = view.inventory.get('port', trunk.parentPortId);
  const server = view.inventory.get('server', parent?.deviceId);
  if (!parent || !server || view.actionOn(server) !== 'delete') return false;
  const inTheWay = isSurelyNovaMade(parent, server) || (trippedOverTrunk(server) && !predates(parent, server));
  return inTheWay && view.failureOf(trunk)?.details.type !== 'TrunkInUse';
}
