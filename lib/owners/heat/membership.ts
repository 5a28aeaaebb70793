import type { Inventory } from '../../kinds/inventory.js';
import type { Resource, Stack } from '../../kinds/resources.js';
import { append, memoised } from '../../maps.js';
import { memberLookup } from './lookup.js';
import type { StackContents } from './members.js';

/** Which of the listed resources belong to which of the listed stacks. */
export function stackMembership(stacks: readonly StackContents[]) {
  const lookups = stacks.map((stack) => ({ id: stack.id, matchOf: memberLookup(stack) }));
  return memoised((inventory: Inventory) => {
    /** Retained and external resources too. */
    const stackOf = new Map<Resource, Stack>();
    const deletedBy = new Map<Resource, Resource[]>();
    for (const { id, matchOf } of lookups) {
      const stack = inventory.get('stack', id);
      for (const resource of stack ? inventory.everything() : []) {
        const member = matchOf(resource, inventory)?.member;
        if (member) stackOf.set(resource, stack!);
        if (member && member.policy !== 'retain') append(deletedBy, stack!, resource);
      }
    }
    return { stackOf, deletedBy };
  });
}
