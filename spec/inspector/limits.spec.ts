import test from 'ava';
import { at, bridgeFor, request } from './bridge-support.js';

test('the bridge refuses a request with too large a head, and serves the next', async (t) => {
  const url = at((await bridgeFor(t)).url, '/stately');
  t.is((await request(url, { filler: 'x'.repeat(17 * 1024) })).resume().statusCode, 431);
  t.is((await request(url)).resume().statusCode, 200);
});
