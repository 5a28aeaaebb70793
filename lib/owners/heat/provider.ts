import type { Inventory } from '../../kinds/inventory.js';
import { portsByGroup } from '../../kinds/relations.js';
import type { LoadBalancer, Port, Resource } from '../../kinds/resources.js';
import { balancerBehind, mayBeLentToIngress, serviceClusterOf, sharedBecause } from '../../kubernetes/marks.js';
import type { Claimed, KuryrBase } from './kuryr.js';

/** What Kubernetes's OpenStack provider has made for Services. Clusters share names, so each needs a link too. */
export function providerAdditions(
  resources: readonly Resource[],
  inventory: Inventory,
  base: KuryrBase,
  clusterNames: readonly string[],
): Claimed[] {
  const isNamed = (resource: Resource): boolean => clusterNames.includes(serviceClusterOf(resource) ?? '');
  const isOurPort = ({ id, deviceId }: Port): boolean => base.has(id) || base.has(deviceId);
  const isForeignServers = ({ deviceId }: Port): boolean => !base.has(deviceId) && !!inventory.get('server', deviceId);

  const isOurs = (balancer: LoadBalancer | undefined): balancer is LoadBalancer =>
    !!balancer &&
    isNamed(balancer) &&
    base.has(balancer.vipSubnetId) &&
    !sharedBecause(balancer, [serviceClusterOf(balancer)!], inventory) &&
    !base.isShared(balancer.vipSubnetId!);

  return resources.filter(serviceClusterOf).flatMap((resource): Claimed[] => {
    const balancer = balancerBehind(resource, inventory);
    if (resource === balancer)
      return isOurs(balancer) ? [{ resource, reason: "made for a Service on the stack's own subnet" }] : [];
    if (base.isStamped(resource))
      return [{ resource, reason: 'made for a Service, and stamped before what tied it to the stack was deleted' }];
    if (!isNamed(resource) || mayBeLentToIngress(resource, inventory)) return [];
    if (resource.kind === 'security-group') {
      const ports = inventory.where(portsByGroup, resource.id);
      const reason = "made for a Service, and on the stack's own ports";
      return ports.some(isOurPort) && !ports.some(isForeignServers) ? [{ resource, reason, stamp: true }] : [];
    }
    const reason = "made for a Service whose load balancer is on the stack's own subnet";
    return isOurs(balancer) ? [{ resource, reason, stamp: true, tiedBy: [balancer] }] : [];
  });
}
