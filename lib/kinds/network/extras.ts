import type { components, paths } from '../../openstack/api/network.generated.js';
import type { Cloud } from '../../openstack/cloud.js';
import { allPages, type PageQuery } from '../../openstack/paging.js';
import { byId, deleting, isFound } from '../answers.js';
import type { Kind } from '../kind.js';
import type { Common, KindName, Resource, Shapes } from '../resources.js';
import { confirmNeutronShows } from '../witnesses.js';
import { basicsOf, ownIn } from './neutron.js';

/** The collections that most clouds lack, and the extension that brings each. None has revisions that we rely on. */
const EXTRAS = {
  'rbac-policies': 'rbac-policies',
  'address-groups': 'address-group',
  'address-scopes': 'address-scope',
  'qos/policies': 'qos',
  'vpn/vpnservices': 'vpnaas',
  'vpn/ipsec-site-connections': 'vpnaas',
  'vpn/endpoint-groups': 'vpn-endpoint-groups',
  'vpn/ikepolicies': 'vpnaas',
  'vpn/ipsecpolicies': 'vpnaas',
  'fwaas/firewall_groups': 'fwaas_v2',
  'fwaas/firewall_policies': 'fwaas_v2',
  'fwaas/firewall_rules': 'fwaas_v2',
};

type Extra = keyof typeof EXTRAS;
type Body<Name extends Extra> = paths[`/v2.0/${Name}`]['get']['responses'][200]['content']['application/json'];
type ItemOf<Name extends Extra> = Body<Name>[keyof Body<Name>] extends (infer Item)[]
  ? Item & components['schemas']['Basic']
  : never;

/** A kind that is one of those collections. */
export function extraKind<Name extends KindName, In extends Extra>(
  kind: Name,
  collection: In,
  shapeOf: (item: ItemOf<In>) => Shapes[Name] & Partial<Common>,
  { ofEveryProject = false } = {},
): Pick<Kind, 'service' | 'milestone' | 'list' | 'exists' | 'remove'> {
  const path: `/v2.0/${Extra}` = `/v2.0/${collection}`;
  const key = collection.replace(/^.*\//, '').replaceAll('-', '_');

  async function list(cloud: Cloud): Promise<Resource[]> {
    if (!(await cloud.networkExtensions()).has(EXTRAS[collection])) return [];
    const getPage = (page: PageQuery) =>
      cloud.network.GET(path, { params: { query: { ...(!ofEveryProject && ownIn(cloud)), ...page } } }) as Promise<{
        data?: Record<string, ItemOf<In>[]>;
      }>;
    const keep = (item: ItemOf<In>) => ({ kind, ...basicsOf(item), ...shapeOf(item) }) as Resource;
    return (await Promise.all([allPages('network', key, getPage, { keep }), confirmNeutronShows(cloud)]))[0];
  }

  return {
    service: 'network',
    milestone: 'deleting-networks',
    list,
    exists: (cloud, { id }) => isFound(cloud.network.GET(`${path}/{id}`, byId(id))),
    remove: ({ id }) => [deleting((cloud) => cloud.network.DELETE(`${path}/{id}`, byId(id)))],
  };
}
