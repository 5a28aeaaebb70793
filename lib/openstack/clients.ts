import createClient, { type Client } from 'openapi-fetch';
import { parseJson } from '../files/index.js';
import { CloudError } from './cloud-error.js';
import { cloudErrorFrom, type ServiceType, type Session } from './session/index.js';

interface ClientOptions {
  baseUrl: string;
  headers?: Record<string, string>;
}

/** Hands openapi-fetch a body that is parsed already. With no length, it would ask for the text and parse that. */
const parsedResponse = (body: unknown): Response =>
  Object.assign(new Response(null, { headers: { 'Content-Length': '1' } }), { json: () => Promise.resolve(body) });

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
      // Swift answers with arrays, headers and empty bodies, and to a bulk deletion. Its caller judges those.
      const isSwift = service === 'object-store';
      if (isSwift && !response.body) return undefined;
      if (request.method !== 'GET' && !(isSwift && request.method === 'POST'))
        return new Response(null, { status: 204 });
      // openapi-fetch reads an empty body as "no data" and throws a bare SyntaxError on a proxy's HTML.
      const type = response.headers.get('content-type') ?? 'no content type';
      const text = await response.text();
      if (!isSwift && !/^\s*\{/.test(text))
        throw new CloudError(`expected a JSON object, but got ${type}`, { service });
      return parsedResponse(
        parseJson(text, (cause) => new CloudError(`the answer is unusable: ${cause}`, { service })),
      );
    },
  });
  return client;
}
