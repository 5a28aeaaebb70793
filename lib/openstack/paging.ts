import * as v from 'valibot';
import { CloudError } from './cloud-error.js';

export interface PageQuery {
  marker?: string;
  limit?: string;
}

type Page<Key extends string, Item> = { data?: { [name in Key]: Item[] } };

export interface PagingOptions<Item, Reduced> {
  /** What to keep of each item, so that the rest of a page can be freed before the next. */
  keep?: (item: Item) => Reduced;
  /** Asks for pages of this size, and reads on until one brings nothing new. */
  limit?: number;
  /** Begins after this item, and likewise reads on. */
  after?: string;
}

const LINKS = v.nullish(v.array(v.object({ rel: v.string(), href: v.string() })), []);
const DESIGNATE_LINKS = v.object({ self: v.string(), next: v.optional(v.string()) });

const MAX_RESTARTS = 3;
const MAX_PAGES = 20_000;
const MAX_ITEMS = 1_000_000;

/** Gathers the pages of one listing, and refuses one that is malformed or would never end. */
export class Pages<Item extends { id: string }, Reduced = Item> {
  readonly items = new Map<string, Reduced>();
  private count = 0;
  private restarts = 0;

  constructor(
    private readonly service: string,
    private readonly key: string,
    private readonly keep = (item: Item) => item as unknown as Reduced,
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
export async function allPages<Key extends string, Item extends { id: string }, Reduced = Item>(
  service: string,
  key: Key,
  getPage: (query: PageQuery) => Promise<Page<Key, Item>>,
  { keep, limit, after }: PagingOptions<Item, Reduced> = {},
): Promise<Reduced[]> {
  const pages = new Pages(service, key, keep);
  const markers = new Set<string>();
  const first: PageQuery = limit ? { limit: String(limit) } : {};

  for (let query = after ? { ...first, marker: after } : first; ;) {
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
    const links = linksOf(page, key);
    if (!links) throw pages.fault('has links that cannot be read');
    const next = links.get('next');
    // A service drops items from a full page, which then looks like the last and gets no link. Neutron shows by a
    // `previous` link that it has applied a limit of its own.
    const isPaged = limit || after || links.has('previous');
    if (!next && !(isPaged && hasNews)) return [...pages.items.values()];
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
  const from = async (offset: number) => (await getPage({ offset, limit: 1000 })).data?.[key];
  const isNew = (item: Item) => !pages.items.has(item?.id);
  // Pages overlap by one item. With none in common, or more, the list has shifted, and could slip an item past us.
  // Which item that is says nothing: Barbican shuffles a page after cutting it.
  for (let lastLength = 0; ;) {
    const { size } = pages.items;
    const overlap = Math.min(size, 1);
    // Pages of one item cannot overlap, so that item is asked for again afterwards.
    const fresh = lastLength === 1 ? await from(size) : undefined;
    const page = await from(size - overlap);
    if (!Array.isArray(page)) throw pages.fault('is missing from the answer');
    const news = page.filter(isNew);
    const rest = page.length === 1 && fresh ? fresh : news;
    if (page.length - news.length !== overlap || !rest.every(isNew)) {
      pages.restart();
      lastLength = 0;
    } else if (pages.add(rest)) lastLength = page.length;
    else return [...pages.items.values()];
  }
}

/**
 * The same where an item can count as several towards the offset and the limit, so that pages cannot be lined up. Asked
 * with no limit, such a service gives everything. If a look past the end finds more, it is one that caps its lists.
 */
export async function allAtOnce<Key extends string, Item extends { id: string }>(
  service: string,
  key: Key,
  getPage: (query: { offset?: number; limit?: number }) => Promise<Page<Key, Item>>,
): Promise<Item[]> {
  const pages = new Pages<Item>(service, key);
  const from = async (offset: number) => (await getPage({ offset, limit: 1000 })).data?.[key];
  if (!pages.add((await getPage({})).data?.[key])) return [];
  const { size } = pages.items;
  // Pages of one item cannot overlap, so that item is asked for again afterwards.
  const hasSecond = size === 1 && pages.add(await from(1));
  const end = await from(size - 1);
  return pages.add(end) || hasSecond || end!.length === 0
    ? allOffsets(service, key, getPage)
    : [...pages.items.values()];
}

/** The item that ended the previous page has been deleted meanwhile. */
const isLostMarker = (error: unknown): boolean =>
  error instanceof CloudError && (error.details.status === 400 || error.details.status === 404);

/** The query of each link, by its relation. Glance gives a bare path, and Heat plain `links`. */
function linksOf(page: Record<string, unknown>, key: string): Map<string, URLSearchParams> | undefined {
  const links = page[`${key}_links`] ?? page.links;
  const byRelation = v.is(DESIGNATE_LINKS, links);
  const next = byRelation ? links.next : page.next;
  const given = next ? [{ rel: 'next', href: next }] : byRelation ? [] : links;
  const { success, output } = v.safeParse(LINKS, given);
  return success ? new Map(output.map(({ rel, href }) => [rel, new URLSearchParams(href.split('?')[1])])) : undefined;
}
