import { append } from '../../maps.js';
import type { Cloud } from '../../openstack/cloud.js';
import { allPages, type PageQuery } from '../../openstack/paging.js';
import { idInReference } from '../key-manager/references.js';

/** By load balancer, the secrets and secret containers that its listeners and pools use. */
export async function certificatesByBalancer(cloud: Cloud): Promise<Map<string, string[]>> {
  const request = (page: PageQuery) => ({ params: { query: { ...cloud.projectFilter, ...page } } });
  const users = await Promise.all([
    allPages('load-balancer', 'listeners', (page) => cloud.loadBalancer.GET('/v2/lbaas/listeners', request(page))),
    allPages('load-balancer', 'pools', (page) => cloud.loadBalancer.GET('/v2/lbaas/pools', request(page))),
  ]);
  const certificates = new Map<string, string[]>();
  for (const { loadbalancers, ...fields } of users.flat()) {
    const references = Object.entries(fields).flatMap(([key, value]) => (/_container_refs?$/.test(key) && value) || []);
    for (const { id } of loadbalancers) for (const one of references) append(certificates, id, idInReference(one));
  }
  return certificates;
}
