import type { Report, ReportedResource } from '../../../../lib/engine/report.js';
import { statePath, type RunEvent, type ShownContext } from '../../../../lib/runs/events.js';
import type { Lost } from '../../../../lib/runs/follow.js';
import type { Layout } from '../layout.js';

export type PageEvent = (RunEvent & { layout?: Layout }) | Lost;
export type PageSource = { live: true } | { events: PageEvent[] };

/** A stay in one innermost state. It lasts until the next begins. */
export interface Stay {
  path: string[];
  at: number;
}

export interface Actor {
  id: string;
  name: string;
  parent: string | null;
  stays: Stay[];
  context?: ShownContext;
  endedAt?: number;
}

export interface Run {
  report: Report;
  /** `lost` has died without an end, and `recorded` was exported before it had one. */
  status: 'running' | 'ended' | 'lost' | 'recorded';
  startedAt: number;
  heardAt: number;
  actors: Map<string, Actor>;
  layouts: Map<string, Layout>;
}

/** What every part of the page is drawn from. */
export interface Scene {
  run: Run;
  /** The chosen chart, and the resources that it answers for. */
  actor: Actor | undefined;
  resources: ReportedResource[];
  now: number;
}

export function follow(run: Run | undefined, event: PageEvent): Run | undefined {
  if (event.type === 'start') {
    const { report, at } = event;
    return { report, status: 'running', startedAt: at, heardAt: at, actors: new Map(), layouts: new Map() };
  }
  if (!run) return run;
  switch (event.type) {
    case 'actor':
      run.actors.set(event.actor, { id: event.actor, name: event.name, parent: event.parent, stays: [] });
      if (event.layout) run.layouts.set(event.name, event.layout);
      break;
    case 'snapshot': {
      const actor = run.actors.get(event.actor);
      if (!actor) break;
      const path = statePath(event.value);
      if (path.join() !== actor.stays.at(-1)?.path.join()) actor.stays.push({ path, at: event.at });
      actor.context = event.context;
      if (event.status !== 'active') actor.endedAt ??= event.at;
      break;
    }
    case 'report':
    case 'end':
      run.report = event.report;
      if (event.type === 'end') run.status = 'ended';
      break;
    case 'lost':
      if (run.status === 'running') run.status = 'lost';
      return run;
    default:
      return run;
  }
  run.heardAt = Math.max(run.heardAt, event.at);
  return run;
}

export function sceneOf(run: Run, chosen: string, clock: number): Scene {
  const actor = run.actors.get(chosen) ?? [...run.actors.values()][0];
  const { resources } = run.report;
  return {
    run,
    actor,
    resources: actor?.parent ? resources.filter(({ part }) => part === actor.id) : resources,
    now: run.status === 'running' ? Math.max(clock, run.heardAt) : run.heardAt,
  };
}

export const activePath = (actor: Actor | undefined): string[] => actor?.stays.at(-1)?.path ?? [];

/** Where a chart is, or where it waited before its end: the one last round after a backoff explains nothing. */
export function workingPath(actor: Actor | undefined): string[] {
  if (actor?.endedAt === undefined) return activePath(actor);
  const [before = [], last = []] = [-3, -2].map((index) => actor.stays.at(index)?.path);
  return isBackoff(before.at(-1)) && before.slice(0, -1).join() === last.slice(0, -1).join() ? before : last;
}

export const isBackoff = (state: string | undefined): boolean => state?.startsWith('backoff') ?? false;

/** What is left of a backoff that is running now. */
export function backoffLeftMs({ run, actor, now }: Scene): number | undefined {
  const stay = actor?.stays.at(-1);
  if (run.status !== 'running' || !stay || !actor?.context || !isBackoff(stay.path.at(-1))) return undefined;
  return Math.max(0, stay.at + actor.context.delayMs - now);
}

/** The time spent in every state, compound or not, by its dotted path, in the order of first entry. */
export function timeSpent({ actor, now }: Scene): Map<string, number> {
  const spent = new Map<string, number>();
  actor?.stays.forEach(({ path, at }, index) => {
    const ms = (actor.stays[index + 1]?.at ?? actor.endedAt ?? now) - at;
    for (let depth = 1; depth <= path.length; depth++) {
      const key = path.slice(0, depth).join('.');
      spent.set(key, (spent.get(key) ?? 0) + ms);
    }
  });
  return spent;
}
