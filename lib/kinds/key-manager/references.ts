import type { Link, View } from '../kind.js';
import { describe, type Resource } from '../resources.js';

/** Stands for the key of something that is, or may be, encrypted, where its service does not say which. */
export const UNKNOWN_KEY = '*';

/** Barbican's resources are known by their URLs, which end in the id. */
export const idInReference = (reference: string): string => reference.replace(/\/+$/, '').split('/').at(-1)!;

/** The id of the key that its own service deletes with it. */
export function ownKeyOf({ kind, secretIds = [], metadata }: Resource): string | undefined {
  if (kind === 'volume' || kind === 'backup') return secretIds[0];
  const goesWithImage = kind === 'image' && metadata.cinder_encryption_key_deletion_policy === 'on_image_deletion';
  return goesWithImage ? metadata.cinder_encryption_key_id : undefined;
}

/** Only a run that lists secrets shows it. */
export function keyLinks(item: Resource, { inventory }: View): Link[] {
  const to = inventory.scope.has('secret') ? inventory.get('secret', ownKeyOf(item)) : undefined;
  return to ? [{ to, action: 'delete', reason: `the key of ${describe(item)}`, implicit: true }] : [];
}
