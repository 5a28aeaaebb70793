// The collections that most clouds lack. Each row holds whatever it names, and nothing else is checked.
import type { Cloud } from '../core/cloud.js';
import { fieldsOf, mayTouch, noContent, ok, type Call, type Routes } from '../core/service.js';
import {
  extras,
  floatingIps,
  httpError,
  networks,
  neutronError,
  newRow,
  rules,
  subnetPools,
  type Extra,
} from './store.js';

const FORWARDINGS = 'port_forwardings';

/** For each path: the key of one item, and its defaults. */
const COLLECTIONS: Record<string, [string, object]> = {
  'rbac-policies': ['rbac_policy', {}],
  'address-groups': ['address_group', {}],
  'address-scopes': ['address_scope', { shared: false }],
  'qos/policies': ['policy', { shared: false }],
  'vpn/vpnservices': ['vpnservice', { subnet_id: null }],
  'vpn/ipsec-site-connections': ['ipsec_site_connection', {}],
  'vpn/endpoint-groups': ['endpoint_group', {}],
  'vpn/ikepolicies': ['ikepolicy', {}],
  'vpn/ipsecpolicies': ['ipsecpolicy', {}],
  'fwaas/firewall_groups': [
    'firewall_group',
    { shared: false, ports: [], ingress_firewall_policy_id: null, egress_firewall_policy_id: null },
  ],
  'fwaas/firewall_policies': ['firewall_policy', { shared: false, firewall_rules: [] }],
  'fwaas/firewall_rules': ['firewall_rule', { shared: false }],
};

const view = (row: Extra) => ({ ...row, collection: undefined, uses: undefined });

function add(call: Call, collection: string, key: string, defaults: object) {
  const fields = { ...defaults, ...fieldsOf<{ project_id: string }>(call, key, httpError) };
  const projectId = (call.caller.admin && fields.project_id) || call.caller.projectId;
  const uses = (Object.values(fields).flat() as unknown[]).filter((one): one is string =>
    /^[\da-f-]{36}$/.test(String(one)),
  );
  const row = extras(call.cloud).add({
    ...newRow(call.cloud, projectId, { name: '' }, fields),
    ...fields,
    project_id: projectId,
    collection,
    uses,
  });
  return { status: 201, body: { [key]: view(row) } };
}

function find({ cloud, caller }: Call, id: string): Extra {
  const row = extras(cloud).get(id);
  if (!row || !mayTouch(caller, row.project_id)) throw neutronError(404, 'NotFound', `${id} could not be found.`);
  return row;
}

const usersOf = (cloud: Cloud, id: string, ...collections: string[]) =>
  extras(cloud)
    .where('uses', id)
    .filter(({ collection }) => collections.some((prefix) => collection.startsWith(prefix)));

export const forwardingsOf = (cloud: Cloud, id: string) => usersOf(cloud, id, FORWARDINGS).map(view);

/** Refuses the deletion of something that a VPN or a port forwarding needs. */
export function refuseIfNeeded(cloud: Cloud, id: string, type: string): void {
  const [user] = usersOf(cloud, id, 'vpn/', 'fwaas/', FORWARDINGS);
  if (user) throw neutronError(409, type, `${id} is in use by ${user.id}.`);
}

/** Its port forwardings and RBAC policies are deleted with it, and a firewall group lets go of it. */
export function forget(cloud: Cloud, id: string): void {
  for (const row of usersOf(cloud, id, FORWARDINGS, 'rbac-policies')) extras(cloud).remove(row);
  for (const row of usersOf(cloud, id, 'fwaas/firewall_groups'))
    row.ports = (row.ports as string[]).filter((one) => one !== id);
}

export const isSharedWith = (cloud: Cloud, id: string, projectId: string): boolean =>
  usersOf(cloud, id, 'rbac-policies').some(({ target_tenant: target }) => target === projectId || target === '*');

function remove(call: Call, id: string) {
  const { cloud, caller } = call;
  const row = find(call, id);
  if (row.collection === 'qos/policies' && !caller.admin)
    throw neutronError(403, 'PolicyNotAuthorized', 'rule:delete_policy is disallowed by policy');
  refuseIfNeeded(cloud, id, 'InUse');
  const isUsed =
    [...rules(cloud).walk('newer')].some((one) => one.remote_address_group_id === id) ||
    [...subnetPools(cloud).walk('newer')].some((one) => one.address_scope_id === id) ||
    [...networks(cloud).walk('newer')].some((one) => one.qos_policy_id === id) ||
    (row.ports as string[] | undefined)?.length;
  if (isUsed) throw neutronError(409, 'InUse', `${id} is in use.`);
  forget(cloud, id);
  extras(cloud).remove(row);
  return noContent;
}

function routesOf([collection, [key, defaults]]: [string, [string, object]]): [string, Routes[string]][] {
  const path = `/v2.0/${collection}`;
  const routes: Routes = {
    [`GET ${path}`]: ({ cloud, caller, query }) => {
      const wanted = cloud.options.ignoreFilters ? null : query.get('project_id');
      const rows = extras(cloud)
        .where('collection', collection)
        .filter(({ project_id: id }) => mayTouch(caller, id) && id === (wanted ?? id));
      return ok({ [`${key.replace(/y$/, 'ie')}s`]: rows.map(view) });
    },
    [`POST ${path}`]: (call) => add(call, collection, key, defaults),
    [`GET ${path}/:id`]: (call, id) => ok({ [key]: view(find(call, id)) }),
    [`DELETE ${path}/:id`]: remove,
  };
  return Object.entries(routes);
}

const ON_ADDRESS = `/v2.0/floatingips/:id/${FORWARDINGS}`;

export const extraRoutes: Routes = {
  ...Object.fromEntries(Object.entries(COLLECTIONS).flatMap(routesOf)),
  [`GET ${ON_ADDRESS}`]: ({ cloud }, id) => {
    if (!floatingIps(cloud).get(id))
      throw neutronError(404, 'FloatingIPNotFound', `Floating IP ${id} could not be found`);
    return ok({ [FORWARDINGS]: forwardingsOf(cloud, id) });
  },
  [`POST ${ON_ADDRESS}`]: (call, id) => add(call, FORWARDINGS, 'port_forwarding', { floatingip_id: id }),
  [`GET ${ON_ADDRESS}/:id`]: (call, _, id) => ok({ port_forwarding: view(find(call, id)) }),
  [`DELETE ${ON_ADDRESS}/:id`]: (call, _, id) => remove(call, id),
};
