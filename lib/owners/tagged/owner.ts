import { createHash } from 'node:crypto';
import { KIND_NAMES, kindOf } from '../../kinds/index.js';
import type { Inventory } from '../../kinds/inventory.js';
import type { Choices } from '../../kinds/kind.js';
import { describe, parseTime, type Resource, type Stack } from '../../kinds/resources.js';
import { STAMP, stampsOn } from '../../kinds/stamps.js';
import { harmedBy } from '../../plan/harm.js';
import type { Finding, Owner } from '../../plan/owner.js';
import { sharedBecause, sharingIsUnknown } from '../../plan/use-by-others.js';
import { shellCommand } from '../../text.js';
import { isChanging, type StackContents } from '../heat/members.js';
import { stackMembership } from '../heat/membership.js';

/** How far Heat's clock may differ from another service's. */
const CLOCK_SKEW_MS = 60_000;

function has({ kind, tags, metadata }: Resource, term: string): boolean {
  const at = term.indexOf('=');
  // Swift's keys have no case.
  const key = kind === 'container' ? term.slice(0, at).toLowerCase() : term.slice(0, at);
  return tags.includes(term) || (at > 0 && Object.hasOwn(metadata, key) && metadata[key] === term.slice(at + 1));
}

const leftToHeat = (stack: Stack, adviceFlags: string[]): string =>
  `To delete the stack: ${shellCommand(['unmoor', 'destroy-stack', stack.id, ...adviceFlags])}`;

/** Whatever has every one of these tags, or the same pairs as metadata. */
export function tagged(
  given: readonly string[],
  stacks: readonly StackContents[],
  storage?: Choices['storage'],
  adviceFlags: string[] = [],
): Owner {
  const terms = [...new Set(given)].sort();
  const id = shellCommand(terms);
  // A tag can be too long for a stamp, or hold what a stamp may not.
  const stamp = `tagged:${createHash('sha256').update(JSON.stringify(terms)).digest('hex').slice(0, 16)}`;
  const membership = stackMembership(stacks);
  const settled = new Map(stacks.flatMap((stack) => (isChanging(stack) ? [] : [...stack.versions])));
  // `disowns` and `belongsTo` speak of the listing that was last judged.
  let stackOf = new Map<Resource, Stack>();

  /** A stack that has changed since it was read may own anything that is newer than that change. */
  const unsettledAmong = (resources: readonly Resource[]): Stack[] =>
    resources
      .filter((one) => one.kind === 'stack')
      .filter(
        (stack) =>
          !stack.state.startsWith('DELETE_') && (!settled.has(stack.id) || settled.get(stack.id) !== stack.updatedAt),
      );

  function mayBelongTo({ createdAt = Infinity }: Resource, unsettled: Stack[]): string | undefined {
    const stack = unsettled.find(
      (one) => createdAt + CLOCK_SKEW_MS >= (parseTime(one.updatedAt) ?? one.createdAt ?? 0),
    );
    return (
      stack && `it may belong to ${describe(stack)}, which Heat is changing. Run this again when Heat has finished`
    );
  }

  function findingOn(resource: Resource, inventory: Inventory, unsettled: Stack[]): Finding[] {
    const isTagged = terms.length > 0 && terms.every((term) => has(resource, term));
    if (!isTagged && !stampsOn(resource).includes(stamp)) return [];
    const stack = resource.kind === 'stack' ? resource : stackOf.get(resource);
    const finding = { resource, part: id };
    if (stack) {
      const reason = `${stack === resource ? 'it is a stack' : `it belongs to ${describe(stack)}`}. ${leftToHeat(stack, adviceFlags)}`;
      return [{ ...finding, verdict: 'theirs', reason }];
    }
    const failure = inventory.listFailures.get('stack');
    const unseen =
      failure && !failure.accepted
        ? `it may belong to a stack, and stacks cannot be listed: ${failure.reason}`
        : undefined;
    const why = unseen ?? mayBelongTo(resource, unsettled) ?? sharingIsUnknown(resource, inventory);
    const isReleased = isTagged && storage === 'release' && kindOf(resource).data;
    return [
      {
        ...finding,
        verdict: isTagged ? 'marked' : 'stamped',
        reason: isTagged ? `it has ${id}` : `stamped ${STAMP}=${stamp} before what tied it to its owner was deleted`,
        spared:
          sharedBecause(resource, inventory) ??
          (isReleased ? 'it is data, and --release-storage was given' : undefined),
        blocked: why ? { why } : undefined,
      },
    ];
  }

  return {
    type: 'tagged',
    id,
    // A zone has neither tags nor metadata.
    kinds: KIND_NAMES.filter((name) => name !== 'zone'),
    stampFor: () => [[STAMP, stamp]],

    judge(resources, inventory) {
      ({ stackOf } = membership(inventory));
      // Not the whole listing, which for an administrator has every project's stacks.
      const unsettled = unsettledAmong(resources);
      return { findings: resources.flatMap((one) => findingOn(one, inventory, unsettled)), refusals: [] };
    },

    disowns: (resource) => stackOf.get(resource) && `it belongs to ${describe(stackOf.get(resource)!)}`,
    belongsTo: (resource) => stackOf.get(resource),
    neededBy: harmedBy,
  };
}
