import { randomUUID } from 'node:crypto';
import { defineTable, type Cloud } from '../core/cloud.js';
import { Refusal, withDefaults } from '../core/service.js';
import type { Indexes, Table } from '../core/table.js';

/** Rows are kept in the shape that the API shows. */
export interface Resource {
  id: string;
  project_id: string;
  tenant_id: string;
  description: string;
  tags: string[];
  created_at: string;
  updated_at: string;
  revision_number: number;
}

const NO_VALUE = null as string | null;

// What each kind has beside those fields, with the value that a new row gets unless it is given another.
export const NETWORK = {
  name: '',
  status: 'ACTIVE',
  shared: false,
  'router:external': false,
  port_security_enabled: true,
  qos_policy_id: NO_VALUE,
};
export const SUBNET = { name: '', network_id: '', ip_version: 4, cidr: '10.0.0.0/16', subnetpool_id: NO_VALUE };
export const SUBNET_POOL = { name: '', prefixes: [] as string[], shared: false, address_scope_id: NO_VALUE };
export const TRUNK = { name: '', port_id: '', status: 'DOWN', admin_state_up: true, sub_ports: [] as Subport[] };
export const SECURITY_GROUP = { name: '', shared: false };
export const PORT = {
  name: '',
  network_id: '',
  status: 'DOWN',
  admin_state_up: true,
  mac_address: '',
  device_id: '',
  device_owner: '',
  fixed_ips: [] as { subnet_id: string; ip_address: string }[],
  security_groups: [] as string[],
  port_security_enabled: true,
  'binding:host_id': '',
};
export const ROUTER = {
  name: '',
  status: 'ACTIVE',
  external_gateway_info: null as { network_id: string } | null,
  routes: [] as { destination: string; nexthop: string }[],
};
export const UNBOUND_FLOATING_IP = { port_id: NO_VALUE, router_id: NO_VALUE, fixed_ip_address: NO_VALUE };
export const FLOATING_IP = { ...UNBOUND_FLOATING_IP, floating_ip_address: '', floating_network_id: '', status: 'DOWN' };
export const RULE = {
  security_group_id: '',
  direction: 'ingress',
  ethertype: 'IPv4',
  protocol: NO_VALUE,
  port_range_min: null as number | null,
  port_range_max: null as number | null,
  remote_ip_prefix: NO_VALUE,
  remote_group_id: NO_VALUE,
  remote_address_group_id: NO_VALUE,
};

export type Network = Resource & typeof NETWORK;
export type Subnet = Resource & typeof SUBNET;
export type SubnetPool = Resource & typeof SUBNET_POOL;
export type Trunk = Resource & typeof TRUNK;
export type Subport = { port_id: string };
export type SecurityGroup = Resource & typeof SECURITY_GROUP;
export type Port = Resource & typeof PORT;
export type Router = Resource & typeof ROUTER;
export type FloatingIp = Resource & typeof FLOATING_IP;
export type Rule = Resource & typeof RULE;

/** An index that is named for a field also serves lists that filter on that field. */
const byFields = <Field extends string>(...fields: Field[]): Indexes<Record<Field, string | null | string[]>> =>
  Object.fromEntries(fields.map((field) => [field, (row) => row[field]]));

export const networks = defineTable<Network>();
export const subnets = defineTable<Subnet>(byFields('network_id', 'subnetpool_id'));
export const subnetPools = defineTable<SubnetPool>();
export const ports = defineTable<Port>({
  ...byFields('device_id', 'network_id', 'security_groups'),
  subnet: (row) => row.fixed_ips.map(({ subnet_id }) => subnet_id),
  routedSubnet: (row) => (row.device_owner === ROUTER_INTERFACE ? row.fixed_ips.map((ip) => ip.subnet_id) : null),
});
export const trunks = defineTable<Trunk>({
  ...byFields('port_id'),
  subport: (row) => row.sub_ports.map(({ port_id }) => port_id),
});
export const routers = defineTable<Router>();
export const floatingIps = defineTable<FloatingIp>(byFields('port_id', 'router_id'));
export const groups = defineTable<SecurityGroup>({ nameInProject: (row) => `${row.project_id} ${row.name}` });
export const rules = defineTable<Rule>(byFields('security_group_id', 'remote_group_id'));

/** A row of one of the collections that most clouds lack. `uses` has every id that its fields name. */
export type Extra = Resource & { collection: string; uses: string[] } & Record<string, unknown>;
export const extras = defineTable<Extra>({ ...byFields('collection', 'uses') });

export const ROUTER_INTERFACE = 'network:router_interface';

export const neutronError = (status: number, type: string, message: string) =>
  new Refusal({ status, body: { NeutronError: { type, message, detail: '' } } });

const HTTP_TYPES: Record<number, string> = { 400: 'HTTPBadRequest', 404: 'HTTPNotFound' };

export const httpError = (status: number, message: string) =>
  neutronError(status, HTTP_TYPES[status] ?? 'HTTPInternalServerError', message);

export const newRow = <Own extends object>(
  cloud: Cloud,
  projectId: string,
  own: Own,
  given: object,
): Resource & Own => ({
  id: randomUUID(),
  project_id: projectId,
  tenant_id: projectId,
  tags: [],
  created_at: cloud.timestamp,
  updated_at: cloud.timestamp,
  revision_number: 0,
  ...withDefaults({ description: '', ...own }, given),
});

/** Changes a row and counts a revision, which is what `If-Match` compares. */
export function revise<T extends Resource>(
  cloud: Cloud,
  table: (cloud: Cloud) => Table<T>,
  row: T,
  change: Partial<T> = {},
): void {
  table(cloud).update(row, { ...change, updated_at: cloud.timestamp, revision_number: row.revision_number + 1 });
}
