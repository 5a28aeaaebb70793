import { once, setMaxListeners } from 'node:events';
import type { ConnectionOptions } from 'node:tls';
import type { WebSocket } from 'ws';
import { messageOf } from '../../../errors.js';
import { MIB } from '../../../files/index.js';
import { readSystemTrust } from '../../../openstack/config/tls.js';
import { LARGEST_MESSAGE_MIB } from './connection.js';
import { closedByUs, JujuError, unreachable } from './errors.js';
import { jujuProxyFor, tunnel } from './tunnel.js';
import type { ApiOptions, ApiTarget } from './types.js';

const STAGGER_MS = 200;
const CERTIFICATE_ERROR = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;

type Trust = Pick<ConnectionOptions, 'ca' | 'servername'>;

interface Route {
  /** `host:port`, and for JAAS perhaps a path. */
  endpoint: string;
  proxy?: string;
  /** The proxy has been asked for it. */
  isAsked?: boolean;
  failure?: unknown;
}

/** In order: the controller's own CA, then Node's roots and the system's for a controller with a public name. */
async function* trustsFor({ caCert, publicHostname }: ApiTarget): AsyncGenerator<Trust> {
  if (caCert) yield { ca: caCert, servername: 'juju-apiserver' };
  if (caCert && !publicHostname) return;
  yield { servername: publicHostname };
  yield { servername: publicHostname, ca: (await readSystemTrust('/etc')).systemCa };
}

/** Through the proxy first, as Juju goes, and then directly: a controller that answers either way is alive. */
function routesTo({ endpoints }: ApiTarget, env: NodeJS.ProcessEnv): Route[] {
  const direct = [...new Set(endpoints.map((one) => one.replace(/^wss:\/\/|\/+$/g, '')))];
  const proxied = direct.flatMap((endpoint) => {
    const proxy = URL.canParse(`https://${endpoint}`) && jujuProxyFor(new URL(`https://${endpoint}`), env);
    return proxy ? { endpoint, proxy } : [];
  });
  return [...proxied, ...direct.map((endpoint) => ({ endpoint }))];
}

/** Aborting lets go of it, unless it has opened. */
async function open(Socket: typeof WebSocket, target: ApiTarget, route: Route, path: string, signal: AbortSignal) {
  const { endpoint, proxy } = route;
  let failure: unknown;
  for await (const trust of trustsFor(target)) {
    const through =
      proxy && (await tunnel(proxy, new URL(`https://${endpoint}`), signal, () => (route.isAsked = true)));
    const socket = new Socket(`wss://${endpoint}${path}`, {
      ...trust,
      ...(through && { socket: through }),
      // Spelt out so that NODE_TLS_REJECT_UNAUTHORIZED cannot hand the password to a stranger.
      rejectUnauthorized: true,
      followRedirects: false,
      maxPayload: LARGEST_MESSAGE_MIB * MIB,
    });
    socket.on('error', () => undefined);
    try {
      await once(socket, 'open', { signal });
      return socket;
    } catch (error) {
      socket.terminate();
      if (!CERTIFICATE_ERROR.test(codeOf(error))) throw error;
      failure = error;
    }
  }
  throw failure;
}

/** A proxy that would not carry us leaves it open whether the controller is there. */
function whyNot(routes: Route[], timeoutMs: number): JujuError {
  const reasons = routes.map(({ endpoint, proxy, failure }) => {
    const why = failure ? messageOf(failure) || codeOf(failure) : `no answer in ${timeoutMs / 1000} s`;
    return `${endpoint}${proxy ? ' through the proxy' : ''}: ${why}`;
  });
  const message = `No connection to the controller (${reasons.join('; ')})`;
  const isOpen = routes.some(({ proxy, isAsked, failure }) => proxy && (!isAsked || failure instanceof JujuError));
  return isOpen
    ? new JujuError(`${message}. Correct https_proxy, or add the controller to no_proxy`, '', 'no-route')
    : unreachable(message);
}

/** Opens `path` by whichever route answers first, and lets go of the others. */
export async function dial(
  target: ApiTarget,
  path: string,
  { env = {}, connectTimeoutMs }: ApiOptions,
  signal: AbortSignal,
): Promise<WebSocket> {
  const { WebSocket } = await import('ws');
  if (signal.aborted) throw closedByUs();
  const routes = routesTo(target, env);
  if (routes.length === 0) throw unreachable('The controller has no known API address');

  return new Promise((resolve, reject) => {
    const waiting = [...routes];
    const race = new AbortController();
    setMaxListeners(0, race.signal);
    let stagger: NodeJS.Timeout | undefined;

    function settle(outcome: WebSocket | JujuError): void {
      clearTimeout(deadline);
      clearTimeout(stagger);
      signal.removeEventListener('abort', abort);
      race.abort();
      if (outcome instanceof Error) reject(outcome);
      else resolve(outcome);
    }

    function dialNext(): void {
      clearTimeout(stagger);
      const route = waiting.shift();
      if (!route) return;
      stagger = setTimeout(dialNext, STAGGER_MS);
      open(WebSocket, target, route, path, race.signal).then(
        (socket) => (race.signal.aborted ? socket.terminate() : settle(socket)),
        (error: unknown) => {
          if (race.signal.aborted) return;
          route.failure = error;
          if (routes.every(({ failure }) => failure)) giveUp();
          else dialNext();
        },
      );
    }

    const giveUp = (): void => settle(whyNot(routes, connectTimeoutMs));
    const abort = (): void => settle(closedByUs());
    const deadline = setTimeout(giveUp, connectTimeoutMs);
    signal.addEventListener('abort', abort);
    dialNext();
  });
}

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';
