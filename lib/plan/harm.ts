import type { Inventory } from '../kinds/inventory.js';
import { ownKeyOf } from '../kinds/key-manager/references.js';
import { portsByDevice, predates } from '../kinds/relations.js';
import type { Resource } from '../kinds/resources.js';
import { policiesByObject } from './use-by-others.js';

/** What its deletion would take along, though no service objects. For an owner that lists every kind. */
export function harmedBy(resource: Resource, inventory: Inventory): Resource[] {
  // Nova deletes the ports that it made, and no API says which those are.
  if (resource.kind === 'server')
    return inventory.where(portsByDevice, resource.id).filter((port) => !predates(port, resource));
  const key = inventory.get('secret', ownKeyOf(resource));
  return [...(key ? [key] : []), ...inventory.where(policiesByObject, resource.id)];
}
