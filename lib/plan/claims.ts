import { holdsOn, kindOf } from '../kinds/index.js';
import type { Action, Link, Release, View } from '../kinds/kind.js';
import { keyOf, type Resource } from '../kinds/resources.js';
import { DATA_STAMP, keptBecause, STAMP, stampsOn, valuesOf } from '../kinds/stamps.js';
import { append, groupBy } from '../maps.js';
import { EVERY_PROJECT } from '../openstack/cloud.js';
import type { Finding, Judgement, Owner, Terms } from './owner.js';

/** What a teardown means to do with one resource, and on what evidence. */
export interface Claim extends Terms {
  action: Action;
  /** Kept against our wish, so that the run cannot be called done. */
  unfinished?: boolean;
  /** Data that nobody has decided on. */
  needsChoice?: boolean;
  /** The key of the claim whose link is the evidence. */
  via?: string;
  implicit?: boolean;
  release?: Release;
  /** Released by being left as it is. */
  released?: boolean;
  marked?: boolean;
  tentative?: boolean;
  /** It carries our stamp but is to stay, so the stamp comes off. */
  needsUnstamp?: boolean;
  survives?: Link['survives'];
  /** Our stamp is the evidence. Where it has `vanished`, the listing may be old, or someone wants the resource. */
  byStamp?: 'shown' | 'vanished';
}

export type Claims = Map<string, Claim>;

/** The same resource, now to stay for this reason. */
export function kept({ resource, part, marked, whole, spared }: Claim, reason: string, unfinished = false): Claim {
  return { resource, part, marked, whole, spared, action: 'keep', reason, unfinished };
}

export interface ClaimInput extends Pick<
  View,
  'inventory' | 'choices' | 'beganAt' | 'failureOf' | 'timesAskedInVain' | 'hasOutlivedDeletion'
> {
  owner: Owner;
  /** That of `EVERY_PROJECT`, where an administrator works on all. */
  projectId: string;
  /** The claims of the previous round. */
  earlier: ReadonlyMap<string, Claim>;
}

export const isInProject = ({ projectId }: Resource, wanted: string): boolean =>
  wanted === EVERY_PROJECT.id ? projectId !== '' : projectId === wanted;

export function viewOf(input: ClaimInput, claims: Claims): View {
  const { inventory, choices, beganAt, failureOf, timesAskedInVain, hasOutlivedDeletion } = input;
  const claimOn = (resource: Resource): Claim | undefined => claims.get(keyOf(resource));
  let members: Map<Resource | undefined, Resource[]> | undefined;
  const everyClaimed = (): Resource[] => [...claims.values()].map(({ resource }) => resource);
  const view: View = {
    inventory,
    choices,
    beganAt,
    failureOf,
    timesAskedInVain,
    hasOutlivedDeletion,
    actionOn: (resource) => claimOn(resource)?.action,
    isMarked: (resource) => !!claimOn(resource)?.marked,
    isDelegated: (resource) => claimOn(resource)?.action === 'delete' && !!claimOn(resource)?.delegated,
    delegatedTo: (whole) => (members ??= groupBy(everyClaimed(), (one) => claimOn(one)!.whole)).get(whole) ?? [],
    holdsOn: (resource) => holdsOn(resource, view),
  };
  return view;
}

/** A root volume goes with its server, so the stamp that it got as that needs no choice. */
function isRootDisk({ resource, verdict, rootDisk }: Finding): boolean {
  const stamped = verdict === 'stamped' && stampsOn(resource).length > 0 && valuesOf(resource, DATA_STAMP).length === 0;
  return (stamped || !!rootDisk) && !!kindOf(resource).mayBeRootDisk?.(resource);
}

function fromFinding(finding: Finding, input: ClaimInput): Claim {
  const { choices, owner } = input;
  const { resource, part, verdict, reason, stamp, tiedBy, creator, optional, untag, whole, delegated } = finding;
  const stays: Claim = { resource, part, reason, whole, action: 'keep' };
  if (verdict === 'theirs' || verdict === 'doubtful') return { ...stays, unfinished: verdict === 'doubtful' };
  if (verdict === 'unattributed') {
    const isReleased = kindOf(resource).data && choices.storage === 'release';
    const accepted =
      keptBecause(resource, input) ?? (isReleased ? "it may be the cluster's data, which stays" : undefined);
    return { ...stays, reason: accepted ?? reason, unfinished: !accepted };
  }
  const marked = verdict === 'marked';
  const claim: Claim = { resource, part, reason, whole, action: 'delete', stamp, tiedBy, creator, marked };
  const { leftTo, mayStay, handsOff, unguarded, after, spared, blocked } = finding;
  if (finding.leftToBuilder) claim.leftToBuilder = finding.leftToBuilder;
  if (after) claim.after = after;
  if (blocked) claim.blocked = blocked;
  const via = whole && keyOf(whole);
  if (delegated) Object.assign(claim, { delegated, leftTo, mayStay, handsOff, unguarded, implicit: true, via });
  if (spared) return { ...claim, spared };
  if (untag) return { ...claim, action: 'release', release: { tag: untag } };
  if (!(kindOf(resource).data || finding.isData) || isRootDisk(finding) || choices.storage === 'destroy') return claim;
  if (choices.storage === 'release') {
    const { releaseMetadata: metadata } = owner;
    return metadata && kindOf(resource).release
      ? { ...claim, action: 'release', release: { metadata } }
      : { ...stays, released: true, reason: `${reason}; it keeps that mark` };
  }
  if (optional) return { ...stays, reason: `${reason}; it is data, which is deleted only with --destroy-storage` };
  const undecided = `${reason}, but neither --destroy-storage nor --release-storage was given`;
  return { ...stays, reason: undecided, unfinished: true, needsChoice: true };
}

/** What no longer applies to a claim once the resource that led to it has been deleted. */
const UNLINKED = {
  stamp: false,
  via: undefined,
  implicit: false,
  delegated: false,
  whole: undefined,
  after: undefined,
};

interface Taken extends Omit<Judgement, 'findings'> {
  claims: Claims;
  /** The keys of the resources that an earlier run has stamped. */
  stamped: string[];
  /** For each key, those of the claims that have a link to it. */
  linkedFrom: Map<string, string[]>;
}

/** The owner's findings, and all that their links claim. Nothing outside the project is ever claimed. */
export function takeClaims(input: ClaimInput): Taken {
  const { owner, inventory, projectId, earlier } = input;
  const mayClaim = (resource: Resource): boolean =>
    isInProject(resource, projectId) && owner.kinds.includes(resource.kind);
  const candidates = [...inventory.everything()].filter(mayClaim);
  const judgement = owner.judge(candidates, inventory, (resource) => earlier.get(keyOf(resource)));
  const findings = judgement.findings.filter(({ resource }) => mayClaim(resource));
  const linkedFrom = new Map<string, string[]>();
  const claims: Claims = new Map();
  const bystanders = new Map<Resource, Claim>();
  const view = viewOf(input, claims);

  function add(batch: Claim[]): void {
    const added = batch.filter((claim) => {
      const key = keyOf(claim.resource);
      return !claims.has(key) && claims.set(key, claim);
    });
    const linked = added
      .map(vetted)
      .filter(({ action }) => action === 'delete')
      .flatMap(follow);
    if (linked.length > 0) add(linked);
  }

  /** The kind has the last word over the owner. */
  function vetted(claim: Claim): Claim {
    const { resource, marked, byStamp, whole, delegated } = claim;
    const kind = kindOf(resource);
    const never = kind.never?.(resource);
    const byMark = (marked || byStamp) && !whole && !delegated && !owner.ownsCopies;
    const reason = never ?? (byMark ? kind.marksAreCopied?.(resource, view) : undefined);
    // The stamp may just as well be its own, if it was a server's root volume.
    const doubt = byStamp && !never ? `, or was stamped itself. Delete it by hand, or take ${STAMP} off it` : '';
    if (reason) claims.set(keyOf(resource), kept(claim, reason + doubt, !!doubt));
    return claims.get(keyOf(resource))!;
  }

  function follow({ resource: from, part, tentative, delegated, whole, mayStay, after }: Claim): Claim[] {
    return (kindOf(from).links?.(from, view) ?? []).flatMap(({ to: resource, ...link }) => {
      if (resource.projectId !== from.projectId) return [];
      // This would be deleted first, and then the other might stay after all.
      if (mayStay && link.action === 'delete' && !link.implicit && !link.stamp) return [];
      append(linkedFrom, keyOf(resource), keyOf(from));
      const disowned = owner.disowns(resource, part);
      const inherited =
        link.implicit && delegated ? { delegated, mayStay, whole: link.action === 'delete' ? whole : undefined } : {};
      if (!disowned && link.action !== 'keep')
        return [{ resource, part, via: keyOf(from), tentative, ...(after && { after }), ...inherited, ...link }];
      const reason = disowned ?? link.reason;
      bystanders.set(resource, { resource, part, action: 'keep', reason, tentative: !disowned && link.tentative });
      return [];
    });
  }

  /** A claim whose link ended because the resource at its other end has gone. */
  function inherit(claim: Claim): Claim[] {
    const resource = inventory.get(claim.resource.kind, claim.resource.id);
    if (!resource || claim.action !== 'delete' || bystanders.has(resource)) return [];
    if (owner.disowns(resource, claim.part)) return [];
    if (claim.byStamp) return stampsOn(resource).length > 0 ? [] : [{ ...claim, resource, byStamp: 'vanished' }];
    // A listing can be too old to show a stamp that we have written.
    const survives = claim.survives ?? (claim.via && claim.stamp && !claim.tentative ? () => true : undefined);
    if (!survives?.(resource) || kindOf(resource).stampLapsed?.(resource, view)) return [];
    return [{ ...claim, resource, survives, ...UNLINKED }];
  }

  /** A stamp records an earlier run's intent. What the cloud shows and the user chooses now outranks it. */
  function unlessLapsed(finding: Finding): Claim[] {
    const { resource, part } = finding;
    const before = earlier.get(keyOf(resource));
    const reason =
      finding.lapsed ??
      bystanders.get(resource)?.reason ??
      (before?.needsUnstamp ? before.reason : kindOf(resource).stampLapsed?.(resource, view));
    if (!reason)
      return [{ ...fromFinding(finding, input), ...(stampsOn(resource).length > 0 && { byStamp: 'shown' as const }) }];
    bystanders.set(resource, { resource, part, action: 'keep', reason });
    return [];
  }

  // Stronger evidence comes first: a mark, a link, a stamp, and then this run's memory.
  const stamped = findings.filter(({ verdict }) => verdict === 'stamped');
  add(findings.filter(({ verdict }) => verdict !== 'stamped').map((finding) => fromFinding(finding, input)));
  add(stamped.flatMap(unlessLapsed));
  add([...earlier.values()].filter(({ via }) => !via || !inventory.shows(earlier.get(via)?.resource)).flatMap(inherit));
  add([...bystanders.values()]);
  const { untied, refusals } = judgement;
  return { claims, linkedFrom, untied, refusals, stamped: stamped.map(({ resource }) => keyOf(resource)) };
}
