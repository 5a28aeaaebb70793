import { byId, deleting, isFound, unlessGone } from '../answers.js';
import type { Kind, Obstacle } from '../kind.js';
import { commonOf, type Resource } from '../resources.js';
import { listManila, service } from './manila.js';

declare module '../resources.js' {
  interface Shapes {
    share: { shareNetworkId: string | undefined; groupId: string | undefined; hasReplicas: boolean };
    'share-snapshot': { shareId: string };
  }
}

/** The microversion from which a share can be in the recycle bin, where the plain list hides it. */
const HAS_RECYCLE_BIN = 69;
const DELETABLE = ['available', 'error', 'inactive'];

/** Manila's other statuses are either a failure, or work in progress. */
const hasFailed = ({ status }: Resource): boolean => status !== 'error' && status.includes('error');

const underWay = (item: Resource): string | undefined =>
  DELETABLE.includes(item.status) || hasFailed(item) || item.status === 'awaiting_transfer'
    ? undefined
    : `Manila shows it as ${item.status}`;

function failure(item: Resource): Obstacle | undefined {
  if (!hasFailed(item)) return undefined;
  const why = `Manila shows it as ${item.status}, and only an administrator can reset that`;
  return { why, freeWith: [...item.kind.split('-'), 'set', '--status', 'error', item.id] };
}

const inManila = { service, milestone: 'waiting-ports-release', data: true, underWay } as const;

export const share: Kind<'share'> = {
  ...inManila,

  async list(cloud) {
    const filters = (await cloud.manilaVersion()) >= HAS_RECYCLE_BIN ? [{}, { is_soft_deleted: true }] : [{}];
    const lists = filters.map((filter) =>
      listManila(cloud, 'shares', (manila, page) => manila.GET('/shares/detail', page), filter),
    );
    const items = new Map((await Promise.all(lists)).flat().map((item) => [item.id, item]));
    return [...items.values()].map((item) => ({
      kind: 'share',
      ...commonOf(item, item.project_id),
      description: item.description ?? '',
      metadata: item.metadata,
      isPublic: item.is_public ?? false,
      shareNetworkId: item.share_network_id ?? undefined,
      groupId: item.share_group_id ?? undefined,
      hasReplicas: item.has_replicas ?? false,
    }));
  },

  exists: async (cloud, { id }) => isFound((await cloud.manila()).GET('/shares/{id}', byId(id))),

  holds: [
    {
      kind: 'share-network',
      ids: ({ shareNetworkId }) => [shareNetworkId],
      how: 'used by',
      freeWith: ({ id }) => ['share', 'delete', id],
    },
  ],

  obstacle(item, view) {
    const { id, status, isPublic, hasReplicas } = item;
    if (view.isDelegated(item)) return undefined;
    if (isPublic)
      return { why: 'it is public, so other projects may use it', freeWith: ['share', 'set', '--public', 'false', id] };
    if (hasReplicas) return { why: 'it has replicas', freeWith: ['share', 'replica', 'list', '--share', id] };
    if (status !== 'awaiting_transfer') return failure(item);
    return {
      why: 'it is awaiting a transfer to another project',
      freeWith: ['share', 'transfer', 'list', '--resource-id', id],
    };
  },

  stamp({ id }, stamp) {
    const request = { ...byId(id), body: { metadata: Object.fromEntries(stamp) } };
    return [async (cloud) => (await cloud.manila()).POST('/shares/{id}/metadata', request)];
  },

  unstamp: ({ id }, stamp) =>
    stamp.map(([key]) => async (cloud) => {
      await unlessGone((await cloud.manila()).DELETE('/shares/{id}/metadata/{key}', { params: { path: { id, key } } }));
    }),

  remove({ id, groupId }) {
    const params = { path: { id }, query: { share_group_id: groupId } };
    return [deleting(async (cloud) => (await cloud.manila()).DELETE('/shares/{id}', { params }))];
  },
};

export const shareSnapshot: Kind<'share-snapshot'> = {
  ...inManila,

  async list(cloud) {
    const items = await listManila(cloud, 'snapshots', (manila, page) => manila.GET('/snapshots/detail', page));
    return items.map((item) => ({
      kind: 'share-snapshot',
      ...commonOf(item, cloud.projectOf(service, item.id, item.project_id)),
      description: item.description ?? '',
      metadata: item.metadata ?? {},
      shareId: item.share_id,
    }));
  },

  exists: async (cloud, { id }) => isFound((await cloud.manila()).GET('/snapshots/{id}', byId(id))),

  holds: [
    {
      kind: 'share',
      ids: ({ shareId }) => [shareId],
      how: 'the source of',
      freeWith: ({ id }) => ['share', 'snapshot', 'delete', id],
    },
  ],

  obstacle: failure,
  remove: ({ id }) => [deleting(async (cloud) => (await cloud.manila()).DELETE('/snapshots/{id}', byId(id)))],
};
