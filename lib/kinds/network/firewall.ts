// FWaaS v2. None of it holds a port: Neutron takes a deleted port out of its firewall group.
import type { Kind } from '../kind.js';
import { extraKind } from './extras.js';

declare module '../resources.js' {
  interface Shapes {
    'firewall-group': { portIds: readonly string[]; policyIds: readonly string[] };
    'firewall-policy': { ruleIds: readonly string[] };
    'firewall-rule': object;
  }
}

export const firewallGroup: Kind<'firewall-group'> = {
  ...extraKind('firewall-group', 'fwaas/firewall_groups', (item) => ({
    isPublic: item.shared,
    portIds: item.ports,
    policyIds: [item.ingress_firewall_policy_id, item.egress_firewall_policy_id].flatMap((id) => id ?? []),
  })),
  reads: ['port', 'router-interface'],
  never: ({ name }) => (name === 'default' ? 'the default firewall group belongs to the project' : undefined),
  heldBy: ({ id, portIds }, { inventory }) =>
    portIds
      .flatMap((portId) => inventory.get('port', portId) ?? inventory.get('router-interface', portId) ?? [])
      .map((by) => ({ by, how: 'protects', freeWith: ['firewall', 'group', 'unset', '--port', by.id, id] })),
  holds: [{ kind: 'firewall-policy', ids: ({ policyIds }) => [...new Set(policyIds)], how: 'used by' }],
};

export const firewallPolicy: Kind<'firewall-policy'> = {
  ...extraKind('firewall-policy', 'fwaas/firewall_policies', (item) => ({
    isPublic: item.shared,
    ruleIds: item.firewall_rules,
  })),
  holds: [
    {
      kind: 'firewall-rule',
      ids: ({ ruleIds }) => ruleIds,
      how: 'a rule of',
      freeWith: ({ id }, ruleId) => ['firewall', 'group', 'policy', 'remove', 'rule', id, ruleId],
    },
  ],
};

export const firewallRule: Kind<'firewall-rule'> = extraKind('firewall-rule', 'fwaas/firewall_rules', ({ shared }) => ({
  isPublic: shared,
}));
