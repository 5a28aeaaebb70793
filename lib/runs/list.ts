import type { Report } from '../engine/report.js';
import { UserError } from '../errors.js';
import { recordPath, runsDirectory } from './directory.js';
import { idsIn, readRecord } from './read.js';

export interface RunSummary extends Pick<Report, 'target' | 'cloud'> {
  id: string;
  startedAt: string | null;
  /** A run that ended has its report's. A `killed` one stopped with no report. */
  outcome: Report['outcome'] | 'running' | 'killed' | 'unreadable';
}

async function summaryOf(directory: string, id: string): Promise<RunSummary> {
  const run = await readRecord(recordPath(directory, id)).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
  const last = run?.events.findLast((event) => 'report' in event);
  if (!run || !last) return { id, startedAt: null, outcome: 'unreadable' };
  const { target, cloud } = last.report;
  const outcome = last.type === 'end' ? last.report.outcome : run.running ? 'running' : 'killed';
  return { id, startedAt: new Date(run.events[0]!.at).toISOString(), outcome, target, cloud };
}

/** Newest first. A damaged record hides no other. */
export async function listRuns(env: NodeJS.ProcessEnv): Promise<RunSummary[]> {
  const directory = runsDirectory(env);
  const summaries: RunSummary[] = [];
  // One at a time, since each can be large.
  for (const id of await idsIn(directory)) summaries.push(await summaryOf(directory, id));
  return summaries;
}
