import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { messageOf, UserError } from '../errors.js';
import { decodeText, parseJson, readLimited } from '../files/index.js';
import { recordPath, runIds, runsDirectory } from './directory.js';
import type { FeedEvent } from './events.js';
import { LARGEST_RECORD_MIB, RecordParser } from './format.js';
import { FORMAT, writerLives } from './header.js';
import { isSavedPlan, planToShow } from './saved-plan.js';

const SHOWN_IDS = 5;
const HEADER_BYTES = 64;

export interface Run {
  id: string;
  path: string;
  /** A saved plan has only the event `plan`. */
  events: FeedEvent[];
  running: boolean;
}

const some = (ids: string[]): string => ids.slice(0, SHOWN_IDS).join(', ') + (ids.length > SHOWN_IDS ? ', ...' : '');

function unreadable(error: unknown): never {
  throw new UserError(`The record cannot be read: ${messageOf(error)}.`);
}

export const idsIn = (directory: string): Promise<string[]> => runIds(directory).catch(unreadable);

function planIn(path: string, bytes: Buffer): Run | undefined {
  if (bytes.subarray(0, HEADER_BYTES).includes(`"${FORMAT}"`)) return undefined;
  let json: unknown;
  try {
    json = parseJson(decodeText(path, bytes), Error);
  } catch (error) {
    if (path.endsWith('.json')) throw new UserError(`The plan ${path} cannot be shown: ${messageOf(error)}.`);
    // The parser of records says what is wrong with it.
    return undefined;
  }
  if (!isSavedPlan(json)) return undefined;
  return {
    id: basename(path),
    path,
    events: [{ type: 'plan', at: Date.now(), report: planToShow(path, json) }],
    running: false,
  };
}

/** Gives nothing for a record that was cut off before its first event. */
export async function readRecord(path: string): Promise<Run | undefined> {
  const bytes = await readLimited(path, path, LARGEST_RECORD_MIB);
  const plan = planIn(path, bytes);
  if (plan) return plan;
  const parser = new RecordParser(path);
  // Not as strict text, since a killed run may have left half a character.
  const text = bytes.toString();
  const events = [...parser.push(text), ...parser.finish()];
  const last = events.at(-1);
  if (!parser.header || !last) return undefined;
  const running = last.type !== 'end' && (await writerLives(parser.header, last.at));
  return { id: parser.header.id, path, events, running };
}

async function pathOf(directory: string, name: string): Promise<string> {
  const isPath = /[\\/]/.test(name);
  const ids = isPath ? [] : await idsIn(directory);
  const matches = ids.filter((id) => name !== '' && `${id}.jsonl`.startsWith(name));
  if (matches.length === 1) return recordPath(directory, matches[0]!);
  if (isPath || (await stat(name).catch(() => undefined))?.isFile()) return resolve(name);
  if (matches.length > 1)
    throw new UserError(`"${name}" fits ${matches.length} runs: ${some(matches)}. Give more of the id.`);
  const known = ids.length > 0 ? `The latest runs are ${some(ids)}.` : `No run is recorded in ${directory}.`;
  throw new UserError(`There is no run or file "${name}". ${known}`);
}

/** The latest run, or the one with this id, unique start of an id, or path. A path may be of a saved plan. */
export async function readRun(env: NodeJS.ProcessEnv, name?: string): Promise<Run> {
  const directory = runsDirectory(env);
  if (name !== undefined) {
    const path = await pathOf(directory, name);
    const run = await readRecord(path);
    if (!run) throw new UserError(`${path} is empty, or was cut off before its first event.`);
    return run;
  }
  for (const id of await idsIn(directory)) {
    const run = await readRecord(recordPath(directory, id));
    if (run) return run;
  }
  throw new UserError(`No run is recorded in ${directory}. Every teardown leaves one; try: unmoor demo --stuck`);
}

/** The events as a viewer gets them. */
export function feedOf({ id, events, running }: Run): FeedEvent[] {
  const { type, at } = events.at(-1)!;
  const named = events.map((event) => (event.type === 'start' ? { ...event, runId: id } : event));
  return running || type === 'end' || type === 'plan' ? named : [...named, { type: 'lost', at }];
}
