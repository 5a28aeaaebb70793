import { CloudError } from './cloud-error.js';

export interface PageQuery {
  marker?: string;
  limit?: string;
}

const MAX_RESTARTS = 3;
const MAX_PAGES = 20_000;

/**
 * Every item of a listing, or a CloudError: never a part of it.
 *
 * Only the marker and limit are taken from a `next` link. Behind a proxy the link can name a wrong host, and Octavia's
 * drops the filters.
 */
export async function allPages<Key extends string, Item extends { id: string }>(
  service: string,
  key: Key,
  getPage: (query: PageQuery) => Promise<{ data?: { [name in Key]: Item[] } }>,
): Promise<Item[]> {
  const malformed = (problem: string): CloudError => new CloudError(`the list of ${key} ${problem}`, { service });
  const items = new Map<string, Item>();
  const markers = new Set<string>();
  let query: PageQuery = {};
  let restarts = 0;

  while (markers.size < MAX_PAGES) {
    let page;
    try {
      page = (await getPage(query)).data;
    } catch (error) {
      if (query.marker === undefined || !isLostMarker(error)) throw error;
      if (++restarts > MAX_RESTARTS) throw malformed('kept changing between its pages');
      items.clear();
      markers.clear();
      query = {};
      continue;
    }
    if (!page || !Array.isArray(page[key])) throw malformed('is missing from the answer');
    for (const item of page[key]) {
      if (typeof item?.id !== 'string' || item.id === '') throw malformed('has an item with no id');
      items.set(item.id, item);
    }

    const next = nextLink(page, key);
    if (next === undefined) return [...items.values()];
    const marker = next.get('marker');
    if (!marker) throw malformed('has a next link with no marker');
    if (markers.has(marker)) throw malformed('goes round in a circle');
    markers.add(marker);
    query = { marker, limit: next.get('limit') ?? undefined };
  }
  throw malformed(`has more than ${MAX_PAGES} pages`);
}

/** The same for a list that has no links and is silently capped: it is read until a page brings nothing new. */
export async function allOffsets<Key extends string, Item extends { id: string }>(
  service: string,
  key: Key,
  getPage: (query: { offset: number; limit: number }) => Promise<{ data?: { [name in Key]: Item[] } }>,
): Promise<Item[]> {
  const items = new Map<string, Item>();
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const offset = items.size;
    const page = (await getPage({ offset, limit: 1000 })).data?.[key];
    if (!Array.isArray(page)) throw new CloudError(`the list of ${key} is missing from the answer`, { service });
    for (const item of page) items.set(item.id, item);
    if (items.size === offset) return [...items.values()];
  }
  throw new CloudError(`the list of ${key} has more than ${MAX_PAGES} pages`, { service });
}

/** The item that ended the previous page has been deleted meanwhile. */
const isLostMarker = (error: unknown): boolean =>
  error instanceof CloudError && (error.details.status === 400 || error.details.status === 404);

function nextLink(page: Record<string, unknown>, key: string): URLSearchParams | undefined {
  // Glance gives a bare path, and Heat plain `links`.
  if (typeof page.next === 'string') return new URLSearchParams(page.next.split('?')[1]);
  const links = (page[`${key}_links`] ?? page.links) as { rel?: string; href?: string }[] | undefined;
  const next = links?.find((link) => link.rel === 'next');
  return next && new URLSearchParams(next.href?.split('?')[1]);
}
