export type ServiceName =
  | 'identity'
  | 'compute'
  | 'network'
  | 'volume'
  | 'image'
  | 'load-balancer'
  | 'object-store'
  | 'sharev2'
  | 'dns'
  | 'container-infra'
  | 'key-manager';

export interface TenantOptions {
  /** The `OS_*` variables of a password login. */
  env: Record<string, string>;
  fetch?: (request: Request) => Promise<Response>;
  /** Passes the time between two polls. Under fake time, advance the clock here. */
  pause?: (milliseconds: number, polls: number) => unknown;
}

export interface Answer<Body> {
  status: number;
  headers: Headers;
  body: Body;
}

interface Token {
  project: { id: string };
  user: { id: string };
  catalog: { type: string; endpoints: { interface: string; url: string }[] }[];
}

const POLL_MILLISECONDS = 400;
const MAX_POLLS = 450;

/** The header that asks for a microversion. */
export const microversion = (service: 'compute' | 'volume', version: string) => ({
  'OpenStack-API-Version': `${service} ${version}`,
});

/** A login and plain requests. It shares no code with the product's client, whose work it judges. */
export class TenantSession {
  projectId = '';
  userId = '';
  token = '';
  readonly #options: Required<TenantOptions>;
  readonly #endpoints = new Map<string, string | undefined>();

  constructor({ env, fetch = (request) => globalThis.fetch(request), pause = sleep }: TenantOptions) {
    this.#options = { env, fetch, pause };
  }

  /** Logs in afresh. Other methods do so when they need to. */
  async login(): Promise<this> {
    const { env } = this.#options;
    const user = { name: env.OS_USERNAME, password: env.OS_PASSWORD, domain: { name: env.OS_USER_DOMAIN_NAME } };
    const project = { name: env.OS_PROJECT_NAME, domain: { name: env.OS_PROJECT_DOMAIN_NAME } };
    const auth = { identity: { methods: ['password'], password: { user } }, scope: { project } };
    const answer = await this.#send<{ token: Token }>('POST', `${env.OS_AUTH_URL}/auth/tokens`, { auth });
    if (answer.status !== 201) throw new Error(`${env.OS_USERNAME} could not log in: ${JSON.stringify(answer.body)}`);
    this.token = answer.headers.get('X-Subject-Token') ?? '';
    this.projectId = answer.body.token.project.id;
    this.userId = answer.body.token.user.id;
    for (const { type, endpoints } of answer.body.token.catalog) {
      const url = endpoints.find((endpoint) => endpoint.interface === 'public')?.url;
      this.#endpoints.set(type === 'volumev3' ? 'volume' : type, url);
    }
    return this;
  }

  /** The service's URL in the catalog, once logged in. */
  endpoint(service: ServiceName): string | undefined {
    return this.#endpoints.get(service);
  }

  /** Sends a request and returns whatever is answered. `path` follows the catalog's URL, or is a whole URL. */
  async call<Body = unknown>(
    service: ServiceName,
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<Answer<Body>> {
    if (!this.token) await this.login();
    const endpoint = this.endpoint(service);
    if (!endpoint) throw new Error(`The catalog has no ${service} service`);
    const url = path.startsWith('http') ? path : endpoint + path;
    const attempt = () => this.#send<Body>(method, url, body, { 'X-Auth-Token': this.token, ...headers });
    const answer = await attempt();
    if (answer.status !== 401 || 'X-Auth-Token' in headers) return answer;
    await this.login();
    return attempt();
  }

  /** Like `call`, but returns only the body and throws on a refusal. */
  async must<Body = unknown>(...request: Parameters<TenantSession['call']>): Promise<Body> {
    const { status, body } = await this.call<Body>(...request);
    if (status >= 400) throw new Error(`${request.slice(0, 3).join(' ')} answered ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  /** Polls until `check` gives something truthy, and returns that. */
  async until<Value>(what: string, check: () => Promise<Value | undefined | false>): Promise<Value> {
    for (let polls = 0; polls < MAX_POLLS; polls++) {
      const value = await check();
      if (value) return value;
      await this.#options.pause(POLL_MILLISECONDS, polls);
    }
    throw new Error(`Gave up waiting until ${what}`);
  }

  async #send<Body>(method: string, url: string, body: unknown, headers = {}): Promise<Answer<Body>> {
    const content: Record<string, string> = body === undefined ? {} : { 'Content-Type': 'application/json' };
    const response = await this.#options.fetch(
      new Request(url, {
        method,
        redirect: 'manual',
        headers: { Accept: 'application/json', ...content, ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
    );
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('Content-Type')?.includes('json');
    return { status: response.status, headers: response.headers, body: (isJson ? JSON.parse(text) : text) as Body };
  }
}

function sleep(milliseconds: number) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
