// What Cluster API's OpenStack provider writes. Its fullest name for a cluster is `NAMESPACE-NAME`, here a handle.
import { index, type Inventory } from '../kinds/inventory.js';
import { portsByDevice } from '../kinds/relations.js';
import type { Port, Resource } from '../kinds/resources.js';

export interface ClusterName {
  namespace: string;
  name: string;
}

export const handleOf = ({ namespace, name }: ClusterName): string => `${namespace}-${name}`;
export const spelt = ({ namespace, name }: ClusterName): string => `${namespace}/${name}`;

/** OpenShift's Machine API and installer use the same code, with the infra id as the cluster's name. */
export const OPENSHIFT_NAMESPACES = ['openshift-machine-api', 'openshift-cluster-api-guests'];

const describedFor = ({ description = '' }: Resource): string | undefined =>
  /^Created by cluster-api-provider-openstack cluster (\S+)$/.exec(description)?.[1];

/** The cluster whose whole mark is on a resource. Servers, ports and volumes have none. */
export function handleOn(resource: Resource): string | undefined {
  const { kind, name } = resource;
  if (kind === 'network') return /^k8s-clusterapi-cluster-(\S+)$/.exec(name)?.[1];
  if (kind === 'security-group') return /^k8s-cluster-(\S+)-secgroup-(?:controlplane|worker|bastion)$/.exec(name)?.[1];
  return ['subnet', 'router', 'load-balancer', 'floating-ip'].includes(kind) ? describedFor(resource) : undefined;
}

/** Current releases describe a port with its cluster's name and no namespace. Older ones gave the handle. */
export const nameOnPort = (resource: Resource): string | undefined =>
  resource.kind === 'port' || resource.kind === 'trunk' ? describedFor(resource) : undefined;

const groupsByHandle = index('security-group', (group) => [handleOn(group)]);

/** A port's own mark is not whole, so its cluster's security group, or else its network, must agree with it. */
function handleOfPort(port: Port, inventory: Inventory): string | undefined {
  const written = nameOnPort(port);
  const fitting = (resources: (Resource | undefined)[]): string[] =>
    resources.flatMap((one) => (one && handleOn(one)) ?? []).filter((one) => `-${one}`.endsWith(`-${written}`));
  if (!written) return undefined;
  const byGroups = new Set(fitting(port.groupIds.map((id) => inventory.get('security-group', id))));
  if (byGroups.size > 0) return byGroups.size === 1 ? [...byGroups][0] : undefined;
  const [byNetwork] = fitting([inventory.get('network', port.networkId)]);
  // A namesake can borrow the network. The network's own cluster would have used its own groups.
  const isGuest = port.groupIds.length > 0 && inventory.where(groupsByHandle, byNetwork ?? '').length > 0;
  return isGuest ? undefined : byNetwork;
}

/** A resource's cluster, where a server goes by its ports. */
export function handleBehind(resource: Resource, inventory: Inventory): string | undefined {
  if (resource.kind === 'port') return handleOfPort(resource, inventory);
  if (resource.kind !== 'server') return handleOn(resource);
  return inventory
    .where(portsByDevice, resource.id)
    .map((port) => handleOfPort(port, inventory))
    .find(Boolean);
}

/** The server that a volume was made for. */
export function machineOfDisk({ kind, name, description = '' }: Resource): string | undefined {
  const machine = /^(?:Root volume|Additional block device) for (\S+)$/.exec(description)?.[1];
  return kind === 'volume' && name.startsWith(`${machine}-`) ? machine : undefined;
}

/** Each namespace and name that would be written as this handle. */
export const readingsOf = (handle: string): ClusterName[] =>
  [...handle.matchAll(/(?<=\w)-(?=\w)/g)].map(({ index }) => ({
    namespace: handle.slice(0, index),
    name: handle.slice(index + 1),
  }));

/** The reading that a port shows: by its mark, or else by its name, since templates name a machine after its cluster. */
export function readingOn(port: Resource, handle: string): ClusterName | undefined {
  const readings = readingsOf(handle);
  return (
    readings.find(({ name }) => name === nameOnPort(port)) ??
    readings.find(({ name }) => port.name.startsWith(`${name}-`))
  );
}

/** The likeliest reading, for a suggested command. */
export function likelyName(handle: string, itsResources: readonly Resource[]): string {
  const ports = itsResources.filter(({ kind }) => kind === 'port');
  const reading = ports.map((port) => readingOn(port, handle)).find(Boolean) ?? readingsOf(handle)[0];
  return reading ? spelt(reading) : handle;
}
