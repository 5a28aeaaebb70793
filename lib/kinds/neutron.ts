import type { components, paths } from '../openstack/api/network.generated.js';
import { CloudError } from '../openstack/cloud-error.js';
import type { Cloud } from '../openstack/cloud.js';
import { allPages, type PageQuery } from '../openstack/paging.js';
import { isNotFound, unlessGone } from './answers.js';
import type { Kind, Step } from './kind.js';
import { describe, parseTime, type Resource } from './resources.js';

export const COMMON_FIELDS = ['id', 'name', 'status', 'project_id', 'tenant_id', 'tags', 'created_at', 'description'];

type Basics = Pick<
  Resource,
  'id' | 'name' | 'projectId' | 'status' | 'createdAt' | 'description' | 'tags' | 'metadata'
>;

export function basicsOf(item: components['schemas']['Common']): Basics {
  const projectId = item.project_id ?? item.tenant_id;
  // Reading such an item as foreign could end in a false "done".
  if (projectId === undefined) throw new CloudError(`${item.id} is listed with no project`, { service: 'network' });
  const { id, name, status = '', tags = [] } = item;
  return {
    id,
    name: name ?? '',
    projectId,
    status,
    createdAt: parseTime(item.created_at),
    description: item.description ?? '',
    tags,
    metadata: {},
  };
}

/** Each collection, and the extension that brings it. */
const COLLECTIONS = {
  networks: undefined,
  subnets: undefined,
  ports: undefined,
  subnetpools: 'subnet_allocation',
  routers: 'router',
  floatingips: 'router',
  trunks: 'trunk',
  'security-groups': 'security-group',
};

type Collection = keyof typeof COLLECTIONS;
type Body<Name extends Collection> = paths[`/v2.0/${Name}`]['get']['responses'][200]['content']['application/json'];
type ItemOf<Name extends Collection> = Body<Name>[keyof Body<Name>] extends (infer Item)[]
  ? Item & { id: string }
  : never;

interface Listing {
  /** The project's own, unless this says otherwise. */
  filter?: { network_id: string[] };
  fields?: string[];
  limit?: number | undefined;
}

const PAGE = 1000;

/**
 * Unasked, Neutron sends a list in one piece, which for a long one takes much memory. Paging costs one more
 * request, so a list that was short last time goes without.
 */
export const limitFor = (lastLength: number | undefined): number | undefined =>
  lastLength !== undefined && lastLength < PAGE ? undefined : PAGE;

export async function listNeutron<Name extends Collection, Kept>(
  cloud: Cloud,
  collection: Name,
  keep: (item: ItemOf<Name>) => Kept,
  { filter, fields, limit }: Listing = {},
): Promise<Kept[]> {
  const query = { ...(filter ?? { project_id: cloud.projectId }), fields };
  const path: `/v2.0/${Collection}` = `/v2.0/${collection}`;
  const getPage = (page: PageQuery) =>
    cloud.network.GET(path, { params: { query: { ...query, ...page } } }) as Promise<{
      data?: Record<string, ItemOf<Name>[]>;
    }>;
  try {
    return await allPages('network', collection.replace('-', '_'), getPage, { keep, limit });
  } catch (error) {
    // A 404 means an empty list only if Neutron confirms that it lacks the extension.
    const extension = COLLECTIONS[collection];
    if (extension && isNotFound(error) && !(await cloud.networkExtensions()).has(extension)) return [];
    throw error;
  }
}

/** Makes Neutron refuse the write if anyone has changed the item since we judged it free. */
export const unchangedSince = (revision: number | undefined): { 'If-Match'?: string } =>
  revision === undefined ? {} : { 'If-Match': `revision_number=${revision}` };

type Tagged = 'ports' | 'floatingips' | 'security-groups' | 'networks';

export const untag = (collection: Tagged, item: Resource, tag: string, does = `take the tag ${tag} off it`): Step => ({
  does,
  send: (cloud) =>
    unlessGone(cloud.network.DELETE(`/v2.0/${collection}/{id}/tags/{tag}`, { params: { path: { id: item.id, tag } } })),
});

export const deletion = (
  collection: 'security-groups' | 'networks' | 'subnets' | 'subnetpools' | 'routers',
  { id }: Resource,
): Step[] => [
  {
    does: 'delete it',
    send: (cloud) => unlessGone(cloud.network.DELETE(`/v2.0/${collection}/{id}`, { params: { path: { id } } })),
  },
];

export const stampsAsTags = (collection: Tagged): Pick<Kind, 'stamp' | 'unstamp'> => ({
  stamp: (item, key, value) => ({
    does: `stamp ${describe(item)}`,
    async send(cloud) {
      const params = { path: { id: item.id, tag: `${key}=${value}` } };
      try {
        await cloud.network.PUT(`/v2.0/${collection}/{id}/tags/{tag}`, { params });
      } catch (error) {
        const untaggable = isNotFound(error) && !(await cloud.networkExtensions()).has('standard-attr-tag');
        throw untaggable ? new Error('this Neutron does not support tags') : error;
      }
    },
  }),
  unstamp: (item, key, value) => untag(collection, item, `${key}=${value}`, `take the stamp off ${describe(item)}`),
});
