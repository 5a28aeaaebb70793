import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Interceptor } from '../../lib/sandbox/index.js';
import { listen } from '../../lib/sandbox/listener.js';
import { certificateFor } from './stand-in/certificate.js';

const HOP_BY_HOP = ['host', 'connection', 'content-length', 'content-encoding', 'transfer-encoding', 'keep-alive'];
const onward = (headers: Headers) => [...headers].filter(([name]) => !HOP_BY_HOP.includes(name));

/**
 * A reverse proxy in front of a project's cloud: one HTTPS origin under a private CA, with a path prefix for each
 * service. As behind many real ones, only the catalog is rewritten, so `next` links still name the back end.
 * It takes the sandbox's interceptors, one at a time. A change to a request's `query` is passed on.
 */
export async function gateway(t, { env }) {
  const keystone = new URL(env.OS_AUTH_URL);
  const backEnds = new Map([['identity', keystone.origin]]);
  const requests = [];
  let interceptor: Interceptor | undefined;

  function withOurCatalog(text: string) {
    const body = JSON.parse(text);
    for (const { type, endpoints } of body.token.catalog) {
      for (const endpoint of endpoints) {
        const url = new URL(endpoint.url);
        backEnds.set(type, url.origin);
        endpoint.url = `${origin}/cloud/${type}${url.pathname}`;
      }
    }
    return JSON.stringify(body);
  }

  async function forward({ service, method, path, query, headers, body }) {
    const init = { method, headers: onward(headers), body: body || undefined, redirect: 'manual' };
    const answer = await fetch(`${backEnds.get(service)}${path}?${query}`, init).catch(() => undefined);
    const text = await answer?.text().catch(() => undefined);
    if (text === undefined) return new Response('<html><h1>502 Bad Gateway</h1></html>', { status: 502 });
    const shown = path.endsWith('/auth/tokens') && answer.ok ? withOurCatalog(text) : text;
    return new Response(shown || null, { status: answer.status, headers: onward(answer.headers) });
  }

  const { caCert, ...tls } = await certificateFor('127.0.0.1');
  const { origin, close } = await listen(async (method, url, headers, body) => {
    const [, service, path] = /^\/cloud\/([^/]+)(.*)$/.exec(url.pathname) ?? [];
    if (!backEnds.has(service)) return new Response('<html><h1>404 Not Found</h1></html>', { status: 404 });
    const request = { service, method, path, query: url.searchParams, headers, body };
    requests.push(request);
    let forwarded;
    const proceed = () => (forwarded ??= forward(request));
    return (await interceptor?.(request, proceed)) ?? proceed();
  }, tls);

  const directory = mkdtempSync(join(tmpdir(), 'unmoor-gateway-'));
  const OS_CACERT = join(directory, 'ca.pem');
  writeFileSync(OS_CACERT, caCert);
  t.teardown(async () => (await close(), rmSync(directory, { recursive: true })));
  return {
    env: { ...env, OS_AUTH_URL: `${origin}/cloud/identity${keystone.pathname}`, OS_CACERT },
    requests,
    intercept(handler: Interceptor) {
      interceptor = handler;
      return () => void (interceptor = undefined);
    },
  };
}
