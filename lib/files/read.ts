import { open, stat, type FileHandle } from 'node:fs/promises';
import { messageOf, UserError } from '../errors.js';
import { isLate } from '../late.js';

export const MIB = 1024 * 1024;
const WRITER_WAIT_MS = 5000;

const readFaults: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission denied',
  ENOTDIR: 'part of its path is not a directory',
  EISDIR: 'it is a directory',
};

/** Opening a named pipe waits for a writer. Once there is one it may take its time, as to ask for a passphrase. */
async function openPipe(path: string): Promise<FileHandle> {
  const opening = open(path);
  if (!(await isLate(opening, WRITER_WAIT_MS))) return opening;
  // The pending open would keep the process alive, and only a writer ends it.
  const writer = await open(path, 'r+').catch(() => undefined);
  void opening.then((reader) => Promise.all([reader.close(), writer?.close()])).catch(() => undefined);
  throw new Error(`it is a pipe that nothing has opened for writing in ${WRITER_WAIT_MS / 1000} s`);
}

/** Reads as a stream, since a pipe such as `<(pass show clouds)` has no size to check beforehand. */
export async function readLimited(path: string, what: string, limitMib: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const check = (bytes: number): void => {
    if (bytes > limitMib * MIB) throw new Error(`it is larger than ${limitMib} MiB`);
  };
  try {
    const found = await stat(path);
    if (found.isFile()) check(found.size);
    const file = await (found.isFIFO() ? openPipe(path) : open(path));
    for await (const chunk of file.createReadStream() as AsyncIterable<Buffer>) {
      check((size += chunk.length));
      chunks.push(chunk);
    }
  } catch (error) {
    const cause = readFaults[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read ${what}: ${cause}.`);
  }
  return Buffer.concat(chunks);
}

export function decodeText(path: string, bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n');
  } catch {
    // Reported below.
  }
  throw new UserError(`${path} is not UTF-8 text. Save it as UTF-8.`);
}

/** UTF-8 or, by its byte-order mark, UTF-16, with every line ending as `\n`. `what` names the file in an error. */
export const readTextFile = async (path: string, limitMib = 16, what = path): Promise<string> =>
  decodeText(path, await readLimited(path, what, limitMib));
