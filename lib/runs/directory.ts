import { randomBytes } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

const RECORD_NAME = /^(\d{8}-\d{6}-\d{3}-[0-9a-f]{4})\.jsonl$/;

/** The XDG specification has an empty or relative value ignored. */
export const stateHome = ({ XDG_STATE_HOME: given, HOME }: NodeJS.ProcessEnv): string =>
  given && isAbsolute(given) ? given : join(HOME || homedir(), '.local', 'state');

export const runsDirectory = (env: NodeJS.ProcessEnv): string => join(stateHome(env), 'unmoor', 'runs');

export const recordPath = (directory: string, id: string): string => join(directory, `${id}.jsonl`);

/** Node's own `recursive` never returns where a parent exists and yet refuses with ENOENT, as /proc does. */
export async function makeDirectory(path: string, parents = true): Promise<void> {
  try {
    await mkdir(path, { mode: 0o700 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST') return;
    if (code !== 'ENOENT' || !parents) throw error;
    await makeDirectory(dirname(path));
    await makeDirectory(path, false);
  }
}

/** The time in UTC comes first, so ids sort by age. */
export const newRunId = (at: number): string =>
  new Date(at).toISOString().replace(/[-:]/g, '').replace(/[T.Z]/g, '-') + randomBytes(2).toString('hex');

/** The ids of the recorded runs, newest first. Files of other names are not ours. */
export async function runIds(directory: string): Promise<string[]> {
  const names = await readdir(directory).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return [];
    throw error;
  });
  return names
    .flatMap((name) => RECORD_NAME.exec(name)?.[1] ?? [])
    .sort()
    .reverse();
}
