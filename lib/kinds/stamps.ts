import type { Stamp, View } from './kind.js';
import type { Resource } from './resources.js';

export const STAMP = 'unmoor-claim';
/** Beside the stamp of a Juju model, so that a teardown of its controller finds the resource too. */
export const CONTROLLER_STAMP = 'unmoor-controller';
/** Beside the stamp of data that is no root volume, and so still needs the user's choice. */
export const DATA_STAMP = 'unmoor-data';
export const STAMP_KEYS = [STAMP, CONTROLLER_STAMP, DATA_STAMP];
const KEEP = 'unmoor-keep';
/** The same, for the janitor that cleans up after Cluster API. */
export const JANITOR_KEEP = 'janitor.capi.azimuth-cloud.com/keep';

/** Every value of a key, whether the service keeps it as metadata or as a `key=value` tag. */
export function valuesOf({ tags, metadata }: Resource, key: string): string[] {
  const values = tags.filter((tag) => tag.startsWith(`${key}=`)).map((tag) => tag.slice(key.length + 1));
  return Object.hasOwn(metadata, key) ? [...values, metadata[key]!] : values;
}

export const stampsOn = (resource: Resource): string[] => valuesOf(resource, STAMP);

export const asTags = (stamp: Stamp): string[] => stamp.map((pair) => pair.join('='));

/** Why the user wants this very resource kept, if they do. */
export function keptBecause(
  resource: Resource,
  { choices, beganAt }: Pick<View, 'choices' | 'beganAt'>,
): string | undefined {
  const { keep, olderThanMs } = choices;
  if (keep.has(resource.id)) return 'named by --keep';
  if (resource.tags.includes(KEEP) || valuesOf(resource, KEEP).length > 0) return `marked ${KEEP}`;
  if (resource.metadata[JANITOR_KEEP] === 'true') return `marked ${JANITOR_KEEP}`;
  // A PTR record has no age of its own, and stays with its floating IP.
  if (olderThanMs === undefined || resource.kind === 'ptr-record') return undefined;
  if (resource.createdAt === undefined || beganAt === undefined) return 'its age is unknown';
  return resource.createdAt <= beganAt - olderThanMs ? undefined : 'newer than --older-than';
}
