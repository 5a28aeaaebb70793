import { kindOf } from '../kinds/index.js';
import type { Action, Link, View } from '../kinds/kind.js';
import { keyOf, type Resource } from '../kinds/resources.js';
import type { Finding, Owner } from '../owners/owner.js';

/** What a teardown means to do with one resource, and on what evidence. */
export interface Claim {
  resource: Resource;
  part: string;
  action: Action;
  reason: string;
  /** Kept against our wish, so that the run cannot be called done. */
  unfinished?: boolean;
  /** Data that nobody has decided on. */
  needsChoice?: boolean;
  /** The key of the claim whose link is the evidence. */
  via?: string;
  implicit?: boolean;
  stamp?: boolean;
  creator?: boolean;
  survives?: Link['survives'];
}

export type Claims = Map<string, Claim>;

export interface ClaimInput extends Omit<View, 'actionOn'> {
  owner: Owner;
  projectId: string;
  /** The claims of the previous round. */
  earlier: ReadonlyMap<string, Claim>;
}

export const viewOf = ({ inventory, choices, failureOf }: ClaimInput, claims: Claims): View => ({
  inventory,
  choices,
  failureOf,
  actionOn: (resource) => claims.get(keyOf(resource))?.action,
});

export const ownResources = ({ inventory, projectId }: Pick<ClaimInput, 'inventory' | 'projectId'>): Resource[] =>
  [...inventory.everything()].filter((resource) => resource.projectId === projectId);

function fromFinding({ resource, part, verdict, reason, stamp, creator }: Finding, input: ClaimInput): Claim {
  if (verdict === 'theirs' || verdict === 'doubtful') {
    return { resource, part, reason, action: 'keep', unfinished: verdict === 'doubtful' };
  }
  const claim: Claim = { resource, part, reason, action: 'delete', stamp, creator };
  // The only data that we ever stamp is a root volume, which goes with its server.
  if (!kindOf(resource).data || verdict === 'stamped' || input.choices.storage === 'destroy') return claim;
  if (input.choices.storage === 'release') return { ...claim, action: 'release' };
  const undecided = `${reason}, but neither --destroy-storage nor --release-storage was given`;
  return { resource, part, reason: undecided, action: 'keep', unfinished: true, needsChoice: true };
}

/** The owner's findings, and all that their links claim. Nothing outside the project is ever claimed. */
export function takeClaims(input: ClaimInput): { claims: Claims; refusals: string[] } {
  const { owner, inventory, projectId, earlier } = input;
  const { findings, refusals } = owner.judge(ownResources(input));
  const claims: Claims = new Map();
  const bystanders: Claim[] = [];
  const view = viewOf(input, claims);

  function add(batch: Claim[]): void {
    const added = batch.filter((claim) => {
      const key = keyOf(claim.resource);
      return !claims.has(key) && claims.set(key, claim);
    });
    const linked = added.filter(({ action }) => action === 'delete').flatMap(follow);
    if (linked.length > 0) add(linked);
  }

  function follow({ resource: from, part }: Claim): Claim[] {
    return (kindOf(from).links?.(from, view) ?? []).flatMap(({ to: resource, ...link }) => {
      if (resource.projectId !== projectId) return [];
      const disowned = owner.disowns(resource, part);
      if (!disowned && link.action !== 'keep') return [{ resource, part, via: keyOf(from), ...link }];
      bystanders.push({ resource, part, action: 'keep', reason: disowned ?? link.reason });
      return [];
    });
  }

  /** A claim whose link ended because the resource at its other end has gone. */
  function inherit(claim: Claim): Claim[] {
    const resource = inventory.get(claim.resource.kind, claim.resource.id);
    if (!resource || claim.action !== 'delete' || !claim.survives?.(resource)) return [];
    return [{ ...claim, resource, via: undefined, implicit: false }];
  }

  // Stronger evidence comes first: a mark, a link, a stamp, and then this run's memory.
  add(findings.filter(({ verdict }) => verdict !== 'stamped').map((finding) => fromFinding(finding, input)));
  add(findings.filter(({ verdict }) => verdict === 'stamped').map((finding) => fromFinding(finding, input)));
  add([...earlier.values()].filter(({ via }) => !via || !stillListed(via)).flatMap(inherit));
  add(bystanders);
  return { claims, refusals };

  function stillListed(key: string): boolean {
    const resource = earlier.get(key)?.resource;
    return !!resource && !!inventory.get(resource.kind, resource.id);
  }
}
