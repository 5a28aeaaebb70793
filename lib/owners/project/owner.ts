import { KIND_NAMES, kindOf } from '../../kinds/index.js';
import type { Inventory } from '../../kinds/inventory.js';
import { ownKeyOf, UNKNOWN_KEY } from '../../kinds/key-manager/references.js';
import type { Choices } from '../../kinds/kind.js';
import type { KindName, Resource } from '../../kinds/resources.js';
import { STAMP, stampsOn } from '../../kinds/stamps.js';
import { harmedBy } from '../../plan/harm.js';
import type { Earlier, Finding, Owner } from '../../plan/owner.js';
import { policyToItself, sharedBecause, sharingIsUnknown } from '../../plan/use-by-others.js';
import type { StackContents } from '../heat/members.js';
import { stackMembership } from '../heat/membership.js';
import { heatStacks } from '../heat/owner.js';
import { isControllerServer } from '../juju/claims/marks.js';
import { COMES_WITH, isLinkedTo, obstacleTo, servesOthersBecause, wholesOf } from './parts.js';
import { plumbingRefusals } from './plumbing.js';

export interface ProjectChoices extends Pick<Choices, 'storage'> {
  only: readonly KindName[];
  except: readonly KindName[];
  stacks: readonly StackContents[];
  /** The login is an administrator's, for another project. */
  isAway: boolean;
  /** By id, why Heat must not be asked to delete a stack. */
  blockedStacks: ReadonlyMap<string, string>;
}

/** Neutron makes these for the project or for its networks and routers, and deletes them itself. */
export const isNeutronsOwn = (resource: Resource): boolean =>
  resource.kind === 'security-group-rule' ||
  (resource.kind === 'port' &&
    /^network:(dhcp|distributed|floatingip|local_ip|route|vpn_)/.test(resource.deviceOwner)) ||
  !!kindOf(resource).never?.(resource);

/** Juju's controllers and Kubernetes's control planes replace what is deleted. */
const isCreator = (resource: Resource): boolean =>
  isControllerServer(resource) || (resource.kind === 'server' && /-(master|control-plane)(-|$)/.test(resource.name));

/** A whole project. Its id is the mark. */
export function wholeProject(
  projectId: string,
  { only, except, storage, stacks, blockedStacks, isAway }: ProjectChoices,
): Owner {
  const stamp = `project:${projectId}`;
  const heat = heatStacks(stacks);
  const membership = stackMembership(stacks);
  const wanted = new Set(only.flatMap((kind) => [kind, ...(COMES_WITH[kind] ?? [])]));
  const isUnwanted = ({ kind }: Resource): boolean => only.length > 0 && !wanted.has(kind);
  const isData = (resource: Resource): boolean => !!kindOf(resource).data || resource.kind === 'image';

  /** Why it stays, even where it would be deleted with another. */
  function sparedBecause(resource: Resource, inventory: Inventory): string | undefined {
    const { kind } = resource;
    if (except.includes(kind)) return `--except ${kind} was given`;
    const isWithdrawn = (kind === 'rbac-policy' || kind === 'volume-transfer') && only.includes(kind);
    return isWithdrawn ? undefined : sharedBecause(resource, inventory, true);
  }

  const releasedBecause = (resource: Resource): string | undefined =>
    storage === 'release' && isData(resource) ? 'it is data, and --release-storage was given' : undefined;

  function blockerOf(resource: Resource, inventory: Inventory): Finding['blocked'] {
    const key = isAway && resource.kind !== 'image' ? ownKeyOf(resource) : undefined;
    if (key && key !== UNKNOWN_KEY)
      return {
        why: "it is encrypted, and Cinder could not delete its key with an administrator's token. Run this as a member of the project",
      };
    const isUnread = resource.kind === 'stack' && !stacks.some(({ versions }) => versions.has(resource.id));
    const why = isUnread
      ? "it was made after the project's stacks were read; run this again"
      : (blockedStacks.get(resource.id) ?? sharingIsUnknown(resource, inventory));
    return why ? { why } : undefined;
  }

  function ofProject(resource: Resource, inventory: Inventory, earlier: Earlier): Finding[] {
    if (isNeutronsOwn(resource)) return [];
    const finding = { resource, part: projectId, reason: 'it belongs to the project', verdict: 'marked' } as const;
    const spared = sparedBecause(resource, inventory);
    if (spared) return [{ ...finding, spared }];
    if (stampsOn(resource).includes(stamp))
      return [
        {
          ...finding,
          verdict: 'stamped',
          reason: `stamped ${STAMP}=${stamp} before what tied it to its owner was deleted`,
        },
      ];
    if (isLinkedTo(resource, inventory) && !only.includes(resource.kind)) return [];
    // What it was linked to has just been deleted, and one listing is older than another.
    const before = earlier(resource);
    const wasDoomed = before?.action === 'delete' && !before.mayStay;
    const unwanted = isUnwanted(resource)
      ? `--only does not name ${resource.kind}`
      : servesOthersBecause(resource, inventory);
    return [
      {
        ...finding,
        spared: wasDoomed ? undefined : (unwanted ?? releasedBecause(resource)),
        blocked:
          blockerOf(resource, inventory) ??
          (wasDoomed && !before.blocked ? undefined : obstacleTo(resource, inventory)),
        isData: isData(resource),
        creator: isCreator(resource),
        after: policyToItself(resource, inventory),
      },
    ];
  }

  /** What Heat keeps, and what a cluster has added to a stack, is the project's like anything else. */
  function ofStacks(finding: Finding, inventory: Inventory): Finding[] {
    const { resource, whole, delegated, verdict } = finding;
    if (verdict === 'doubtful') return [finding];
    const isHeats = !!whole || resource.kind === 'stack' || (!!delegated && isUnwanted(resource));
    if (!isHeats || isNeutronsOwn(resource)) return [];
    const unwanted = !whole && !delegated && isUnwanted(resource) ? '--only does not name stack' : undefined;
    const spared = sparedBecause(resource, inventory) ?? unwanted ?? releasedBecause(resource);
    return [{ ...finding, spared, blocked: blockerOf(resource, inventory), isData: isData(resource) }];
  }

  return {
    type: 'project',
    id: projectId,
    kinds: KIND_NAMES,
    ownsCopies: true,
    stampFor: () => [[STAMP, stamp]],

    judge(resources, inventory, earlier) {
      const { findings, untied } = heat.judge(resources, inventory, earlier);
      const heats = findings.flatMap((finding) => ofStacks(finding, inventory));
      const judged = new Set(heats.map(({ resource }) => resource));
      const others = resources.flatMap((one) => (judged.has(one) ? [] : ofProject(one, inventory, earlier)));
      return { findings: [...heats, ...others], untied, refusals: plumbingRefusals(resources) };
    },

    neededBy(resource, inventory) {
      const { stackOf, deletedBy } = membership(inventory);
      return [
        ...wholesOf(resource, inventory).filter((whole) => !isUnwanted(whole)),
        ...harmedBy(resource, inventory),
        ...[stackOf.get(resource) ?? []].flat(),
        ...(deletedBy.get(resource) ?? []),
      ];
    },

    disowns: () => undefined,
  };
}
