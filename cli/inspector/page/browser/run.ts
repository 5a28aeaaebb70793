import type { ReportedResource } from '../../../../lib/engine/report.js';
import type { Cause } from '../../../../lib/runs/causes.js';
import type { FeedEvent } from '../../../../lib/runs/events.js';
import { retryAt, type Actor, type Run } from '../../../../lib/runs/replay.js';
import { partsOf, rootOf } from '../../../../lib/runs/standings.js';
import type { Box, Layout } from '../layout.js';

export type PageSource = { live: true } | { events: FeedEvent[] };

/** What every part of the page is drawn from. */
export interface Scene {
  run: Run;
  /** The chosen chart, and the resources that it answers for. */
  actor: Actor | undefined;
  part: string | undefined;
  resources: ReportedResource[];
  now: number;
}

export function sceneOf(run: Run, chosen: string, clock: number): Scene {
  const actor = run.actors.get(chosen) ?? rootOf(run);
  // A plan has no charts, so its parts are chosen by their own ids.
  const part = actor ? actor.context?.part : partsOf(run.report).has(chosen) && chosen;
  const { resources } = run.report;
  return {
    run,
    actor,
    part: part || undefined,
    resources: part ? resources.filter((resource) => resource.part === part) : resources,
    now: run.status === 'running' ? Math.max(clock, run.heardAt) : run.heardAt,
  };
}

/** Only the first chart of each name comes with one. */
export const layoutOf = ({ actors }: Run, actor: Actor | undefined) =>
  [...actors.values()].find(({ name }) => name === actor?.name)?.layout as Layout | undefined;

export const boxAt = (layout: Layout | undefined, path: string[]): Box | undefined =>
  layout?.levels[path.slice(0, -1).join('.')]?.boxes.find(({ name }) => name === path.at(-1));

/** What is left of a backoff that is running now. */
export function backoffLeftMs({ run, actor, now }: Scene): number | undefined {
  const dueAt = run.status === 'running' ? retryAt(actor) : undefined;
  return dueAt && Math.max(0, dueAt - now);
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

/** The causes that leave something of the chosen part. */
export const inScene = <One extends Cause>({ part }: Scene, causes: One[]): One[] =>
  causes.filter(
    ({ type, resources, dependants }) =>
      !part ||
      (type === 'owner' && resources.length === 0) ||
      [...resources, ...dependants].some((one) => one.part === part),
  );
