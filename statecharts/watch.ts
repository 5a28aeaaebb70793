import type { Report } from '../lib/engine/report.js';
import type { RoundResult } from '../lib/engine/round-result.js';
import { isReasonFor, statePath, type RunEvent, type ShownContext, type StateValue } from '../lib/runs/events.js';
import type { WaitContext } from './waiting.js';

export type Progress = { part: string | undefined; label?: string | undefined; state: string } & (
  | { type: 'entered'; left: RoundResult['left'] | undefined }
  /** `wait` names the innermost state, of the child that is the reason if there is one. */
  | { type: 'waiting'; wait: string; result: RoundResult }
);

export interface Listeners {
  notify(progress: Progress): void;
  watch?: ((event: RunEvent) => void) | undefined;
}

interface Snapshot {
  value: StateValue;
  status: string;
  tags: Set<string>;
  context: WaitContext & { states?: string[] };
  machine: { id: string; config: object };
}

type Followed = { id: string; last?: Snapshot };

/** It waits until another chart moves, and has no timer of its own. */
const isFollower = ({ tags, context }: Snapshot): boolean => tags.has('waiting') && context.delayMs === 0;

const REPORT_EVERY_MS = 500;
/** A report of thousands of resources is dear, so it may take only this share of the time. */
const REPORT_SHARE = 50;

const shown = ({ tags, context: { part, result, attempt, delayMs } }: Snapshot): ShownContext => ({
  part: part ?? null,
  left: result?.left ?? null,
  awaiting: result?.awaiting ?? [],
  attempt,
  ...(tags.has('waiting') && { waiting: true }),
  delayMs,
  idleMs: Math.round(result?.idleMs ?? 0),
  ...(result && { cause: result.cause }),
  lastError: result?.lastError ?? null,
});

function reporter(emit: (event: RunEvent) => void, reportSoFar: () => Report): () => void {
  // The run has only just begun with a report.
  let [dueAt, reported] = [performance.now() + REPORT_EVERY_MS, ''];
  return () => {
    const began = performance.now();
    if (began < dueAt) return;
    const soFar = reportSoFar();
    const text = JSON.stringify(soFar);
    // One that turns out to be the same was as dear to make.
    dueAt = began + (performance.now() - began) * REPORT_SHARE;
    if (text === reported) return;
    reported = text;
    emit({ type: 'report', at: Date.now(), report: soFar });
    dueAt = began + Math.max(REPORT_EVERY_MS, (performance.now() - began) * REPORT_SHARE, text.length / 50);
  };
}

/** Turns snapshots into progress and a run's events. Only machines are followed, and the first is the root. */
export function watcher(listeners: Listeners, reportSoFar: () => Report) {
  const { watch } = listeners;
  const actors = new Map<object, Followed>();
  const report = watch && reporter(watch, reportSoFar);
  let root: Followed | undefined;

  function meet(ref: object, { machine, context: { part = machine.id, label } }: Snapshot): Followed {
    const known = [...actors.values()];
    const isDefined = known.some(({ last }) => last?.machine.id === machine.id);
    const actor = { id: known.some(({ id }) => id === part) ? `${part} ${actors.size}` : part };
    const definition = watch && !isDefined && (JSON.parse(JSON.stringify(machine.config)) as object);
    const about = { actor: actor.id, name: machine.id, parent: root?.id ?? null, ...(label && { label }) };
    watch?.({ type: 'actor', at: Date.now(), ...about, ...(definition && { definition }) });
    actors.set(ref, actor);
    root ??= actor;
    return actor;
  }

  const childAwaitedBy = ({ context: { result } }: Snapshot): Snapshot | undefined =>
    [...actors.values()].find(
      ({ last }) => last && isFollower(last) && isReasonFor(result!.awaiting, last.context.result?.awaiting),
    )?.last;

  return (ref: object, seen: object, event: string): void => {
    if (!('machine' in seen)) return;
    const snapshot = seen as Snapshot;
    const actor = actors.get(ref) ?? meet(ref, snapshot);
    const { last } = actor;
    if (last === snapshot) return;
    actor.last = snapshot;
    const { value, status, tags, context } = snapshot;
    const { part, label, result, states } = context;
    // A chart can pass through several states between two snapshots.
    for (const state of states?.slice(last?.context.states?.length ?? 0) ?? [])
      listeners.notify({ type: 'entered', part, label, state, left: result?.left });
    if (tags.has('waiting') && !isFollower(snapshot) && !last?.tags.has('waiting')) {
      const state = (states ?? root!.last!.context.states)!.at(-1)!;
      const wait = statePath(((actor === root && childAwaitedBy(snapshot)) || snapshot).value).at(-1)!;
      listeners.notify({ type: 'waiting', part, label, state, wait, result: result! });
    }
    watch?.({ type: 'snapshot', at: Date.now(), actor: actor.id, event, value, status, context: shown(snapshot) });
    if (status === 'active') report?.();
  };
}
