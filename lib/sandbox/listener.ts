import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export type Answerer = (method: string, url: URL, headers: Headers, body: string) => Promise<Response>;

export interface Listener {
  origin: string;
  close(): Promise<void>;
}

/** Serves HTTP, or HTTPS, on a free port of 127.0.0.1. If `answer` throws, the connection is dropped. */
export async function listen(answer: Answerer, tls?: ServerOptions): Promise<Listener> {
  async function serve(request: IncomingMessage, reply: ServerResponse) {
    const headers = new Headers(Object.entries(request.headers).map(([name, value]) => [name, String(value)]));
    const url = new URL(origin + request.url);
    const response = await answer(request.method ?? 'GET', url, headers, await text(request));
    const body = Buffer.from(await response.arrayBuffer());
    reply.statusCode = response.status;
    for (const [name, value] of response.headers) reply.setHeader(name, value);
    reply.end(body);
  }

  const server = tls ? createTlsServer(tls) : createServer();
  server.on(
    'request',
    (request: IncomingMessage, reply: ServerResponse) => void serve(request, reply).catch(() => reply.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
