// What goes with what, where every resource is claimed by its project alone.
import { imageIdIn } from '../../kinds/block-storage/volume.js';
import { index, type Inventory } from '../../kinds/inventory.js';
import { ownKeyOf } from '../../kinds/key-manager/references.js';
import { isMadeFor } from '../../kinds/load-balancer/vips.js';
import { balancerOf, monitoredSubnetOf } from '../../kinds/network/port-users.js';
import { looksNovaMade, serversByVolume } from '../../kinds/relations.js';
import type { KindName, Resource } from '../../kinds/resources.js';
import type { Obstacle } from '../../kinds/kind.js';

const KEY_OWNERS = (['volume', 'backup', 'image'] as const).map((kind) => index(kind, (item) => [ownKeyOf(item)]));

/** Whether a link from another of the project's resources claims it. */
export function isLinkedTo(resource: Resource, inventory: Inventory): boolean {
  const isOwn = (other: Resource | undefined): boolean => other?.projectId === resource.projectId;
  switch (resource.kind) {
    case 'port': {
      const [server, balancer] = [inventory.get('server', resource.deviceId), balancerOf(resource, inventory)];
      return (
        (!!server && looksNovaMade(resource, server)) ||
        (balancer?.vipPortId === resource.id && isMadeFor(resource, balancer)) ||
        (resource.name.startsWith('ovn-lb-vip-additional-') && !!balancer) ||
        isOwn(inventory.get('subnet', monitoredSubnetOf(resource)))
      );
    }
    case 'volume':
      return inventory
        .where(serversByVolume, resource.id)
        .some(
          ({ rootVolumeId, volumes }) =>
            rootVolumeId === resource.id && volumes.some((one) => one.id === rootVolumeId && one.goesWithServer),
        );
    case 'snapshot':
      return isOwn(inventory.get('group-snapshot', resource.groupSnapshotId));
    case 'port-forwarding':
      return isOwn(inventory.get('port', resource.portId));
    case 'secret':
      return KEY_OWNERS.some((owners) => inventory.where(owners, resource.id).some(isOwn));
    case 'ptr-record':
      return isOwn(inventory.get('floating-ip', resource.floatingIpId));
    default:
      return false;
  }
}

/** The kinds that `--only` takes in with each of these. */
export const COMES_WITH: Partial<Record<KindName, KindName[]>> = {
  network: ['subnet', 'router-interface', 'route'],
  subnet: ['router-interface', 'route'],
  router: ['router-interface', 'route'],
};

/** What it is a part of. To keep that without it would be to keep an empty shell. */
export function wholesOf(resource: Resource, inventory: Inventory): Resource[] {
  switch (resource.kind) {
    case 'subnet':
      return [inventory.get('network', resource.networkId) ?? []].flat();
    case 'router-interface':
      return resource.subnetIds.flatMap((id) => inventory.get('subnet', id) ?? []);
    case 'route':
      return [inventory.get('router', resource.routerId) ?? []].flat();
    case 'volume-transfer':
      return [inventory.get('volume', resource.volumeId) ?? []].flat();
    default:
      return [];
  }
}

/** Why it serves another project, which we tell from what our own project lacks. */
export function servesOthersBecause(resource: Resource, inventory: Inventory): string | undefined {
  const isForeign = (kind: KindName, id: string | undefined): boolean =>
    !!id && inventory.isListed(kind) && inventory.get(kind, id)?.projectId !== resource.projectId;
  if (resource.kind === 'floating-ip' || resource.kind === 'port-forwarding')
    return isForeign('port', resource.portId) ? `it leads to port ${resource.portId} of another project` : undefined;
  const subnetId =
    resource.kind === 'router-interface' ? resource.subnetIds.find((id) => isForeign('subnet', id)) : undefined;
  return subnetId && `it is on subnet ${subnetId} of another project, which may route through it`;
}

/** What only a person can settle. */
export function obstacleTo(resource: Resource, inventory: Inventory): Obstacle | undefined {
  const unseen = (what: string): string =>
    `${what}, which is not the project's: either it is another's, or it no longer exists`;
  switch (resource.kind) {
    case 'router-interface':
      return inventory.get('router', resource.routerId)
        ? undefined
        : { why: unseen(`it belongs to router ${resource.routerId}`), freeWith: ['router', 'show', resource.routerId] };
    case 'volume': {
      const id = imageIdIn(resource);
      return id && !inventory.get('image', id)
        ? { why: unseen(`it has the data of image ${id}`), freeWith: ['image', 'show', id] }
        : undefined;
    }
    case 'address-group': {
      const byDefault = inventory
        .all('security-group')
        .find(({ name, projectId }) => name === 'default' && projectId === resource.projectId);
      const ruleIds =
        byDefault?.addressGroupRules?.flatMap(({ id, addressGroupId }) => (addressGroupId === resource.id ? id : [])) ??
        [];
      const freeWith = ['security', 'group', 'rule', 'delete', ...ruleIds];
      return ruleIds.length > 0 ? { why: 'a rule of the default security group names it', freeWith } : undefined;
    }
    default:
      return undefined;
  }
}
