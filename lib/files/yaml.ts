import { isAlias, isMap, isScalar, LineCounter, type ParsedNode } from 'yaml';
import { UserError } from '../errors.js';
import { MAX_DEPTH, TOO_DEEP } from './json.js';
import { asMapping, isMapping, type Mapping, type Value } from './values.js';
import { readDocument } from './yaml-document.js';

const MAX_VALUES = 200_000;
const NULL = /^(|~|null|Null|NULL)$/;
const TRUE = /^(true|True|TRUE|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(false|False|FALSE|no|No|NO|off|Off|OFF)$/;
const STANDARD_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq|merge|timestamp)$/;

/** Reads YAML or JSON by PyYAML's rules for nulls, merge keys and repeated keys (the last wins, unless refused). */
export function parseYaml(path: string, text: string, { refuseRepeats = false } = {}): Mapping {
  const lineCounter = new LineCounter();
  const malformed = (offset: number, cause: string): UserError => {
    const { line, col } = lineCounter.linePos(offset);
    return new UserError(`${path} is malformed at line ${line}, column ${col}: ${cause}.`);
  };
  const anchors = new Map<string, { value: Value; size: number }>();
  const heights = new Map<Value, number>();
  let [size, merged] = [0, 0];

  /** Aliases can stack a value higher than the text nests. */
  function measure(value: Value[] | Mapping, offset: number): void {
    const height = 1 + [...value.values()].reduce((most, inner) => Math.max(most, heights.get(inner) ?? 0), 0);
    if (height > MAX_DEPTH) throw malformed(offset, TOO_DEEP);
    heights.set(value, height);
  }

  function convert(node: ParsedNode | null): Value {
    if (!node) return null;
    const [offset] = node.range;
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw malformed(offset, 'an alias has no anchor before it; a value that starts with * needs quotes');
      size += target.size;
      if (size > MAX_VALUES) throw malformed(offset, `its aliases expand to more than ${MAX_VALUES} values`);
      return target.value;
    }
    if (node.tag && !STANDARD_TAG.test(node.tag)) {
      throw malformed(offset, 'a tag is not supported; a value that starts with ! needs quotes');
    }
    const before = size++;
    let value: Value;
    if (isScalar(node)) {
      const bare = node.type === 'PLAIN' && !node.tag?.endsWith(':str');
      value = bare && NULL.test(node.source) ? null : node.source;
    } else {
      value = isMap(node) ? convertPairs(node.items) : node.items.map(convert);
      measure(value, offset);
    }
    if (node.anchor) anchors.set(node.anchor, { value, size: size - before });
    return value;
  }

  function convertPairs(pairs: { key: ParsedNode; value: ParsedNode | null }[]): Mapping {
    const inherited: Mapping[] = [];
    const own: Mapping = new Map();
    for (const pair of pairs) {
      const key = convert(pair.key) ?? '';
      const value = convert(pair.value);
      if (typeof key !== 'string') throw malformed(pair.key.range[0], 'a key is not text; {{ and [ need quotes');
      if (refuseRepeats && own.has(key)) throw malformed(pair.key.range[0], 'a key is repeated; keep one of the two');
      if (key === '<<') {
        const sources = Array.isArray(value) ? value.toReversed() : [value];
        if (!sources.every(isMapping)) throw malformed(pair.key.range[0], 'only mappings can be merged with <<');
        for (const source of sources) {
          merged += source.size;
          inherited.push(source);
        }
        if (merged > MAX_VALUES) throw malformed(pair.key.range[0], `it merges more than ${MAX_VALUES} values`);
      } else if (/^(verify|insecure)$/.test(key) && typeof value === 'string' && !isQuoted(pair.value)) {
        own.set(key, value.replace(TRUE, 'true').replace(FALSE, 'false'));
      } else {
        own.set(key, value);
      }
    }
    return new Map([...inherited, own].flatMap((mapping) => [...mapping]));
  }

  return asMapping(convert(readDocument(text, lineCounter, malformed)), path);
}

const isQuoted = (node: ParsedNode | null): boolean => isScalar(node) && node.type !== 'PLAIN';
