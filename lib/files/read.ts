import { createReadStream } from 'node:fs';
import { messageOf, UserError } from '../errors.js';

const MIB = 1024 * 1024;

const readFaults: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission denied',
  ENOTDIR: 'part of its path is not a directory',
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

function decode(path: string, bytes: Buffer): string {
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
  decode(path, await readLimited(path, what, limitMib));
