import { kindOf } from '../kinds/index.js';
import type { Step, View } from '../kinds/kind.js';
import { keyOf } from '../kinds/resources.js';
import { CONTROLLER_STAMP, STAMP, valuesOf } from '../kinds/stamps.js';
import type { Owner } from '../owners/owner.js';
import type { Claim, Claims } from './claims.js';

/** The writes that give a claim the stamp that it should have, or take off one that it should not. */
export function stampSteps({ resource, part, stamp, reprieved }: Claim, owner: Owner): Step[] {
  const kind = kindOf(resource);
  if (reprieved) {
    return [STAMP, CONTROLLER_STAMP].flatMap((key) =>
      valuesOf(resource, key).flatMap((value) => kind.unstamp?.(resource, key, value) ?? []),
    );
  }
  const missing = stamp ? owner.stampFor(part).filter(([key, value]) => !valuesOf(resource, key).includes(value)) : [];
  return missing.flatMap(([key, value]) => kind.stamp?.(resource, key, value) ?? []);
}

/** Files each missing stamp and protection under the first write of ours that could cut the link or do the harm. */
export function preparations(claims: Claims, owner: Owner, view: View): Map<string, Step[]> {
  const steps = new Map<string, Step[]>();
  function file(first: Claim | undefined, needed: Step[]): void {
    let cutter = first;
    while (cutter?.implicit && !kindOf(cutter.resource).clear) cutter = claims.get(cutter.via ?? '');
    if (!cutter || needed.length === 0) return;
    const key = keyOf(cutter.resource);
    if (!steps.has(key)) steps.set(key, []);
    steps.get(key)!.push(...needed);
  }
  for (const claim of claims.values()) {
    const { resource, via, reprieved, action } = claim;
    if (via && !reprieved) file(claims.get(via), stampSteps(claim, owner));
    if (action === 'delete') file(claim, kindOf(resource).protect?.(resource, view) ?? []);
  }
  return steps;
}
