import type { Cloud } from '../core/cloud.js';
import { fieldsOf, mayTouch, noContent, ok, type Call, type Handler, type Routes } from '../core/service.js';
import type { Table } from '../core/table.js';
import { forget, isSharedWith } from './extras.js';
import { list, policyShows, show } from './listing.js';
import { httpError, neutronError, revise, type Resource } from './store.js';

/** One kind of Neutron resource. `collectionRoutes` gives it everything that the kinds share. */
export interface Collection<T extends Resource> {
  /** The key of one item in a body, such as `security_group`. */
  key: string;
  table: (cloud: Cloud) => Table<T>;
  /** The extension without which it does not exist. */
  extension?: string;
  /** The error's type and message for an id that is unknown, or another project's. */
  notFound: (id: string) => [type: string, message: string];
  /** Fields that a list may filter on, beside the standard ones. */
  filters: string[];
  /** Fields that a PUT may change, beside `description`. */
  mutable: (keyof T)[];
  isPublic?: (cloud: Cloud, row: T) => boolean;
  alsoOwnedBy?: (cloud: Cloud, row: T) => string | undefined;
  beforeList?: (call: Call) => void;
  /** Fields to add to the row, or to hide with `undefined`. */
  view?: (call: Call, row: T) => object;
  create: (call: Call, projectId: string, fields: Partial<T>) => T;
  /** Checks a PUT and returns what it changes. */
  change?: (call: Call, row: T, fields: Partial<T>) => Partial<T>;
  remove: (call: Call, row: T) => void;
}

const owns = <T extends Resource>({ cloud, caller }: Call, kind: Collection<T>, row: T) =>
  mayTouch(caller, row.project_id) || kind.alsoOwnedBy?.(cloud, row) === caller.projectId;

const canSee = <T extends Resource>(call: Call, kind: Collection<T>, row: T) =>
  owns(call, kind, row) ||
  !!kind.isPublic?.(call.cloud, row) ||
  isSharedWith(call.cloud, row.id, call.caller.projectId);

export function find<T extends Resource>(call: Call, kind: Collection<T>, id: string | null | undefined): T {
  const row = kind.table(call.cloud).get(id);
  if (!row || !canSee(call, kind, row)) throw neutronError(404, ...kind.notFound(String(id)));
  return row;
}

function findToWrite<T extends Resource>(call: Call, kind: Collection<T>, id: string, verb: string): T {
  const row = find(call, kind, id);
  if (!owns(call, kind, row)) {
    throw neutronError(403, 'PolicyNotAuthorized', `rule:${verb}_${kind.key} is disallowed by policy`);
  }
  const expected = /^revision_number=(\d+)$/.exec(call.headers.get('If-Match') ?? '')?.[1];
  if (expected && call.cloud.has('revision-if-match') && Number(expected) !== row.revision_number) {
    const message = `Constrained to ${expected}, but current revision is ${row.revision_number}`;
    throw neutronError(412, 'RevisionNumberConstraintFailed', message);
  }
  return row;
}

/** Makes routes answer 404 on a cloud without the extension. */
function requiring(extension: string | undefined, routes: Routes): Routes {
  const guard =
    (handler: Handler): Handler =>
    (call, ...parameters) => {
      if (extension && !call.cloud.has(extension)) throw httpError(404, 'The resource could not be found.');
      return handler(call, ...parameters);
    };
  return Object.fromEntries(Object.entries(routes).map(([key, handler]) => [key, guard(handler)]));
}

function tagRoutes<T extends Resource>(kind: Collection<T>, path: string): Routes {
  function tagged(call: Call, id: string): T {
    if (kind.table(call.cloud).get(id)) return findToWrite(call, kind, id, 'update');
    throw neutronError(404, 'TagResourceNotFound', `Resource ${kind.key}s ${id} could not be found.`);
  }

  function setTags({ cloud }: Call, row: T, tags: string[]) {
    const long = tags.find((tag) => tag.length > 255);
    if (long) {
      throw neutronError(400, 'InvalidInput', `Invalid input for operation: '${long}' exceeds maximum length of 255.`);
    }
    revise(cloud, kind.table, row, { tags } as Partial<T>);
  }

  return requiring('standard-attr-tag', {
    [`PUT ${path}/:id/tags/:tag`]: (call, id, tag) => {
      const row = tagged(call, id);
      if (!row.tags.includes(tag)) setTags(call, row, [...row.tags, tag]);
      return { status: 201, body: null };
    },
    [`DELETE ${path}/:id/tags/:tag`]: (call, id, tag) => {
      const row = tagged(call, id);
      if (!row.tags.includes(tag)) throw neutronError(404, 'TagNotFound', `Tag ${tag} could not be found.`);
      const others = row.tags.filter((other) => other !== tag);
      setTags(call, row, others);
      return noContent;
    },
  });
}

export function collectionRoutes<T extends Resource>(kind: Collection<T>, more: Routes = {}): Routes {
  const { key } = kind;
  const path = `/v2.0/${key.replaceAll('_', '-')}s`;
  return requiring(kind.extension, {
    [`GET ${path}`]: (call) => {
      kind.beforeList?.(call);
      const marker = call.query.has('marker') ? find(call, kind, call.query.get('marker')) : undefined;
      return ok(list(call, kind, marker, (row) => canSee(call, kind, row)));
    },
    [`GET ${path}/:id`]: (call, id) => {
      const row = find(call, kind, id);
      if (!policyShows(call, kind, row)) throw httpError(404, 'The resource could not be found.');
      return ok({ [key]: show(call, kind, row) });
    },
    [`POST ${path}`]: (call) => {
      const fields = fieldsOf<T>(call, key, httpError);
      const projectId = (call.caller.admin && fields.project_id) || call.caller.projectId;
      return { status: 201, body: { [key]: show(call, kind, kind.create(call, projectId, fields)) } };
    },
    [`PUT ${path}/:id`]: (call, id) => {
      const row = findToWrite(call, kind, id, 'update');
      const fields = fieldsOf<T>(call, key, httpError);
      const fixed = Object.keys(fields).find((name) => ![...kind.mutable, 'description'].includes(name));
      if (fixed) throw httpError(400, `Cannot update read-only attribute ${fixed}`);
      revise(call.cloud, kind.table, row, kind.change?.(call, row, fields) ?? fields);
      return ok({ [key]: show(call, kind, row) });
    },
    [`DELETE ${path}/:id`]: (call, id) => {
      kind.remove(call, findToWrite(call, kind, id, 'delete'));
      forget(call.cloud, id);
      return noContent;
    },
    ...tagRoutes(kind, path),
    ...more,
  });
}
