import { index, type Inventory } from '../kinds/inventory.js';
import type { Resource } from '../kinds/resources.js';

export const policiesByObject = index('rbac-policy', ({ objectId }) => [objectId]);

const whom = (target: string): string => (target === '*' ? 'every project' : `project ${target}`);

/** Neutron shows a resource as shared to the target of a policy, even if that is its own project. */
export const policyToItself = (resource: Resource, inventory: Inventory): Resource | undefined =>
  inventory
    .where(policiesByObject, resource.kind === 'subnet' ? resource.networkId : resource.id)
    .find(({ target }) => target === resource.projectId);

/**
 * Why other projects may use a resource, if they may. The run must list RBAC policies.
 *
 * @param looksAgain The caller deletes `policyToItself` first, and so learns whether that was all.
 */
export function sharedBecause(resource: Resource, inventory: Inventory, looksAgain = false): string | undefined {
  const { id, projectId, isPublic } = resource;
  if (isPublic && !(looksAgain && policyToItself(resource, inventory))) return 'every project may use it';
  const policy = inventory.where(policiesByObject, id).find(({ target }) => target !== projectId);
  if (policy) return `RBAC policy ${policy.id} lets ${whom(policy.target)} use it`;
  switch (resource.kind) {
    case 'image':
      return resource.memberIds?.length ? `it is shared with project ${resource.memberIds[0]}` : undefined;
    case 'zone':
      return resource.isShared ? 'it is shared with other projects' : undefined;
    case 'rbac-policy':
      return resource.target === projectId
        ? undefined
        : `it gives access to ${whom(resource.target)}. To withdraw that, give --only rbac-policy`;
    case 'volume-transfer':
      return 'another project may yet accept it. To cancel it, give --only volume-transfer';
    case 'subnet': {
      const network = inventory.get('network', resource.networkId);
      return network && sharedBecause(network, inventory, looksAgain)
        ? 'other projects may use its network'
        : undefined;
    }
    default:
      return undefined;
  }
}

/** Without these listings, nobody can tell whether a resource of that service is shared. */
export function sharingIsUnknown({ kind }: Resource, inventory: Inventory): string | undefined {
  const failure = inventory.listFailures.get('rbac-policy');
  const isShareable =
    ['network', 'subnet', 'subnet-pool', 'security-group', 'qos-policy'].includes(kind) || kind.startsWith('address-');
  return failure && isShareable ? `it may be shared, and RBAC policies cannot be listed: ${failure.reason}` : undefined;
}
