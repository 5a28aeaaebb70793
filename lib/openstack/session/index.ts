import { UserError } from '../../errors.js';
import { CloudError } from '../cloud-error.js';
import type { CloudConfig } from '../config/cloud-config.js';
import { follow } from './abort.js';
import { Authenticator } from './authenticator.js';
import { readCatalog, type Endpoints } from './catalog.js';
import { createExchange } from './exchange.js';
import type { Person } from './person.js';
import { openTransport, type Transport } from './transport.js';
import { createSender, limitsOf, type WriteGuard } from './sender.js';
import type { ServiceType } from './service-types.js';
import { Throttle, type Pacing } from './throttle.js';
import { Tokens } from './tokens.js';
import { parseHttpUrl } from './urls.js';

export { cloudErrorFrom } from './answers.js';
export { Withdrawn } from './retry.js';
export { Throttle };
export type { WriteGuard } from './sender.js';
export { canonicalServiceType, type ServiceType } from './service-types.js';

const DEFAULT_TIMEOUT_MS = 60_000;

export interface SessionOptions extends Person {
  /** Aborts the login and every request of the session. */
  signal?: AbortSignal;
  debug?: (line: string) => void;
  warn?: (line: string) => void;
  /** For sessions that may be behind the same rate limit. */
  throttle?: Throttle;
  /** Replaces the network, for in-process specs on fake time. */
  fetch?: (request: Request) => Promise<Response>;
}

export interface Session extends Pick<Endpoints, 'otherRegions' | 'unknownServices'> {
  cloudName: string;
  authUrl: string;
  region: string | undefined;
  project: { id: string; name: string };
  /** The token has the role `admin`. */
  isAdmin: boolean;
  /** By the cloud's clock. Absent if Keystone did not say. */
  openedAt: number | undefined;
  /** How many requests to this service may be in flight. */
  concurrency(service: ServiceType): number;
  pacing(): Pacing;
  /** For each service that has not answered a request yet, since when by our clock. */
  unanswered(): Map<ServiceType, number>;
  /** The time between two requests to the service with the strictest rate limit, or 0. */
  intervalMs(): number;
  /**
   * Catalog URL or override, without a trailing slash and otherwise unchanged; undefined only when the cloud has no
   * such service. Throws a `UserError` for a service that is there but has no single usable URL.
   */
  endpoint(service: ServiceType): string | undefined;
  /**
   * Authenticates and sends. Resolves with a fully buffered Response for any final HTTP status. Rejects with a
   * `CloudError` that has no status when no whole answer came or the token could not be renewed, with the signal's
   * reason on abort, and with a `UserError` for a URL outside the service's origin.
   */
  send(service: ServiceType, request: Request, guard?: WriteGuard): Promise<Response>;
  /** Aborts whatever is in flight. */
  close(): Promise<void>;
}

const inProcess = (fetch: NonNullable<SessionOptions['fetch']>): Transport => ({
  fetch: (url, init) => fetch(new Request(url, init)),
  describe: (url) => url.origin,
  close: () => Promise.resolve(),
});

function warningsAbout({ name, tls, overrides = {} }: CloudConfig, region: string | undefined): string[] {
  const elsewhere = Object.entries(overrides).filter(([, own]) => own.region && own.region !== region);
  return [
    ...(tls?.insecure ? [`TLS certificates of cloud "${name}" are not checked, as its configuration asks.`] : []),
    ...elsewhere.map(([service, own]) => `Cloud "${name}" is configured to use ${service} in region ${own.region}.`),
  ];
}

function loginFailure({ name, source, auth }: CloudConfig, error: CloudError): UserError {
  const { status } = error.details;
  const cause = status === undefined ? error.message : error.describe();
  const at = parseHttpUrl(auth.url) ? ` at ${auth.url}` : '';
  const checks = {
    password: 'Check the user, the password, the project and their domains.',
    totp: 'Check the user, the passcode and the project, and the password if there is one.',
    oidc: "Check the identity provider's settings and secrets, and that the user has a role in the project.",
    token: 'Check that the token has not expired, and that its user has a role in the project.',
    'application-credential': 'Check the application credential, and that it has not expired.',
  };
  const refused =
    status === 401 ||
    (auth.type === 'token' && status === 404) ||
    (auth.type === 'oidc' && [400, 403, 404].includes(status!));
  const advice = refused ? checks[auth.type] : status && status < 500 && status !== 429 ? 'Check auth_url.' : '';
  const message = `Cannot log in to cloud "${name}" (${source})${at}: ${cause.replace(/\.$/, '')}. ${advice}`;
  return new UserError(message.trimEnd(), { cause: error });
}

/** Logs in and settles the project and region, or throws a `UserError` that names the cloud, the URL and the cause. */
export async function openSession(config: CloudConfig, options: SessionOptions = {}): Promise<Session> {
  const transport = options.fetch ? inProcess(options.fetch) : openTransport(config);
  const exchange = createExchange(transport, config.timeoutMs ?? DEFAULT_TIMEOUT_MS, options.debug);

  // One listener serves every request, since a listener each would be slow and set off Node's leak warning.
  const lifetime = new AbortController();
  // Each Request is held too: its signal stops following the caller's once the Request is garbage-collected.
  const running = new Map<AbortController, Request>();
  lifetime.signal.addEventListener('abort', () => running.forEach((_, call) => call.abort(lifetime.signal.reason)));
  const unfollow = follow(options.signal, lifetime);
  const close = async (): Promise<void> => {
    unfollow();
    lifetime.abort(new Error('The OpenStack session is closed.'));
    await transport.close();
  };

  try {
    const { throttle = new Throttle(options.warn) } = options;
    const toKeystone = (url: URL) => throttle.route('identity', url, limitsOf(config), 'read', lifetime.signal);
    const authenticator = new Authenticator(config.auth, {
      ...options,
      exchange,
      routeTo: toKeystone,
      signal: lifetime.signal,
    });
    const logInOnce = () => authenticator.logIn();
    const login = await logInOnce();
    const endpoints = readCatalog(config, login);
    for (const warning of warningsAbout(config, endpoints.region)) options.warn?.(warning);
    const { sender, unanswered } = createSender(config, endpoints, new Tokens(login, logInOnce), exchange, throttle);

    const send = async (service: ServiceType, request: Request, guard?: WriteGuard): Promise<Response> => {
      lifetime.signal.throwIfAborted();
      const call = new AbortController();
      const release = follow(request.signal, call);
      running.set(call, request);
      try {
        return await sender(service, request, call.signal, guard);
      } finally {
        running.delete(call);
        release();
      }
    };
    return {
      cloudName: config.name,
      authUrl: config.auth.url,
      project: login.project,
      isAdmin: login.isAdmin,
      openedAt: login.at,
      concurrency: (service) => limitsOf(config, service).concurrency,
      pacing: () => throttle.pacing,
      intervalMs: () => throttle.intervalMs,
      unanswered,
      ...endpoints,
      send,
      close,
    };
  } catch (error) {
    await close();
    throw error instanceof CloudError ? loginFailure(config, error) : error;
  }
}
