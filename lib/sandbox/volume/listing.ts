import type { Cloud, Metadata } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { linkedPage } from '../core/paging.js';
import { ok, type Call, type Reply, type Routes } from '../core/service.js';
import type { Table } from '../core/table.js';
import { finder, isTrue, type Owned } from './store.js';

export interface Listing<T extends Owned> {
  plural: string;
  table: Table<T>;
  find: (call: Call, id: string) => T;
  view: (row: T) => object;
}

const NOT_FILTERS = ['limit', 'marker', 'offset', 'sort', 'sort_key', 'sort_dir', 'all_tenants', 'with_count'];
const FILTERS = ['name', 'status', 'volume_id', 'metadata'];

function matches(row: Owned & { metadata?: Metadata }, name: string, value: string): boolean {
  if (name !== 'metadata') return row[(name === 'project_id' ? 'projectId' : name) as keyof Owned] === value;
  // The filter is a Python literal, of which JSON and its single-quoted twin are the usual forms.
  const wanted = JSON.parse(value.replaceAll("'", '"')) as Metadata;
  return Object.entries(wanted).every(([key, text]) => row.metadata?.[key] === text);
}

/** Newest first, and the caller's own project unless an administrator asks for all. */
export function list<T extends Owned>(call: Call, { plural, table, find, view }: Listing<T>): Reply {
  const { cloud, caller, query } = call;
  const asked = cloud.options.ignoreFilters ? [] : [...query].filter(([name]) => !NOT_FILTERS.includes(name));
  const known = caller.admin ? [...FILTERS, 'project_id'] : FILTERS;
  const unknown = asked.map(([name]) => name).filter((name) => !known.includes(name));
  if (unknown.length > 0 && call.version >= 31) {
    throw fault(400, `Invalid filters ${unknown.join(',')} are found in query options.`);
  }
  const active = asked.filter(([name]) => !unknown.includes(name));
  const everyone = caller.admin && isTrue(query.get('all_tenants'));
  const wanted = (row: T) =>
    (everyone || row.projectId === caller.projectId) && active.every(([name, value]) => matches(row, name, value));

  const marker = query.get('marker');
  const volumeId = active.find(([name]) => name === 'volume_id')?.[1];
  const rows =
    volumeId && !marker
      ? table.where('volume', volumeId).reverse()
      : table.walk('older', marker ? find(call, marker) : undefined);
  return ok(linkedPage(call, plural, rows, wanted, view));
}

/** The list and the single item of a kind whose project only an administrator is shown, under `projectField`. */
export function readRoutes<T extends Owned>(
  path: string,
  key: string,
  table: (cloud: Cloud) => Table<T>,
  projectField: string,
) {
  const find = finder(table, (id) => `${id} could not be found.`);
  const view = ({ caller }: Call, { projectId, ...row }: T) => ({
    ...row,
    ...(caller.admin && { [projectField]: projectId }),
  });
  const routes: Routes = {
    [`GET ${path}/detail`]: (call) =>
      list(call, { plural: `${key}s`, table: table(call.cloud), find, view: (row) => view(call, row) }),
    [`GET ${path}/:id`]: (call, id) => ok({ [key]: view(call, find(call, id)) }),
  };
  return { find, routes };
}
