import type { Step, View } from '../kinds/kind.js';
import { describe, keyOf, type Resource } from '../kinds/resources.js';
import { someOf } from '../text.js';
import { takeClaims, viewOf, type Claim, type ClaimInput } from './claims.js';
import { limitTo } from './limit.js';
import { spare } from './spare.js';
import { linkHolds, linksToUnlisted, preparations, stampSteps } from './stamping.js';
import { standings, type Standing, type StandingInput } from './standings.js';

export const STORAGE_REFUSAL = 'Give --destroy-storage to delete it, or --release-storage to keep it.';

export interface Entry extends Claim {
  key: string;
  standing: Standing;
  /** The stamps and protections that must succeed before its removal is asked for. */
  prepare: Step[];
  /** Why it lacks the stamp that it should have. */
  unstamped?: string;
  /** For want of that stamp, it keeps a link to it from being deleted. */
  holdsLink?: boolean;
  /** The keys of the claims whose deletion has an effect on it. */
  linkedFrom: string[] | undefined;
}

export interface Plan {
  entries: ReadonlyMap<string, Entry>;
  refusals: string[];
  view: View;
}

export interface PlanInput extends ClaimInput, StandingInput {
  /** Why the latest attempt to stamp it failed, if it did. */
  stampFailureOf: (resource: Resource) => string | undefined;
}

/** Inventory and owner to: free now, waiting on what, kept. The dry run, the run and its explanation all read this. */
export function makePlan(input: PlanInput): Plan {
  const taken = takeClaims(input);
  const claims = limitTo(input.choices.allowed, spare(taken.claims, viewOf(input, taken.claims), input.owner));
  const view = viewOf(input, claims);
  // A sweep spares things only for now, so their stamps stay.
  for (const key of input.choices.olderThanMs === undefined ? taken.stamped : []) {
    const claim = claims.get(key)!;
    if (claim.action !== 'delete' && !claim.unfinished) claims.set(key, { ...claim, needsUnstamp: true });
  }
  const prepared = preparations(claims, input.owner, view);
  const lacksStamp = (claim: Claim) =>
    input.stampFailureOf(claim.resource) && stampSteps(claim, input.owner).length > 0;
  const unstamped = new Set(
    [...claims.values()].filter((one) => one.stamp && (!one.via || one.delegated) && lacksStamp(one)),
  );
  const heldLinks = linkHolds(unstamped, claims, view);
  const neededLinks = linksToUnlisted(taken.untied, view);
  const standingOf = standings(claims, view, input, { prepared, unstamped, heldLinks, neededLinks });

  const entries = new Map<string, Entry>();
  for (const [key, claim] of claims) {
    const [prepare, linkedFrom] = [prepared.get(key) ?? [], taken.linkedFrom.get(key)];
    // After a leading spread, V8 gives each object with added fields a shape of its own, which is slow and large.
    entries.set(key, Object.assign({}, claim, { key, standing: standingOf(claim), prepare, linkedFrom }));
  }
  for (const { resource } of unstamped) entries.get(keyOf(resource))!.unstamped = input.stampFailureOf(resource)!;
  for (const { by } of [...heldLinks.values()].flat()) entries.get(keyOf(by))!.holdsLink = true;
  return { entries, view, refusals: [...taken.refusals, ...refusalsIn([...entries.values()])] };
}

function refusalsIn(entries: Entry[]): string[] {
  const refusals = entries.flatMap(({ resource, standing }) =>
    standing.is === 'left' && standing.refuses ? [`Cannot delete ${describe(resource)}: ${standing.why}.`] : [],
  );
  // A member cannot be released, and its whole has said so.
  const data = entries
    .filter(({ needsChoice, whole }) => needsChoice && !whole)
    .map(({ resource }) => describe(resource));
  return data.length > 0 ? [...refusals, `Data is at stake: ${someOf(data, 1)}. ${STORAGE_REFUSAL}`] : refusals;
}
