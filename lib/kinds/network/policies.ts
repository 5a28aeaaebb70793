// What other resources of Neutron's refer to: who may use them, their addresses, and their quality of service.
import { index } from '../inventory.js';
import type { Kind } from '../kind.js';
import type { Resource } from '../resources.js';
import { extraKind } from './extras.js';

declare module '../resources.js' {
  interface Shapes {
    'rbac-policy': { objectId: string; /** A project's id, or `*`. */ target: string };
    'address-group': object;
    'address-scope': object;
    'qos-policy': object;
  }
}

export const rbacPolicy: Kind<'rbac-policy'> = extraKind(
  'rbac-policy',
  'rbac-policies',
  (item) => ({
    name: `${item.action} to ${item.object_type} ${item.object_id}`,
    objectId: item.object_id,
    target: item.target_tenant,
  }),
  // One that an administrator made for this project's network belongs to the administrator's project.
  { ofEveryProject: true },
);

const groupsByAddressGroup = index('security-group', ({ addressGroupRules = [] }) => [
  ...new Set(addressGroupRules.map(({ addressGroupId }) => addressGroupId)),
]);

export const addressGroup: Kind<'address-group'> = {
  ...extraKind('address-group', 'address-groups', () => ({})),
  reads: ['security-group'],
  heldBy: ({ id }, { inventory }) =>
    inventory.where(groupsByAddressGroup, id).map((by) => {
      const ruleIds = by.addressGroupRules!.flatMap((rule) => (rule.addressGroupId === id ? rule.id : []));
      return { by, how: 'named by a rule of', freeWith: ['security', 'group', 'rule', 'delete', ...ruleIds] };
    }),
};

const poolsByScope = index('subnet-pool', ({ scopeId }) => [scopeId]);

export const addressScope: Kind<'address-scope'> = {
  ...extraKind('address-scope', 'address-scopes', ({ shared }) => ({ isPublic: shared })),
  reads: ['subnet-pool'],
  heldBy: ({ id }, { inventory }) =>
    inventory
      .where(poolsByScope, id)
      .map((by) => ({ by, how: 'used by', freeWith: ['subnet', 'pool', 'set', '--no-address-scope', by.id] })),
};

const QOS_USERS = ['port', 'router-interface', 'network', 'floating-ip', 'router'] as const;
const QOS_INDEXES = QOS_USERS.map((kind) => index(kind, ({ qosPolicyId }) => [qosPolicyId]));

export const qosPolicy: Kind<'qos-policy'> = {
  ...extraKind('qos-policy', 'qos/policies', ({ shared }) => ({ isPublic: shared })),
  reads: QOS_USERS,
  heldBy: ({ id }, { inventory }) =>
    QOS_INDEXES.flatMap((users) => inventory.where(users, id)).map((by: Resource) => ({ by, how: 'used by' })),
};
