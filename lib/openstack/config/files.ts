import { createReadStream } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, UserError } from '../../errors.js';
import type { Mapping } from './settings.js';

const MIB = 1024 * 1024;

/** The surroundings in which files are looked for. */
export interface Place {
  env: NodeJS.ProcessEnv;
  cwd: string;
  etc: string;
}

export interface ConfigFile {
  path: string;
  data: Mapping;
}

const homeOf = ({ env }: Place): string => env.HOME || homedir();

export const resolvePath = (place: Place, path: string): string =>
  resolve(
    place.cwd,
    path.replace(/^~(?=\/|$)/, () => homeOf(place)),
  );

export function searchDirectories(place: Place): string[] {
  const { env, cwd, etc } = place;
  const home = homeOf(place);
  const platformDefault = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  const parents = [
    env.XDG_CONFIG_HOME || join(home, platformDefault),
    join(env.SNAP_REAL_HOME || home, '.config'),
    ...(env.XDG_CONFIG_DIRS || join(etc, 'xdg')).split(':').filter(Boolean),
    etc,
  ];
  return [...new Set([cwd, ...parents.map((parent) => resolve(cwd, parent, 'openstack'))])];
}

const readFaults: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission denied',
  EISDIR: 'it is a directory',
};

/** Reads as a stream, since a pipe such as `<(pass show clouds)` has no size to check beforehand. */
export async function readLimited(path: string, what: string, limitMib: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limitMib * MIB) throw new Error(`it is larger than ${limitMib} MiB`);
      chunks.push(chunk);
    }
  } catch (error) {
    const cause = readFaults[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read ${what}: ${cause}.`);
  }
  return Buffer.concat(chunks);
}

async function load(path: string, what: string): Promise<ConfigFile> {
  // The YAML parser is slow to import, and OS_* variables alone do not need it.
  const [bytes, { parseFile }] = await Promise.all([readLimited(path, what, 1), import('./parse.js')]);
  return { path, data: parseFile(path, bytes) };
}

/** The first file of a family. A bad one is an error: the next might define another cloud by the same name. */
export async function findFile(place: Place, family: string, variable?: string): Promise<ConfigFile | undefined> {
  const named = variable && place.env[variable];
  if (named) {
    const path = resolvePath(place, named);
    return load(path, `${path} (named by ${variable})`);
  }
  for (const directory of searchDirectories(place)) {
    for (const suffix of ['yaml', 'yml', 'json']) {
      const path = join(directory, `${family}.${suffix}`);
      // lstat, so that a dangling link is reported and not passed over.
      if (await lstat(path).catch(() => undefined)) return load(path, path);
    }
  }
  return undefined;
}
