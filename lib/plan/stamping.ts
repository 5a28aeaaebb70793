import { kindOf } from '../kinds/index.js';
import type { Step } from '../kinds/kind.js';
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

/** Files each missing stamp under the removal of ours that would cut its link. */
export function stampsByRemoval(claims: Claims, owner: Owner): Map<string, Step[]> {
  const stamps = new Map<string, Step[]>();
  for (const claim of claims.values()) {
    let cutter = claims.get(claim.via ?? '');
    while (cutter?.implicit) cutter = claims.get(cutter.via ?? '');
    if (!cutter || claim.reprieved) continue;
    const key = keyOf(cutter.resource);
    if (!stamps.has(key)) stamps.set(key, []);
    stamps.get(key)!.push(...stampSteps(claim, owner));
  }
  return stamps;
}
