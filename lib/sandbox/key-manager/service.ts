import { randomUUID } from 'node:crypto';
import { defineTable, type Cloud, type Metadata } from '../core/cloud.js';
import { noContent, ok, Refusal, type Call, type Routes, type Service } from '../core/service.js';

type Row = { id: string; projectId: string; collection: string; metadata: Metadata; shown: object };

const rows = defineTable<Row>({ list: ({ projectId, collection }) => `${projectId} ${collection}` });
/** Barbican gives no more in a page. */
const PAGE = 100;

const refuse = (code: number, description: string) => new Refusal({ status: code, body: { code, description } });

function add({ cloud, caller }: Call, collection: string, fields: object): Row {
  const id = randomUUID();
  const reference = { [`${collection.slice(0, -1)}_ref`]: `${cloud.origin}/key-manager/v1/${collection}/${id}` };
  const shown = { name: null, status: 'ACTIVE', created: cloud.timestamp.replace('Z', ''), ...fields, ...reference };
  return rows(cloud).add({ id, projectId: caller.projectId, collection, metadata: {}, shown });
}

export const addSecret = (call: Call, fields: object): Row =>
  add(call, 'secrets', { secret_type: 'opaque', ...fields, payload: undefined });

export function forgetSecret(cloud: Cloud, id: string | undefined): void {
  const row = rows(cloud).get(id);
  if (row) rows(cloud).remove(row);
}

function find({ cloud, caller }: Call, id: string): Row {
  const row = rows(cloud).get(id);
  if (!row) throw refuse(404, 'Not found.');
  if (row.projectId !== caller.projectId) throw refuse(403, 'Not allowed.');
  return row;
}

// Nothing holds a secret or a container.
const routesOf = (collection: string): Routes => ({
  [`GET /v1/${collection}`]: ({ cloud, caller, query }) => {
    const all = rows(cloud).where('list', `${caller.projectId} ${collection}`);
    const page = all.slice(Number(query.get('offset'))).slice(0, Math.min(cloud.options.pageSize ?? PAGE, PAGE));
    // Barbican may reorder a page after cutting it.
    return ok({ [collection]: page.reverse().map(({ shown }) => shown), total: all.length });
  },
  [`GET /v1/${collection}/:id`]: (call, id) => ok(find(call, id).shown),
  [`DELETE /v1/${collection}/:id`]: (call, id) => (forgetSecret(call.cloud, find(call, id).id), noContent),
});

/** Barbican's records, with no payloads. */
export const keyManager: Service = {
  name: 'key-manager',
  type: 'key-manager',
  product: 'barbican',
  base: '',
  refuse,
  routes: {
    ...routesOf('secrets'),
    ...routesOf('containers'),
    'POST /v1/secrets': (call) => ({ status: 201, body: addSecret(call, call.body as object).shown }),
    'POST /v1/containers': (call) => ({ status: 201, body: add(call, 'containers', call.body as object).shown }),
    'GET /v1/secrets/:id/metadata': (call, id) => ok({ metadata: find(call, id).metadata }),
    'POST /v1/secrets/:id/metadata': (call, id) => {
      const { key, value } = call.body as { key: string; value: string };
      if (Object.hasOwn(find(call, id).metadata, key)) throw refuse(409, 'Conflict. Key in request is already in use.');
      find(call, id).metadata[key] = value;
      return { status: 201, body: { key, value } };
    },
    'DELETE /v1/secrets/:id/metadata/:key': (call, id, key) => (delete find(call, id).metadata[key], noContent),
    'PUT /v1/secrets/:id/metadata': (call, id) =>
      ok(Object.assign(find(call, id).metadata, (call.body as Pick<Row, 'metadata'>).metadata)),
  },
};
