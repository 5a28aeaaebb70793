import { formatDuration } from '../../../lib/duration.js';
import { isReasonFor } from '../../../lib/runs/events.js';
import { activePath, endingOf, retryAt, type Actor } from '../../../lib/runs/replay.js';
import { idleness, silenceOf } from '../../../lib/runs/standings.js';
import { printable } from '../../../lib/text.js';
import { wrap } from '../wrap.js';
import { cells, elide, span, type Line, type Style } from './line.js';
import type { Picture } from './picture.js';

const UUID = /\b([\da-f]{8})(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const ID_AFTER_NAME = /" \([\da-f]{8}…\)/gi;
/** `kind "name" (id): why`, where the name may have a colon of its own. */
const SUBJECT = /^([^":]*(?:".*?" \([^)]*\))?): (.*)$/;
const LABEL_WIDTH = 9;
/** Below this, labels would take the room that names need. */
const LABELS_FROM = 56;
const IDLE_FROM_MS = 3000;

/** Request ids stay whole, since they are for searching the cloud's logs. */
export const shortIds = (text: string): string =>
  text.replace(UUID, (id, start: string, at: number) => (text.endsWith('req-', at) ? id : `${start}…`));

/** Gives up the ids of things that have a name, and then the middle of the name. */
function squeeze(text: string, width: number): string {
  if (cells(text) <= width) return text;
  const bare = text.replace(ID_AFTER_NAME, '"');
  const over = cells(bare) - width;
  return bare.replace(/"(.*)"/, (_, name: string) => `"${elide(name, Math.max(8, cells(name) - over))}"`);
}

function awaited(text: string, width: number, style: Style[]): Line[] {
  const short = shortIds(printable(text));
  const [, subject, why] = SUBJECT.exec(short) ?? [];
  if (subject === undefined || why === undefined) return [[span(squeeze(short, width))]];
  if (cells(short) <= width) return [[span(`${subject}: `), span(why, ...style)]];
  const rows = rowsOf(squeeze(why, width - 3), width - 3, 2);
  return [
    [span(squeeze(subject, width))],
    ...rows.map((row, index) => [span(index === 0 ? '└─ ' : '   ', 'dim'), span(row, ...style)]),
  ];
}

function rowsOf(text: string, width: number, most: number): string[] {
  const rows = wrap(text, width);
  return [...rows.slice(0, most - 1), ...(rows.length >= most ? [rows.slice(most - 1).join(' ')] : [])];
}

/** When the chart looks again. For a deletion that is simply under way, that is no retry, and no lack of progress. */
function nextLook(chart: Actor, { run, root, children }: Picture, now: number, roomy: boolean): [label: string, Line] {
  const { attempt, awaiting } = chart.context!;
  const { idleMs, isHealthy } = idleness(run, chart, now);
  const leftMs = (retryAt(chart) ?? 0) - now;
  const reason = chart === root ? children.find(({ context }) => isReasonFor(awaiting, context?.awaiting)) : undefined;
  const state = activePath(reason ?? chart).at(-1)!;
  const details = [
    ...(attempt > 1 && !isHealthy ? [`attempt ${attempt}`] : []),
    ...(idleMs >= IDLE_FROM_MS && !isHealthy
      ? [`${roomy ? 'no progress for' : 'idle'} ${formatDuration(idleMs)}`]
      : []),
    ...(leftMs > 0 && roomy && state !== 'backoff-deleting' ? [state] : []),
  ];
  const [label, when] = [
    isHealthy ? 'Check' : 'Retry',
    leftMs > 0 ? `in ${(Math.ceil(leftMs / 100) / 10).toFixed(1)}s` : 'now',
  ];
  const lead = span(roomy ? when : `${label.toLowerCase()} ${when}`);
  return [label, [lead, span(details.map((detail) => ` · ${detail}`).join(''), 'dim')]];
}

/** The root, unless it leaves the rounds to children: then the one that has gone longest without progress. */
function inFocus({ root, path, ending, children }: Picture): Actor | undefined {
  if (ending || path.at(-1) === 'working' || retryAt(root)) return root;
  const running = children.filter((one) => one.context && !endingOf(one) && (!one.context.waiting || retryAt(one)));
  const waiting = running.filter(({ context }) => context!.awaiting.length > 0);
  const rank = (one: Actor): number => Math.round(one.movedAt / 1000);
  return (waiting.length > 0 ? waiting : running).sort((one, other) => rank(one) - rank(other))[0] ?? root;
}

/** What is awaited (the first `most` things), the last error and the next retry. */
export function waitingLines(picture: Picture, columns: number, most: number, now: number): Line[] {
  const chart = inFocus(picture);
  if (!chart?.context || picture.ending === 'done') return [];
  const { awaiting, lastError, attempt } = chart.context;
  const roomy = columns >= LABELS_FROM;
  const width = columns - (roomy ? LABEL_WIDTH : 0);
  const labelled = (label: string, lines: Line[]): Line[] =>
    roomy ? lines.map((line, index) => [span((index === 0 ? label : '').padEnd(LABEL_WIDTH), 'dim'), ...line]) : lines;

  const things = awaiting
    .slice(0, most)
    .flatMap((text) => awaited(text, width, / held by /.test(text) ? ['yellow'] : []));
  const error = lastError
    ? rowsOf(shortIds(printable(roomy ? lastError : `error: ${lastError}`)), width, most + 1)
    : [];
  const errors = error.map((row) => [span(row, 'red')]);
  const retrying = !picture.isOver && !picture.ending && (attempt > 0 || things.length > 0);
  const silences = picture.isOver
    ? []
    : picture.run.unanswered.slice(0, most).map((one) => [span(silenceOf(one, now), 'yellow')]);
  const [label, next] = nextLook(chart, picture, now, roomy);
  return [
    ...labelled('Waiting', [...silences, ...things]),
    ...labelled('Error', errors),
    ...labelled(label, retrying ? [next] : []),
  ];
}
