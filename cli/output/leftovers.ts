import type { Report, ReportedHolder, ReportedResource } from '../../lib/engine/report.js';
import { describe } from '../../lib/kinds/resources.js';

type Leftover = Pick<ReportedResource, 'kind' | 'id' | 'name' | 'holders' | 'freeWith' | 'reason'>;

/** A group can be on thousands of ports. The JSON report has them all. */
const HOLDERS_SHOWN = 8;

const isForeign = (holder: ReportedHolder): boolean => !holder.ours || holder.holders.some(isForeign);

function treeLines(holders: readonly ReportedHolder[], indent: string, ownerType: string | undefined): string[] {
  const shown = [...holders.filter(isForeign), ...holders.filter((one) => !isForeign(one))].slice(0, HOLDERS_SHOWN);
  const hidden = holders.length - shown.length;
  const lines = shown.flatMap((holder, index) => {
    const last = index === shown.length - 1 && hidden === 0;
    const foreign =
      ownerType && !holder.ours && !holder.holders.some(isForeign) ? `, which is not part of this ${ownerType}` : '';
    return [
      `${indent}${last ? '└─' : '├─'} ${holder.how} ${describe(holder)}${foreign}`,
      ...treeLines(holder.holders, indent + (last ? '   ' : '│  '), ownerType),
    ];
  });
  return hidden > 0 ? [...lines, `${indent}└─ and ${hidden} more`] : lines;
}

/** Each leftover with its chain of holders or the cloud's own words, and then the commands that would free them. */
export function leftoverLines(leftovers: readonly Leftover[], { target }: Pick<Report, 'target'>): string[] {
  const trees = leftovers.flatMap((resource) => [
    `  ${describe(resource)}`,
    ...(resource.holders.length > 0 ? treeLines(resource.holders, '  ', target?.type) : [`  └─ ${resource.reason}`]),
  ]);
  const commands = [...new Set(leftovers.flatMap(({ freeWith }) => freeWith))];
  const label = leftovers.length === 1 ? '  To free it:  ' : '  To free them:  ';
  const advice = commands.map((command, index) => (index === 0 ? label : ' '.repeat(label.length)) + command);
  return advice.length > 0 ? [...trees, '', ...advice] : trees;
}
