import { open, stat } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as pause } from 'node:timers/promises';
import { UserError } from '../errors.js';
import { MIB } from '../files/index.js';
import type { FeedEvent, RunEvent } from './events.js';
import { LARGEST_RECORD_MIB, RecordParser } from './format.js';
import { writerLives } from './header.js';

/** Polling, because change notices do not cross network file systems, and the writer's death sends none. */
const POLL_MS = 200;

const fromTheTop = (path: string, inode?: number) => ({
  inode,
  offset: 0,
  parser: new RecordParser(path),
  decoder: new StringDecoder(),
});

/** Yields a record's events from the first, and then as they are written, up to `end` or `lost`. */
export async function* followRun(path: string, signal: AbortSignal, pollMs = POLL_MS): AsyncGenerator<FeedEvent> {
  let cursor = fromTheTop(path);
  let [lastAt, seenUntil] = [0, 0];
  const seenOnce = new Set<string>();

  async function readMore(): Promise<RunEvent[]> {
    // Opening a pipe a second time would wait for good.
    if (!(await stat(path)).isFile()) throw new UserError(`${path} is not a file`);
    const file = await open(path);
    try {
      const { ino, size } = await file.stat();
      if (size > LARGEST_RECORD_MIB * MIB) throw new UserError(`${path} is larger than ${LARGEST_RECORD_MIB} MiB`);
      // A long record is replaced by its digest, which repeats much of what has been read.
      if (ino !== cursor.inode || size < cursor.offset) [cursor, seenUntil] = [fromTheTop(path, ino), lastAt];
      const { buffer, bytesRead } = await file.read({
        buffer: Buffer.alloc(size - cursor.offset),
        position: cursor.offset,
      });
      cursor.offset += bytesRead;
      return cursor.parser.push(cursor.decoder.write(buffer.subarray(0, bytesRead)));
    } finally {
      await file.close();
    }
  }

  function isNew(event: RunEvent): boolean {
    if (['snapshot', 'report', 'unanswered'].includes(event.type)) return event.at >= seenUntil;
    const key = event.type === 'actor' ? `actor ${event.actor}` : event.type;
    return !seenOnce.has(key) && Boolean(seenOnce.add(key));
  }

  while (!signal.aborted) {
    // Asked before reading, so that the last words of a process that ends in between are not missed.
    const { header } = cursor.parser;
    const lives = !header || (await writerLives(header, lastAt));
    const events = [...(await readMore()), ...(lives ? [] : cursor.parser.finish())];
    for (const event of events.filter(isNew)) {
      lastAt = event.at;
      yield event.type === 'start' ? { ...event, runId: cursor.parser.header!.id } : event;
      if (event.type === 'end') return;
    }
    if (!lives) {
      yield { type: 'lost', at: lastAt };
      return;
    }
    await pause(pollMs, undefined, { signal }).catch(() => undefined);
  }
}
