// Older records have only words, fixed as they were written then, for what is now in fields.
import type { Report, ReportedResource } from '../engine/report.js';

function stopperOf({ outcome, reason = '', resources }: Report): Report['stoppedBy'] {
  if ((outcome !== 'stuck' && outcome !== 'failed') || /^$|^waiting would not help$|^but local files/.test(reason))
    return undefined;
  if (resources.some(({ lost }) => lost)) return 'loss';
  if (/^no progress for \w+$/.test(reason)) return 'patience';
  return reason.startsWith('the deadline of') ? 'deadline' : reason.startsWith('a fault in unmoor') ? 'fault' : 'owner';
}

function causeOf({ holders, reason, error }: ReportedResource, isPointless: boolean): ReportedResource['cause'] {
  if (holders.length > 0) return 'held';
  if (reason === 'its turn had not come') return 'unreached';
  return isPointless ? 'blocked' : error ? 'failing' : 'unfinished';
}

export function withFields(report: Report): Report {
  const isPointless = report.reason === 'waiting would not help';
  const resources = report.resources.map((one): ReportedResource => {
    if (one.reason?.startsWith('it has gone, though not at our request')) return { ...one, vanished: true };
    return one.result === 'left' && !one.cause ? { ...one, cause: causeOf(one, isPointless) } : one;
  });
  return {
    ...(isPointless && { reasonCode: 'pointless-to-wait' }),
    stoppedBy: stopperOf(report),
    ...report,
    resources,
  };
}
