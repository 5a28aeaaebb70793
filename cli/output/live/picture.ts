import { outcomeOf } from '../../../lib/runs/explanation.js';
import { endingOf, isHostedModel, type Run } from '../../../lib/runs/replay.js';
import { targetTitle } from '../../../lib/runs/titles.js';

export type Picture = ReturnType<typeof pictureOf>;

/** What one frame is drawn from. */
export function pictureOf(run: Run) {
  const { report, status, startedAt, actors } = run;
  const [root, ...children] = actors.values();
  const { states = {} } = (root?.definition ?? {}) as { states?: Record<string, { type?: string }> };
  const spine = Object.keys(states).filter((state) => states[state]!.type !== 'final');
  const latest = root?.stays.at(endingOf(root) ? -2 : -1)?.path ?? [];
  // A chart can pass through several states between two snapshots.
  const last = report.states.findLast((state) => spine.includes(state)) ?? latest[0];
  return {
    run,
    target: report.target && { ...report.target, name: targetTitle(report) },
    work: report.resources.filter((one) => !['kept', 'lost'].includes(outcomeOf(one))),
    startedAt,
    isOver: status !== 'running',
    ending: status === 'ended' ? report.outcome : endingOf(root),
    /** The root chart's working states, in order. */
    spine,
    /** The latest of them, and the states inside it. */
    path: last === latest[0] ? latest : [last!],
    root,
    children,
    hosted: children.filter(isHostedModel),
  };
}
