import type { Report } from '../../lib/engine/report.js';
import { explain, outcomeOf, type Moment } from '../../lib/runs/explanation.js';
import { tally, titled } from '../../lib/runs/titles.js';
import { capitalised } from '../../lib/text.js';
import type { Format } from '../flags.js';
import { Brevity, fitted } from './brevity.js';
import { causeLines } from './causes.js';
import { commandLines, itemLines, modelLines, paragraphs, remarkLines } from './lines.js';
import { planLines } from './plan.js';
import { print, printData, say, sayAll } from './write.js';

const [ROWS_FOR_ONE, MOST_ROWS] = [40, 100];
const REFUSALS_SHOWN = 10;

export interface Layout {
  verbose?: boolean | undefined;
  /** How to see all of it, where `why` cannot show the run. */
  hint?: string | undefined;
  /** For a recorded run: how it stands, and what it waits for. */
  recorded?: Moment & { waits: string[] };
}

/** What a run did and what it left. */
export function resultLines(report: Report, { verbose, recorded, hint }: Layout = {}): string[] {
  const { title, summary, lost, causes, remarks, next } = explain(report, recorded ?? { status: 'ended' });
  const pastLines = (brevity: Brevity): string[][] =>
    (['deleted', 'released', 'unbound', 'kept'] as const).map((outcome) => {
      const items = report.resources.filter((one) => outcomeOf(one) === outcome);
      if (items.length === 0) return [];
      // The plan has named what was deleted. What still exists is worth naming again.
      const named = outcome === 'deleted' && !verbose ? items.filter(({ vanished }) => vanished) : items;
      return [`${capitalised(outcome)} ${tally(items)}${named === items ? ':' : '.'}`, ...itemLines(named, brevity)];
    });
  const render = (brevity: Brevity): string[] =>
    paragraphs(
      lost.length > 0
        ? [`LOST: ${tally(lost)} that had to stay. This run may be the cause:`, ...itemLines(lost, brevity)]
        : [],
      [`${title}: ${summary}.`, ...brevity.lines(recorded?.waits ?? [], 4).map((line) => `  ${line}`)],
      causeLines(causes, brevity),
      next ? [next.text, ...(recorded ? commandLines(next.commands) : [])] : [],
      ...pastLines(brevity),
      modelLines(report, brevity),
      remarkLines(remarks, brevity),
    );
  const isOfOne = causes.length === 1 && causes[0]!.resources.length === 1 && lost.length === 0;
  const askWhy = `This is a summary. To see all of it: unmoor why${recorded?.id ? ` --run ${recorded.id}` : ''} --verbose`;
  return fitted(render, { verbose, hint: hint ?? askWhy, rows: isOfOne ? ROWS_FOR_ONE : MOST_ROWS });
}

function dryRunLines(report: Report, verbose: boolean | undefined): string[] {
  const { summary } = explain(report, { status: 'planned' });
  return paragraphs(planLines(report, verbose), [`Dry run: ${summary}.`]);
}

/** Why a run never began. */
function complaintLines(report: Report, verbose: boolean | undefined): string[] {
  const { outcome, states, refusals, reason, reasonCode, notes, matches = [] } = report;
  const brevity = new Brevity(verbose ? Infinity : REFUSALS_SHOWN);
  const refused = (lead: string): string[] => brevity.lines(refusals.map((refusal) => `${lead} ${refusal}`));
  if (outcome === 'planned') return refused('The real run would refuse.');
  if (states.length > 0) return [];
  if (refusals.length > 0) return [...refused('Refused.'), 'Nothing was changed.'];
  if (outcome === 'interrupted') return ['Interrupted. Nothing was changed.'];
  if (reasonCode === 'aborted') return ['Aborted. Nothing was changed. To go on without the question, give --yes.'];
  return paragraphs(
    [`Error: ${reason}`, ...brevity.lines(notes)],
    ...matches.map(({ id, name, about, command }) => [
      `Model ${titled(name, id)} is ${about}`,
      ...commandLines([command]),
    ]),
  );
}

const bodyLines = (report: Report, verbose: boolean | undefined, hint?: string): string[] =>
  report.outcome === 'planned'
    ? dryRunLines(report, verbose)
    : report.states.length > 0
      ? resultLines(report, { verbose, hint })
      : [];

/** All that the command says of a report, on both of its streams. */
export const reportLines = (report: Report, verbose?: boolean, hint?: string): string[] =>
  paragraphs(bodyLines(report, verbose, hint), complaintLines(report, verbose));

export async function printReport(
  report: Report,
  { format, verbose }: { format: Format; verbose?: boolean | undefined },
): Promise<void> {
  if (format === 'text' && report.states.length > 0) say('');
  if (format === 'text') print(bodyLines(report, verbose));
  else await printData(report, format);
  sayAll(complaintLines(report, verbose));
}
