import type { Action } from '../kinds/kind.js';
import { describe, keyOf } from '../kinds/resources.js';
import { kept, type Claim, type Claims } from './claims.js';

/** The claims, with those left that a saved plan does not list, or that would take such a one with them. */
export function limitTo(allowed: ReadonlyMap<string, Action> | undefined, claims: Claims): Claims {
  if (!allowed) return claims;
  const result = new Map(claims);
  const leave = (claim: Claim, reason: string): void =>
    void result.set(keyOf(claim.resource), kept(claim, reason, true));

  for (const [key, claim] of claims) {
    if (claim.action === 'keep' || allowed.get(key) === claim.action) continue;
    leave(claim, `--plan does not say to ${claim.action} it. To include it, save a new plan`);
    for (let taken = claim; taken.implicit && claims.has(taken.via ?? '');) {
      taken = claims.get(taken.via!)!;
      leave(taken, `removing it would ${claim.action} ${describe(claim.resource)}, which --plan does not list`);
    }
  }
  return result;
}
