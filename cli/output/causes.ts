import type { ReportedHolder } from '../../lib/engine/report.js';
import { describe } from '../../lib/kinds/resources.js';
import { heldAlike, type Cause, type Leftover } from '../../lib/runs/causes.js';
import { Chains } from '../../lib/runs/chains.js';
import { tally } from '../../lib/runs/titles.js';
import { plural } from '../../lib/text.js';
import type { Brevity } from './brevity.js';
import { paragraphs } from './lines.js';

const CAUSES_WEIGHT = 3;
/** A command may need another before it. */
const COMMANDS_WEIGHT = 2;
const CAUTIONS_WEIGHT = 4;

function treeLines(
  holders: readonly ReportedHolder[],
  indent: string,
  chains: Chains<Leftover>,
  brevity: Brevity,
): string[] {
  const [shown, hidden] = brevity.split(chains.foreignFirst(holders));
  const lines = shown.flatMap((holder, index) => {
    const isLast = index === shown.length - 1 && hidden.length === 0;
    const owner = holder.belongsTo ? `, which belongs to ${describe(holder.belongsTo)}` : '';
    return [
      `${indent}${isLast ? '└─' : '├─'} ${holder.how} ${describe(holder)}${owner}`,
      ...treeLines(holder.holders, indent + (isLast ? '   ' : '│  '), chains, brevity),
    ];
  });
  return hidden.length > 0 ? [...lines, `${indent}└─ and ${hidden.length} more`] : lines;
}

/** Resources that are held in the very same way share one tree. */
function resourceLines(resources: readonly Leftover[], chains: Chains<Leftover>, brevity: Brevity): string[] {
  const [groups, others] = brevity.split(heldAlike(resources));
  const blocks = groups.flatMap((alike) => {
    const tree = treeLines(alike[0]!.holders, '  ', chains, brevity);
    return [
      ...brevity.lines(
        alike.map((one) => `  ${describe(one)}`),
        1,
        '  ',
      ),
      ...(alike.length > 1 ? tree.map((line) => line.replace(/^ {2}[└├]─ (?!and \d)/, '$&each: ')) : tree),
    ];
  });
  return others.length > 0 ? [...blocks, `  and ${tally(others.flat())} like that`] : blocks;
}

function detailLines({ type, resources, dependants }: Cause, chains: Chains<Leftover>, brevity: Brevity): string[] {
  const isVerbose = brevity.most === Infinity;
  if (type === 'held') {
    // The footnote counts the dependants, which is enough where they are many.
    const [, hidden] = brevity.split(dependants);
    return resourceLines(hidden.length > 0 ? resources : [...resources, ...dependants], chains, brevity);
  }
  const isOnlyCounted = type === 'owner' || type === 'unreached';
  const unnamed = !isOnlyCounted && resources.length === 1 && resources[0]!.holders.length === 0 ? [] : resources;
  if (!isVerbose) return isOnlyCounted ? [] : resourceLines(unnamed, chains, brevity);
  const reasonsDiffer = unnamed.some(({ reason }) => reason !== unnamed[0]!.reason);
  return [
    ...(reasonsDiffer
      ? unnamed.map((one) => `  ${describe(one)}: ${one.reason}`)
      : resourceLines(unnamed, chains, brevity)),
    ...resourceLines(dependants, chains, brevity),
  ];
}

function adviceLines({ commands, cautions, resources }: Cause, brevity: Brevity): string[] {
  const warnings = brevity.lines(cautions, CAUTIONS_WEIGHT).map((caution) => `  ${caution}`);
  if (commands.length === 0) return warnings;
  // The cautions come first, since a command is pasted as soon as it is seen.
  return [
    ...warnings.map((line, index) => (index === 0 ? `  Take care. ${line.trimStart()}` : line)),
    `  To free ${resources.length === 1 ? 'it' : 'them'}:`,
    ...brevity.lines(commands, COMMANDS_WEIGHT).map((line) => `    ${line}`),
  ];
}

/** Each cause once: what it is, what it holds up, and how to deal with it. */
export function causeLines(causes: readonly Cause[], brevity: Brevity): string[] {
  const chains = new Chains(causes.flatMap(({ resources, dependants }) => [...resources, ...dependants]));
  const [shown, hidden] = brevity.split(causes, CAUSES_WEIGHT);
  const rest = hidden.flatMap(({ resources, dependants }) => [...resources, ...dependants]);
  return paragraphs(
    ...shown.flatMap((cause) => [
      [cause.sentence, ...detailLines(cause, chains, brevity), ...(cause.footnote ? [`  ${cause.footnote}`] : [])],
      adviceLines(cause, brevity),
    ]),
    hidden.length > 0 ? [`Left for ${plural(hidden.length, 'more cause')}: ${tally(rest)}.`] : [],
  );
}
