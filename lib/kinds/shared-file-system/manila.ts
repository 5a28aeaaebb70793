import type { Cloud } from '../../openstack/cloud.js';
import { allAtOnce } from '../../openstack/paging.js';

export const service = 'shared-file-system';

type ManilaGet<Key extends string, Item> = (
  manila: Awaited<ReturnType<Cloud['manila']>>,
  request: { params: { query: object } },
) => Promise<{ data?: { [name in Key]: Item[] } }>;

export async function listManila<Key extends string, Item extends { id: string }>(
  cloud: Cloud,
  key: Key,
  get: ManilaGet<Key, Item>,
  filter: { is_soft_deleted?: boolean } = {},
): Promise<Item[]> {
  const manila = await cloud.manila();
  // Manila counts a share or a snapshot once for each of its replicas.
  return allAtOnce(service, key, (page) =>
    get(manila, { params: { query: { ...cloud.tenantsFilter, ...filter, ...page } } }),
  );
}
