import test from 'ava';
import { Table } from '../../lib/sandbox/core/table.js';
import { takePage } from '../../lib/sandbox/core/paging.js';

function tableOf(size: number) {
  const table = new Table({ parity: (row) => row.parity });
  for (let id = 0; id < size; id++) table.add({ id: String(id), parity: id % 2 ? 'odd' : 'even' });
  return table;
}

const ids = (rows) => [...rows].map(({ id }) => id).join('');

test('order and indexes survive removals at either end and in the middle', (t) => {
  const table = tableOf(6);
  for (const id of ['0', '5', '2']) table.remove(table.get(id));
  table.add({ id: '6', parity: 'even' });
  table.update(table.get('3'), { parity: 'even' });
  t.deepEqual([ids(table.walk('newer')), ids(table.walk('older', table.get('4')))], ['1346', '31']);
  t.deepEqual([ids(table.where('parity', 'even')), table.count('parity', 'odd')], ['463', 1]);
});

test('paging through 100,000 rows looks at each once', (t) => {
  const table = tableOf(100_000);
  let looks = 0;
  const next = (marker) => takePage(table.walk('newer', marker), 10, () => ++looks > 0);
  for (let page = next(undefined); page.length > 0;) page = next(page.at(-1));
  t.is(looks, 100_000);
});
