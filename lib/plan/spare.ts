import { kindOf } from '../kinds/index.js';
import type { View } from '../kinds/kind.js';
import { describe, keyOf, type Resource } from '../kinds/resources.js';
import { keptBecause } from '../kinds/stamps.js';
import { kept, type Claims } from './claims.js';
import type { Owner } from './owner.js';

/** For each resource, those that must stay if it does. Foreign holders count too: a kept server needs its groups. */
function needsOf(claims: Claims, view: View, owner: Owner): Map<Resource, Resource[]> {
  const needs = new Map<Resource, Resource[]>();
  const visit = (resource: Resource): Resource[] => {
    if (needs.has(resource)) return needs.get(resource)!;
    const needed: Resource[] = [];
    needs.set(resource, needed);
    const via = claims.get(claims.get(keyOf(resource))?.via ?? '')?.resource;
    const users = [
      ...view.holdsOn(resource).map(({ by }) => by),
      ...(kindOf(resource).neededBy?.(resource, view) ?? []),
      ...(owner.neededBy?.(resource, view.inventory) ?? []),
    ];
    for (const user of via ? [via, ...users] : users) visit(user).push(resource);
    return needed;
  };
  for (const { resource } of claims.values()) visit(resource);
  return needs;
}

/** The claims, with those turned to "keep" that the user wants kept or that a kept resource needs. */
export function spare(claims: Claims, view: View, owner: Owner): Claims {
  const needs = needsOf(claims, view, owner);
  const spared = new Map<Resource, { reason: string; root: Resource }>();
  for (const resource of needs.keys()) {
    const reason = claims.get(keyOf(resource))?.spared ?? keptBecause(resource, view);
    // Unbinding keeps an address already.
    if (reason && view.actionOn(resource) !== 'unbind') spared.set(resource, { reason, root: resource });
  }
  for (const [resource, { root }] of spared) {
    for (const needed of needs.get(resource)!) {
      if (!spared.has(needed)) spared.set(needed, { reason: `needed by ${describe(root)}, which is kept`, root });
    }
  }

  const result = new Map(claims);
  for (const [resource, { reason }] of spared) {
    const claim = claims.get(keyOf(resource));
    if (claim && (claim.action !== 'keep' || claim.needsChoice)) result.set(keyOf(resource), kept(claim, reason));
  }
  return result;
}
