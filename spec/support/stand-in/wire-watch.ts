import type { Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import tls, { type TLSSocket } from 'node:tls';
import type { ExecutionContext } from 'ava';
import sinon from 'sinon';

/**
 * Gives a check of whether anything is on its way between this process and its own server. Fake time must stand
 * still meanwhile, or every call would time out. Only for serial tests, since it wraps `tls.connect`.
 */
export function watchWire(t: Pick<ExecutionContext, 'teardown'>, server: Server, { port }: AddressInfo) {
  const clients: TLSSocket[] = [];
  const peers = new Map<number, TLSSocket>();
  server.on('secureConnection', (socket) => peers.set(socket.remotePort, socket));
  const { connect } = tls;
  const stub = sinon
    .createSandbox()
    .stub(tls, 'connect')
    .callsFake((options) => {
      const socket = connect(options);
      if (Number(options.port) === port) clients.push(socket);
      return socket;
    });
  t.teardown(() => stub.restore());

  function isLevel(client: TLSSocket) {
    if (client.destroyed) return client.closed;
    const peer = peers.get(client.localPort);
    return peer && !peer.destroyed && client.bytesWritten === peer.bytesRead && peer.bytesWritten === client.bytesRead;
  }
  return () => !clients.every(isLevel);
}
