import { isDeepStrictEqual } from 'node:util';
import { isCollection, isMap, isPair, isScalar, parseDocument, type Pair, type ParsedNode, type YAMLMap } from 'yaml';
import { UserError } from '../errors.js';
import { isMapping, type Mapping, type Value } from './values.js';
import { parseYaml } from './yaml.js';

/** The keys that lead from the top of a document to one entry. */
export type KeyPath = readonly string[];

type Entry = Pair<ParsedNode, ParsedNode | null>;

/** Where the last value ends. A block's own range may take in comments that belong to what follows. */
function endOf(node: Entry | ParsedNode): number {
  if (isPair(node)) return endOf(node.value ?? node.key);
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  return last ? endOf(last) : node.range[1];
}

function cutFromFlow(text: string, entry: Entry): string {
  const [before, after] = [text.slice(0, entry.key.range[0]), text.slice(endOf(entry))];
  const comma = /^\s*,\s*/.exec(after);
  return comma ? before + after.slice(comma[0].length) : before.replace(/,\s*$/, '') + after;
}

function cutFromBlock(text: string, entry: Entry, map: YAMLMap.Parsed): string {
  const [start] = entry.key.range;
  const lineEnd = text.indexOf('\n', endOf(entry) - 1);
  const after = lineEnd < 0 ? '' : text.slice(lineEnd + 1);
  const before = text.slice(0, start);
  if (map.items.length > 1) return before.replace(/ *$/, '') + after;
  // With no entry left, the mapping would read as null.
  return `${before.replace(/^( *[^#\s][^#\n]*:)\s*$(?![^])/m, '$1 ')}{}\n${after}`;
}

function cut(text: string, keys: KeyPath): string {
  let node = parseDocument(text, { schema: 'failsafe', uniqueKeys: false }).contents;
  for (const [depth, key] of keys.entries()) {
    if (!isMap(node)) break;
    const entry = node.items.find((item) => isScalar(item.key) && item.key.source === key);
    if (!entry) break;
    if (depth === keys.length - 1) return node.flow ? cutFromFlow(text, entry) : cutFromBlock(text, entry, node);
    node = entry.value;
  }
  return text;
}

function without(mapping: Mapping, [key = '', ...rest]: KeyPath): Mapping {
  const copy = new Map<string, Value>(mapping);
  const inner = copy.get(key);
  if (rest.length === 0) copy.delete(key);
  else if (isMapping(inner)) copy.set(key, without(inner, rest));
  return copy;
}

/** Cuts entries out of the text itself, so that all else keeps its spelling, and reads the result back as proof. */
export function removeEntries(path: string, text: string, entries: KeyPath[]): string {
  const expected = entries.reduce(without, parseYaml(path, text));
  const edited = entries.reduce(cut, text);
  try {
    if (isDeepStrictEqual(parseYaml(path, edited), expected)) return edited;
  } catch {
    // Reported below.
  }
  throw new UserError(
    `Cannot edit ${path} without changing its other entries, which may share YAML anchors. ` +
      `Remove ${entries.map((keys) => keys.join('.')).join(', ')} yourself.`,
  );
}
