import { several } from '../text.js';

/** What the items of every kind have. */
export interface Common<Name extends string = string> {
  kind: Name;
  id: string;
  name: string;
  projectId: string;
  /** Everything that counts as progress when it changes. */
  status: string;
  /** Milliseconds since 1970, where the service says. */
  createdAt: number | undefined;
  description?: string;
  tags: readonly string[];
  metadata: Readonly<Record<string, string>>;
  /** Neutron raises it with each change. */
  revision?: number;
  /** Every project may use it. */
  isPublic?: boolean;
  qosPolicyId?: string;
  /** The Barbican secrets and containers that it needs. */
  secretIds?: readonly string[];
}

/** For each kind, what its items have besides. A kind adds its own entry, beside its declaration. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Shapes {}

export type KindName = keyof Shapes;
export type ResourceOf<Name extends KindName> = { [One in KindName]: Common<One> & Shapes[One] }[Name];
export type Resource = ResourceOf<KindName>;

// Short names for those that many files speak of.
export type Server = ResourceOf<'server'>;
export type Port = ResourceOf<'port'>;
export type Trunk = ResourceOf<'trunk'>;
export type Volume = ResourceOf<'volume'>;
export type LoadBalancer = ResourceOf<'load-balancer'>;
export type Stack = ResourceOf<'stack'>;

/** A plan looks each resource up dozens of times, and a new string would have to be hashed each time. */
const keys = new WeakMap<object, string>();

export function keyOf(resource: Pick<Resource, 'kind' | 'id'>): string {
  let key = keys.get(resource);
  if (key === undefined) keys.set(resource, (key = `${resource.kind}/${resource.id}`));
  return key;
}

/** Cinder leaves the zone off its times, which are UTC. */
export function parseTime(text: string | null | undefined): number | undefined {
  const time = text ? Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

type Listed = { id: string } & Partial<Record<'name' | 'status' | 'created_at', string | null>>;

/** The fields that most services spell alike. It gives no marks: each kind says where its own are. */
export function commonOf({ id, name, status, created_at: created }: Listed, projectId: string): Omit<Common, 'kind'> {
  return {
    id,
    name: name ?? '',
    projectId,
    status: status ?? '',
    createdAt: parseTime(created),
    tags: [],
    metadata: {},
  };
}

const SPELLINGS = new Map(
  ['IP', 'IKE', 'IPsec', 'PTR', 'QoS', 'RBAC', 'VPN'].map((word) => [word.toLowerCase(), word]),
);

export const labelOf = (kind: string): string =>
  kind
    .split('-')
    .map((word) => SPELLINGS.get(word) ?? word)
    .join(' ');

export const pluralOf = (kind: string): string => several(labelOf(kind));

/** How messages name a resource: `security group "web" (6a41…)`. */
export function describe({ kind, id, name }: { kind: string; id: string; name: string }): string {
  const label = labelOf(kind);
  return name ? `${label} "${name}" (${id})` : `${label} ${id}`;
}
