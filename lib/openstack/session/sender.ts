import { UserError } from '../../errors.js';
import { CloudError } from '../cloud-error.js';
import type { CloudConfig } from '../config/cloud-config.js';
import { abortable } from './abort.js';
import { cloudErrorFrom } from './answers.js';
import type { Endpoints } from './catalog.js';
import type { Call, Exchange } from './exchange.js';
import type { Limits } from './gate.js';
import { isRepeatable, withRetries } from './retry.js';
import type { ServiceType } from './service-types.js';
import type { Throttle } from './throttle.js';
import type { Tokens } from './tokens.js';

const DEFAULT_CONCURRENCY = 32;
/** A service that has taken our token may fail to check it for this long, as when it cannot reach Keystone. */
const BRIEF_401_MS = 30_000;

/** Called at the instant when a write, or a repeat of it, is about to leave. It throws `Withdrawn` to stop that. */
export type WriteGuard = () => void;

type Sender = (service: ServiceType, request: Request, signal: AbortSignal, guard?: WriteGuard) => Promise<Response>;

export function limitsOf(config: CloudConfig, service?: ServiceType): Limits {
  const own = service && config.overrides?.[service];
  return {
    concurrency: own?.concurrency || config.concurrency || DEFAULT_CONCURRENCY,
    rateLimit: own?.rateLimit || config.rateLimit,
  };
}

export function createSender(
  config: CloudConfig,
  endpoints: Endpoints,
  tokens: Tokens,
  exchange: Exchange,
  throttle: Throttle,
): { sender: Sender; unanswered: () => Map<ServiceType, number> } {
  /** The latest token that each service has taken. */
  const accepted = new Map<ServiceType, string>();
  /** When each request first left, oldest first. Only an answer ends that, and not a timeout with a retry. */
  const sentAt = new Map<Call, number>();
  const firstRefusedAt = new Map<string, number>();

  function isBrief401({ service, method, url }: Call): boolean {
    const key = `${method} ${url.pathname}`;
    if (!firstRefusedAt.has(key)) firstRefusedAt.set(key, performance.now());
    return accepted.has(service as ServiceType) && performance.now() - firstRefusedAt.get(key)! < BRIEF_401_MS;
  }

  async function prepare(service: ServiceType, request: Request): Promise<Call> {
    const url = new URL(request.url);
    const endpoint = endpoints.endpoint(service);
    if (!endpoint) throw new UserError(`Cloud "${config.name}" has no ${service} service.`);
    if (url.origin !== new URL(endpoint).origin) {
      throw new UserError(`Refusing to send the token to ${url.origin}: the ${service} endpoint is ${endpoint}.`);
    }
    const body = request.body ? await request.arrayBuffer() : undefined;
    const { method, headers } = request;
    return { service, method, url, headers, body: body?.byteLength ? body : undefined, secrets: [] };
  }

  const sender: Sender = async (service, request, signal, guard) => {
    const call = await abortable(prepare(service, request), signal);
    const lane = call.method === 'GET' || call.method === 'HEAD' ? 'read' : 'write';
    const sendWith = async (token: string): Promise<Response> => {
      if (lane === 'write') guard?.();
      const headers = new Headers(call.headers);
      headers.set('x-auth-token', token);
      if (!sentAt.has(call)) sentAt.set(call, Date.now());
      const response = await exchange({ ...call, headers, secrets: [token] }, signal);
      sentAt.delete(call);
      if (response.ok) accepted.set(service, token);
      return response;
    };

    // The token is taken inside the slot, because it may expire while the request queues.
    const authenticated = async (): Promise<Response> => {
      const token = await abortable(tokens.current(), signal);
      const response = await sendWith(token);
      if (response.status !== 401) return response;
      const fresh = await abortable(tokens.replace(token, accepted.get(service) === token, signal), signal);
      return fresh ? sendWith(fresh) : response;
    };
    const route = throttle.route(service, call.url, limitsOf(config, service), lane, signal);
    const response = await withRetries(() => route(authenticated), isRepeatable(call.method), signal).finally(() =>
      sentAt.delete(call),
    );
    if (response.status !== 401 || !isBrief401(call)) return response;
    const { message, details } = await cloudErrorFrom(service, response);
    throw new CloudError(message, { ...details, retryAfterMs: 0 });
  };
  const unanswered = () => new Map([...sentAt].reverse().map(([{ service }, at]) => [service as ServiceType, at]));
  return { sender, unanswered };
}
