import type { Report } from '../../lib/engine/report.js';
import { explain } from '../../lib/runs/explanation.js';
import { subjectOf, tally, titled } from '../../lib/runs/titles.js';
import { capitalised } from '../../lib/text.js';
import { fitted, type Brevity } from './brevity.js';
import { causeLines } from './causes.js';
import { itemLines, modelLines, paragraphs, placeLines, remarkLines } from './lines.js';

const ACTIONS = ['delete', 'release', 'unbind', 'keep'] as const;
const ROOM = { rows: 120, hint: 'This is a summary. To see all of it, add --verbose.' };

/** Where we are, and all that would be done there, with the evidence. */
export function planLines(report: Report, verbose = false): string[] {
  const { clouds = [], kubernetes, target, resources } = report;
  const { causes, remarks } = explain(report, { status: 'planned' });
  const render = (brevity: Brevity): string[] =>
    paragraphs(
      ...clouds.map(placeLines),
      kubernetes ? [`Context:  ${kubernetes.context} (${kubernetes.server})`] : [],
      [
        `Target:   ${target?.name ? `${target.type} ${titled(target.name, target.id)}` : subjectOf(report)}`,
        ...modelLines(report, brevity),
      ],
      ...ACTIONS.map((action) => {
        const items = resources.filter((one) => one.result === 'planned' && one.action === action);
        return items.length > 0 ? [`${capitalised(action)} ${tally(items)}:`, ...itemLines(items, brevity)] : [];
      }),
      causes.length > 0 ? ['As things stand, not all of it can be deleted.'] : [],
      causeLines(causes, brevity),
      remarkLines(remarks, brevity),
    );
  return fitted(render, { ...ROOM, verbose });
}
