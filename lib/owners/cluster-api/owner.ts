import type { Inventory } from '../../kinds/inventory.js';
import { portsByDevice, serversByVolume } from '../../kinds/relations.js';
import { describe, type Port, type Resource, type Server } from '../../kinds/resources.js';
import { stampsOn, valuesOf } from '../../kinds/stamps.js';
import { handleBehind, handleOn, machineOfDisk, nameOnPort } from '../../kubernetes/capo-marks.js';
import { CLUSTER_KINDS, kubernetesCluster } from '../../kubernetes/cluster-owner.js';
import { ANY_CLUSTER, CLUSTER_KEY, providerNameOf } from '../../kubernetes/marks.js';
import { linksOf } from '../../kubernetes/provider-links.js';
import type { Evidence, ProviderNames } from '../../kubernetes/provider.js';
import type { Earlier, Owner } from '../../plan/owner.js';

export interface ClusterApiCluster {
  id: string;
  stamp: string;
  /** The Cluster's own name, which is whole only if it is random. */
  name: string;
  isNameWhole?: boolean;
  /** `NAMESPACE-NAME`, unless it is not known. */
  handle: string | undefined;
  /** Its cloud provider's and CSI drivers' whole names, where they are known. */
  providerNames: readonly string[];
  /** Where they are not: what they may be, besides `kubernetes`. */
  likelyNames?: readonly string[];
  /** The servers that its Machines name. */
  serverIds?: readonly string[];
  /** The floating IPs that its spec names, which Cluster API keeps. */
  lentAddresses?: readonly string[];
  /** Whether it has the server group of this name. */
  hasServerGroup?(name: string): boolean;
}

/** A port is `SERVER-SUFFIX`. An old bastion's has the namespace before that. */
const isNamedFor = ({ name }: Port, server: Server): boolean =>
  name.startsWith(`${server.name}-`) || (server.name.endsWith('-bastion') && name.includes(`-${server.name}-`));

/** A longer suffix could be the rest of another server's name. */
const isSurelyNamedFor = (port: Port, server: Server): boolean =>
  isNamedFor(port, server) && port.name.replace(/-[^-]+$/, '').endsWith(server.name);

/** A cluster that Cluster API's OpenStack provider has built. */
export function clusterApiCluster(cluster: ClusterApiCluster): Owner {
  const { id, stamp, name, handle, providerNames, likelyNames = [], serverIds = [], lentAddresses = [] } = cluster;
  const marked = (reason: string): Evidence => ({ verdict: 'marked', reason });
  const mayBeOurs = (port: Resource): boolean => [name, handle ?? name].includes(nameOnPort(port) ?? '');

  function isMarked(resource: Resource, inventory: Inventory): boolean {
    if (resource.kind !== 'port') return handle !== undefined && handleOn(resource) === handle;
    if (!mayBeOurs(resource)) return false;
    const linked = handleBehind(resource, inventory);
    // An older release wrote the handle, and so does a cluster whose bare name that is. Its machines begin with it too.
    const isOlders =
      nameOnPort(resource) === handle &&
      resource.name.startsWith(`${name}-`) &&
      !resource.name.startsWith(`${handle}-`);
    return linked ? linked === handle : !!cluster.isNameWhole || isOlders;
  }

  const isInDoubt = (port: Port, inventory: Inventory): boolean => mayBeOurs(port) && !handleBehind(port, inventory);
  const inDoubt = ({ id: keep }: Resource): Evidence => ({
    verdict: 'unattributed',
    reason: `Cluster API made it for a cluster called ${name}, and nothing shows in which namespace. If it is this cluster's, give its management cluster's --context, or delete it by hand; if not, give --keep ${keep}`,
  });

  function ofServer(server: Server, inventory: Inventory, earlier: Earlier): Evidence | undefined {
    const ports = inventory.where(portsByDevice, server.id).filter((port) => isSurelyNamedFor(port, server));
    const tiedBy = ports.filter((port) => isMarked(port, inventory));
    if (serverIds.includes(server.id)) return { ...marked('one of its Machines names it'), stamp: true, tiedBy };
    // Nova frees a server's ports before the server has gone, and its deletion can still fail after that.
    if (tiedBy.length > 0 || earlier(server)?.tiedBy || stampsOn(server).includes(stamp))
      return { ...marked(`Cluster API made its port for cluster ${id}`), stamp: true, tiedBy };
    return !handleBehind(server, inventory) && ports.some((port) => isInDoubt(port, inventory))
      ? inDoubt(server)
      : undefined;
  }

  function ofPort(port: Port, servers: ReadonlySet<Resource>, inventory: Inventory): Evidence | undefined {
    const server = inventory.get('server', port.deviceId);
    if (!server) return isInDoubt(port, inventory) && stampsOn(port).length === 0 ? inDoubt(port) : undefined;
    // A spec can give a port a network, groups and a description of its own.
    const isMadeWith = isNamedFor(port, server) && (port.createdAt ?? Infinity) <= (server.createdAt ?? 0);
    return servers.has(server) && isMadeWith
      ? { ...marked(`Cluster API made it for ${describe(server)}`), stamp: true, tiedBy: [server] }
      : undefined;
  }

  /** Its name gives only its server's, and two clusters' bastions can have the same. */
  function ofDisk(volume: Resource, servers: ReadonlySet<Resource>, inventory: Inventory): Evidence | undefined {
    const machine = machineOfDisk(volume);
    if (!machine) return undefined;
    const evidence = { ...marked(`Cluster API made it for ${machine}`), stamp: true };
    const users = inventory.where(serversByVolume, volume.id);
    const isRoot = volume.name === `${machine}-root`;
    if (users.length > 0) {
      const isOwn = users.every((server) => servers.has(server) && server.name === machine);
      // A root volume is claimed through its server.
      return isOwn && !isRoot ? { ...evidence, tiedBy: users } : undefined;
    }
    const ports = inventory
      .all('port')
      .filter((port) => nameOnPort(port) && port.name.replace(/-[^-]+$/, '') === machine);
    const hasNamesake = inventory.all('server').some((server) => server.name === machine && !servers.has(server));
    if (
      ports.length === 0 ||
      !ports.every((port) => isMarked(port, inventory)) ||
      hasNamesake ||
      stampsOn(volume).length > 0
    )
      return undefined;
    // The ports are made first, so an older volume is left from another machine.
    const isFresh = ports.some(({ createdAt = Infinity }) => createdAt <= (volume.createdAt ?? 0));
    return isFresh ? { ...evidence, tiedBy: ports, rootDisk: isRoot } : undefined;
  }

  function ofOthers(resource: Resource, servers: ReadonlySet<Resource>, inventory: Inventory): Evidence | undefined {
    if (resource.kind === 'floating-ip' && lentAddresses.includes(resource.name))
      return { verdict: 'theirs', reason: "the cluster's spec names this floating IP" };
    if (isMarked(resource, inventory)) return marked(`Cluster API made it for cluster ${id}`);
    if (resource.kind === 'server-group' && cluster.hasServerGroup?.(resource.name))
      return marked(`its name matches Cluster API's pattern for cluster ${id}`);
    return resource.kind === 'port' ? ofPort(resource, servers, inventory) : ofDisk(resource, servers, inventory);
  }

  function names(built: readonly Resource[], inventory: Inventory): ProviderNames {
    if (providerNames.length > 0) {
      const mayBe = (other: string): boolean => other === ANY_CLUSTER || other === '';
      return { whole: providerNames, mayBe, unlinked: () => 'theirs' };
    }
    const own = new Set(built);
    const users = [...inventory.all('load-balancer'), ...inventory.all('volume')];
    const namesOf = (some: Resource[]): Set<string | undefined> => new Set(some.map(providerNameOf));
    const linked = users.filter(
      (one) => stampsOn(one).includes(stamp) || linksOf(one, inventory).some((link) => own.has(link)),
    );
    const elsewhere = namesOf(users.filter((one) => linksOf(one, inventory).some((link) => !own.has(link))));
    const likely = new Set([
      ANY_CLUSTER,
      '',
      ...likelyNames,
      ...namesOf(linked.filter(({ kind }) => kind !== 'volume')),
    ]);
    const seen = namesOf(linked);
    return {
      whole: [],
      // Another cluster's volume can be lent to our node.
      mayBe: (other) => likely.has(other) || !elsewhere.has(other),
      // Once the links are cut, a later run no longer knows which name was ours.
      unlinked: (other) => (likely.has(other) || seen.has(other) ? 'unattributed' : 'theirs'),
    };
  }

  return kubernetesCluster({
    id,
    stamp,
    names,
    kinds: [...CLUSTER_KINDS, 'secret', ...(cluster.hasServerGroup ? (['server-group'] as const) : [])],

    judge(resources, inventory, earlier) {
      const ofServers = new Map<Resource, Evidence | undefined>(
        inventory.all('server').map((server) => [server, ofServer(server, inventory, earlier)]),
      );
      const servers = new Set([...ofServers].flatMap(([one, evidence]) => (evidence?.verdict === 'marked' ? one : [])));
      const findings = resources.flatMap((resource) => {
        const evidence = ofServers.get(resource) ?? ofOthers(resource, servers, inventory);
        return evidence ? [{ resource, part: id, ...evidence }] : [];
      });
      return { findings, refusals: [] };
    },

    disowns(resource) {
      const other =
        valuesOf(resource, CLUSTER_KEY)[0] ?? (handleOn(resource) === handle ? undefined : handleOn(resource));
      return other && `it is marked for cluster ${other}`;
    },
  });
}
