import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import test from 'ava';
import { chromium } from 'playwright-core';
import { readRun } from '../../lib/runs/read.js';
import { FIXTURE } from '../runs/support.js';
import { at, bridgeFor } from './bridge-support.js';

const HOSTED = 'https://stately.ai/inspect';

/** The installed package's own receiver, which does the handshake, with stubs for the imports that it does not use. */
function standIn(): string {
  const source = readFileSync(fileURLToPath(import.meta.resolve('@statelyai/inspect')), 'utf8');
  return `<!doctype html><script type="module">
    const toObserver = (next) => ({ next });
    ${source.replace(/^(import|export) .*$/gm, '')}
    window.received = [];
    createBrowserReceiver().subscribe((frame) => received.push(frame));
  </script>`;
}

test('the Stately view answers the handshake with the whole run, and keeps the token', async (t) => {
  const bridge = await bridgeFor(t);
  const { events } = await readRun({}, FIXTURE);
  const last = events.findLastIndex(({ type }) => type === 'snapshot');
  for (const event of events.slice(0, last)) bridge.publish(event);

  const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'];
  const browser = await chromium.launch({
    executablePath: '/usr/bin/chromium',
    chromiumSandbox: process.getuid() !== 0,
    args,
  });
  t.teardown(() => browser.close());
  const page = await browser.newPage();
  const outward = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    async (route) => {
      outward.push({ url: route.request().url(), headers: route.request().headers() });
      await released;
      await (route.request().url() === HOSTED
        ? route.fulfill({ contentType: 'text/html', body: standIn() })
        : route.abort());
    },
  );
  let streams = 0;
  page.on('request', (request) => (streams += Number(request.url().includes('/frames'))));

  await page.goto(at(bridge.url, '/stately'), { waitUntil: 'domcontentloaded' });
  t.regex(await page.innerText('header'), /needs the internet[^]*sees the frames/);
  t.is(await page.evaluate("document.querySelector('a').href"), bridge.url);
  // A handshake from any other origin is ignored.
  await page.evaluate(
    "new Promise((heard) => { addEventListener('message', () => heard()); postMessage({ type: '@statelyai.connected' }, '*'); })",
  );
  release();
  await page.getByText('Connected.').waitFor();
  t.is(streams, 1);

  const frame = page.frame({ url: HOSTED });
  await frame.waitForFunction(
    'received.some((frame) => JSON.stringify(frame.snapshot?.value ?? "").includes("backoff-in-use"))',
  );
  for (const event of events.slice(last)) bridge.publish(event);
  await frame.waitForFunction('received.at(-1).snapshot?.status === "done"');
  const received = await frame.evaluate('received');
  t.is(received[0].type, '@xstate.actor');
  t.truthy(JSON.parse(received[0].definition).states['deleting-secgroups']);
  t.regex(JSON.stringify(received), /bastion/);

  t.deepEqual(
    outward.map(({ url }) => url),
    [HOSTED],
  );
  const known = await frame.evaluate('[document.referrer, location.href, name, ...location.ancestorOrigins]');
  t.false(JSON.stringify([outward, received, known]).includes(new URL(bridge.url).searchParams.get('token')));

  // A frame that reloads knows nothing, and gets it all again.
  await frame.goto(HOSTED);
  await frame.waitForFunction('received[0]?.type === "@xstate.actor" && received.at(-1).snapshot?.status === "done"');
  t.pass();
});
