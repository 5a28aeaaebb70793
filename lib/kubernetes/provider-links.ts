// What ties a resource that a cluster made for itself to anything else.
import { index, type Inventory } from '../kinds/inventory.js';
import { portOf } from '../kinds/load-balancer/members.js';
import { balancerAt } from '../kinds/load-balancer/vips.js';
import { portsByGroup, serversByVolume } from '../kinds/relations.js';
import type { Resource } from '../kinds/resources.js';
import { balancerBehind } from './marks.js';

const balancersBySecret = index('load-balancer', ({ secretIds = [] }) => secretIds);
const balancersByDescription = index('load-balancer', ({ description }) => [description]);
const groupsByDescription = index('security-group', ({ description }) => [description]);

/** Once its nodes have gone, a group has only its Service's name. That counts if one balancer, made before it, has it. */
function balancerOf({ description = '', createdAt = 0 }: Resource, inventory: Inventory): readonly Resource[] {
  const [, service, cluster] =
    /^Security Group for (\S+) Service LoadBalancer in cluster (\S+)$/.exec(description) ?? [];
  const balancers = inventory.where(
    balancersByDescription,
    `Kubernetes external service ${service} from cluster ${cluster}`,
  );
  const isOnlyPair = balancers.length === 1 && inventory.where(groupsByDescription, description).length === 1;
  return isOnlyPair && (balancers[0]!.createdAt ?? Infinity) <= createdAt ? balancers : [];
}

/** The resources whose owner is probably this one's too. */
export function linksOf(resource: Resource, inventory: Inventory): readonly Resource[] {
  const listed = (other: Resource | undefined): Resource[] => (other ? [other] : []);
  switch (resource.kind) {
    case 'load-balancer':
      return (resource.members ?? []).flatMap((member) => listed(portOf(member, inventory)));
    case 'floating-ip':
      return listed(balancerBehind(resource, inventory) ?? inventory.get('port', resource.portId));
    case 'security-group': {
      // An old provider puts it on the balancer's port, and a new one on the nodes'.
      const ports = inventory.where(portsByGroup, resource.id);
      return ports.length > 0
        ? ports.map((port) => balancerAt(port.id, inventory) ?? port)
        : balancerOf(resource, inventory);
    }
    case 'volume':
      return inventory.where(serversByVolume, resource.id);
    case 'snapshot':
    case 'backup':
      return listed(inventory.get('volume', resource.volumeId));
    case 'share-snapshot':
      return listed(inventory.get('share', resource.shareId));
    case 'secret':
      return inventory.where(balancersBySecret, resource.id);
    default:
      return [];
  }
}
