import type { Inventory } from '../kinds/inventory.js';
import { balancerAt } from '../kinds/load-balancer/vips.js';
import type { Resource } from '../kinds/resources.js';
import { handleOn } from './capo-marks.js';
import type { ApiObject } from './cluster-api.js';

/** The floating IPs that these OpenStackClusters name, and so keep. */
export const lentAddressesIn = (objects: readonly ApiObject[]): string[] =>
  objects
    .flatMap(({ kind, spec }) => (kind === 'OpenStackCluster' && spec ? spec : []))
    .flatMap(({ apiServerFloatingIP, apiServer, bastion }) => [
      apiServerFloatingIP,
      apiServer?.floatingIP,
      bastion?.floatingIP,
    ])
    .filter((address) => address !== undefined);

/** Cluster API deletes any other that is on its API balancer, its bastion or, with no balancer, its control plane. */
export function takesAddress(address: Resource, lent: readonly string[], inventory: Inventory): boolean {
  const port = address.kind === 'floating-ip' ? inventory.get('port', address.portId) : undefined;
  if (!port || lent.includes(address.name)) return false;
  const balancer = balancerAt(port.id, inventory);
  if (balancer) return !!handleOn(balancer);
  return port.groupIds
    .flatMap((id) => inventory.get('security-group', id) ?? [])
    .some((group) => {
      const handle = handleOn(group);
      const hasBalancer = inventory.all('load-balancer').some((one) => handleOn(one) === handle);
      return !!handle && (group.name.endsWith('-bastion') || (group.name.endsWith('-controlplane') && !hasBalancer));
    });
}
