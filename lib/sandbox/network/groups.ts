import type { Cloud } from '../core/cloud.js';
import { find, type Collection } from './collection.js';
import { groups, neutronError, newRow, ports, revise, RULE, rules, SECURITY_GROUP } from './store.js';
import type { Rule, SecurityGroup } from './store.js';

const ETHERTYPES = ['IPv4', 'IPv6'];

function addRule(cloud: Cloud, group: SecurityGroup, fields: Partial<Rule>): Rule {
  return rules(cloud).add(newRow(cloud, group.project_id, RULE, { ...fields, security_group_id: group.id }));
}

export function addGroup(cloud: Cloud, projectId: string, fields: Partial<SecurityGroup>): SecurityGroup {
  const group = groups(cloud).add({ ...newRow(cloud, projectId, SECURITY_GROUP, fields), revision_number: 1 });
  for (const ethertype of ETHERTYPES) addRule(cloud, group, { direction: 'egress', ethertype });
  return group;
}

/** Neutron makes a project's `default` group whenever it first needs it. */
export function defaultGroup(cloud: Cloud, projectId: string): SecurityGroup {
  const existing = groups(cloud).first('nameInProject', `${projectId} default`);
  if (existing) return existing;
  const group = addGroup(cloud, projectId, { name: 'default', description: 'Default security group' });
  for (const ethertype of ETHERTYPES) addRule(cloud, group, { ethertype, remote_group_id: group.id });
  return group;
}

export const groupKind: Collection<SecurityGroup> = {
  key: 'security_group',
  table: groups,
  extension: 'security-group',
  notFound: (id) => ['SecurityGroupNotFound', `Security group ${id} does not exist`],
  filters: ['name', 'shared'],
  mutable: ['name'],
  beforeList: ({ cloud, caller, query }) =>
    void defaultGroup(cloud, (caller.admin && query.get('project_id')) || caller.projectId),
  view: ({ cloud }, { id }) => ({ security_group_rules: rules(cloud).where('security_group_id', id) }),
  create({ cloud }, projectId, fields) {
    defaultGroup(cloud, projectId);
    if (fields.name === 'default') {
      throw neutronError(409, 'SecurityGroupDefaultAlreadyExists', 'Default security group already exists.');
    }
    return addGroup(cloud, projectId, fields);
  },
  remove({ cloud, caller }, group) {
    if (ports(cloud).first('security_groups', group.id)) {
      throw neutronError(409, 'SecurityGroupInUse', `Security Group ${group.id} in use.`);
    }
    if (group.name === 'default' && !caller.admin) {
      const message = 'Insufficient rights for removing default security group.';
      throw neutronError(409, 'SecurityGroupCannotRemoveDefault', message);
    }
    // Other groups' rules that name this one do not hold it: they go with it.
    for (const index of ['security_group_id', 'remote_group_id']) {
      for (const rule of rules(cloud).where(index, group.id)) rules(cloud).remove(rule);
    }
    groups(cloud).remove(group);
  },
};

export const ruleKind: Collection<Rule> = {
  key: 'security_group_rule',
  table: rules,
  extension: 'security-group',
  notFound: (id) => ['SecurityGroupRuleNotFound', `Security group rule ${id} does not exist`],
  filters: ['security_group_id', 'remote_group_id', 'direction', 'ethertype', 'protocol'],
  mutable: [],
  create(call, _, fields) {
    const group = find(call, groupKind, fields.security_group_id);
    if (fields.remote_group_id) find(call, groupKind, fields.remote_group_id);
    revise(call.cloud, groups, group);
    return addRule(call.cloud, group, fields);
  },
  remove(call, rule) {
    revise(call.cloud, groups, find(call, groupKind, rule.security_group_id));
    rules(call.cloud).remove(rule);
  },
};
