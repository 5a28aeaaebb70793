import { kindNamed, kindOf, readsOf } from '../kinds/index.js';
import type { Inventory, ListFailure } from '../kinds/inventory.js';
import type { Hold, Obstacle, Step, View } from '../kinds/kind.js';
import { keyOf, labelOf, pluralOf, type KindName, type Resource } from '../kinds/resources.js';
import { memoised } from '../maps.js';
import type { Claim, Claims } from './claims.js';
import type { Owner } from './owner.js';
import { holdsOnWholes } from './wholes.js';

export type Standing =
  | { is: 'kept' }
  /** No waiting will change it. */
  | ({ is: 'left' } & Obstacle)
  /** A listing that it depends on has failed, or cannot be believed. */
  | { is: 'uncertain'; why: string }
  | { is: 'held'; holds: Hold[] }
  | { is: 'going'; why: string; freeWith?: string[] }
  | { is: 'free'; steps: Step[] };

export interface StandingInput {
  owner: Owner;
  /** Why no later write for this resource can succeed, if the cloud has refused one for good. */
  refusedFor: (resource: Resource) => string | undefined;
}

/** What keeps the claims findable by a later run. See stamping.ts. */
interface Stamping {
  prepared: Map<string, Step[]>;
  unstamped: Set<Claim>;
  heldLinks: Map<string, Hold[]>;
  neededLinks: Map<string, ListFailure>;
}

/** The kinds without whose listing nothing is written for a resource. */
export function neededKinds(resource: Resource, view: View): KindName[] {
  const dispensable = kindOf(resource).canDoWithout?.(resource, view) ?? [];
  const isWaived = (name: KindName): boolean =>
    !!kindNamed(name).mayHold && !!view.inventory.listFailures.get(name)?.accepted;
  return [resource.kind, ...readsOf(resource.kind).filter((name) => !dispensable.includes(name) && !isWaived(name))];
}

function uncertainStanding(kinds: KindName[], inventory: Inventory): Standing | undefined {
  for (const kind of kinds) {
    const failure = inventory.listFailures.get(kind);
    if (!failure) continue;
    const why = `${pluralOf(kind)} cannot be listed: ${failure.reason}`;
    return failure.transient ? { is: 'uncertain', why } : { is: 'left', why };
  }
  return undefined;
}

/** What the owner's wholes are called. */
const wholeOf = ({ kinds, type }: Owner): string => labelOf(kinds.find((name) => kindNamed(name).cascades) ?? type);

/** Says of each claim whether it is free, and otherwise why not. */
export function standings(
  claims: Claims,
  view: View,
  { owner, refusedFor }: StandingInput,
  { prepared, unstamped, heldLinks, neededLinks }: Stamping,
): (claim: Claim) => Standing {
  // Thousands of members ask for their whole's.
  const ownStanding = memoised(judgeAlone);

  /** What stops a claim, or makes it wait, whatever holds it. */
  function judgeAlone(claim: Claim): Standing | undefined {
    const { resource } = claim;
    const kind = kindOf(resource);
    if (claim.action === 'keep') return claim.unfinished ? { is: 'left', why: claim.reason } : { is: 'kept' };
    if (claim.byStamp === 'vanished') return { is: 'uncertain', why: 'its stamp is missing from the latest listing' };
    const going = kind.underWay?.(resource);
    const uncertain = uncertainStanding(going ? [resource.kind] : neededKinds(resource, view), view.inventory);
    if (uncertain) return uncertain;
    if (going) return { is: 'going', why: going, freeWith: kind.resumeWith?.(resource) };
    const needed = neededLinks.get(keyOf(resource));
    if (needed) return { is: needed.transient ? 'uncertain' : 'left', why: needed.reason };
    const doubt = kind.doubt?.(resource, view);
    if (doubt) return { is: 'uncertain', why: doubt };
    if (claim.action === 'release' && !kind.release)
      return { is: 'left', why: `unmoor cannot release a ${labelOf(resource.kind)}` };
    const obstacle = claim.blocked ?? kind.obstacle?.(resource, view);
    const refused = refusedFor(resource);
    return obstacle ? { is: 'left', ...obstacle } : refused ? { is: 'left', why: refused } : undefined;
  }

  const isStopped = (claim: Claim): boolean => ['left', 'uncertain'].includes(ownStanding(claim)?.is ?? '');

  const isReadyToGo = (holder: Resource): boolean => view.isDelegated(holder) && !isStopped(claims.get(keyOf(holder))!);

  const holdsOf = ({ resource, after, leftTo }: Claim): Hold[] => [
    // What the user is to remove together with it stays for the whole run, so it is not waited for.
    ...view.holdsOn(resource).filter(({ by }) => !leftTo || !isReadyToGo(by)),
    ...(heldLinks.get(keyOf(resource)) ?? []),
    ...(after ? [{ by: after, how: 'waits for' }] : []),
  ];

  /** What we write for a resource that another deletes. */
  function clearingOf({ resource, handsOff, leftTo }: Claim): Step[] {
    const kind = kindOf(resource);
    return [...((!leftTo && kind.handOver?.(resource)) || []), ...((!handsOff && kind.clear?.(resource, view)) || [])];
  }

  const heldWholes = holdsOnWholes(claims, view, {
    holdsOf,
    isStopped,
    isUnready: (claim) =>
      !!claim.delegated &&
      !ownStanding(claim) &&
      (prepared.has(keyOf(claim.resource)) ||
        unstamped.has(claim) ||
        (clearingOf(claim).length > 0 && holdsOf(claim).length === 0)),
  });

  return (claim) => {
    const own = ownStanding(claim);
    if (own) return own;
    const { resource } = claim;
    const kind = kindOf(resource);
    const clearing = claim.delegated ? clearingOf(claim) : undefined;
    if (clearing?.length === 0 && claim.leftTo) return { is: 'left', ...claim.leftTo };
    const whole = claims.get(claim.via ?? '');
    const holds = clearing?.length === 0 && whole ? [] : [...holdsOf(claim), ...(heldWholes.get(resource) ?? [])];
    // Its whole will cut its links, so they are stamped even while nothing else can be done for it.
    const onlyStamps =
      clearing && whole && prepared.has(keyOf(resource)) && (clearing.length === 0 || holds.length > 0);
    if (onlyStamps) return { is: 'free', steps: [] };
    // What holds it holds its whole too, and is shown there.
    if (clearing?.length === 0 && whole) return { is: 'held', holds: [{ by: whole.resource, how: 'deleted with' }] };
    if (holds.length > 0) return { is: 'held', holds };
    // What is ours only through another resource is not touched while that one has to stay.
    for (let via = claims.get(claim.via ?? ''); via; via = claims.get(via.via ?? '')) {
      if (isStopped(via)) return { is: 'held', holds: [{ by: via.resource, how: 'stays with' }] };
    }
    if (clearing?.length) return { is: 'free', steps: clearing };
    if (claim.delegated && !whole)
      return { is: 'going', why: `it is still listed, though its ${wholeOf(owner)} no longer exists` };
    if (claim.leftToBuilder) return { is: 'going', why: claim.leftToBuilder };
    if (claim.implicit) return { is: 'going', why: 'the cloud does this by itself' };
    const steps =
      claim.action === 'release' ? kind.release!(resource, claim.release!, view) : kind.remove(resource, view);
    return { is: 'free', steps };
  };
}
