import type { Inventory } from '../kinds/inventory.js';
import { portAt } from '../kinds/load-balancer/members.js';
import { interfacesByRouter } from '../kinds/relations.js';
import type { KindName, Resource } from '../kinds/resources.js';
import { STAMP, stampsOn } from '../kinds/stamps.js';
import type { Finding, Judgement, Owner } from '../plan/owner.js';
import { machineOfDisk } from './capo-marks.js';
import { providerNameOf } from './marks.js';
import { providerJudge, type Evidence, type ProviderNames } from './provider.js';

export const CLUSTER_KINDS: KindName[] = [
  ...(['server', 'load-balancer', 'trunk', 'port', 'floating-ip', 'backup', 'snapshot', 'volume'] as const),
  ...(['share', 'share-snapshot', 'security-group', 'security-group-rule'] as const),
  ...(['route', 'router-interface', 'router', 'subnet', 'network'] as const),
];

/** What differs between the programs that build clusters. */
export interface Built extends Pick<Owner, 'id' | 'kinds' | 'judge' | 'disowns' | 'belongsTo'> {
  stamp: string;
  names: (built: readonly Resource[], inventory: Inventory) => ProviderNames;
}

const isClaim = ({ verdict, untag }: Evidence): boolean => (verdict === 'marked' || verdict === 'stamped') && !untag;

/** The provider adds a route to each node. It has no mark, and Neutron does not say when it was added. */
function strayRoute(route: Resource, inventory: Inventory, built: ReadonlySet<Resource>): Evidence | undefined {
  if (route.kind !== 'route') return undefined;
  const subnetIds = inventory.where(interfacesByRouter, route.routerId).flatMap((one) => one.subnetIds);
  const leadsToNode = subnetIds.some(
    (id) => !built.has(inventory.get('subnet', id)!) && built.has(portAt(id, route.nexthop, inventory)!),
  );
  const reason = "it leads to one of the cluster's nodes on your own subnet. Remove it by hand, unless you added it";
  return leadsToNode ? { verdict: 'theirs', reason } : undefined;
}

/** Only a node's port ties a balancer on a borrowed subnet to the cluster. */
const memberPortsIn = (built: readonly Resource[], inventory: Inventory): Judgement['untied'] =>
  built
    .filter(
      (one) =>
        one.kind === 'port' &&
        one.deviceOwner !== 'trunk:subport' &&
        !one.subnetIds.some((id) => built.includes(inventory.get('subnet', id)!)),
    )
    .map((port) => ({ kinds: ['load-balancer'], tiedBy: [port], because: 'it may be a member of' }));

/** A Kubernetes cluster: what its builder made, and what it then made for itself. */
export function kubernetesCluster({ stamp, names, judge, ...cluster }: Built): Owner {
  const part = cluster.id;
  return {
    ...cluster,
    type: 'cluster',
    stampFor: () => [[STAMP, stamp]],
    needsMembers: (balancer) => providerNameOf(balancer) !== undefined,

    judge(resources, inventory, earlier) {
      const { findings, refusals, untied = [] } = judge(resources, inventory, earlier);
      const found = new Set(findings.map(({ resource }) => resource));
      const rest = resources.filter((one) => !found.has(one));
      const isDisowned = (one: Resource): boolean => !!cluster.disowns(one, part);
      const isStamped = (one: Resource): boolean => stampsOn(one).includes(stamp) && !isDisowned(one);
      const built = [
        ...findings.filter(isClaim).map(({ resource }) => resource),
        ...rest.filter((one) => one.kind === 'server' && isStamped(one)),
      ];
      const builtSet = new Set(built);
      const scene = { inventory, earlier, stamp, isBuilt: (one: Resource) => builtSet.has(one) };
      const byProvider = providerJudge(names(built, inventory), scene);
      const byStamp = (one: Resource): Evidence => ({
        verdict: 'stamped',
        reason: `stamped ${STAMP}=${stamp} before what tied it to its owner was deleted`,
        rootDisk: one.name === `${machineOfDisk(one)}-root`,
      });
      const others = rest.flatMap((resource): Finding[] => {
        const made = byProvider(resource);
        if (made && isClaim(made) && isDisowned(resource)) return [];
        const evidence = made ?? (isStamped(resource) ? byStamp(resource) : strayRoute(resource, inventory, builtSet));
        return evidence ? [{ resource, part, ...evidence }] : [];
      });
      const isBlind = inventory.listFailures.has('load-balancer');
      return {
        findings: [...findings, ...others],
        refusals,
        untied: [...untied, ...((isBlind && memberPortsIn(built, inventory)) || [])],
      };
    },
  };
}
