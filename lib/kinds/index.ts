import { append } from '../maps.js';
import { backup } from './block-storage/backup.js';
import { groupSnapshot, volumeGroup } from './block-storage/group.js';
import { volumeTransfer } from './block-storage/transfer.js';
import { ptrRecord } from './dns/ptr-record.js';
import { zone } from './dns/zone.js';
import { secret, secretContainer } from './key-manager/secret.js';
import { firewallGroup, firewallPolicy, firewallRule } from './network/firewall.js';
import { addressGroup, addressScope, qosPolicy, rbacPolicy } from './network/policies.js';
import { portForwarding } from './network/port-forwarding.js';
import { ikePolicy, ipsecPolicy, vpnConnection, vpnEndpointGroup, vpnService } from './network/vpn.js';
import { shareNetwork } from './shared-file-system/share-network.js';
import { container } from './object-store/container.js';
import { floatingIp } from './network/floating-ip.js';
import { image } from './image/image.js';
import { index, type Index } from './inventory.js';
import type { Hold, Holding, Kind, View } from './kind.js';
import { loadBalancer } from './load-balancer/load-balancer.js';
import { network, subnet, subnetPool } from './network/network.js';
import { port } from './network/port.js';
import type { KindName, Resource } from './resources.js';
import { route, router, routerInterface } from './network/router.js';
import { securityGroup, securityGroupRule } from './network/security-group.js';
import { serverGroup } from './compute/server-group.js';
import { server } from './compute/server.js';
import { share, shareSnapshot } from './shared-file-system/share.js';
import { snapshot } from './block-storage/snapshot.js';
import { stack } from './orchestration/stack.js';
import { trunk } from './network/trunk.js';
import { volume } from './block-storage/volume.js';

const BUILT_IN = {
  server,
  'load-balancer': loadBalancer,
  trunk,
  port,
  'port-forwarding': portForwarding,
  'ptr-record': ptrRecord,
  'floating-ip': floatingIp,
  backup,
  'volume-transfer': volumeTransfer,
  'group-snapshot': groupSnapshot,
  'volume-group': volumeGroup,
  snapshot,
  volume,
  container,
  'share-snapshot': shareSnapshot,
  share,
  'share-network': shareNetwork,
  image,
  'secret-container': secretContainer,
  secret,
  zone,
  'server-group': serverGroup,
  'security-group': securityGroup,
  'security-group-rule': securityGroupRule,
  'address-group': addressGroup,
  'vpn-connection': vpnConnection,
  'vpn-service': vpnService,
  'vpn-endpoint-group': vpnEndpointGroup,
  'ike-policy': ikePolicy,
  'ipsec-policy': ipsecPolicy,
  route,
  'router-interface': routerInterface,
  'firewall-group': firewallGroup,
  'firewall-policy': firewallPolicy,
  'firewall-rule': firewallRule,
  router,
  'rbac-policy': rbacPolicy,
  subnet,
  network,
  'subnet-pool': subnetPool,
  'address-scope': addressScope,
  'qos-policy': qosPolicy,
  stack,
};

const declarations = new Map<KindName, Kind>();
const names: KindName[] = [];
/** For each kind, how others say that they hold it. */
const holdings = new Map<KindName, { holding: Holding<Resource>; holders: Index<KindName> }[]>();

/** In the order that reports list them. */
export const KIND_NAMES: readonly KindName[] = names;
export const rankOf = (name: string): number => names.indexOf(name as KindName);

/** Makes a kind known. It is claimed only by an owner that names it, or through a link. */
export function addKind<Name extends KindName>(name: Name, declaration: Kind<Name>): void {
  if (declarations.has(name)) throw new Error(`there is a kind called ${name} already`);
  const kind = declaration as Kind;
  declarations.set(name, kind);
  names.push(name);
  for (const holding of kind.holds ?? [])
    append(holdings, holding.kind, { holding, holders: index<KindName>(name, (item) => holding.ids(item)) });
}

for (const [name, kind] of Object.entries(BUILT_IN)) addKind<KindName>(name as KindName, kind);

/** What hangs off a server. */
export const MACHINE_KINDS: KindName[] = [
  'server',
  'trunk',
  'port',
  'floating-ip',
  'snapshot',
  'volume',
  'security-group',
  'security-group-rule',
];
const NETWORK_KINDS: KindName[] = ['route', 'router-interface', 'router', 'subnet', 'network', 'subnet-pool'];
/** Servers, and all that connects them. */
export const INFRASTRUCTURE_KINDS: KindName[] = [...MACHINE_KINDS, ...NETWORK_KINDS, 'load-balancer'];

export const kindNamed = (name: KindName): Kind => declarations.get(name)!;
export const kindOf = (resource: Resource): Kind => kindNamed(resource.kind);

/** The other kinds by which this one is judged: those that it consults, and those that hold it. */
export const readsOf = (name: KindName): KindName[] => [
  ...(kindNamed(name).reads ?? []),
  ...(holdings.get(name) ?? []).map(({ holders }) => holders.kind),
];

/** What holds a resource, whichever of the two kinds says so. */
export function holdsOn(resource: Resource, view: View): Hold[] {
  const holds = [...(kindOf(resource).heldBy?.(resource, view) ?? [])];
  const declared = holdings.get(resource.kind);
  if (!declared || view.actionOn(resource) === 'release') return holds;
  for (const { holding, holders } of declared) {
    for (const by of view.inventory.where(holders, resource.id))
      holds.push({ by, how: holding.how, freeWith: holding.freeWith?.(by, resource.id) });
  }
  return holds;
}

/**
 * These kinds, and all by which they are judged.
 *
 * @param onlyNeeded Without those that are listed only to name a holder.
 */
export function withAllTheyRead(kinds: readonly KindName[], onlyNeeded = false): Set<KindName> {
  const scope = new Set(kinds);
  for (const name of scope) {
    const { list } = kindNamed(name);
    if (typeof list === 'string') scope.add(list);
    for (const other of readsOf(name)) if (!onlyNeeded || !kindNamed(other).mayHold) scope.add(other);
  }
  return scope;
}
