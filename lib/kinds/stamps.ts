import type { Choices } from './kind.js';
import type { Resource } from './resources.js';

export const STAMP = 'unmoor-claim';
/** Beside the stamp of a Juju model, so that a teardown of its controller finds the resource too. */
export const CONTROLLER_STAMP = 'unmoor-controller';
const KEEP = 'unmoor-keep';

/** Every value of a key, whether the service keeps it as metadata or as a `key=value` tag. */
export function valuesOf({ tags, metadata }: Resource, key: string): string[] {
  const values = tags.filter((tag) => tag.startsWith(`${key}=`)).map((tag) => tag.slice(key.length + 1));
  return Object.hasOwn(metadata, key) ? [...values, metadata[key]!] : values;
}

export const stampsOn = (resource: Resource): string[] => valuesOf(resource, STAMP);

/** Why the user wants this very resource kept, if they do. */
export function keptBecause(resource: Resource, { keep, madeBefore }: Choices): string | undefined {
  if (keep.has(resource.id)) return 'named by --keep';
  if (resource.tags.includes(KEEP) || valuesOf(resource, KEEP).length > 0) return `marked ${KEEP}`;
  if (madeBefore === undefined || (resource.createdAt ?? Infinity) <= madeBefore) return undefined;
  return resource.createdAt === undefined ? 'its age is unknown' : 'newer than --older-than';
}
