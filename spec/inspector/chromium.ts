import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { chromium } from 'playwright-core';
import { renderPage } from '../../cli/inspector/page/index.js';

export const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/\?token=\S+(?=\s)/;

let browser;

/** Call it after the hooks that use fake time, which stands still while there is a child process. */
export function withChromium() {
  test.serial.before(async () => {
    browser = await chromium.launch({
      executablePath: '/usr/bin/chromium',
      chromiumSandbox: process.getuid() !== 0,
      args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
  });
  test.after.always(() => browser?.close());
}

/** A page, with all that it asks for, and its faults. A breach of its policy is one. */
export async function newPage(t, options = {}) {
  const page = await browser.newPage(options);
  t.teardown(() => page.close());
  const [requests, faults] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
  return { page, requests, faults };
}

export async function exported(t, events, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'unmoor-page-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  const url = pathToFileURL(join(folder, 'run.html'));
  writeFileSync(url, await renderPage({ events }));
  const opened = await newPage(t, options);
  await opened.page.goto(url.href);
  return opened;
}
