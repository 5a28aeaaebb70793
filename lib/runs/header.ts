import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';

export const FORMAT = 'unmoor-run';
export const VERSION = 1;
/** A process on another host cannot be asked, so it counts as alive while it has written this lately. */
const SILENCE_MS = 10 * 60_000;

/** The first line of a record, which says who writes it. */
export interface Header {
  format: typeof FORMAT;
  version: typeof VERSION;
  id: string;
  pid: number;
  host?: string | undefined;
  /** On Linux, when the process began. It tells the writer from a later process with the same pid. */
  pidStart?: string | undefined;
}

async function processStatus(pid: number): Promise<{ zombie: boolean; start: string | undefined } | undefined> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => undefined);
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields && { zombie: fields[0] === 'Z', start: fields[19] };
}

export const ownHeader = async (id: string): Promise<Header> => ({
  format: FORMAT,
  version: VERSION,
  id,
  pid: process.pid,
  host: hostname(),
  pidStart: (await processStatus(process.pid))?.start,
});

export async function writerLives({ pid, host, pidStart }: Header, lastWroteAt: number): Promise<boolean> {
  if (host !== undefined && host !== hostname()) return Date.now() - lastWroteAt < SILENCE_MS;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') return false;
  }
  const status = await processStatus(pid);
  return !status || (!status.zombie && (pidStart === undefined || pidStart === status.start));
}
