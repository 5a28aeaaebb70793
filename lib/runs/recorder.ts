import { appendFile, chmod, rename, writeFile } from 'node:fs/promises';
import { messageOf } from '../errors.js';
import { Digest } from './digest.js';
import { makeDirectory, newRunId, recordPath, runsDirectory } from './directory.js';
import type { RunEvent } from './events.js';
import { ownHeader } from './header.js';
import { prune } from './prune.js';

const MOST_BYTES = 8 * 2 ** 20;

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

/** Writes the record of one run. The run never waits for the disk, and never hears of a failure but as one warning. */
export class Recorder {
  /** Set once the run has started, unless the record could not be written. */
  id: string | undefined;
  private path = '';
  private header = '';
  private readonly digest = new Digest();
  private waiting: string[] = [];
  private bytes = 0;
  private limit: number;
  private writes = Promise.resolve();

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly warn: (line: string) => void,
    private readonly mostBytes = MOST_BYTES,
  ) {
    this.limit = mostBytes;
  }

  watch(event: RunEvent): void {
    if (event.type === 'start') {
      const id = (this.id = newRunId(event.at));
      this.later(() => this.create(id));
    }
    if (this.id === undefined) return;
    this.digest.add(event);
    const line = lineOf(event);
    this.bytes += Buffer.byteLength(line);
    // Past the limit the next write is the digest, so a stalled disk piles up nothing in memory.
    if (this.bytes <= this.limit) this.waiting.push(line);
    this.later(() => this.flush());
  }

  /** Resolves when all that was heard is in the file. */
  written(): Promise<void> {
    return this.writes;
  }

  private later(write: () => Promise<void>): void {
    this.writes = this.writes
      .then(() => (this.id === undefined ? undefined : write()))
      .catch((error: unknown) => {
        this.id = undefined;
        this.warn(`this run is not recorded (${messageOf(error)}). Set XDG_STATE_HOME to a directory you can write.`);
      });
  }

  private async create(id: string): Promise<void> {
    const directory = runsDirectory(this.env);
    await makeDirectory(directory);
    // Some file systems have no modes, and the record is still worth having.
    await chmod(directory, 0o700).catch(() => undefined);
    this.path = recordPath(directory, id);
    this.header = lineOf(await ownHeader(id));
    await writeFile(this.path, this.header + this.waiting.splice(0).join(''), { flag: 'wx', mode: 0o600 });
    await prune(directory).catch(() => undefined);
  }

  private async flush(): Promise<void> {
    const lines = this.waiting.splice(0);
    if (this.bytes <= this.limit) {
      if (lines.length > 0) await appendFile(this.path, lines.join(''), { mode: 0o600 });
      return;
    }
    const text = this.header + this.digest.events().map(lineOf).join('');
    this.bytes = Buffer.byteLength(text);
    this.limit = Math.max(this.mostBytes, 2 * this.bytes);
    await writeFile(`${this.path}.new`, text, { mode: 0o600 });
    await rename(`${this.path}.new`, this.path);
  }
}
