import type { Cloud } from '../../openstack/cloud.js';
import { allPages } from '../../openstack/paging.js';
import { unlessGone } from '../answers.js';
import { index, type Inventory } from '../inventory.js';
import type { ListContext } from '../kind.js';
import { parseTime, type LoadBalancer, type Port } from '../resources.js';

export interface Member {
  subnetId: string | undefined;
  address: string;
  createdAt: number | undefined;
}

const portsByAddress = index('port', ({ subnetIds, addresses = [] }) =>
  addresses.map((address, at) => `${subnetIds[at]} ${address}`),
);

export const portAt = (subnetId: string | undefined, address: string, inventory: Inventory): Port | undefined =>
  inventory.where(portsByAddress, `${subnetId} ${address}`)[0];

/** An address is reused, so a port that is newer than the member is not the one that was meant. */
export function portOf({ subnetId, address, createdAt }: Member, inventory: Inventory): Port | undefined {
  const port = portAt(subnetId, address, inventory);
  return (port?.createdAt ?? Infinity) <= (createdAt ?? 0) ? port : undefined;
}

async function membersOf(cloud: Cloud, poolIds: readonly string[], vipSubnetId: string | undefined): Promise<Member[]> {
  const reading = poolIds.map((id) =>
    unlessGone(
      allPages('load-balancer', 'members', (query) =>
        cloud.loadBalancer.GET('/v2/lbaas/pools/{id}/members', { params: { path: { id }, query } }),
      ),
    ),
  );
  return (await Promise.all(reading))
    .flatMap((members) => members ?? [])
    .map(({ subnet_id: subnetId, address, created_at: created }) => ({
      subnetId: subnetId ?? vipSubnetId,
      address,
      createdAt: parseTime(created),
    }));
}

/** Each pool takes a request. So members are read once, and again only to prove that a balancer is not ours. */
export async function withMembers(
  cloud: Cloud,
  balancer: LoadBalancer,
  poolIds: readonly string[],
  { previous, thorough, isClaimed, needsMembers }: ListContext,
): Promise<LoadBalancer> {
  if (!needsMembers?.(balancer)) return balancer;
  const known = previous.get('load-balancer', balancer.id)?.members;
  const isSettled = known && (!thorough || isClaimed?.(balancer));
  return { ...balancer, members: isSettled ? known : await membersOf(cloud, poolIds, balancer.vipSubnetId) };
}
