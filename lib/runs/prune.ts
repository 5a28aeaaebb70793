import { open, rm } from 'node:fs/promises';
import { recordPath, runIds } from './directory.js';
import { writerLives, type Header } from './header.js';

export const KEPT_RUNS = 50;
const HEADER_BYTES = 1024;

async function inUse(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEADER_BYTES));
    const header = JSON.parse(buffer.toString('utf8', 0, bytesRead).split('\n')[0]!) as Header;
    return await writerLives(header, (await file.stat()).mtimeMs);
  } finally {
    await file.close();
  }
}

/** Removes all but the newest records, sparing any whose process still runs. */
export async function prune(directory: string): Promise<void> {
  for (const id of (await runIds(directory)).slice(KEPT_RUNS)) {
    const path = recordPath(directory, id);
    if (await inUse(path).catch(() => false)) continue;
    for (const name of [path, `${path}.new`]) await rm(name, { force: true }).catch(() => undefined);
  }
}
