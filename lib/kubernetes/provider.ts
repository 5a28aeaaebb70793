// What a cluster's cloud provider, ingress controller and CSI drivers have made. They write a name of their own
// choosing, which many clusters may share. Where we do not know it to be whole, only a link is evidence.
import type { Inventory } from '../kinds/inventory.js';
import { portOf, type Member } from '../kinds/load-balancer/members.js';
import { contains } from '../kinds/network/router.js';
import { portsBySubnet } from '../kinds/relations.js';
import { describe, type LoadBalancer, type Resource } from '../kinds/resources.js';
import { STAMP, stampsOn } from '../kinds/stamps.js';
import { memoised } from '../maps.js';
import type { Earlier, Finding } from '../plan/owner.js';
import { handleOn } from './capo-marks.js';
import {
  ANY_CLUSTER,
  balancerBehind,
  clustersOn,
  clustersUsing,
  isIngressAddress,
  mayBeLentToIngress,
  providerNameOf,
  sharedBecause,
} from './marks.js';
import { linksOf } from './provider-links.js';

export type Evidence = Omit<Finding, 'resource' | 'part'>;

export interface ProviderNames {
  /** Names that only this cluster has. */
  whole: readonly string[];
  /** Whether it may go by this other name, so that a link counts. */
  mayBe(name: string, resource: Resource): boolean;
  /** What to say of a resource that has such a name, and no link to any cluster. */
  unlinked(name: string, resource: Resource): 'unattributed' | 'theirs' | undefined;
}

export interface Scene {
  inventory: Inventory;
  earlier: Earlier;
  stamp: string;
  /** Whether the cluster's builder made it. */
  isBuilt: (resource: Resource) => boolean;
}

const LINKED: Partial<Record<Resource['kind'], string>> = {
  'load-balancer': "made for a Service, and all its members are the cluster's nodes",
  'floating-ip': "made for one of the cluster's load balancers",
  'security-group': "made for one of the cluster's Services",
  volume: "a CSI driver made it, and it is attached to one of the cluster's nodes",
  secret: "made for one of the cluster's Ingresses",
};

export function providerJudge(names: ProviderNames, scene: Scene): (resource: Resource) => Evidence | undefined {
  const { inventory, earlier, stamp, isBuilt } = scene;
  const evidenceFor = memoised(judge);

  function isOurs(resource: Resource): boolean {
    const server = resource.kind === 'port' ? inventory.get('server', resource.deviceId) : undefined;
    const { verdict } = evidenceFor(resource) ?? {};
    return isBuilt(resource) || (!!server && isBuilt(server)) || verdict === 'marked' || verdict === 'stamped';
  }

  const hasStrangers = (subnetId: string): boolean =>
    inventory.where(portsBySubnet, subnetId).some((port) => inventory.get('server', port.deviceId) && !isOurs(port));

  /** Another cluster can borrow our subnet. Its members, or its nodes there, show that. */
  function byOwnSubnet(
    { vipSubnetId, members: all = [] }: LoadBalancer,
    members: readonly Resource[],
  ): Evidence | undefined {
    const subnet = inventory.get('subnet', vipSubnetId);
    if (!subnet || !isBuilt(subnet) || !members.every(isOurs)) return undefined;
    // A member with no port is a node that has gone, unless it is beyond a router.
    const isNear = ({ address }: Member): boolean =>
      inventory.all('subnet').some((one) => isBuilt(one) && contains(one.cidr, address));
    if (!all.every((member) => portOf(member, inventory) ?? isNear(member))) return undefined;
    if (members.length === 0 && hasStrangers(subnet.id)) return undefined;
    const reason = "made for a Service on the cluster's own network";
    return { verdict: 'marked', reason, stamp: true, tiedBy: hasStrangers(subnet.id) ? undefined : [subnet] };
  }

  function byLinks(resource: Resource, links: readonly Resource[]): Evidence | undefined {
    const { kind } = resource;
    const tiedBy = links.filter(isOurs);
    const linked: Evidence = { verdict: 'marked', reason: LINKED[kind]!, stamp: true, tiedBy };
    if (kind === 'load-balancer') {
      // No one member would do as its link.
      const isWhole = tiedBy.length > 0 && tiedBy.length === resource.members?.length;
      return byOwnSubnet(resource, links) ?? (isWhole ? { ...linked, tiedBy: undefined } : undefined);
    }
    // Anyone may put a group on a port, which then holds it.
    if (tiedBy.length === 0 || (kind !== 'security-group' && tiedBy.length < links.length)) return undefined;
    if (kind === 'floating-ip' && tiedBy[0]!.kind === 'port') return undefined;
    // A snapshot holds its source, so it needs no stamp.
    const reason = linked.reason ?? `a CSI driver made it from ${describe(tiedBy[0]!)}`;
    return { ...linked, reason, stamp: !kind.endsWith('snapshot') };
  }

  function byMemory(resource: Resource, links: readonly Resource[]): Evidence | undefined {
    const isData = ['volume', 'secret'].includes(resource.kind);
    const reason = `stamped ${STAMP}=${stamp} before what tied it to its owner was deleted`;
    if (stampsOn(resource).includes(stamp)) return { verdict: isData ? 'stamped' : 'marked', reason };
    // A listing can be too old to show our stamp, and a deletion takes a balancer's members first.
    const before = earlier(resource);
    return before?.action === 'delete' && before.stamp && links.every(isOurs)
      ? { verdict: 'marked', reason: before.reason, stamp: true }
      : undefined;
  }

  function isOnAnothersSubnet(resource: Resource): boolean {
    const subnet = resource.kind === 'load-balancer' && inventory.get('subnet', resource.vipSubnetId);
    return !!subnet && !isBuilt(subnet) && (!!handleOn(subnet) || clustersOn(subnet).length > 0);
  }

  function inDoubt(resource: Resource, name: string, links: readonly Resource[]): Evidence | undefined {
    const isOpen = (link: Resource): boolean => !!evidenceFor(link) && !isOurs(link);
    const isAnothers = links.length > 0 ? !links.some(isOpen) : isOnAnothersSubnet(resource);
    const isPartlyOurs = resource.kind !== 'floating-ip' && links.some(isOurs);
    const wasInDoubt = earlier(resource)?.action === 'keep' && earlier(resource)!.unfinished;
    const verdict = isPartlyOurs || wasInDoubt ? 'unattributed' : !isAnothers && names.unlinked(name, resource);
    if (!verdict) return undefined;
    const maker = name ? `a Kubernetes cluster that calls itself "${name}"` : 'a Kubernetes cluster';
    const why = isPartlyOurs ? 'only some of what it serves is this cluster' : 'nothing shows which';
    const remedy = name && name !== ANY_CLUSTER ? `give --provider-name ${name}` : 'delete it by hand';
    const advice = `. If it is this cluster's, ${remedy}; if not, give --keep ${resource.id}`;
    return { verdict, reason: `${maker} made it, and ${why}${verdict === 'unattributed' ? advice : ''}` };
  }

  function ofIngressAddress(address: Resource, name: string): Evidence | undefined {
    const links = linksOf(address, inventory);
    const isKnown = names.whole.includes(name) || links.some(isOurs) || !!earlier(address);
    const evidence = mayBeLentToIngress(address, inventory) ? byMemory(address, links) : byLinks(address, links);
    const reason = 'an Ingress has used it, but it may be your own. Delete it by hand if it is not';
    return evidence ?? (isKnown ? { verdict: 'theirs', reason } : undefined);
  }

  function claimOn(resource: Resource, name: string): Evidence | undefined {
    if (isIngressAddress(resource)) return ofIngressAddress(resource, name);
    if (names.whole.includes(name)) return { verdict: 'marked', reason: `it is marked for cluster ${name}` };
    // Some snapshots have no name at all, and a floating IP keeps the one that its cluster has since given up.
    const followsLink = resource.kind === 'floating-ip' || (name === '' && resource.kind.endsWith('snapshot'));
    if (!followsLink && !names.mayBe(name, resource)) return undefined;
    const links = linksOf(resource, inventory);
    return byLinks(resource, links) ?? byMemory(resource, links);
  }

  function judge(resource: Resource): Evidence | undefined {
    const name = providerNameOf(resource);
    const evidence = name === undefined ? undefined : claimOn(resource, name);
    if (evidence) {
      const maker = providerNameOf(balancerBehind(resource, inventory) ?? resource) ?? '';
      const shared = sharedBecause(
        resource,
        [...names.whole, ...(names.whole.includes(name!) ? [] : [maker])],
        inventory,
      );
      // A backup is meant to outlast its volume, and a secret is only a copy of the cluster's.
      const optional = ['backup', 'secret'].includes(resource.kind);
      return shared ? { verdict: 'theirs', reason: shared } : { ...evidence, optional };
    }
    if (resource.kind === 'load-balancer' && clustersUsing(resource).some((one) => names.whole.includes(one)))
      return { verdict: 'theirs', reason: 'the cluster used it, but did not make it' };
    return name !== undefined && names.mayBe(name, resource)
      ? inDoubt(resource, name, linksOf(resource, inventory))
      : undefined;
  }

  return evidenceFor;
}
