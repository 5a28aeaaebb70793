import { getStateNodes } from 'xstate/graph';
import { machines, transitionsOf } from './charts.js';

export const PAGE = new URL('../../../docs/statecharts.md', import.meta.url);
export const REGENERATE = 'npm run build:specs && node dist/spec/statecharts/write-diagrams.js';
const MARKED = /(<!-- generated: begin -->\n)[^]*(<!-- generated: end -->)/;

const childrenOf = (node) => Object.values(node.states);
const isRound = (node) => 'judging' in node.states;
const isWithin = (node, ancestor) => node === ancestor || (node.parent && isWithin(node.parent, ancestor));
const indent = (lines) => lines.map((line) => `  ${line}`);
const mermaid = (lines) => ['```mermaid', 'stateDiagram-v2', ...indent([...new Set(lines)]), '```'].join('\n');

// Mermaid's ids cannot hold a hyphen.
const idOf = (node) => node.key.replaceAll('-', '_');
const declare = (node) => `state "${node.key}" as ${idOf(node)}`;

function labelOf({ eventType, guard }) {
  if (eventType.startsWith('xstate.after.')) return `after ${eventType.split('.')[2]}`;
  if (eventType.startsWith('xstate.error.')) return 'a round throws';
  if (eventType.startsWith('xstate.done.')) return '';
  if (!guard) return eventType;
  return guard.type === 'waitsFor' ? `waitsFor ${guard.params}` : (guard.type ?? guard);
}

const arrow = (from, to, label = '') => `${from} --> ${to}${label && `: ${label}`}`;

const leaving = (node) =>
  [node, ...getStateNodes(node)].flatMap(transitionsOf).filter(({ target }) => target && !isWithin(target[0], node));

// Every round can throw, so that is drawn once and not from each state.
const isFault = ({ eventType }) => eventType.startsWith('xstate.error.');

/** The children of `parent`, with rounds left closed. A way out is drawn from the child that it leaves. */
function level(parent) {
  const inside = (node) => (childrenOf(node).length > 0 && !isRound(node) ? level(node) : []);
  return [
    ...childrenOf(parent).map(declare),
    arrow('[*]', idOf(parent.initial.target[0])),
    ...childrenOf(parent).flatMap((node) => [
      ...(inside(node).length > 0
        ? [[`state ${idOf(node)} {`, ...indent(indent(inside(node))), '  }'].join('\n')]
        : []),
      ...leaving(node)
        .filter((transition) => transition.target[0].parent === parent && !isFault(transition))
        .map((transition) => arrow(idOf(node), idOf(transition.target[0]), labelOf(transition))),
    ]),
  ].filter((line, index, lines) => lines.indexOf(line) === index);
}

function chartDiagram({ root }) {
  const anywhere = [...transitionsOf(root), ...getStateNodes(root).flatMap(transitionsOf).filter(isFault)];
  return mermaid([
    ...level(root),
    'state "any working state" as any',
    ...anywhere.map((transition) => arrow('any', idOf(transition.target[0]), labelOf(transition))),
  ]);
}

function roundDiagram(round) {
  const ways = childrenOf(round).flatMap((node) =>
    leaving(node).flatMap((transition) => [
      declare(transition.target[0]),
      arrow(idOf(node), idOf(transition.target[0]), labelOf(transition)),
    ]),
  );
  return mermaid([...level(round), ...ways]);
}

function stateTable(all) {
  const rows = new Map();
  for (const { id, root } of all) {
    for (const { key, description, parent } of getStateNodes(root).filter((node) => node.description)) {
      const [rank, within] = parent === root ? [0, ''] : isRound(parent) ? [2, 'a round'] : [1, `\`${parent.key}\``];
      const cells = `| \`${key}\` | ${within} | ${description} |`;
      if (!rows.has(cells)) rows.set(cells, { cells, key, rank, charts: new Set() });
      rows.get(cells).charts.add(id);
    }
  }
  const keys = [...rows.values()].map(({ key }) => key);
  const lines = [...rows.values()]
    .sort((one, other) => one.rank - other.rank || keys.indexOf(one.key) - keys.indexOf(other.key))
    .map(({ cells, charts }) => `${cells} ${charts.size === all.length ? 'all' : [...charts].join(', ')} |`);
  return ['| State | Within | Meaning | Charts |', '|---|---|---|---|', ...lines].join('\n');
}

function generated() {
  const all = machines();
  const round = childrenOf(all[0].root).find(isRound);
  return [
    ...all.flatMap((machine) => [`## The ${machine.id} chart`, chartDiagram(machine)]),
    '## The round',
    `This is the inside of \`${round.key}\`. Other rounds differ only in the guards that lead out of \`judging\`.`,
    roundDiagram(round),
    '## States',
    stateTable(all),
  ].join('\n\n');
}

/** The page, with what lies between its markers made afresh. */
export function refreshed(page) {
  if (!MARKED.test(page)) throw new Error('docs/statecharts.md has lost its "generated" markers');
  return page.replace(MARKED, (_, begin, end) => `${begin}\n${generated()}\n\n${end}`);
}
