// How a run and each of its charts stand, and what they wait for. The terminal and the page both draw this.
import { formatDuration } from '../duration.js';
import { groupBy, memoised } from '../maps.js';
import type { Report } from '../engine/report.js';
import { activePath, endingOf, isHostedModel, lastWait, stateOf, type Actor, type Run } from './replay.js';

/** A deletion that the cloud has accepted is no cause for concern until it has shown nothing new for this long. */
export const HEALTHY_FOR_MS = 60_000;

const PRODUCTS: Record<string, string> = {
  compute: 'Nova',
  network: 'Neutron',
  'block-storage': 'Cinder',
  'load-balancer': 'Octavia',
  orchestration: 'Heat',
  image: 'Glance',
  'object-store': 'Swift',
  'shared-file-system': 'Manila',
  dns: 'Designate',
  'key-manager': 'Barbican',
  'container-infra': 'Magnum',
  identity: 'Keystone',
};

export const rootOf = ({ actors }: Run): Actor | undefined => actors.values().next().value;

export const partsOf = memoised(({ resources }: Report) => groupBy(resources, ({ part }) => part));

/** A model, Juju, a stack or a node has done its share. The controller's own rounds may finish a model after its chart. */
function hasSucceeded({ report, status }: Run, actor: Actor): boolean {
  const state = activePath(actor).at(-1)!;
  if (['done', 'released', 'deleted', 'gone'].includes(state)) return true;
  if (!isHostedModel(actor) || !['stuck', 'removing-with-controller'].includes(state)) return false;
  const own = partsOf(report).get(actor.context?.part ?? '') ?? [];
  return (
    (own.length > 0 || (status === 'ended' && report.outcome === 'done')) &&
    own.every(({ result }) => result === 'done')
  );
}

/** One word for how a chart stands, or the whole run if none is given. */
export function standing(run: Run, actor?: Actor): string {
  const { status, report } = run;
  if (actor?.parent && hasSucceeded(run, actor)) return 'done';
  if (actor?.parent && endingOf(actor)) return endingOf(actor)!;
  if (status !== 'ended') return { recorded: 'unfinished', 'cut-off': 'contact lost' }[status as string] ?? status;
  return actor?.parent && !['done', 'interrupted'].includes(report.outcome) ? 'stopped' : report.outcome;
}

/** A child that was still going when the run came to its end. */
export const isCutShort = (run: Run, actor: Actor | undefined): boolean =>
  !!actor?.parent && run.status !== 'running' && !endingOf(actor) && !hasSucceeded(run, actor);

/** What a list of charts says of one. */
export function stateLabel(run: Run, actor: Actor): string {
  if (isHostedModel(actor) && hasSucceeded(run, actor)) return 'done';
  return `${isCutShort(run, actor) ? 'was in ' : ''}${stateOf(actor)}`;
}

/** Where a chart is, or where it waited before its end: the one last round after a wait explains nothing. */
export function workingPath(actor: Actor | undefined): string[] {
  if (actor?.endedAt === undefined) return activePath(actor);
  const [before, last] = [actor.stays.at(-3), actor.stays.at(-2)?.path ?? []];
  const isSameRound = before?.isWait && before.path.slice(0, -1).join() === last.slice(0, -1).join();
  return isSameRound ? before.path : last;
}

/** How long a chart has seen no progress, and whether that is still normal. The root counts that of its children. */
export function idleness(run: Run, actor: Actor, now: number): { idleMs: number; isHealthy: boolean } {
  const charts = actor.parent ? [] : [...run.actors.values()].filter(({ context }) => context?.delayMs);
  const idleMs = now - [actor, ...charts].reduce((latest, { movedAt }) => Math.max(latest, movedAt), -Infinity);
  // An older record has the cause only in the name of the state.
  const wait = actor.stays.findLast(({ isWait }) => isWait)?.path.at(-1);
  const { cause = wait?.replace('backoff-', '') ?? 'deleting', lastError } = actor.context ?? {};
  return {
    idleMs,
    isHealthy: cause === 'deleting' && !lastError && run.unanswered.length === 0 && idleMs < HEALTHY_FOR_MS,
  };
}

export const silenceOf = ({ service, since }: Run['unanswered'][number], now: number): string =>
  `${Object.hasOwn(PRODUCTS, service) ? `${PRODUCTS[service]} (${service})` : service} has not answered for ${formatDuration(now - since)}`;

interface Definition {
  description?: string;
  states?: Record<string, Definition>;
}

export interface ChildWait {
  /** Which chart, in which state, and what that state means. */
  text: string;
  reason: string;
}

/** Where Juju, a stack or a node waits. The root's own state says only that it waits for them. */
export function childWaits(run: Run, chosen?: Actor): ChildWait[] {
  const all = [...run.actors.values()];
  const charts = all.filter(
    (one) => one.parent && (chosen?.parent ? one === chosen && one.label : !isHostedModel(one)),
  );
  return charts.flatMap((chart) => {
    const [wait, word] = [lastWait(chart), standing(run, chart)];
    const reason = word === 'running' ? chart.context?.awaiting[0] : run.status !== 'running' && wait?.reason;
    if (!wait || !reason || word === 'done') return [];
    // Only the first chart of each name comes with its definition.
    const definition: Definition | undefined = all.find(({ name }) => name === chart.name)?.definition;
    const { description } = wait.path.reduce((outer, state) => outer?.states?.[state], definition) ?? {};
    const where = `${chart.label} ${word === 'running' ? 'is in' : 'last waited in'} ${wait.path.at(-1)}`;
    return { text: description ? `${where}: ${description}` : where, reason };
  });
}
