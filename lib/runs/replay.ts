// What a run's events add up to, for the terminal and the inspector's page alike.
import type { Report } from '../engine/report.js';
import { statePath, type FeedEvent, type ShownContext, type Unanswered } from './events.js';
import { withFields } from './older-reports.js';

/** A stay in one innermost state. It lasts until the next begins. */
export interface Stay {
  path: string[];
  at: number;
  isWait: boolean;
  /** The first thing that was awaited. */
  reason: string | undefined;
}

export type Actor = Extract<FeedEvent, { type: 'actor' }> & {
  stays: Stay[];
  context?: ShownContext;
  /** When it last saw progress. */
  movedAt: number;
  /** When it reached a final state. One that is stopped with its parent never does. */
  endedAt?: number;
};

export interface Run {
  id?: string | undefined;
  report: Report;
  /**
   * `lost` has died without an end, and `recorded` was exported before it had one. `cut-off` is out of the viewer's
   * reach, and may be alive or not.
   */
  status: 'planned' | 'running' | 'ended' | 'lost' | 'recorded' | 'cut-off';
  unanswered: Unanswered[];
  startedAt: number;
  heardAt: number;
  /** By id. The root is the first. */
  actors: Map<string, Actor>;
}

export function follow(run: Run | undefined, event: FeedEvent): Run | undefined {
  const { type, at } = event;
  if (type === 'start' || type === 'plan') {
    const start =
      type === 'start' ? ({ id: event.runId, status: 'running' } as const) : ({ status: 'planned' } as const);
    return {
      ...start,
      report: withFields(event.report),
      unanswered: [],
      startedAt: at,
      heardAt: at,
      actors: new Map(),
    };
  }
  if (!run) return run;
  if (type === 'actor') run.actors.set(event.actor, { ...event, stays: [], movedAt: at });
  else if (type === 'snapshot') move(run.actors.get(event.actor), event);
  else if (type === 'report' || type === 'end') run.report = withFields(event.report);
  else if (type === 'unanswered') run.unanswered = event.services;
  else return type === 'lost' && run.status === 'running' ? { ...run, status: 'lost' } : run;
  if (type === 'end') run.status = 'ended';
  run.heardAt = Math.max(run.heardAt, at);
  return run;
}

function move(
  actor: Actor | undefined,
  { value, status, context, at }: Extract<FeedEvent, { type: 'snapshot' }>,
): void {
  if (!actor) return;
  const path = statePath(value);
  const isWait = context.waiting ?? path.at(-1)?.startsWith('backoff') ?? false;
  // An event that leaves the chart where it was does not restart its timer.
  const isNew = path.join() !== activePath(actor).join();
  if (isNew) actor.stays.push({ path, at, isWait, reason: context.awaiting[0] });
  // The context keeps the idle time of the latest round, however long ago that ended.
  if ((isNew && isWait) || context.idleMs !== actor.context?.idleMs) actor.movedAt = at - (context.idleMs ?? 0);
  actor.context = context;
  if (status === 'done') actor.endedAt ??= at;
}

export const activePath = (actor: Actor | undefined): string[] => actor?.stays.at(-1)?.path ?? [];

export const endingOf = (actor: Actor | undefined): string | undefined =>
  actor?.endedAt === undefined ? undefined : activePath(actor)[0];

/** Older records call a controller's models `model`. */
export const isHostedModel = ({ parent, name }: Actor): boolean => !!parent && ['hosted-model', 'model'].includes(name);

/** When a wait that ends by itself does so. */
export function retryAt(actor: Actor | undefined): number | undefined {
  const stay = actor?.stays.at(-1);
  return stay?.isWait && actor?.context?.delayMs ? stay.at + actor.context.delayMs : undefined;
}

/** The latest wait that had a reason. It is still the answer while the chart looks again. */
export const lastWait = ({ stays }: Actor): Stay | undefined =>
  stays.findLast(({ isWait, reason }) => isWait && reason);

/** One state for how far a chart is: the milestone of one that has milestones, or else what it does or waits for. */
export function stateOf(actor: Actor): string {
  const path = activePath(actor);
  if (!actor.parent || (isHostedModel(actor) && path[0] !== 'following')) return path[0] ?? '';
  const isBetweenWaits = actor.endedAt === undefined && !actor.stays.at(-1)?.isWait && actor.context?.awaiting.length;
  return ((isBetweenWaits && lastWait(actor)?.path) || path).at(-1) ?? '';
}
