import createClient, { type Client } from 'openapi-fetch';
import { CloudError } from './cloud-error.js';
import { cloudErrorFrom, type ServiceType, type Session } from './session/index.js';

interface ClientOptions {
  baseUrl: string;
  headers?: Record<string, string>;
}

/** A typed client whose calls either return a good answer or throw a CloudError. */
export function serviceClient<Paths extends object>(
  session: Session,
  service: ServiceType,
  { baseUrl, headers }: ClientOptions,
): Client<Paths> {
  const client = createClient<Paths>({
    baseUrl,
    headers: { Accept: 'application/json', ...headers },
    fetch: (request) => session.send(service, request),
  });
  client.use({
    onRequest({ params, schemaPath }) {
      // An id such as "" or ".." would turn a request for one item into a request for its parent.
      for (const value of Object.values(params.path ?? {})) {
        if (typeof value !== 'string' || /^\.{0,2}$/.test(value)) {
          throw new CloudError(`refusing to call ${schemaPath} with an unusable id`, { service });
        }
      }
    },
    async onResponse({ request, response }) {
      if (!response.ok) throw await cloudErrorFrom(service, response);
      // Swift answers with arrays, headers and empty bodies, which its caller judges.
      if (service === 'object-store') return undefined;
      if (request.method !== 'GET') return new Response(null, { status: 204 });
      // openapi-fetch reads an empty body as "no data" and throws a bare SyntaxError on a proxy's HTML.
      const type = response.headers.get('content-type') ?? 'no content type';
      const text = await response.text();
      if (!/^\s*\{/.test(text)) throw new CloudError(`expected a JSON object, but got ${type}`, { service });
      return new Response(text);
    },
  });
  return client;
}
