import * as v from 'valibot';
import type { ReportedHolder } from '../engine/report.js';
import { UserError } from '../errors.js';
import { parseJson } from '../files/index.js';
import type { RunEvent } from './events.js';
import { FORMAT, VERSION, type Header } from './header.js';

/** About the longest string that Node can hold. */
export const LARGEST_RECORD_MIB = 500;
const MAX_LINES = 1_000_000;

const strings = v.array(v.string());
const named = { kind: v.string(), id: v.string(), name: v.string() };
export const holder: v.GenericSchema<unknown, ReportedHolder> = v.object({
  ...named,
  how: v.optional(v.string(), 'held by'),
  ours: v.optional(v.boolean(), false),
  belongsTo: v.optional(v.object(named)),
  holders: v.array(v.lazy(() => holder)),
});
const report = v.object({
  outcome: v.string(),
  states: strings,
  resources: v.array(
    v.object({
      ...named,
      action: v.string(),
      result: v.string(),
      holders: v.array(holder),
      freeWith: strings,
      cautions: v.optional(strings),
    }),
  ),
  unchecked: v.array(v.object({ service: v.string() })),
  refusals: strings,
  notes: strings,
});
const stateValue: v.GenericSchema = v.lazy(() => v.union([v.string(), v.record(v.string(), stateValue)]));

const HEADER = v.object({
  version: v.literal(VERSION),
  id: v.string(),
  pid: v.pipe(v.number(), v.integer(), v.minValue(1)),
  host: v.optional(v.string()),
  pidStart: v.optional(v.string()),
});
const ANY_EVENT = v.object({ type: v.string(), at: v.number() });
const EVENTS: Record<RunEvent['type'], v.GenericSchema> = {
  start: v.object({ report }),
  actor: v.object({
    actor: v.string(),
    parent: v.nullable(v.string()),
    name: v.string(),
    label: v.optional(v.string()),
  }),
  snapshot: v.object({
    actor: v.string(),
    event: v.string(),
    value: stateValue,
    status: v.string(),
    context: v.object({
      awaiting: strings,
      attempt: v.number(),
      delayMs: v.number(),
      waiting: v.optional(v.boolean()),
    }),
  }),
  report: v.object({ report }),
  unanswered: v.object({ services: v.array(v.object({ service: v.string(), since: v.number() })) }),
  end: v.object({ report }),
};

// `trim` takes a byte order mark too.
const parseLine = (line: string, refusal: (cause: string) => Error): unknown => parseJson(line.trim(), refusal);

function jsonOf(line: string): unknown {
  try {
    return parseLine(line, Error);
  } catch {
    return undefined;
  }
}

/** Reads a record in pieces of any size, so that it serves both a finished file and a growing one. */
export class RecordParser {
  header: Header | undefined;
  private rest = '';
  private lineNumber = 0;
  private started = false;

  constructor(private readonly path: string) {}

  /** The events of the lines that this piece completes. */
  push(text: string): RunEvent[] {
    const lines = (this.rest + text).split(/\r\n?|\n/, MAX_LINES + 2);
    this.rest = lines.pop()!;
    if (this.lineNumber + lines.length > MAX_LINES) {
      throw new UserError(`Cannot read ${this.path}: it has more than ${MAX_LINES} lines.`);
    }
    return lines.flatMap((line) => this.parse(line));
  }

  /** A last line with no newline counts if it is whole, and is dropped if it was cut off. */
  finish(): RunEvent[] {
    const cutOff = jsonOf(this.rest) === undefined && (this.header || this.rest.startsWith('{'));
    return cutOff ? [] : this.push('\n');
  }

  private parse(line: string): RunEvent[] {
    this.lineNumber++;
    if (line.trim() === '') return [];
    if (!this.header) {
      this.header = this.headerOf(jsonOf(line), line);
      return [];
    }
    const value = parseLine(line, (cause) => this.damaged(cause));
    const { type } = this.checked(ANY_EVENT, value);
    // A later release may add events without changing the version.
    if (!Object.hasOwn(EVENTS, type)) return [];
    this.checked(EVENTS[type as RunEvent['type']], value);
    if (this.started === (type === 'start')) throw this.damaged('a record has one "start" event, which comes first');
    this.started = true;
    return [value as RunEvent];
  }

  private headerOf(value: unknown, line: string): Header {
    if (!v.is(v.object({ format: v.literal(FORMAT), version: v.number() }), value)) {
      const why = line.includes('\0') ? 'it is not UTF-8 text' : 'its first line is not the header of one';
      throw new UserError(`${this.path} is not the record of a run: ${why}.`);
    }
    if (value.version > VERSION) {
      throw new UserError(
        `${this.path} has format version ${value.version}, and this unmoor reads version ${VERSION}. Upgrade unmoor to open it.`,
      );
    }
    return { format: FORMAT, ...this.checked(HEADER, value) };
  }

  private checked<T>(schema: v.GenericSchema<unknown, T>, value: unknown): T {
    const result = v.safeParse(schema, value, { abortEarly: true });
    if (result.success) return result.output;
    const field = v.getDotPath(result.issues[0]);
    throw this.damaged(field ? `"${field}" is missing or wrong` : 'it is not an event');
  }

  private damaged(why: string): UserError {
    return new UserError(
      `${this.path} is damaged at line ${this.lineNumber}: ${why}. ${this.header ? 'Remove' : 'Repair'} that line, or name another run.`,
    );
  }
}
