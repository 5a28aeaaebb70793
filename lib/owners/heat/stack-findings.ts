import { kindOf } from '../../kinds/index.js';
import type { Inventory } from '../../kinds/inventory.js';
import { serversByVolume, trunksBySubport } from '../../kinds/relations.js';
import { describe, type KindName, type Resource, type Stack } from '../../kinds/resources.js';
import { STAMP, stampsOn } from '../../kinds/stamps.js';
import { copyKey } from '../../kinds/orchestration/heat.js';
import type { Finding } from '../../plan/owner.js';
import { serviceClusterOf } from '../../kubernetes/marks.js';
import { additionsTo, type Cluster } from './additions.js';
import { memberLookup, predatesStack, type Match } from './lookup.js';
import {
  isAttachment,
  isChanging,
  isDeployment,
  isOpaque,
  kindsOf,
  nameOf,
  type Member,
  type StackContents,
} from './members.js';

/** A bare UUID would read as a Juju model's stamp. */
export const stackStamp = (id: string): string => `stack:${id}`;

/** Neutron refuses to delete these while anything uses them. */
const SELF_GUARDING: KindName[] = ['subnet', 'subnet-pool', 'security-group', 'router'];

/** Heat's times are whole seconds. */
const ROUNDING_MS = 1000;

const keyOfCopy = (member: Member): string => copyKey(nameOf(member), member.physicalId);

const MADE_FOR = {
  port: 'Heat made it for',
  disk: 'a disk with delete_on_termination of',
  router: 'the router of',
  interface: 'the router interface of',
  route: 'it may be a route of',
};

/** Judges what belongs to one stack, and what its cluster has added. */
export function stackJudge(
  contents: StackContents,
  cluster: Cluster,
  otherStacks: ReadonlyMap<string, Stack>,
): (resources: readonly Resource[], inventory: Inventory) => Finding[] {
  const { id: part, members, state = '' } = contents;
  const matchOf = memberLookup(contents);
  const isStamped = (resource: Resource): boolean => stampsOn(resource).includes(stackStamp(part));
  const doomed = members.filter(({ policy }) => policy !== 'retain');
  const attachedIds = new Set(doomed.filter(isAttachment).map(({ physicalId }) => physicalId));
  // Heat's own ports and router interfaces for these are not listed, and so look foreign.
  const hasUnlistedPorts = doomed.some((one) => isOpaque(one) || one.type.startsWith('AWS::EC2::'));
  /** Someone, or a server, may have something to do before Heat goes on. */
  const hasLastWishes =
    !contents.knowsHooks ||
    members.some(({ hooks }) => hooks.length > 0) ||
    doomed.some((one) => isDeployment(one) || isOpaque(one));

  const hasFailedOn = (member: Member, stack: Stack | undefined): boolean =>
    member.hasFailedToDelete || !!stack?.activity?.failed.has(keyOfCopy(member));

  /** Heat takes over a container that exists already, and then refuses to delete the objects in it. */
  const mayBeAnothers = ({ kind, id, createdAt = 0 }: Resource): boolean =>
    kind === 'container' && (otherStacks.has(id) || createdAt + ROUNDING_MS < (contents.createdAt ?? Infinity));

  function ofMember(
    resource: Resource,
    { member, madeFor, isGuess }: Match,
    stack: Stack | undefined,
    inventory: Inventory,
  ): Finding {
    const what = `${madeFor ? `${MADE_FOR[madeFor]} ` : ''}the stack's ${member.path}`;
    if (member.policy === 'retain')
      return { resource, part, verdict: 'theirs', reason: `${what}, which is retained or external` };
    const hasFailed = hasFailedOn(member, stack);
    const mayStay = !!isGuess || !kindsOf(member) || (member.policy === 'unknown' && !hasFailed);
    const isSettled = !stack && !inventory.listFailures.has(resource.kind) && !kindOf(resource).underWay?.(resource);
    const keptAs = isGuess ? `it is only named like a port of the stack's ${member.path}` : what;
    if (mayStay && isSettled) return { resource, part, verdict: 'theirs', reason: `Heat has kept it: ${keptAs}` };
    const mayLookHeld = mayStay || ((hasUnlistedPorts || isChanging(contents)) && !hasFailed);
    return {
      resource,
      part,
      verdict: 'marked',
      reason: mayStay
        ? `${what}, which Heat deletes unless it has a reason to keep it that unmoor cannot read`
        : `${what}${madeFor ? '' : ', which Heat deletes'}`,
      whole: stack,
      delegated: true,
      mayStay,
      handsOff: mayStay || mayBeAnothers(resource) || (hasLastWishes && !hasFailed),
      unguarded: (mayLookHeld && SELF_GUARDING.includes(resource.kind)) || attachedIds.has(resource.id),
      stamp: madeFor === 'disk',
    };
  }

  /** Additions to a resource whose policy is unknown are deleted only once Heat has failed on the stack's network. */
  function ofAdditions(
    matches: Map<Resource, Match>,
    others: Resource[],
    stack: Stack | undefined,
    inventory: Inventory,
  ) {
    const failedBefore = state === 'DELETE_FAILED' || stack?.state === 'DELETE_FAILED';
    const scene = { contents, cluster, inventory, others, failedBefore, isStamped };
    const made = [...matches].filter(([, { member, isGuess }]) => !isGuess && member.policy !== 'retain');
    const known = made.filter(([, { member }]) => member.policy !== 'unknown');
    const likely = made.filter(
      ([resource, { member }]) =>
        member.policy !== 'unknown' ||
        !(!stack || predatesStack(resource, contents) || stack.activity?.finished.has(keyOfCopy(member))),
    );
    const isStuck = made.some(
      ([resource, { member }]) => kindOf(resource).service === 'network' && hasFailedOn(member, stack),
    );
    const all = additionsTo(likely, scene);
    const sure = isStuck || likely.length === known.length ? all : additionsTo(known, scene);
    const sureIds = new Set(sure.claimed.map(({ resource }) => resource.id));
    // A security group waits for its ports anyway, and Heat deletes those that tie it to the stack.
    const isSure = (one: Resource): boolean =>
      sureIds.has(one.id) || (one.kind === 'security-group' && !!serviceClusterOf(one));
    const findings = all.claimed.map(({ resource, reason, stamp, tiedBy }): Finding => {
      const finding: Finding = { resource, part, verdict: 'marked', reason };
      if (isSure(resource)) return { ...finding, stamp, tiedBy };
      const waiting = { whole: stack, delegated: true, mayStay: true, handsOff: true, unguarded: true };
      return { ...finding, ...waiting, reason: `${reason}; deleted only if Heat fails on the stack's network` };
    });
    const lent = all.lent.map((one): Finding => ({ ...one, part, verdict: 'theirs' }));
    return { findings, lent, runsKuryr: sure.runsKuryr };
  }

  /** A stamp that was written in case Heat deleted a server or a trunk does not count once Heat has kept it. */
  function ofStamped(resource: Resource, isKept: (user: Resource) => boolean, inventory: Inventory): Finding {
    const users = [...inventory.where(serversByVolume, resource.id), ...inventory.where(trunksBySubport, resource.id)];
    const user = users.find(isKept);
    const reason = `stamped ${STAMP}=${stackStamp(part)} before what tied it to its owner was deleted`;
    return { resource, part, verdict: 'stamped', reason, lapsed: user && `it stays with ${describe(user)}` };
  }

  return (resources, inventory) => {
    const stack = resources.find((one): one is Stack => one.kind === 'stack' && one.id === part);
    const matches = new Map<Resource, Match>();
    for (const resource of resources) {
      const match = matchOf(resource, inventory);
      if (match) matches.set(resource, match);
    }
    const others = resources.filter((one) => !matches.has(one) && one !== stack);
    const { findings: additions, lent, runsKuryr } = ofAdditions(matches, others, stack, inventory);

    // Kuryr replaces what we delete for as long as its servers run.
    const goesAhead = (resource: Resource, { policy, path }: Member): Finding | undefined =>
      resource.kind === 'server' && policy === 'delete' && stack && runsKuryr && !hasLastWishes && !isChanging(contents)
        ? { resource, part, verdict: 'marked', reason: `the stack's ${path}`, whole: stack }
        : undefined;
    const own = [...matches].map(
      ([resource, match]) => goesAhead(resource, match.member) ?? ofMember(resource, match, stack, inventory),
    );
    const after = hasLastWishes
      ? own.find(({ resource, delegated }) => resource.kind === 'server' && delegated)?.resource
      : undefined;
    const kept = new Set(own.flatMap(({ resource, verdict }) => (verdict === 'theirs' ? resource : [])));
    const isKept = (user: Resource): boolean =>
      kept.has(user) || (!stack && !matches.has(user) && !kindOf(user).underWay?.(user));
    // A retained disk that was stamped while that was unknown loses its stamp.
    const findings: Finding[] = [
      ...(stack ? [{ resource: stack, part, verdict: 'marked', reason: 'the stack itself' } as const] : []),
      ...own.map((one) =>
        one.verdict === 'theirs' && isStamped(one.resource)
          ? { ...one, verdict: 'stamped' as const, lapsed: one.reason }
          : one,
      ),
      ...lent,
      ...additions.map((one) => (one.delegated ? one : { ...one, after })),
      ...others.filter(isStamped).map((one) => ofStamped(one, isKept, inventory)),
    ];

    // A stack that Heat was changing goes on to change its nested stacks, and --force has accepted that.
    const nested = (!isChanging(contents) && stack?.withNested) || [];
    const changed = [...inventory.all('stack'), ...nested].find(
      ({ id, updatedAt, state: now }) =>
        contents.versions.has(id) && contents.versions.get(id) !== updatedAt && !now.startsWith('DELETE_'),
    );
    const reason = changed && `stack ${changed.name} has been changed since its resources were read; run this again`;
    return reason ? findings.map(({ resource }) => ({ resource, part, verdict: 'doubtful', reason })) : findings;
  };
}
