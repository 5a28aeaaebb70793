import { kindNamed, kindOf, rankOf } from '../kinds/index.js';
import type { ListFailure } from '../kinds/inventory.js';
import type { Hold, Stamp, Step, View, Write } from '../kinds/kind.js';
import { describe, keyOf, labelOf, pluralOf, type Resource } from '../kinds/resources.js';
import { DATA_STAMP, STAMP_KEYS, valuesOf } from '../kinds/stamps.js';
import { append } from '../maps.js';
import type { Judgement, Owner } from './owner.js';
import type { Claim, Claims } from './claims.js';

/** A stamp that cannot be written fails like one that the cloud refuses, so that nothing goes on without it. */
const impossibleStamp =
  ({ kind }: Resource): Write =>
  () =>
    Promise.reject(new Error(`a ${labelOf(kind)} has no tags or metadata that unmoor can write`));

/** The writes that give a claim the stamp that it should have, or take off one that it should not. */
export function stampSteps({ resource, part, stamp, needsUnstamp, marked }: Claim, owner: Owner): Step[] {
  const kind = kindOf(resource);
  if (needsUnstamp) {
    const shown = STAMP_KEYS.flatMap((key) => valuesOf(resource, key).map((value) => [key, value] as const));
    const writes = shown.length > 0 ? (kind.unstamp?.(resource, shown) ?? []) : [];
    return writes.map((send) => ({ does: `take the stamp off ${describe(resource)}`, send }));
  }
  if (!stamp) return [];
  const wanted: Stamp = [...(kind.data && marked ? [[DATA_STAMP, 'true'] as const] : []), ...owner.stampFor(part)];
  const missing = wanted.filter(([key, value]) => !valuesOf(resource, key).includes(value));
  const writes = missing.length > 0 ? (kind.stamp?.(resource, missing) ?? [impossibleStamp(resource)]) : [];
  return writes.map((send) => ({ does: `stamp ${describe(resource)}`, send }));
}

/** Of several links, the one that would have been deleted last holds up the least. */
const lastToGo = (links: Resource[]): Resource[] =>
  links.sort((one, other) => rankOf(other.kind) - rankOf(one.kind) || (one.id < other.id ? -1 : 1)).slice(0, 1);

/** What must stay so that a later run can still find a claim that has no stamp. */
function lastLinksTo({ resource, part, tiedBy }: Claim, claims: Claims, view: View): Resource[] {
  const goes = (one: Resource): boolean => one !== resource && (view.actionOn(one) ?? 'keep') !== 'keep';
  if (!tiedBy)
    return [...claims.values()].flatMap((one) => (one.part === part && goes(one.resource) ? one.resource : []));
  const links = tiedBy.filter((one) => one !== resource && !kindOf(one).underWay?.(one));
  const outlasts = (one: Resource): boolean => !goes(one) || view.holdsOn(one).some(({ by }) => by === resource);
  if (links.some(outlasts)) return [];
  return lastToGo(links);
}

/** By key, why a link stays to what a failed listing may hide. */
export function linksToUnlisted(untied: Judgement['untied'] = [], view: View): Map<string, ListFailure> {
  const { listFailures } = view.inventory;
  const kept = new Map<string, ListFailure>();
  for (const { kinds, tiedBy, because } of untied) {
    const kind = kinds.find((name) => listFailures.has(name) && !listFailures.get(name)!.accepted);
    if (!kind) continue;
    const links = tiedBy.filter((one) => !kindOf(one).underWay?.(one));
    if (links.some((one) => (view.actionOn(one) ?? 'keep') === 'keep')) continue;
    const { reason, transient } = listFailures.get(kind)!;
    const why = `${because} ${pluralOf(kind)}, which cannot be listed (${reason}); to go on without those, give --skip-service ${kindNamed(kind).service}`;
    for (const link of lastToGo(links)) kept.set(keyOf(link), { reason: why, transient });
  }
  return kept;
}

/** By key, the hold that each claim whose stamp has failed has on its last link. */
export function linkHolds(unstamped: Set<Claim>, claims: Claims, view: View): Map<string, Hold[]> {
  const holds = new Map<string, Hold[]>();
  // Where all of a part stays, two holders are enough: each holds the other too.
  const untied = new Map<string, number>();
  for (const claim of unstamped) {
    if (!claim.tiedBy && untied.set(claim.part, (untied.get(claim.part) ?? 0) + 1).get(claim.part)! > 2) continue;
    for (const link of lastLinksTo(claim, claims, view))
      append(holds, keyOf(link), { by: claim.resource, how: 'needed to find' });
  }
  return holds;
}

/** Files each missing stamp and protection under the first write of ours that could cut the link or do the harm. */
export function preparations(claims: Claims, owner: Owner, view: View): Map<string, Step[]> {
  const steps = new Map<string, Step[]>();
  function file(first: Claim | undefined, needed: Step[]): void {
    let cutter = first;
    while (cutter?.implicit && !kindOf(cutter.resource).clear) cutter = claims.get(cutter.via ?? '');
    if (cutter) for (const step of needed) append(steps, keyOf(cutter.resource), step);
  }
  for (const claim of claims.values()) {
    const { resource, via, needsUnstamp, action } = claim;
    if (via && !needsUnstamp && !claim.delegated) file(claims.get(via), stampSteps(claim, owner));
    if (action === 'delete') file(claim, kindOf(resource).protect?.(resource, view) ?? []);
  }
  return steps;
}
