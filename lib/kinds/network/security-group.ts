import type { components } from '../../openstack/api/network.generated.js';
import type { Cloud } from '../../openstack/cloud.js';
import { byId, unlessGone } from '../answers.js';
import type { Action, Hold, Kind, Link, View } from '../kind.js';
import { basicsOf, existsIn, inCollection, limitFor, listNeutron } from './neutron.js';
import { portsByDevice, portsByGroup, rulesByRemoteGroup } from '../relations.js';
import { describe, type Port, type Resource, type ResourceOf } from '../resources.js';
import { sharingWith } from '../sharing.js';
import { index } from '../inventory.js';

declare module '../resources.js' {
  interface Shapes {
    'security-group': { addressGroupRules?: readonly { id: string; addressGroupId: string }[] };
    /** A rule of one group that names another. Neutron deletes it with the group that it names. */
    'security-group-rule': { groupId: string; remoteGroupId: string };
  }
}

/** The rules that name a group, in those other groups on which we take this action. */
const rulesNaming = (id: string, action: Action | undefined, view: View): ResourceOf<'security-group-rule'>[] =>
  view.inventory.where(rulesByRemoteGroup, id).filter((rule) => {
    const group = view.inventory.get('security-group', rule.groupId);
    return (group && view.actionOn(group)) === action;
  });

const defaultGroups = index('security-group', ({ name, projectId }) => [name === 'default' ? projectId : undefined]);

/** Neutron drops all the traffic of a port that has no security group. */
function precautionFor(ports: readonly Port[], leaving: string, view: View): Hold['precaution'] {
  const stays = (id: string): boolean => {
    const group = view.inventory.get('security-group', id);
    return id !== leaving && (!group || view.actionOn(group) !== 'delete');
  };
  const bared = ports.filter(({ groupIds }) => groupIds.includes(leaving) && !groupIds.some(stays));
  if (bared.length === 0) return undefined;
  const [spare] = view.inventory.where(defaultGroups, bared[0]!.projectId);
  const risk = 'A port with no security group drops all traffic';
  if (!spare || spare.id === leaving) return { commands: [], why: `${risk}, so first give it another.` };
  return {
    commands: bared.map(({ id }) => ['port', 'set', '--security-group', spare.id, id]),
    why: `${risk}, so "port set" first adds the project's default group. Check that its rules suit, or name another.`,
  };
}

function holdBy(port: Port, groupId: string, view: View): Hold {
  const hold = { by: port, how: 'used by', enforced: true };
  // A port of ours needs no advice, and there may be thousands.
  if (view.actionOn(port) === 'delete') return hold;
  const server = view.inventory.get('server', port.deviceId);
  return {
    ...hold,
    freeWith: server
      ? ['server', 'remove', 'security', 'group', server.id, groupId]
      : ['port', 'unset', '--security-group', groupId, port.id],
    precaution: precautionFor(server ? view.inventory.where(portsByDevice, server.id) : [port], groupId, view),
  };
}

/** A group, and those of its rules that name another. */
function toResources(item: components['schemas']['SecurityGroup']): Resource[] {
  const group: ResourceOf<'security-group'> = { kind: 'security-group', ...basicsOf(item) };
  const rules = item.security_group_rules.flatMap((rule): ResourceOf<'security-group-rule'>[] => {
    const { id, direction, protocol, remote_group_id: remoteGroupId } = rule;
    if (!remoteGroupId || remoteGroupId === group.id) return [];
    const name = `${group.name}: ${direction} ${protocol ?? 'any'}`;
    return [{ ...group, kind: 'security-group-rule', id, name, tags: [], groupId: group.id, remoteGroupId }];
  });
  const addressGroupRules = item.security_group_rules.flatMap(({ id, remote_address_group_id: addressGroupId }) =>
    addressGroupId ? { id, addressGroupId } : [],
  );
  return [addressGroupRules.length > 0 ? { ...group, addressGroupRules } : group, ...rules];
}

export const securityGroup: Kind<'security-group'> = {
  ...inCollection('security-groups'),
  milestone: 'deleting-secgroups',

  async list(cloud, { previous }) {
    const share = sharingWith(previous);
    const limit = limitFor(previous.count('security-group'));
    // Neutron makes a default group for the first project in the filter, even one that does not exist.
    const isVisiting = cloud.isAway && !cloud.isEverywhere;
    const filter = isVisiting ? { project_id: [cloud.home.id, cloud.projectId] } : undefined;
    const items = await listNeutron(cloud, 'security-groups', (item) => toResources(item).map(share), {
      limit,
      filter,
    });
    return items.flat().filter(({ projectId }) => !isVisiting || projectId !== cloud.home.id);
  },

  reads: ['port', 'security-group-rule', 'server'],
  canDoWithout: () => ['server'],

  // Neutron lets an administrator delete it.
  never: ({ name }) => (name === 'default' ? 'the default security group belongs to the project' : undefined),

  heldBy({ id }, view) {
    const ports = view.inventory.where(portsByGroup, id).map((port) => holdBy(port, id, view));
    // Neutron would not object, but a group that we report as kept must not lose a rule.
    const rules = rulesNaming(id, 'keep', view).map((rule) => ({
      by: rule,
      how: 'named by',
      freeWith: ['security', 'group', 'rule', 'delete', rule.id],
    }));
    return [...ports, ...rules];
  },

  links: (item, view) =>
    rulesNaming(item.id, undefined, view).map((rule): Link => {
      const reason = `a rule of another security group, which Neutron deletes because it names ${describe(item)}`;
      return { to: rule, action: 'delete', reason, implicit: true };
    }),

  neededBy: ({ id }, { inventory }) =>
    inventory.where(rulesByRemoteGroup, id).flatMap((rule) => {
      const group = inventory.get('security-group', rule.groupId);
      return group ? [rule, group] : [rule];
    }),
};

/** Nothing if there is no such rule. */
export async function projectOfRule(cloud: Cloud, id: string): Promise<string | undefined> {
  const answer = await unlessGone(cloud.network.GET('/v2.0/security-group-rules/{id}', byId(id)));
  return answer && basicsOf(answer.data!.security_group_rule).projectId;
}

/** Listed so that the plan can show what vanishes with a group. Only Neutron deletes one. */
export const securityGroupRule: Kind<'security-group-rule'> = {
  service: 'network',
  milestone: 'deleting-secgroups',
  list: 'security-group',
  exists: existsIn('security-group-rules'),
  reads: ['security-group'],
  heldBy(item, view) {
    const group = view.inventory.get('security-group', item.remoteGroupId);
    return group && view.actionOn(item) ? [{ by: group, how: 'deleted with', incidental: true }] : [];
  },
  remove: () => [],
};
