import { formatDuration } from '../../lib/duration.js';
import type { Progress } from '../../statecharts/parts.js';
import { say } from './write.js';

/** Deletions mostly finish sooner than this, and are not worth a line until then. */
const QUIET_MS = 3000;
const HEARTBEAT_MS = 30_000;

/** Prints a line for each state entered, one when the reason for waiting changes, and a heartbeat. */
export function progressPrinter(): (progress: Progress) => void {
  const began = performance.now();
  const latest = new Map<string | undefined, { text: string; at: number }>();

  return (progress) => {
    const { part, state } = progress;
    const now = performance.now();
    const print = (text: string, suffix = ''): void => {
      latest.set(part, { text, at: now });
      say(`[${((now - began) / 1000).toFixed(1).padStart(5)}s] ${part ? `model ${part}: ` : ''}${text}${suffix}`);
    };

    if (progress.type === 'entered') {
      const left = (progress.left as Record<string, number> | undefined)?.[state];
      return print(left ? `${state} (${left} left)` : state);
    }
    const { cause, awaiting, pending, idleMs } = progress.outlook;
    const text = `${state}: backoff-${cause}: ${awaiting[0] ?? 'waiting for other work'}`;
    const { text: lastText = '', at = 0 } = latest.get(part) ?? {};
    const bare = (line: string): string => line.replace(/\(req-[\w-]+\)/, '');
    const changed = bare(text) !== bare(lastText);
    const quietMs = !changed ? HEARTBEAT_MS : cause === 'deleting' || lastText.includes(`-${cause}:`) ? QUIET_MS : 0;
    const idle = idleMs >= QUIET_MS ? `, no progress for ${formatDuration(idleMs)}` : '';
    if (now - at >= quietMs) print(text, ` (${pending} left${idle})`);
  };
}
