import type { Cloud } from '../../openstack/cloud.js';
import { allPages } from '../../openstack/paging.js';
import { byId, deleting, unlessGone } from '../answers.js';
import type { Kind, Link } from '../kind.js';
import { describe, commonOf, type LoadBalancer } from '../resources.js';
import { asTags } from '../stamps.js';
import { certificatesByBalancer } from './certificates.js';
import { withMembers, type Member } from './members.js';
import { isMadeFor, vipPortsOf } from './vips.js';

declare module '../resources.js' {
  interface Shapes {
    'load-balancer': {
      vipPortId: string | undefined;
      vipSubnetId: string | undefined;
      additionalVips: readonly { subnetId: string; address: string }[];
      /** Only where the run has asked for them. */
      members?: readonly Member[];
    };
  }
}

const ONE = '/v2/lbaas/loadbalancers/{id}';

/** Octavia can only replace all the tags, so they are read again first. */
async function retag(cloud: Cloud, id: string, edit: (tags: string[]) => string[]): Promise<void> {
  const { tags } = (await cloud.loadBalancer.GET(ONE, byId(id))).data!.loadbalancer;
  if (tags === undefined) throw new Error('this Octavia does not support tags');
  await cloud.loadBalancer.PUT(ONE, { ...byId(id), body: { loadbalancer: { tags: edit(tags ?? []) } } });
}

export const loadBalancer: Kind<'load-balancer'> = {
  service: 'load-balancer',
  milestone: 'deleting-instances',

  async list(cloud, context) {
    const { scope } = context;
    const items = await allPages('load-balancer', 'loadbalancers', (page) =>
      cloud.loadBalancer.GET('/v2/lbaas/loadbalancers', {
        params: { query: { ...cloud.projectFilter, ...page } },
      }),
    );
    const certificates =
      scope.has('secret-container') && items.length > 0 ? await certificatesByBalancer(cloud) : undefined;
    const reading = items
      .filter((item) => item.provisioning_status !== 'DELETED')
      .map((item) => {
        const balancer: LoadBalancer = {
          kind: 'load-balancer',
          ...commonOf(item, item.project_id),
          description: item.description ?? '',
          status: item.provisioning_status,
          tags: item.tags ?? [],
          secretIds: certificates?.get(item.id),
          vipPortId: item.vip_port_id ?? undefined,
          vipSubnetId: item.vip_subnet_id ?? undefined,
          additionalVips: (item.additional_vips ?? []).flatMap(({ subnet_id: subnetId, ip_address: address }) =>
            subnetId && address ? { subnetId, address } : [],
          ),
        };
        return withMembers(
          cloud,
          balancer,
          (item.pools ?? []).map(({ id }) => id),
          context,
        );
      });
    return Promise.all(reading);
  },

  async exists(cloud, { id }) {
    const answer = await unlessGone(cloud.loadBalancer.GET(ONE, byId(id)));
    return !!answer && answer.data!.loadbalancer.provisioning_status !== 'DELETED';
  },

  stamp: ({ id }, stamp) => [(cloud) => retag(cloud, id, (tags) => [...new Set([...tags, ...asTags(stamp)])])],
  unstamp: ({ id }, stamp) => [
    (cloud) => retag(cloud, id, (tags) => tags.filter((tag) => !asTags(stamp).includes(tag))),
  ],

  reads: ['port', 'floating-ip'],

  links: (item, { inventory }) =>
    vipPortsOf(item, inventory).map((to): Link =>
      isMadeFor(to, item)
        ? { to, action: 'delete', reason: `Octavia made it for ${describe(item)}`, implicit: true }
        : { to, action: 'keep', reason: `not marked for this owner; it was only lent to ${describe(item)}` },
    ),

  // Octavia cannot be told to spare a port that it has made.
  neededBy: (item, { inventory }) => vipPortsOf(item, inventory).filter((port) => isMadeFor(port, item)),

  // Octavia refuses every change until a pending one ends, and only an administrator can end one that is stuck.
  underWay: ({ status }) => (status.startsWith('PENDING_') ? `Octavia shows it as ${status}` : undefined),
  fault: ({ status }) => (status === 'ERROR' ? 'Octavia left it in ERROR' : undefined),

  remove({ id }) {
    const params = { path: { id }, query: { cascade: true } };
    return [deleting((cloud) => cloud.loadBalancer.DELETE(ONE, { params }))];
  },
};
