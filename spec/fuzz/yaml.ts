import assert from 'node:assert/strict';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { removeEntries } from '../../lib/files/yaml-edit.js';
import { parseYaml } from '../../lib/files/yaml.js';
import { damagedText, fuzz, SECRET, textOf, unlessRefused } from './support.js';

const SYNTAX = textOf(': ', '\n', '\n  ', '- ', '? ', '&a ', '*a', '<<: ', '!!str ', '!!set ', '|\n', '---\n', SECRET);

const BY_HAND = `# note 1
base: &base {user: ann, password: ${SECRET}}
controllers:
  one:
    <<: *base
    ca-cert: |
      line

  # note 2
  two: {uuid: "2", list: [a, b]}
  three:
    - x
  # note 3
flow: {one: 1, # note 4,
  two: 2, # note 5,
  three: 3}
only:
  # note 6:
  one:
current: one
`;

const mappingOf = (key, value) => fc.array(fc.tuple(key, value), { maxLength: 4 }).map((pairs) => new Map(pairs));
function documentOf(key, scalar) {
  const within = (inner) => fc.oneof(scalar, fc.array(inner, { maxLength: 2 }), mappingOf(key, inner));
  return mappingOf(key, within(within(scalar)));
}
const name = fc.stringMatching(/^[a-z0-9][a-z0-9/@.-]{0,5}$/);
const scalar = fc.oneof(name, fc.constantFrom(null, '', '012', 'no', 'a: b', '# c', 'one\ntwo\n', 'kept\n\n'));
const style = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  collectionStyle: fc.constantFrom('any', 'flow'),
});

const pathsIn = (value) =>
  value instanceof Map
    ? [...value].flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])])
    : [];

/** Removes one of the text's entries, and checks that the rest reads as it did. */
function checkedEdit(text: string, choice: number) {
  const data = parseYaml('file', text);
  const paths = pathsIn(data);
  const path = paths[choice % paths.length];
  if (!path) return { path: [], edited: text };
  const edited = removeEntries('file', text, [path]);
  path
    .slice(0, -1)
    .reduce((mapping, key) => mapping.get(key), data)
    .delete(path.at(-1));
  assert.deepEqual(parseYaml('file', edited), data);
  return { path, edited };
}

fuzz(
  'any text is a YAML mapping or a refusal that quotes none of it',
  [fc.oneof(SYNTAX, damagedText(BY_HAND, SYNTAX))],
  (text) => unlessRefused(() => assert.ok(parseYaml('file', text) instanceof Map)),
);

fuzz('YAML reads back as it was written', [documentOf(name, scalar), style], (data, options) => {
  assert.deepEqual(parseYaml('file', stringify(data, options)), data);
});

fuzz('JSON reads back as YAML, whatever its strings hold', [textOf(), fc.constantFrom('', '\t', 2)], (text, gap) => {
  assert.equal(parseYaml('file', JSON.stringify({ password: text }, null, gap)).get('password'), text);
});

fuzz(
  'any entry of a file that a program wrote can be removed',
  [documentOf(name, scalar), style, fc.nat()],
  (data, options, choice) => {
    checkedEdit(stringify(data, options), choice);
  },
);

const notesIn = (text: string) => text.match(/# note \d.*/g) ?? [];

fuzz(
  'an edit of a file written by hand keeps the comments outside the entry, or is refused',
  [fc.nat()],
  async (choice) => {
    const { path, edited } = (await unlessRefused(() => checkedEdit(BY_HAND, choice))) ?? {};
    if (path?.length > 1) assert.deepEqual(notesIn(edited), notesIn(BY_HAND));
  },
);

fuzz(
  'an edit of a damaged file changes no other entry, or is refused',
  [damagedText(BY_HAND.replace('*base', '{}'), SYNTAX), fc.nat()],
  (text, choice) => unlessRefused(() => checkedEdit(text.replaceAll(SECRET, 'x'), choice)),
);
