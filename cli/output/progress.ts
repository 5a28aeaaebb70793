import { formatDuration } from '../../lib/duration.js';
import { HEALTHY_FOR_MS } from '../../lib/runs/standings.js';
import type { Progress } from '../../statecharts/watch.js';
import { say } from './write.js';

/** Deletions mostly finish sooner than this, and are not worth a line until then. */
const QUIET_MS = 3000;
const HEARTBEAT_MS = 30_000;
const ENDINGS = new Set(['done', 'stuck', 'interrupted', 'failed', 'migrated', 'unchecked']);

type Part = Progress['part'];

/** Prints a line for each state entered, one when the reason for waiting changes, and a heartbeat. */
export function progressPrinter(): (progress: Progress) => void {
  const began = performance.now();
  const printed = new Map<Part, { text: string; at: number }>();
  /** What each unfinished chart would say now, the one heard from last at the end. */
  const current = new Map<Part, { text: string; suffix: (now: number) => string }>();
  const labels = new Map<Part, string | undefined>();
  let heartbeat: NodeJS.Timeout | undefined;
  let ended = false;

  function print(part: Part, text: string, suffix = ''): void {
    const now = performance.now();
    printed.set(part, { text, at: now });
    say(
      `[${((now - began) / 1000).toFixed(1).padStart(5)}s] ${part ? `${labels.get(part) ?? `model ${part}`}: ` : ''}${text}${suffix}`,
    );
    clearTimeout(heartbeat);
    // A round that hangs in a request tells us nothing, and CI kills a job that falls silent.
    if (!ended) heartbeat = setTimeout(beat, HEARTBEAT_MS).unref();
  }

  function beat(): void {
    const last = [...current].at(-1);
    if (last) print(last[0], last[1].text, last[1].suffix(performance.now()));
  }

  return (progress) => {
    const { part, state } = progress;
    const heardAt = performance.now();
    current.delete(part);
    labels.set(part, progress.label);

    if (progress.type === 'entered') {
      const left = (progress.left as Record<string, number> | undefined)?.[state];
      const text = left ? `${state} (${left} left)` : state;
      const suffix = (now: number): string => `: still working after ${formatDuration(now - heardAt)}`;
      if (!ENDINGS.has(state)) current.set(part, { text, suffix });
      else if (part === undefined) ended = true;
      return print(part, text);
    }

    const { cause, awaiting, pending, idleMs, lastError } = progress.result;
    const notableMs = cause === 'deleting' && !lastError ? HEALTHY_FOR_MS : QUIET_MS;
    const text = `${state}: ${progress.wait}: ${awaiting[0] ?? 'waiting for other work'}`;
    const suffix = (now: number): string => {
      const idle = idleMs + now - heardAt;
      return ` (${pending} left${idle >= notableMs ? `, no progress for ${formatDuration(idle)}` : ''})`;
    };
    current.set(part, { text, suffix });

    const { text: lastText = '', at = 0 } = printed.get(part) ?? {};
    const bare = (line: string): string => line.replace(/\(req-[\w-]+\)/, '');
    const changed = bare(text) !== bare(lastText);
    const isRoutine = cause === 'deleting' || lastText.includes(` ${progress.wait}:`);
    const quietMs = !changed ? HEARTBEAT_MS : isRoutine ? QUIET_MS : 0;
    if (heardAt - at >= quietMs) print(part, text, suffix(heardAt));
  };
}
