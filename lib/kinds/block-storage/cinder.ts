import type { Cloud } from '../../openstack/cloud.js';
import { allPages, type PageQuery } from '../../openstack/paging.js';
import { byId, isFound, peekAtEach, unlessGone } from '../answers.js';
import type { Hold, Kind, Obstacle, View, Write } from '../kind.js';
import { volumesBySource } from '../relations.js';
import type { Resource, ResourceOf } from '../resources.js';

type Stored = ResourceOf<'volume' | 'snapshot'>;

type CinderGet<Key extends string, Item> = (
  cinder: Awaited<ReturnType<Cloud['cinder']>>,
  request: { params: { query: PageQuery } },
) => Promise<{ data?: { [name in Key]: Item[] } }>;

export async function listCinder<Key extends string, Item extends { id: string }>(
  cloud: Cloud,
  key: Key,
  get: CinderGet<Key, Item>,
): Promise<Item[]> {
  const cinder = await cloud.cinder();
  return allPages('block-storage', key, (page) =>
    get(cinder, { params: { query: { ...cloud.tenantsFilter, ...page } } }),
  );
}

export const busyIn =
  (statuses: readonly string[]) =>
  ({ status }: { status: string }): string | undefined =>
    statuses.includes(status) ? `Cinder shows it as ${status}` : undefined;

/**
 * A back end that makes copy-on-write clones accepts the deletion of their source, and then makes it available again.
 * No API says which back end does, so only that tells.
 */
export const holdsOfClones = (source: Resource, view: View): Hold[] =>
  view.inventory
    .where(volumesBySource, source.id)
    .filter(({ status }) => status === 'creating' || view.hasOutlivedDeletion(source))
    .map((by) => ({ by, how: 'the source of' }));

export const setMetadata =
  ({ kind, id }: Stored, metadata: Record<string, string>): Write =>
  (cloud) =>
    cloud.blockStorage.POST(`/${kind}s/{id}/metadata`, { ...byId(id), body: { metadata } });

export function failedDeletion({ kind, id, status }: Resource): Obstacle | undefined {
  if (status !== 'error_deleting') return undefined;
  return {
    why: 'Cinder failed to delete it (error_deleting), and only an administrator can reset that',
    freeWith: [...(kind === 'volume' ? ['volume'] : ['volume', kind]), 'set', '--state', 'error', id],
  };
}

/** What volumes and snapshots have in common. */
export const inCinder = {
  service: 'block-storage',
  milestone: 'waiting-ports-release',
  data: true,
  exists: (cloud, { kind, id }) => isFound(cloud.blockStorage.GET(`/${kind}s/{id}`, byId(id))),
  peek: peekAtEach<Stored>(async (cloud, { kind, id, status }) => {
    const { data } = await cloud.blockStorage.GET(`/${kind}s/{id}`, byId(id));
    return data![kind]?.status === status;
  }),
  obstacle: failedDeletion,
  stamp: (item, stamp) => [setMetadata(item, Object.fromEntries(stamp))],
  unstamp: ({ kind, id }, stamp) =>
    stamp.map(
      ([key]): Write =>
        (cloud) =>
          unlessGone(cloud.blockStorage.DELETE(`/${kind}s/{id}/metadata/{key}`, { params: { path: { id, key } } })),
    ),
} satisfies Partial<Kind<'volume' | 'snapshot'>>;
