import { CloudError } from './cloud-error.js';

export interface PageQuery {
  marker?: string;
  limit?: string;
}

type Page<Key extends string, Item> = { data?: { [name in Key]: Item[] } };

export interface PagingOptions<Item, Kept> {
  /** What to keep of each item, so that the rest of a page can be freed before the next. */
  keep?: (item: Item) => Kept;
  /** Asks for pages of this size, from a service that would otherwise answer in one piece. */
  limit?: number | undefined;
}

const MAX_RESTARTS = 3;
const MAX_PAGES = 20_000;
const MAX_ITEMS = 1_000_000;

/** Gathers the pages of one listing, and refuses one that is malformed or would never end. */
export class Pages<Item extends { id: string }, Kept = Item> {
  readonly items = new Map<string, Kept>();
  private count = 0;
  private restarts = 0;

  constructor(
    private readonly service: string,
    private readonly key: string,
    private readonly keep = (item: Item) => item as unknown as Kept,
  ) {}

  fault(problem: string): CloudError {
    return new CloudError(`the list of ${this.key} ${problem}`, { service: this.service });
  }

  /** Says whether the page brought anything new. */
  add(page: readonly Item[] | undefined): boolean {
    if (!Array.isArray(page)) throw this.fault('is missing from the answer');
    const known = this.items.size;
    for (const item of page as Item[]) {
      if (typeof item?.id !== 'string' || item.id === '') throw this.fault('has an item with no id');
      this.items.set(item.id, this.keep(item));
    }
    if (++this.count > MAX_PAGES) throw this.fault(`has more than ${MAX_PAGES} pages`);
    if (this.items.size > MAX_ITEMS) throw this.fault(`has more than ${MAX_ITEMS} items`);
    return this.items.size > known;
  }

  restart(): void {
    if (++this.restarts > MAX_RESTARTS) throw this.fault('kept changing between its pages');
    this.items.clear();
    this.count = 0;
  }
}

/**
 * Every item of a listing, or a CloudError: never a part of it.
 *
 * Only the marker and limit are taken from a `next` link. Behind a proxy the link can name a wrong host, and Octavia's
 * drops the filters.
 */
export async function allPages<Key extends string, Item extends { id: string }, Kept = Item>(
  service: string,
  key: Key,
  getPage: (query: PageQuery) => Promise<Page<Key, Item>>,
  { keep, limit }: PagingOptions<Item, Kept> = {},
): Promise<Kept[]> {
  const pages = new Pages(service, key, keep);
  const markers = new Set<string>();
  const first: PageQuery = limit ? { limit: String(limit) } : {};

  for (let query = first; ;) {
    let page;
    try {
      page = (await getPage(query)).data;
    } catch (error) {
      if (query.marker === undefined || !isLostMarker(error)) throw error;
      pages.restart();
      markers.clear();
      query = first;
      continue;
    }
    if (!page) throw pages.fault('is missing from the answer');
    const hasNews = pages.add(page[key]);
    const next = nextLink(page, key);
    // Neutron limits rows, not items: a shared group or a migrating port shortens a page, which then has no link.
    if (!next && !(limit && hasNews)) return [...pages.items.values()];
    const marker = next ? next.get('marker') : page[key].at(-1)!.id;
    if (!marker) throw pages.fault('has a next link with no marker');
    if (markers.has(marker)) throw pages.fault('goes round in a circle');
    markers.add(marker);
    query = { marker, limit: next?.get('limit') ?? first.limit };
  }
}

/** The same for a list that has no links and is silently capped: it is read until a page brings nothing new. */
export async function allOffsets<Key extends string, Item extends { id: string }>(
  service: string,
  key: Key,
  getPage: (query: { offset: number; limit: number }) => Promise<Page<Key, Item>>,
): Promise<Item[]> {
  const pages = new Pages<Item>(service, key);
  // Pages overlap by one item. If that one has moved, the list has shifted, and could slip another item past us.
  let overlap: string | undefined;
  for (;;) {
    const page = (await getPage({ offset: pages.items.size - (overlap ? 1 : 0), limit: 1000 })).data?.[key];
    if (overlap && Array.isArray(page) && page[0]?.id !== overlap) {
      pages.restart();
      overlap = undefined;
    } else if (pages.add(page)) overlap = page!.length > 1 ? page!.at(-1)!.id : undefined;
    else return [...pages.items.values()];
  }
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
