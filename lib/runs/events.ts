import type { RoundResult } from '../engine/round-result.js';
import type { Report } from '../engine/report.js';

/** The only parts of a chart's context that leave the process. */
export interface ShownContext {
  /** The model, node or stack whose resources the chart answers for. */
  part: string | null;
  left: RoundResult['left'] | null;
  /** What is awaited and who holds it, in words. */
  awaiting: string[];
  /** Rounds since the last progress. */
  attempt: number;
  /** Set in a state that waits. Without it, only the states named `backoff-…` do. */
  waiting?: true;
  /** How long that wait lasts, or 0 if it lasts until another chart moves. */
  delayMs: number;
  idleMs: number;
  /** What kind of thing it waits for. */
  cause?: RoundResult['cause'];
  lastError: string | null;
}

export type StateValue = string | { [state: string]: StateValue };

/** The active states, outermost first. */
export const statePath = (value: StateValue): string[] =>
  typeof value === 'string' ? [value] : Object.entries(value).flatMap(([state, inner]) => [state, ...statePath(inner)]);

/** Whether a child is why its parent waits. The parent may put the resource's name before the child's words. */
export const isReasonFor = ([awaited]: string[] = [], [reason]: string[] = []): boolean =>
  !!reason && !!awaited?.endsWith(reason);

export interface Unanswered {
  service: string;
  since: number;
}

/** What a run tells those who watch it, and one line of its record. `at` is milliseconds since 1970. */
export type RunEvent = { at: number } & (
  | { type: 'start'; report: Report }
  /** `definition` is the machine's config as JSON. Charts of one `name` share it, so only the first carries it. */
  | { type: 'actor'; actor: string; parent: string | null; name: string; label?: string; definition?: object }
  | { type: 'snapshot'; actor: string; event: string; value: StateValue; status: string; context: ShownContext }
  /** The report so far, with the outcome `interrupted`. */
  | { type: 'report'; report: Report }
  /** The services that are slow to answer, each time that changes. */
  | { type: 'unanswered'; services: Unanswered[] }
  | { type: 'end'; report: Report }
);

/** What a viewer gets: each definition with its layout, and the start with the id of the record. */
export type FeedEvent =
  | (RunEvent & { layout?: unknown; runId?: string | undefined })
  /** A plan that is not being carried out, or not yet. */
  | { type: 'plan'; at: number; report: Report }
  /** The run's process is gone, and left no `end`. */
  | { type: 'lost'; at: number };
