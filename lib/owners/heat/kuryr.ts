import type { Inventory } from '../../kinds/inventory.js';
import { addressesByPort, portsByGroup, subnetsByNetwork, trunksBySubport } from '../../kinds/relations.js';
import { describe, type Port, type Resource } from '../../kinds/resources.js';
import { groupBy } from '../../maps.js';
import type { Finding } from '../../plan/owner.js';

/** A stack's own resources, as far as Kuryr builds on them. */
export interface KuryrBase {
  /** Whether the stack made this id and will delete it. */
  has(id: string | undefined): boolean;
  podSubnets: ReadonlySet<string>;
  serviceSubnets: ReadonlySet<string>;
  /** An earlier deletion failed, and may have taken the trunks that tied pod ports to the stack. */
  failedBefore: boolean;
  isStamped(resource: Resource): boolean;
  /** A server of no stack that is to be deleted is on this subnet, so another cluster may run there. */
  isShared(subnetId: string): boolean;
}

const NAMESPACED = /^[a-z0-9][a-z0-9.-]*\/[a-z0-9][a-z0-9.-]*$/;

export type Claimed = Pick<Finding, 'resource' | 'reason' | 'stamp' | 'tiedBy'>;

/** A pod's port may also have no name, which says nothing. */
export const isNamedByKuryr = ({ name, deviceOwner }: Port): boolean =>
  deviceOwner === 'compute:kuryr' || name === 'kuryr-pool-port' || NAMESPACED.test(name);

/** What Kuryr has added to a stack. It left no unique tag, so only links tell. */
export function kuryrAdditions(resources: readonly Resource[], inventory: Inventory, base: KuryrBase): Claimed[] {
  const found = new Map<string, Claimed>();
  const claim = (resource: Resource, reason: string, stamp?: boolean): void =>
    void found.set(resource.id, { resource, reason, stamp });
  const others = resources.filter(({ id }) => !base.has(id));
  const byName = groupBy(others, ({ kind, name }) => `${kind} ${name}`);
  const named = (kind: Resource['kind'], name: string): Resource[] => byName.get(`${kind} ${name}`) ?? [];

  /** Every cluster has the same names, so a group needs a port of ours on it, or else no rival for its name. */
  function claimGroup(name: string, of: Resource, isOurPort: (port: Port) => boolean): void {
    const groups = named('security-group', name);
    const unrivalled = groups.length === 1 && named(of.kind, of.name).length === 1;
    for (const group of groups) {
      const ports = inventory.where(portsByGroup, group.id);
      if (ports.some(isOurPort) || (unrivalled && ports.length === 0))
        claim(group, `Kuryr made it for ${describe(of)}`, true);
    }
  }

  const podSubnets = new Set(base.podSubnets);
  for (const resource of others) {
    if (
      resource.kind === 'load-balancer' &&
      NAMESPACED.test(resource.name) &&
      base.serviceSubnets.has(resource.vipSubnetId ?? '') &&
      !base.isShared(resource.vipSubnetId!)
    ) {
      claim(resource, "its name matches Kuryr's pattern for a Service, and it is on the stack's service subnet");
      claimGroup(resource.name, resource, ({ id }) => id === resource.vipPortId);
      for (const address of inventory.where(addressesByPort, resource.vipPortId ?? '')) {
        if (address.description === 'kuryr_lb') claim(address, `Kuryr made it for ${describe(resource)}`, true);
      }
    }
    if (
      resource.kind === 'floating-ip' &&
      resource.description === 'kuryr_lb' &&
      base.isStamped(resource) &&
      !found.has(resource.id)
    ) {
      claim(resource, 'Kuryr made it, and it was stamped before its load balancer was deleted');
    }
    const namespace = resource.kind === 'network' && /^ns\/(.+)-[^-]+$/.exec(resource.name)?.[1];
    const subnets = namespace
      ? inventory
          .where(subnetsByNetwork, resource.id)
          .filter((one) => base.has(one.poolId) && one.projectId === resource.projectId)
      : [];
    if (subnets.length > 0) {
      claim(resource, "a namespace's network, with a subnet from the stack's pool", true);
      claimGroup(`ns/${namespace}-sg`, resource, ({ networkId }) => networkId === resource.id);
      for (const subnet of subnets) {
        claim(subnet, "a namespace's subnet, from the stack's pool");
        podSubnets.add(subnet.id);
      }
    }
  }

  const isOurGroup = (id: string): boolean => {
    const group = inventory.get('security-group', id);
    return base.has(id) || found.has(id) || (!!group && base.isStamped(group));
  };
  for (const port of others.filter((one) => one.kind === 'port')) {
    const { subnetIds, groupIds, name, deviceId, deviceOwner } = port;
    if (!subnetIds.some((id) => base.has(id) || podSubnets.has(id)) || subnetIds.some((id) => base.isShared(id)))
      continue;
    // Its trunk claims it, and stamps it too: Neutron clears the owner of a port that leaves a trunk.
    if (inventory.where(trunksBySubport, port.id).some(({ id }) => base.has(id))) continue;
    if (deviceOwner === 'compute:kuryr' || name === 'kuryr-pool-port')
      claim(port, "Kuryr made it on one of the stack's subnets");
    else if (
      base.failedBefore &&
      !deviceId &&
      ['', 'trunk:subport'].includes(deviceOwner) &&
      (name === '' || NAMESPACED.test(name)) &&
      subnetIds.every((id) => podSubnets.has(id)) &&
      groupIds.length > 0 &&
      groupIds.every(isOurGroup)
    ) {
      claim(
        port,
        "a pod's port that a failed deletion left: unbound, on the pod subnet, and only in the stack's security groups",
      );
    }
  }
  return [...found.values()];
}
