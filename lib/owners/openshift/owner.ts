import type { Inventory } from '../../kinds/inventory.js';
import { egressServerOf } from '../../kinds/network/port-users.js';
import { portsByDevice, serversByVolume } from '../../kinds/relations.js';
import { describe, type KindName, type Resource } from '../../kinds/resources.js';
import { stampsOn } from '../../kinds/stamps.js';
import { machineOfDisk } from '../../kubernetes/capo-marks.js';
import { CLUSTER_KINDS, kubernetesCluster } from '../../kubernetes/cluster-owner.js';
import { ANY_CLUSTER, clustersOn, providerNameOf, sharedBecause } from '../../kubernetes/marks.js';
import type { Evidence } from '../../kubernetes/provider.js';
import type { Earlier, Owner } from '../../plan/owner.js';
import { isNamedGroup, isNamedServer, isNamedVolume, isUntaggedOf } from './names.js';

export const isInfraId = (text: string): boolean => /^[A-Za-z0-9][A-Za-z0-9-]{0,62}$/.test(text);

const KINDS: KindName[] = [...CLUSTER_KINDS, 'container', 'image', 'server-group', 'subnet-pool'];
const OF_SERVICES: KindName[] = ['load-balancer', 'floating-ip', 'security-group'];

/** An OpenShift 4 cluster, installer- or user-provisioned. */
export function openshiftCluster(infraId: string): Owner {
  const isTagged = (resource: Resource | undefined): boolean =>
    !!resource && (clustersOn(resource).includes(infraId) || isUntaggedOf(infraId, resource));
  const marked = (reason: string): Evidence => ({ verdict: 'marked', reason });

  /** The few things that the installer only names. */
  function byName(resource: Resource, inventory: Inventory, earlier: Earlier): Evidence | undefined {
    const { kind, name, id } = resource;
    if (!name.startsWith(`${infraId}-`)) return undefined;
    const rest = name.slice(infraId.length + 1);
    const tiedBy = inventory.where(portsByDevice, id).filter(isTagged);
    // Nova frees a server's ports before the server has gone, and its deletion can still fail after that.
    // A stamp tells a later run, but Nova refuses one in most states other than running or stopped.
    const hasHadMarkedPort = tiedBy.length > 0 || !!earlier(resource)?.tiedBy;
    const fits =
      kind === 'server-group'
        ? isNamedGroup(rest)
        : kind === 'server'
          ? isNamedServer(rest) && hasHadMarkedPort
          : kind === 'volume' && isNamedVolume(rest, resource, inventory.where(serversByVolume, id).length > 0);
    if (!fits) return undefined;
    return {
      ...marked(`its name matches the installer's pattern for cluster ${infraId}`),
      stamp: kind === 'server',
      tiedBy,
    };
  }

  /** What has no mark at all, and can only have been made for something that has one. */
  function byLink(resource: Resource, inventory: Inventory, earlier: Earlier): Evidence | undefined {
    const isOurs = (one: Resource | undefined): one is Resource => {
      const { verdict, untag } = (one && evidenceFor(one, inventory, earlier)) ?? {};
      return verdict === 'marked' && !untag;
    };
    const linked = (reason: string, link: Resource): Evidence => ({ ...marked(reason), stamp: true, tiedBy: [link] });

    if (resource.kind === 'subnet') {
      const isKuryrs =
        isOurs(inventory.get('network', resource.networkId)) && isOurs(inventory.get('subnet-pool', resource.poolId));
      return isKuryrs ? marked("Kuryr made it on the cluster's network, from the cluster's pool") : undefined;
    }
    if (resource.kind === 'volume') {
      const machine = machineOfDisk(resource);
      const [server] = inventory.where(serversByVolume, resource.id);
      const isExtra = machine !== undefined && server?.name === machine && resource.name !== `${machine}-root`;
      return isExtra && isOurs(server)
        ? { ...linked(`made for ${describe(server)}`, server), optional: true }
        : undefined;
    }
    if (resource.kind !== 'port') return undefined;
    const network = inventory.get('network', resource.networkId);
    if (resource.deviceOwner === 'compute:kuryr')
      return isOurs(network) ? marked("Kuryr made it on the cluster's network") : undefined;

    // An egress IP's port names its server, and outlives it.
    const serverId = egressServerOf(resource);
    if (!serverId) return undefined;
    const server = inventory.get('server', serverId);
    if (server) return isOurs(server) ? linked(`an egress IP of ${describe(server)}`, server) : undefined;
    if (isOurs(network)) return marked("an egress IP on the cluster's network, of a node that no longer exists");
    if (stampsOn(resource).length > 0) return undefined;
    const before = earlier(resource);
    if (before?.stamp) return { ...marked(before.reason), stamp: true };
    const reason = `an egress IP of server ${serverId}, which no longer exists. If that was this cluster's, delete it by hand`;
    return network && evidenceFor(network, inventory, earlier) ? { verdict: 'theirs', reason } : undefined;
  }

  function evidenceFor(resource: Resource, inventory: Inventory, earlier: Earlier): Evidence | undefined {
    const clusters = clustersOn(resource);
    const other = clusters.find((id) => id !== infraId);
    if (clusters.includes(infraId)) {
      if (other) return { verdict: 'theirs', reason: `cluster ${other} has marked it too` };
      if (providerNameOf(resource) === infraId) return undefined;
      const shared = sharedBecause(resource, [infraId], inventory);
      return shared ? { verdict: 'theirs', reason: shared } : marked(`it is marked for cluster ${infraId}`);
    }
    const loan = { network: `${infraId}-primaryClusterNetwork`, port: `${infraId}-dual-stack-vips-port` }[
      resource.kind as string
    ];
    if (loan && resource.tags.includes(loan))
      return { ...marked(`the user's own, lent to the cluster: only the tag ${loan} is removed`), untag: loan };
    if (other) return undefined;
    if (isUntaggedOf(infraId, resource)) return marked(`it was made for cluster ${infraId}, and never tagged`);
    return byName(resource, inventory, earlier) ?? byLink(resource, inventory, earlier);
  }

  return kubernetesCluster({
    id: infraId,
    stamp: infraId,
    kinds: KINDS,
    // Some releases leave the provider's name at its default. Their CSI drivers have the infra id.
    names: () => ({
      whole: infraId === ANY_CLUSTER ? [] : [infraId],
      mayBe: (name, { kind }) => name === ANY_CLUSTER && OF_SERVICES.includes(kind),
      unlinked: (_, { kind }) => (kind === 'load-balancer' ? 'theirs' : undefined),
    }),
    judge: (resources, inventory, earlier) => ({
      refusals: [],
      findings: resources.flatMap((resource) => {
        const evidence = evidenceFor(resource, inventory, earlier);
        return evidence ? [{ resource, part: infraId, ...evidence }] : [];
      }),
    }),
    disowns(resource) {
      const other = clustersOn(resource).find((id) => id !== infraId);
      return other && `it is marked for cluster ${other}`;
    },
  });
}
