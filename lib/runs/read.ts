import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, UserError } from '../errors.js';
import { readLimited } from '../files/index.js';
import { recordPath, runIds, runsDirectory } from './directory.js';
import type { RunEvent } from './events.js';
import { LARGEST_RECORD_MIB, RecordParser } from './format.js';
import { writerLives } from './header.js';

const SHOWN_IDS = 5;

export interface Run {
  id: string;
  path: string;
  events: RunEvent[];
  running: boolean;
}

const some = (ids: string[]): string => ids.slice(0, SHOWN_IDS).join(', ') + (ids.length > SHOWN_IDS ? ', ...' : '');

function unreadable(error: unknown): never {
  throw new UserError(`The record cannot be read: ${messageOf(error)}.`);
}

/** Gives nothing for a record that was cut off before its first event. */
async function readRecord(path: string): Promise<Run | undefined> {
  const parser = new RecordParser(path);
  // Not as strict text, since a killed run may have left half a character.
  const text = (await readLimited(path, path, LARGEST_RECORD_MIB)).toString();
  const events = [...parser.push(text), ...parser.finish()];
  const last = events.at(-1);
  if (!parser.header || !last) return undefined;
  const running = last.type !== 'end' && (await writerLives(parser.header, last.at));
  return { id: parser.header.id, path, events, running };
}

async function pathOf(directory: string, name: string): Promise<string> {
  const isPath = /[\\/]/.test(name);
  const ids = isPath ? [] : await runIds(directory).catch(unreadable);
  const matches = ids.filter((id) => name !== '' && `${id}.jsonl`.startsWith(name));
  if (matches.length === 1) return recordPath(directory, matches[0]!);
  if (isPath || (await stat(name).catch(() => undefined))?.isFile()) return resolve(name);
  if (matches.length > 1)
    throw new UserError(`"${name}" fits ${matches.length} runs: ${some(matches)}. Give more of the id.`);
  const known = ids.length > 0 ? `The latest runs are ${some(ids)}.` : `No run is recorded in ${directory}.`;
  throw new UserError(`There is no run or file "${name}". ${known}`);
}

/** The latest run, or the one with this id, unique start of an id, or path. */
export async function readRun(env: NodeJS.ProcessEnv, name?: string): Promise<Run> {
  const directory = runsDirectory(env);
  if (name !== undefined) {
    const path = await pathOf(directory, name);
    const run = await readRecord(path);
    if (!run) throw new UserError(`${path} is empty, or was cut off before its first event.`);
    return run;
  }
  for (const id of await runIds(directory).catch(unreadable)) {
    const run = await readRecord(recordPath(directory, id));
    if (run) return run;
  }
  throw new UserError(`No run is recorded in ${directory}. Every teardown leaves one; try: unmoor demo --stuck`);
}
