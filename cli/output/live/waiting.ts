import { formatDuration } from '../../../lib/duration.js';
import { printable } from '../../../lib/text.js';
import { cells, elide, head, span, type Line, type Style } from './line.js';
import type { ChartView, Picture } from './picture.js';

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
  return [[span(squeeze(subject, width))], [span('└─ ', 'dim'), span(squeeze(why, width - 3), ...style)]];
}

function twoRows(text: string, width: number): string[] {
  if (cells(text) <= width) return [text];
  const first = head(text, width).replace(/ \S*$/, '');
  return [first, text.slice(first.length).trimStart()];
}

function retry({ path, retryAt, context, heardAt }: ChartView, now: number, roomy: boolean): Line {
  const { attempt, idleMs } = context!;
  const idle = idleMs + now - heardAt;
  const due = retryAt !== undefined && retryAt > now;
  const details = [
    ...(attempt > 1 ? [`attempt ${attempt}`] : []),
    ...(idle >= IDLE_FROM_MS ? [`${roomy ? 'no progress for' : 'idle'} ${formatDuration(idle)}`] : []),
    ...(due && roomy ? [path.at(-1)!] : []),
  ];
  const when = due ? `in ${(Math.ceil((retryAt - now) / 100) / 10).toFixed(1)}s` : 'now';
  return [span(roomy ? when : `retry ${when}`), span(details.map((detail) => ` · ${detail}`).join(''), 'dim')];
}

/** The root, unless it is waiting for its hosted models: then the one that has gone longest without progress. */
function inFocus({ root, hosted }: Picture): ChartView {
  const running = root.ending ? [] : [...hosted.values()].filter(({ ending, context }) => !ending && context);
  const idleSince = ({ heardAt, context }: ChartView): number => Math.round((heardAt - context!.idleMs) / 1000);
  const waiting = running.filter(({ context }) => context!.awaiting.length > 0);
  return (waiting.length > 0 ? waiting : running).sort((one, other) => idleSince(one) - idleSince(other))[0] ?? root;
}

/** What is awaited (the first `most` things), the last error and the next retry. */
export function waitingLines(picture: Picture, columns: number, most: number, now: number): Line[] {
  const chart = inFocus(picture);
  if (!chart.context || chart.ending === 'done') return [];
  const { awaiting, lastError, attempt } = chart.context;
  const roomy = columns >= LABELS_FROM;
  const width = columns - (roomy ? LABEL_WIDTH : 0);
  const labelled = (label: string, lines: Line[]): Line[] =>
    roomy ? lines.map((line, index) => [span((index === 0 ? label : '').padEnd(LABEL_WIDTH), 'dim'), ...line]) : lines;

  const things = awaiting
    .slice(0, most)
    .flatMap((text) => awaited(text, width, / held by /.test(text) ? ['yellow'] : []));
  const error = lastError ? twoRows(shortIds(printable(roomy ? lastError : `error: ${lastError}`)), width) : [];
  const errors = error.map((row) => [span(row, 'red')]);
  const retrying = picture.endedAt === undefined && !chart.ending && (attempt > 0 || things.length > 0);
  return [
    ...labelled('Waiting', things),
    ...labelled('Error', errors),
    ...labelled('Retry', retrying ? [retry(chart, now, roomy)] : []),
  ];
}
