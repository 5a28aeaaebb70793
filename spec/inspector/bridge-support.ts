import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { startBridge } from '../../cli/inspector/bridge.js';

export async function bridgeFor(t, options = {}) {
  const bridge = await startBridge({ warn: (line) => t.fail(line), layout: async () => 'laid out', ...options });
  t.teardown(() => bridge.close());
  return bridge;
}

export const at = (url: string, path: string) => url.replace('/?', `${path}?`);

/** Resolves with the response's head, leaving its body unread. */
export const request = (url: string, headers = {}) =>
  new Promise((resolve, reject) => get(url, { headers, agent: false }, resolve).on('error', reject));

/** The messages of an event stream, up to the one that is `last`, or else until it ends. */
export async function messagesOf(response, last = ({ type }) => type === 'end') {
  const messages = [];
  for await (const line of createInterface(response)) {
    if (line.startsWith('data: ') && messages.push(JSON.parse(line.slice(6))) && last(messages.at(-1))) break;
  }
  response.on('error', () => undefined).destroy();
  return messages;
}
