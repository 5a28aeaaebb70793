import type { Report } from '../lib/engine/report.js';

const [DONE, REFUSED, UNFINISHED] = [0, 1, 3];

/** For a command that writes nothing. */
export const exitCodeOfReading = ({ unchecked }: Pick<Report, 'unchecked'>): number =>
  unchecked.some(({ accepted }) => !accepted) ? UNFINISHED : DONE;

export function exitCodeOf({ outcome, refusals, unchecked }: Report): number {
  if (outcome === 'done') return DONE;
  if (outcome === 'stuck') return UNFINISHED;
  if (outcome !== 'planned' || refusals.length > 0) return REFUSED;
  return exitCodeOfReading({ unchecked });
}
