// The one story of a run: how it stands, why, and what to do. The terminal, `why` and the page only lay it out.
import type { Report, ReportedResource } from '../engine/report.js';
import { memoised } from '../maps.js';
import { capitalised, plural } from '../text.js';
import { causesOf, type Cause } from './causes.js';
import { nextStep, type Step } from './next-step.js';
import type { Run } from './replay.js';
import { placeOf, subjectOf } from './titles.js';

export interface Explanation {
  /** Such as "Stuck in deleting-secgroups". */
  title: string;
  /** What follows the title, after a colon. */
  summary: string;
  /** What was to stay, and may have been deleted by this run. */
  lost: ReportedResource[];
  causes: Cause<ReportedResource>[];
  remarks: Remark[];
  next: Step | undefined;
}

export interface Remark {
  label: 'Not checked' | 'Skipped' | 'Note';
  text: string;
}

/** What is known of a run besides its report. */
export interface Moment extends Pick<Run, 'status' | 'id'> {
  /** The states that an unfinished run is in. */
  path?: string[];
}

const PAST = { delete: 'deleted', release: 'released', unbind: 'unbound', keep: 'kept' } as const;

export const OUTCOMES = ['lost', 'left', 'planned', ...Object.values(PAST)] as const;

export const outcomeOf = ({ action, result, lost }: ReportedResource): (typeof OUTCOMES)[number] =>
  lost ? 'lost' : result === 'done' || (result === 'planned' && action === 'keep') ? PAST[action] : result;

/** How much of the work is done. What is kept on purpose is no work, and a loss is no success. */
export function countsOf(resources: readonly ReportedResource[]): { done: number; total: number } {
  const work = resources.filter((one) => !['kept', 'lost'].includes(outcomeOf(one)));
  return { done: work.filter(({ result }) => result === 'done').length, total: work.length };
}

export function progressOf(resources: readonly ReportedResource[]): string {
  const { done, total } = countsOf(resources);
  return `${done} of ${plural(total, 'resource')} removed`;
}

/** A cloud's error begins with its service already. */
const about = ({ service, reason }: Report['skipped'][number]): string =>
  reason.startsWith(service) ? reason : `${service}: ${reason}`;

export const remarksOn = ({ unchecked = [], skipped = [], notes = [] }: Partial<Report>): Remark[] => [
  ...notes.map((text): Remark => ({ label: 'Note', text })),
  ...unchecked.map((one): Remark => ({ label: 'Not checked', text: about(one) })),
  ...skipped.map((one): Remark => ({ label: 'Skipped', text: about(one) })),
];

function causesAmong(report: Report, isLeft: (resource: ReportedResource) => boolean): Explanation['causes'] {
  const { target, resources, stoppedBy, reason } = report;
  const scope = ['model', 'controller', 'machine', 'cluster', 'stack', 'node'].find((type) => type === target?.type);
  return causesOf(resources.filter(isLeft), {
    scope: scope ?? 'teardown',
    kept: resources.filter((one) => outcomeOf(one) === 'kept'),
    halt: stoppedBy === 'owner' ? reason : undefined,
  });
}

const foreseen = memoised((report: Report) =>
  causesAmong(report, (one) => one.result === 'left' || one.holders.length > 0),
);
const unremoved = memoised((report: Report) =>
  causesAmong(report, (one) => ['left', 'planned'].includes(outcomeOf(one))),
);

/** Why each resource still exists, or for a plan, why it will. */
export const causesIn = (report: Report, status: Run['status']): Explanation['causes'] =>
  (status === 'planned' ? foreseen : unremoved)(report);

/** @param resources All of the report's, or those of one part. */
export function doneHeadline(report: Report, resources = report.resources): Pick<Explanation, 'title' | 'summary'> {
  const [subject, place] = [subjectOf(report), placeOf(report)];
  if (resources.length === 0)
    return { title: 'Nothing to remove', summary: `for ${subject}, nothing found in ${place}` };
  if (countsOf(resources).total === 0)
    return { title: 'Nothing was removed', summary: `all that ${place} shows of ${subject} is kept` };
  const apart = resources.some(({ action }) => action === 'keep') ? ', apart from what is kept below' : '';
  const isPartial = report.unchecked.length > 0 || !!report.unlisted?.services.length;
  const listing = isPartial ? 'a listing of the services that were checked' : 'a complete listing';
  const what = report.target?.type === 'project' ? 'left' : `of ${subject}`;
  return { title: 'Done', summary: `${listing} shows nothing ${what} in ${place}${apart}` };
}

const UNFINISHED = { running: 'Running', lost: 'Killed', recorded: 'Unfinished', 'cut-off': 'Contact lost' };

function headlineOf(report: Report, { status, path = [] }: Moment): Pick<Explanation, 'title' | 'summary'> {
  const { outcome, states, reason, resources, stoppedBy } = report;
  const progress = progressOf(resources);
  if (status === 'planned') {
    const finding = resources.length === 0 ? `nothing found in ${placeOf(report)}` : 'nothing was changed';
    return { title: 'Plan', summary: finding };
  }
  if (status === 'ended' && outcome === 'done') return doneHeadline(report);
  const [word, state] =
    status === 'ended' ? [capitalised(outcome), states.at(-2) ?? path[0]] : [UNFINISHED[status], path.join(' > ')];
  const why = status === 'ended' && outcome !== 'interrupted' && stoppedBy !== 'owner' && reason;
  const doubt = status === 'lost' && 'unless it went on and could not record that';
  return { title: state ? `${word} in ${state}` : word, summary: [progress, why || doubt].filter(Boolean).join(', ') };
}

export function explain(report: Report, moment: Moment): Explanation {
  const { status } = moment;
  // While a run goes on, it is no news that some work is yet to come.
  const causes = causesIn(report, status).filter(
    ({ type, commands }) => status !== 'running' || commands.length > 0 || !['unreached', 'unfinished'].includes(type),
  );
  return {
    ...headlineOf(report, moment),
    lost: report.resources.filter(({ lost }) => lost),
    causes,
    remarks: remarksOn(report),
    next: nextStep(report, causes, moment),
  };
}
