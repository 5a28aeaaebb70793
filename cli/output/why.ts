import { formatDuration } from '../../lib/duration.js';
import { UserError } from '../../lib/errors.js';
import { describe } from '../../lib/kinds/resources.js';
import type { Holders } from '../../lib/owners/why/why.js';
import { causesOf } from '../../lib/runs/causes.js';
import { remarksOn } from '../../lib/runs/explanation.js';
import { feedOf, type Run as Recorded } from '../../lib/runs/read.js';
import { follow, type Run } from '../../lib/runs/replay.js';
import { childWaits, rootOf, silenceOf, workingPath } from '../../lib/runs/standings.js';
import { placeOf, subjectOf } from '../../lib/runs/titles.js';
import { capitalised } from '../../lib/text.js';
import type { Format } from '../flags.js';
import { fitted, type Brevity } from './brevity.js';
import { causeLines } from './causes.js';
import { paragraphs, remarkLines } from './lines.js';
import { reportLines, resultLines } from './report.js';
import { print, printData } from './write.js';

interface Form {
  format: Format;
  verbose?: boolean | undefined;
}

const ROOM = { rows: 40, hint: 'This is a summary. To see all of it, add --verbose.' };

function holderLines(resource: Holders['resources'][number], brevity: Brevity): string[] {
  const { holders, remarks } = resource;
  const reason = holders.length > 0 ? '' : remarks.join('; ') || 'nothing that this project can see holds it';
  const lines = causeLines(causesOf([{ ...resource, cause: 'blocked', reason }]), brevity);
  return holders.length > 0
    ? paragraphs(
        remarks.map((remark) => `${capitalised(describe(resource))}: ${remark}`),
        lines,
      )
    : lines;
}

export async function printHolders(holders: Holders, { format, verbose }: Form): Promise<void> {
  if (format !== 'text') return printData(holders, format);
  const { cloud, resources, unchecked, notListed } = holders;
  const render = (brevity: Brevity): string[] => {
    const [shown, { length }] = brevity.split(resources, 3);
    return paragraphs(
      [`In project ${cloud.project.name}, region ${cloud.region ?? '(unnamed)'}:`],
      ...shown.map((resource) => holderLines(resource, brevity)),
      length > 0 ? [`${length} more have that name.`] : [],
      remarkLines(remarksOn({ unchecked, skipped: notListed }), brevity),
    );
  };
  print(fitted(render, { ...ROOM, verbose }));
}

function waitsOf(run: Run, now: number): string[] {
  if (run.status === 'ended') return [];
  const [children, root] = [childWaits(run), rootOf(run)];
  const own = root?.endedAt === undefined ? (root?.context?.awaiting ?? []) : [];
  return [
    ...run.unanswered.map((one) => silenceOf(one, now)),
    ...children.flatMap(({ text, reason }) => [text, `  ${reason}`]),
    ...own.filter((line) => !children.some(({ reason }) => line.endsWith(reason))).map((line) => `Waiting for ${line}`),
  ];
}

/** What a recorded run left, as it last saw things. */
export function recordLines(recorded: Recorded, verbose?: boolean): string[] {
  const run = feedOf(recorded).reduce(follow, undefined);
  if (!run) throw new UserError(`The record of run ${recorded.id} ends before its plan.`);
  const { report, status, heardAt } = run;
  if (status === 'planned') return reportLines(report, verbose);
  const age = formatDuration(Math.max(1000, Date.now() - heardAt));
  const waits = waitsOf(run, status === 'running' ? Date.now() : heardAt);
  return paragraphs(
    [`Run ${recorded.id}, last heard from ${age} ago: ${subjectOf(report)} in ${placeOf(report)}.`],
    resultLines(report, { verbose, recorded: { id: run.id, status, path: workingPath(rootOf(run)), waits } }),
  );
}

export async function printRun(recorded: Recorded, { format, verbose }: Form): Promise<void> {
  if (format === 'text') return print(recordLines(recorded, verbose));
  const { id, events, running } = recorded;
  const last = events.findLast((event) => 'report' in event);
  if (!last) throw new UserError(`The record of run ${id} ends before its plan.`);
  return printData({ ...last.report, run: { id, running, ended: last.type === 'end' } }, format);
}
