import type { ELK, ElkNode } from 'elkjs';
import { levelsOf, type LevelGraph, type StateDefinition } from './levels.js';

export interface Box {
  name: string;
  description: string;
  final: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The inside of one compound state, with its own children collapsed. */
export interface Level {
  width: number;
  height: number;
  boxes: Box[];
  arrows: { from: string; to: string; points: [number, number][] }[];
  /** Where the row of endings that have no arrows begins, if there is one. */
  endingsY: number | null;
}

/** A drawing for each compound state, by its dotted path. The machine's own is at `''`. */
export interface Layout {
  levels: Record<string, Level>;
}

const [HEIGHT, MARGIN, GAP, CAPTION] = [40, 6, 8, 34];
/** Labels are set in a 12px monospace font. */
const widthOf = (name: string): number => Math.ceil(name.length * 7.3) + 20;

let engine: Promise<ELK> | undefined;
/** Every working state holds the same round, so most graphs have been seen before. */
const placed = new Map<string, Promise<ElkNode>>();

function place(graph: ElkNode): Promise<ElkNode> {
  const key = JSON.stringify(graph);
  engine ??= import('elkjs/lib/elk.bundled.js').then((elk) => new (elk.default as unknown as new () => ELK)());
  const result = placed.get(key) ?? engine.then((elk) => elk.layout(graph));
  placed.set(key, result);
  return result;
}

function graphOf({ path, states, links, endings }: LevelGraph): ElkNode {
  const names = states.map(([name]) => name).filter((name) => !endings.includes(name));
  const column = path.length === 0 || states.some(([, state]) => state.states);
  const widest = Math.max(...names.map(widthOf)) + 16;
  return {
    id: '.',
    layoutOptions: {
      'elk.algorithm': 'layered',
      'elk.direction': column ? 'DOWN' : 'RIGHT',
      'elk.padding': `[top=${MARGIN},left=${MARGIN},bottom=${MARGIN},right=${MARGIN}]`,
      'elk.spacing.nodeNode': '12',
      'elk.layered.spacing.nodeNodeBetweenLayers': '22',
      'elk.layered.spacing.edgeNodeBetweenLayers': '12',
      'elk.layered.spacing.edgeEdgeBetweenLayers': '6',
      'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST',
      'elk.layered.considerModelOrder.strategy': 'NODES_AND_EDGES',
      'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
    },
    children: names.map((id) => ({ id, width: column ? widest : widthOf(id), height: HEIGHT })),
    edges: links.map(([from, to]) => ({ id: `${from}.${to}`, sources: [from], targets: [to] })),
  };
}

async function layoutLevel(level: LevelGraph): Promise<Level> {
  const { children = [], edges = [], width = 0, height = 0 } = await place(graphOf(level));
  const states = new Map(level.states);
  const box = (name: string, x: number, y: number, width: number): Box => {
    const { description = '', type } = states.get(name)!;
    return { name, description, final: type === 'final', x: Math.round(x), y: Math.round(y), width, height: HEIGHT };
  };
  let next = MARGIN;
  const endings = level.endings.map((name) => {
    const ending = box(name, next, height + CAPTION, widthOf(name));
    next += ending.width + GAP;
    return ending;
  });
  const whole = Math.ceil(Math.max(width, next - GAP + MARGIN));
  const shift = (whole - width) / 2;
  return {
    width: whole,
    height: Math.ceil(height + (endings.length > 0 ? CAPTION + HEIGHT + MARGIN : 0)),
    boxes: [...children.map((node) => box(node.id, node.x! + shift, node.y!, node.width!)), ...endings],
    arrows: edges.flatMap(({ sources, targets, sections = [] }) =>
      sections.map(({ startPoint, bendPoints = [], endPoint }) => ({
        from: sources[0]!,
        to: targets[0]!,
        points: [startPoint, ...bendPoints, endPoint].map(({ x, y }): [number, number] => [
          Math.round(x + shift),
          Math.round(y),
        ]),
      })),
    ),
    endingsY: endings[0]?.y ?? null,
  };
}

/** Lays out a machine's config one level at a time, so that the page can open only the states that matter. */
export async function layoutChart(definition: object): Promise<Layout> {
  const levels: [string, Level][] = [];
  for (const level of levelsOf(definition as StateDefinition)) {
    levels.push([level.path.join('.'), await layoutLevel(level)]);
  }
  return { levels: Object.fromEntries(levels) };
}
