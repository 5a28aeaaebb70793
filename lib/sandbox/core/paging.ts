import type { Call } from './service.js';
import type { Row } from './table.js';

/** The size of this page: what was asked for, within the cloud's cap. */
export function pageLimit({ cloud, query }: Call, defaultCap: number): number {
  const asked = Number(query.get('limit'));
  return Math.min(asked > 0 ? asked : Infinity, cloud.options.pageSize ?? defaultCap);
}

export function takePage<T>(rows: Iterable<T>, limit: number, wanted: (row: T) => boolean): T[] {
  const page: T[] = [];
  for (const row of rows) if (wanted(row) && page.push(row) >= limit) break;
  return page;
}

/** The request's own URL with some parameters replaced or dropped. */
export function linkWith({ url }: Call, rel: string, change: Record<string, string | undefined>) {
  const target = new URL(url);
  for (const [name, value] of Object.entries(change)) {
    target.searchParams.delete(name);
    if (value !== undefined) target.searchParams.append(name, value);
  }
  return { rel, href: target.href };
}

/** A list as Nova and Cinder answer it: any full page has a next link, even the last. */
export function linkedPage<T extends Row>(
  call: Call,
  plural: string,
  rows: Iterable<T>,
  wanted: (row: T) => boolean,
  view: (row: T) => object,
) {
  const limit = pageLimit(call, 1000);
  const page = takePage(rows, limit, wanted);
  const links = page.length >= limit && { [`${plural}_links`]: [linkWith(call, 'next', { marker: page.at(-1)?.id })] };
  return { [plural]: page.map(view), ...links };
}

/** A page of a list that has no links, and is cut short without a word. */
export function offsetPage<T>(call: Call, rows: T[]): T[] {
  const offset = Number(call.query.get('offset'));
  return rows.slice(offset, offset + pageLimit(call, 1000));
}
