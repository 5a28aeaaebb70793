import type { Inventory } from '../kinds/inventory.js';
import { balancerAt } from '../kinds/load-balancer/vips.js';
import type { LoadBalancer, Resource } from '../kinds/resources.js';
import { valuesOf } from '../kinds/stamps.js';

/** What Kubernetes's OpenStack provider and its ingress controller write, with the cluster's name in it. */
const DESCRIPTIONS: Partial<Record<Resource['kind'], RegExp>> = {
  'load-balancer':
    /^Kubernetes (?:external service \S+|[Ii]ngress \S+ in namespace \S+) from cluster (\S+?)(?:, version: \S*)?$/,
  'floating-ip':
    /^Floating IP for Kubernetes (?:external service \S+|ingress \S+ in namespace \S+) from cluster (\S+)$/,
  'security-group':
    /^Security (?:Group for \S+\/\S+ Service LoadBalancer in|group created for Ingress \S+\/\S+ from) cluster (\S+)$/,
};

/** What many clusters call themselves to the provider. It is no evidence alone. */
export const ANY_CLUSTER = 'kubernetes';

/** The provider that was part of Kubernetes itself wrote no cluster, only a name made from the Service's uid. */
const isInTrees = ({ kind, name, description }: Resource): boolean =>
  kind === 'load-balancer' && /^a[0-9a-f]{31}$/.test(name) && description === `Kubernetes external service ${name}`;

/** The cluster that made a Service's load balancer, floating IP or security group. */
export function serviceClusterOf(resource: Resource): string | undefined {
  const { kind, name, description = '' } = resource;
  const described = DESCRIPTIONS[kind]?.exec(description)?.[1];
  if (kind !== 'load-balancer' || !described) return isInTrees(resource) ? ANY_CLUSTER : described;
  // When a cluster takes a new name, so do its balancers and their tags, but not their descriptions.
  const [, renamed, namespace, service] = /^kube_service_(.+)_([^_]+)_([^_]+)$/.exec(name) ?? [];
  const isRenamed = description.includes(` ${namespace}/${service} `) && resource.tags.includes(name);
  return isRenamed ? renamed : described;
}

const CSI_KEYS = ['cinder.csi.openstack.org/cluster', 'manila.csi.openstack.org/cluster'];

/** The name under which a cluster made this for itself. It is empty where a CSI driver wrote none. */
export function providerNameOf(resource: Resource): string | undefined {
  const { kind, name, description = '' } = resource;
  if (kind === 'secret') return /^kube_ingress_(.+)(?:_[^_]+){3}$/.exec(name)?.[1];
  if (kind === 'security-group' && name === 'default') return undefined;
  if (!/^(volume|snapshot|backup|share|share-snapshot)$/.test(kind)) return serviceClusterOf(resource);
  const isCsis =
    /^((provisioned|snapshotted)-by=manila\.csi\.openstack\.org|Created by OpenStack Cinder CSI driver)$/.test(
      description,
    );
  return CSI_KEYS.flatMap((key) => valuesOf(resource, key))[0] ?? (isCsis ? '' : undefined);
}

/** Each Service on a load balancer tags it `kube_service_<cluster>_<namespace>_<name>`. Those last two have no `_`. */
export const clustersUsing = ({ tags }: LoadBalancer): string[] =>
  tags.flatMap((tag) => /^kube_service_(.+)_[^_]+_[^_]+$/.exec(tag)?.[1] ?? []);

/** The load balancer that a floating IP leads to, or the resource itself if it is one. */
export function balancerBehind(resource: Resource, inventory: Inventory): LoadBalancer | undefined {
  if (resource.kind === 'load-balancer') return resource;
  return resource.kind === 'floating-ip' ? balancerAt(resource.portId, inventory) : undefined;
}

/** Why a cluster's load balancer, or its floating IP, has to stay. A cluster can have had several names. */
export function sharedBecause(resource: Resource, names: readonly string[], inventory: Inventory): string | undefined {
  const balancer = balancerBehind(resource, inventory);
  const other =
    balancer && [serviceClusterOf(balancer), ...clustersUsing(balancer)].find((one) => one && !names.includes(one));
  return other && `cluster ${other} shares the load balancer`;
}

/** The ingress controller writes its description over that of an address which the user gave it, so that is no proof. */
export const isIngressAddress = ({ kind, description = '' }: Resource): boolean =>
  kind === 'floating-ip' && description.startsWith('Floating IP for Kubernetes ingress ');

/** One that it allocates is newer than its balancer. */
export const mayBeLentToIngress = (address: Resource, inventory: Inventory): boolean =>
  isIngressAddress(address) && (address.createdAt ?? 0) < (balancerBehind(address, inventory)?.createdAt ?? Infinity);

export const CLUSTER_KEY = 'openshiftClusterID';
/** Swift changes the case of its keys, and each CSI driver has one of its own. */
const KEYS = [CLUSTER_KEY, CLUSTER_KEY.toLowerCase(), ...CSI_KEYS];

/** The clusters whose whole mark is on a resource. */
export function clustersOn(resource: Resource): string[] {
  const { kind, description = '', name } = resource;
  if (kind === 'security-group' && name === 'default') return [];
  // Kuryr joins its tags into the description where Octavia has none, and before it tags a network.
  const isDescribed = kind === 'load-balancer' || kind === 'network';
  const described = isDescribed ? valuesOf({ ...resource, tags: description.split(',') }, CLUSTER_KEY) : [];
  // The installer only tags its image. A property can have been copied from a server into a user's snapshot.
  const own = kind === 'image' ? { ...resource, metadata: {} } : resource;
  const all = [...KEYS.flatMap((key) => valuesOf(own, key)), ...described, serviceClusterOf(resource)];
  return [...new Set(all.filter((id): id is string => !!id && id !== ANY_CLUSTER))];
}
