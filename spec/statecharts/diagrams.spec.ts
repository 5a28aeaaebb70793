import { readFileSync } from 'node:fs';
import test from 'ava';
import { PAGE, REGENERATE, refreshed } from './diagrams.js';

const page = readFileSync(PAGE, 'utf8');

test('the committed diagrams are those of the real machines', (t) => {
  t.is(page, refreshed(page), `docs/statecharts.md is stale. Regenerate it with: ${REGENERATE}`);
});

test('regenerating mends a diagram and leaves the prose alone', (t) => {
  const edited = `Prose.\n${page.replace('verifying --> done', 'verifying --> elsewhere')}`;
  t.true(edited.includes('elsewhere'));
  t.is(refreshed(edited), `Prose.\n${refreshed(page)}`);
});

test('a page without markers is an error, and not up to date', (t) => {
  t.throws(() => refreshed('# Statecharts\n'), { message: /markers/ });
});
