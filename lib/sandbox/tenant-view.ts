import { microversion, TenantSession, type ServiceName } from './tenant-session.js';

/** For each kind: its service, its collection's path, and the key of one item in a body. */
const KINDS = {
  server: ['compute', '/servers', 'server'],
  port: ['network', '/v2.0/ports', 'port'],
  trunk: ['network', '/v2.0/trunks', 'trunk'],
  'floating-ip': ['network', '/v2.0/floatingips', 'floatingip'],
  'security-group': ['network', '/v2.0/security-groups', 'security_group'],
  network: ['network', '/v2.0/networks', 'network'],
  subnet: ['network', '/v2.0/subnets', 'subnet'],
  router: ['network', '/v2.0/routers', 'router'],
  'subnet-pool': ['network', '/v2.0/subnetpools', 'subnetpool'],
  'load-balancer': ['load-balancer', '/v2/lbaas/loadbalancers', 'loadbalancer'],
  'server-group': ['compute', '/os-server-groups', 'server_group'],
  volume: ['volume', '/volumes', 'volume'],
  snapshot: ['volume', '/snapshots', 'snapshot'],
} satisfies Record<string, [ServiceName, string, string]>;

export type Kind = keyof typeof KINDS;

/** A resource as the cloud shows it. */
export interface Item {
  id: string;
  name?: string | null;
  status?: string;
  [field: string]: unknown;
}

/** What a project holds, and the calls that are alike for every kind. */
export class TenantView extends TenantSession {
  /** The resource, or nothing if the cloud answers 404. */
  async get(kind: Kind, id: string): Promise<Item | undefined> {
    const [service, path, key] = KINDS[kind];
    const { status, body } = await this.#read(service, `${path}/${id}`);
    if (status === 404) return undefined;
    if (status !== 200) throw new Error(`Reading ${kind} ${id} answered ${status}: ${JSON.stringify(body)}`);
    return (body as Record<string, Item>)[key];
  }

  /** This project's resources of one kind, soft-deleted servers included. None if the cloud lacks the kind. */
  async list(kind: Kind): Promise<Item[]> {
    if (!this.token) await this.login();
    const [service, path] = KINDS[kind];
    if (!this.endpoint(service)) return [];
    if (kind === 'server') {
      const ever = await this.#pages(kind, `${path}/detail?changes-since=1970-01-01T00:00:00Z`);
      const ordinary = await this.#pages(kind, `${path}/detail`);
      return [...ordinary, ...ever.filter(({ status }) => status === 'SOFT_DELETED')];
    }
    if (kind === 'server-group') return this.#pages(kind, path);
    if (service === 'volume') return this.#pages(kind, `${path}/detail`);
    const items = await this.#pages(kind, `${path}?project_id=${this.projectId}`);
    // OVN gives each network a metadata port, which comes and goes with it.
    return items.filter((item) => item.project_id === this.projectId && item.device_owner !== 'network:distributed');
  }

  /** The sorted ids of all that the project holds, by kind. */
  async everything(): Promise<Record<Kind, string[]>> {
    const ids = {} as Record<Kind, string[]>;
    for (const kind of Object.keys(KINDS) as Kind[]) ids[kind] = (await this.list(kind)).map(({ id }) => id).sort();
    return ids;
  }

  async create(kind: Kind, fields: object, headers?: Record<string, string>): Promise<string> {
    const [service, path, key] = KINDS[kind];
    const body = await this.must<Record<string, Item>>(service, 'POST', path, { [key]: fields }, headers);
    return (body[key] as Item).id;
  }

  /** Sends one PUT, and returns the answer. */
  update(kind: Kind, id: string, fields: object) {
    const [service, path, key] = KINDS[kind];
    return this.call(service, 'PUT', `${path}/${id}`, { [key]: fields });
  }

  /** Sends one DELETE, and returns the answer without waiting for the resource to go. */
  delete(kind: Kind, id: string, headers?: Record<string, string>) {
    const [service, path] = KINDS[kind];
    return this.call(service, 'DELETE', `${path}/${id}`, undefined, headers);
  }

  /** Adds a Neutron tag. */
  async tag(kind: Kind, id: string, tag: string): Promise<void> {
    await this.must('network', 'PUT', `${KINDS[kind][1]}/${id}/tags/${encodeURIComponent(tag)}`);
  }

  /** Waits until the resource has this status and no task under way. */
  untilStatus(kind: Kind, id: string, status: string): Promise<Item> {
    return this.until(`${kind} ${id} is ${status}`, async () => {
      const item = await this.get(kind, id);
      if (!item) throw new Error(`${kind} ${id} went before it was ${status}`);
      return (item.provisioning_status ?? item.status) === status && !item['OS-EXT-STS:task_state'] && item;
    });
  }

  async untilGone(kind: Kind, id: string): Promise<void> {
    await this.until(`${kind} ${id} has gone`, async () => !(await this.get(kind, id)));
  }

  /** Asks Nova for the first microversion that shows `locked`, if the cloud has it. */
  async #read(service: ServiceName, path: string) {
    const headers = service === 'compute' ? microversion('compute', '2.9') : {};
    const answer = await this.call(service, 'GET', path, undefined, headers);
    return answer.status === 406 ? this.call(service, 'GET', path) : answer;
  }

  async #pages(kind: Kind, first: string): Promise<Item[]> {
    const [service, , key] = KINDS[kind];
    const pages: Item[][] = [];
    for (let path: string | undefined = first; path;) {
      const { status, body } = await this.#read(service, path);
      // A Neutron extension that the cloud lacks.
      if (status === 404 && service === 'network' && path === first) return [];
      if (status !== 200) throw new Error(`Listing ${kind} answered ${status}: ${JSON.stringify(body)}`);
      const page = body as Record<string, Item[] | undefined>;
      pages.push(page[`${key}s`] ?? []);
      path = page[`${key}s_links`]?.find(({ rel }) => rel === 'next')?.href as string | undefined;
    }
    return pages.flat();
  }
}
