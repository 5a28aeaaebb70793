import { unless } from '../errors.js';
import { CloudError } from '../openstack/cloud-error.js';
import type { Cloud } from '../openstack/cloud.js';
import type { Peek, Step, Write } from './kind.js';

/** A step found, before writing, that the item is in use after all. */
export class StillInUse extends Error {
  override name = 'StillInUse';

  /** @param freeWith The arguments of the `openstack` command that would end that use. */
  constructor(
    message: string,
    readonly freeWith?: string[],
  ) {
    super(message);
  }
}

export const isNotFound = (error: unknown): boolean => error instanceof CloudError && error.details.status === 404;

/** A 404 is no failure. It is no proof either: only the next listing says that the item has gone. */
export const unlessGone = <T>(request: Promise<T>): Promise<T | undefined> => unless(isNotFound, request);

export const isFound = async (request: Promise<unknown>): Promise<boolean> => !!(await unlessGone(request));

/** A peek that takes a request for each item. */
export const peekAtEach =
  <Item>(isAsListed: (cloud: Cloud, item: Item) => Promise<boolean>): Peek<Item> =>
  async (cloud, items, mostRequests) => {
    if (items.length > mostRequests) return undefined;
    const answers = await Promise.all(items.map((item) => unlessGone(isAsListed(cloud, item))));
    return answers.filter((isSame) => !isSame).length;
  };

/** A write for which a 404 is no failure. */
export const step = (does: string, write: Write): Step => ({ does, send: (cloud) => unlessGone(write(cloud)) });

export const deleting = (write: Write): Step => step('delete it', write);

/** The request for one item, at a path that ends in `{id}`. */
export const byId = (id: string): { params: { path: { id: string } } } => ({ params: { path: { id } } });

export type Severity = 'not-yet' | 'try-again' | 'hopeless';

/** What a failed write means: something holds the item, the API is unwell, or no later attempt can succeed. */
export function severityOf(error: unknown): Severity {
  if (error instanceof StillInUse) return 'not-yet';
  if (!(error instanceof CloudError)) return 'hopeless';
  if (error.transient) return 'try-again';
  const { service, status } = error.details;
  // Cinder says 400 where the others say 409. Only an administrator thaws a back end.
  const conflict =
    status === 404 ||
    status === 409 ||
    status === 412 ||
    (status === 400 && service === 'block-storage' && !/frozen/.test(error.message));
  return conflict ? 'not-yet' : 'hopeless';
}

/** A server can be missing from a listing and yet exist: it may be newer, in another project, or in a cell that is down. */
export async function confirmServerGone(cloud: Cloud, id: string): Promise<void> {
  const answer = await unlessGone((await cloud.compute()).GET('/servers/{id}', byId(id)));
  if (answer) throw new StillInUse(`server ${id} still uses it`);
}
