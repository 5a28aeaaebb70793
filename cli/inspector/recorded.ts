import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { messageOf, UserError } from '../../lib/errors.js';
import { followRun } from '../../lib/runs/follow.js';
import { feedOf, type Run } from '../../lib/runs/read.js';
import { print, say, warn } from '../output/write.js';
import { startBridge } from './bridge.js';
import { openBrowser } from './browser.js';
import { untilInterrupted } from './linger.js';

const titleOf = ({ id, events }: Run): string => `${events[0]?.type === 'plan' ? 'the plan' : 'run'} ${id}`;

/** Serves a recorded run until Ctrl-C, following its file if it is still going. */
export async function serveRun(run: Run, open: boolean): Promise<void> {
  const interrupted = untilInterrupted();
  const bridge = await startBridge({ warn });
  const stopped = new AbortController();

  async function relay(): Promise<void> {
    try {
      for await (const event of run.running ? followRun(run.path, stopped.signal) : feedOf(run)) bridge.publish(event);
    } catch (error) {
      warn(`the run can no longer be followed: ${messageOf(error)}`);
      bridge.publish({ type: 'lost', at: Date.now() });
    }
  }

  const relaying = relay();
  print([bridge.url]);
  say(`Serving ${titleOf(run)}${run.running ? ', which is still going,' : ''} until Ctrl-C.`);
  if (open) void openBrowser(bridge.url);
  await interrupted;
  stopped.abort();
  await relaying;
  await bridge.close();
}

async function isExport(path: string): Promise<boolean> {
  // Its head is all that is needed, and another file may be of any size.
  const head = await text(createReadStream(path, { end: 2048 })).catch(() => '');
  return head.startsWith('<!doctype html>') && head.includes('<title>unmoor</title>');
}

/** Writes a run as one page that needs no server. */
export async function exportRun(run: Run, path: string): Promise<void> {
  const [target, record] = await Promise.all([path, run.path].map((name) => stat(name).catch(() => undefined)));
  if (target && !target.isFile()) throw new UserError(`${path} is not a file. Name a file, such as run.html.`);
  if (target && target.ino === record?.ino && target.dev === record.dev)
    throw new UserError(`${path} is the record itself. Name another file.`);
  if (target?.size && !(await isExport(path)))
    throw new UserError(`${path} exists, and is not an export of unmoor. Name another file, or remove that one.`);

  const { renderPage } = await import('./page/index.js');
  const page = await renderPage({ events: feedOf(run) });

  // By way of a new file, because one that exists would keep its wider mode. A link stays a link.
  const destination = await realpath(path).catch(() => path);
  const draft = `${destination}.${randomUUID()}`;
  try {
    await writeFile(draft, page, { flag: 'wx', mode: 0o600 });
    await rename(draft, destination);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new UserError(`${path} cannot be written: ${messageOf(error).split(',')[0]}.`);
  }
  say(`Wrote ${titleOf(run)} to ${path}. It holds the names and ids of resources, and no credentials.`);
}
