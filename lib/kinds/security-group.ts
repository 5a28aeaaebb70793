import { allPages } from '../openstack/paging.js';
import { unlessGone } from './answers.js';
import type { Kind, Link } from './kind.js';
import { basicsOf, ifSupported, stampWithTag } from './neutron.js';
import { portsByGroup, rulesByRemoteGroup } from './relations.js';
import { describe, type Resource, type SecurityGroup, type SecurityGroupRule } from './resources.js';

export const securityGroup: Kind<SecurityGroup> = {
  service: 'network',
  milestone: 'deleting-secgroups',

  async list(cloud) {
    const listing = allPages('network', 'security_groups', (page) =>
      cloud.network.GET('/v2.0/security-groups', { params: { query: { project_id: cloud.projectId, ...page } } }),
    );
    return (await ifSupported(cloud, 'security-group', listing)).flatMap((item): Resource[] => {
      const group: SecurityGroup = { kind: 'security-group', ...basicsOf(item) };
      const rules = (item.security_group_rules ?? []).flatMap((rule): SecurityGroupRule[] => {
        const { id, direction, protocol, remote_group_id: remoteGroupId } = rule;
        if (!remoteGroupId || remoteGroupId === group.id) return [];
        const name = `${group.name}: ${direction} ${protocol ?? 'any'}`;
        return [{ ...group, kind: 'security-group-rule', id, name, tags: [], groupId: group.id, remoteGroupId }];
      });
      return [group, ...rules];
    });
  },

  reads: () => ['port'],

  holds: ({ id }, { inventory }) =>
    inventory.where(portsByGroup, id).map((port) => ({
      by: port,
      how: 'used by',
      freeWith: inventory.get('server', port.deviceId)
        ? ['server', 'remove', 'security', 'group', port.deviceId, id]
        : ['port', 'unset', '--security-group', id, port.id],
    })),

  links: (item, view) =>
    view.inventory.where(rulesByRemoteGroup, item.id).flatMap((rule): Link[] => {
      const group = view.inventory.get('security-group', rule.groupId);
      if (group && view.actionOn(group) === 'delete') return [];
      const reason = `a rule of another group, which Neutron deletes because it names ${describe(item)}`;
      return [{ to: rule, action: 'delete', reason, implicit: true }];
    }),

  neededBy: ({ id }, { inventory }) =>
    inventory.where(rulesByRemoteGroup, id).flatMap((rule) => {
      const group = inventory.get('security-group', rule.groupId);
      return group ? [rule, group] : [rule];
    }),

  stamp: stampWithTag('security-groups'),

  remove: ({ id }) => [
    {
      does: 'delete it',
      send: (cloud) => unlessGone(cloud.network.DELETE('/v2.0/security-groups/{id}', { params: { path: { id } } })),
    },
  ],
};

/** Listed so that the plan can show what vanishes with a group. Only Neutron deletes one. */
export const securityGroupRule: Kind<SecurityGroupRule> = {
  service: 'network',
  milestone: 'deleting-secgroups',
  list: 'security-group',
  reads: () => [],
  holds({ remoteGroupId }, { inventory }) {
    const group = inventory.get('security-group', remoteGroupId);
    return group ? [{ by: group, how: 'goes with' }] : [];
  },
  remove: () => [],
};
