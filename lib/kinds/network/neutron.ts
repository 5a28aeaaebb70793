import { chunks } from '../../maps.js';
import type { components, paths } from '../../openstack/api/network.generated.js';
import { CloudError } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import { allPages, type PageQuery } from '../../openstack/paging.js';
import { deleting, isFound, isNotFound, unlessGone } from '../answers.js';
import type { Kind, Peek, Step, Write } from '../kind.js';
import { commonOf, type Common, type KindName, type Resource, type Shapes } from '../resources.js';
import { asTags } from '../stamps.js';
import { confirmNeutronShows, unlessAbsent } from '../witnesses.js';

export const COMMON_FIELDS = [
  'id',
  'name',
  'status',
  'project_id',
  'tenant_id',
  'tags',
  'created_at',
  'description',
  'revision_number',
];

/** The fewest with which a network passes its check. */
export const NETWORK_FIELDS = [...COMMON_FIELDS, 'shared', 'router:external', 'subnets'];

export function basicsOf(item: components['schemas']['Common']): Omit<Common, 'kind'> {
  const projectId = item.project_id ?? item.tenant_id;
  // Reading such an item as foreign could end in a false "done".
  if (projectId === undefined) throw new CloudError(`${item.id} is listed with no project`, { service: 'network' });
  // Only a cloud without the extension leaves out tags, descriptions or times.
  const { tags = [], description, revision_number: revision } = item;
  const basics = Object.assign(commonOf(item, projectId), { tags, description: description ?? '', revision });
  return item.qos_policy_id ? Object.assign(basics, { qosPolicyId: item.qos_policy_id }) : basics;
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
  filter?: { id?: string[]; network_id?: string[]; device_id?: string[]; project_id?: string[] };
  fields?: string[];
  limit?: number;
}

const PAGE = 1000;

export const ownIn = (cloud: Cloud): { project_id?: string[] } =>
  cloud.isEverywhere ? {} : { project_id: [cloud.projectId] };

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
  const query = { ...(filter ?? ownIn(cloud)), fields };
  const path: `/v2.0/${Collection}` = `/v2.0/${collection}`;
  const getPage = (page: PageQuery) =>
    cloud.network.GET(path, { params: { query: { ...query, ...page } } }) as Promise<{
      data?: Record<string, ItemOf<Name>[]>;
    }>;
  const listing = allPages('network', collection.replace('-', '_'), getPage, { keep, limit });
  const [items] = await Promise.all([
    unlessAbsent(cloud, COLLECTIONS[collection], listing),
    confirmNeutronShows(cloud),
  ]);
  return items ?? [];
}

/** Makes Neutron refuse the write if anyone has changed the item since we judged it free. */
export const unchangedSince = (revision: number | undefined): { 'If-Match'?: string } =>
  revision === undefined ? {} : { 'If-Match': `revision_number=${revision}` };

export const existsIn =
  (collection: Collection | 'security-group-rules'): Kind['exists'] =>
  (cloud, { id }) =>
    isFound(cloud.network.GET('/v2.0/{collection}/{id}', { params: { path: { collection, id } } }));

/** Keeps a URL under the usual limit of 8 KiB. */
export const IDS_A_REQUEST = 100;

const peekIn =
  (collection: Collection): Peek<Resource> =>
  async (cloud, items, mostRequests) => {
    const batches = chunks(items, IDS_A_REQUEST);
    if (batches.length > mostRequests || items.some(({ revision }) => revision === undefined)) return undefined;
    const asking = batches.map(async (batch) => {
      const query = { id: batch.map(({ id }) => id), fields: ['id', 'revision_number'] };
      const { data } = await cloud.network.GET('/v2.0/{collection}', { params: { path: { collection }, query } });
      const now = new Map(data![collection.replace('-', '_')]?.map((item) => [item.id, item.revision_number]));
      return batch.filter(({ id, revision }) => now.get(id) !== revision);
    });
    return (await Promise.all(asking)).flat().length;
  };

const TAG = '/v2.0/{collection}/{id}/tags/{tag}';

const untag =
  (collection: Collection, id: string, tag: string): Write =>
  (cloud) =>
    unlessGone(cloud.network.DELETE(TAG, { params: { path: { collection, id, tag } } }));

export const untagging = (collection: Collection, { id }: Resource, tag: string): Step => ({
  does: `take the tag ${tag} off it`,
  send: untag(collection, id, tag),
});

export function deletion(collection: Collection, { id, revision }: Pick<Resource, 'id' | 'revision'>): Step {
  const params = { path: { id }, header: unchangedSince(revision) };
  return deleting((cloud) => cloud.network.DELETE(`/v2.0/${collection}/{id}`, { params }));
}

/** What every kind has that is a collection of Neutron's. */
export const inCollection = (
  collection: Collection,
): Pick<Kind, 'service' | 'exists' | 'peek' | 'checksRevision' | 'stamp' | 'unstamp' | 'remove'> => ({
  service: 'network',
  exists: existsIn(collection),
  peek: peekIn(collection),
  checksRevision: true,
  stamp: ({ id }, stamp) =>
    asTags(stamp).map((tag) => async (cloud) => {
      try {
        await cloud.network.PUT(TAG, { params: { path: { collection, id, tag } } });
      } catch (error) {
        const untaggable = isNotFound(error) && !(await cloud.networkExtensions()).has('standard-attr-tag');
        throw untaggable ? new Error('this Neutron does not support tags') : error;
      }
    }),
  unstamp: ({ id }, stamp) => asTags(stamp).map((tag) => untag(collection, id, tag)),
  remove: (item) => [deletion(collection, item)],
});

/** The same with its listing, where each item of the collection is one resource. */
export const neutronKind = <Name extends KindName, In extends Collection>(
  kind: Name,
  collection: In,
  shapeOf: (item: ItemOf<In>) => Shapes[Name] & Partial<Common>,
) => ({
  ...inCollection(collection),
  list: (cloud: Cloud) =>
    listNeutron(cloud, collection, (item) => ({ kind, ...basicsOf(item), ...shapeOf(item) }) as Resource),
});
