import test from 'ava';
import sinon from 'sinon';
import { serviceClient } from '../../lib/openstack/clients.js';
import { CloudError } from '../../lib/openstack/cloud-error.js';
import { allAtOnce, allOffsets, allPages } from '../../lib/openstack/paging.js';

const page = (ids: string[], marker?: string) => ({
  data: {
    ports: ids.map((id) => ({ id })),
    ports_links: [
      { rel: 'previous', href: 'http://wrong.invalid/ports?marker=back' },
      ...(marker === undefined ? [] : [{ rel: 'next', href: `http://wrong.invalid/ports?limit=2&marker=${marker}` }]),
    ],
  },
});
const lostMarker = new CloudError('gone', { service: 'network', status: 404 });

test('only the marker and limit of a next link are used', async (t) => {
  const get = sinon.stub().resolves(page(['c']));
  get.onFirstCall().resolves(page(['a', 'b'], 'b'));
  t.deepEqual(await allPages('network', 'ports', get), [{ id: 'a' }, { id: 'b' }, { id: 'c' }]);
  t.deepEqual(get.args, [[{}], [{ marker: 'b', limit: '2' }], [{ marker: 'c', limit: undefined }]]);
});

test('a deleted marker starts the listing again', async (t) => {
  const get = sinon.stub().resolves(page(['a', 'c']));
  get.onFirstCall().resolves(page(['a', 'b'], 'b'));
  get.onSecondCall().rejects(lostMarker);
  t.deepEqual(await allPages('network', 'ports', get), [{ id: 'a' }, { id: 'c' }]);
});

for (const [message, get] of Object.entries({
  'kept changing': async ({ marker }) => (marker ? Promise.reject(lostMarker) : page(['a'], 'a')),
  'round in a circle': async () => page(['a'], 'a'),
  'no marker': async () => page(['a'], ''),
  'no id': async () => page(['']),
})) {
  test(`a listing that cannot be completed fails: ${message}`, async (t) => {
    await t.throwsAsync(allPages('network', 'ports', get), { message: new RegExp(message) });
  });
}

test('a page that we limited is not the last just because it has no link', async (t) => {
  const after = { '': ['a'], a: ['b', 'c'], c: [] };
  const get = async ({ marker = '' }) => page(after[marker]);
  t.deepEqual(await allPages('network', 'ports', get, { limit: 2, keep: ({ id }) => id }), ['a', 'b', 'c']);
});

test('a service that ignores our limit and marker is asked only twice', async (t) => {
  const get = sinon.stub().resolves(page(['a', 'b', 'c']));
  t.is((await allPages('network', 'ports', get, { limit: 2 })).length, 3);
  t.is(get.callCount, 2);
});

test('endless paging is refused', async (t) => {
  const endless = (size: number) => {
    let count = 0;
    return async () =>
      page(
        Array.from({ length: size }, () => String(++count)),
        String(count),
      );
  };
  await t.throwsAsync(allPages('network', 'ports', endless(1)), { message: /more than 20000 pages/ });
  await t.throwsAsync(allPages('network', 'ports', endless(100_001), { keep: () => 0 }), {
    message: /more than 1000000 items/,
  });
});

for (const cap of [1, 2, 3]) {
  test(`paging by offset, ${cap} at a time, finds every item`, async (t) => {
    const shares = [...'abcde'].map((id) => ({ id }));
    const get = async ({ offset }) => ({ data: { shares: shares.slice(offset, offset + cap) } });
    t.deepEqual(await allOffsets('shared-file-system', 'shares', get), shares);
  });
}

test('a deletion between two pages by offset hides no other item', async (t) => {
  let shares = [...'abcde'].map((id) => ({ id }));
  async function get({ offset }) {
    const data = { shares: shares.slice(offset, offset + 2) };
    shares = shares.filter(({ id }) => id !== 'a');
    return { data };
  }
  t.deepEqual(await allOffsets('shared-file-system', 'shares', get), shares.slice(-4));
});

test('an id that would address the whole collection is never sent', async (t) => {
  const send = sinon.stub().resolves(new Response(null, { status: 204 }));
  const client = serviceClient({ send }, 'network', { baseUrl: 'http://127.0.0.1' });
  for (const id of ['', '..', undefined])
    await t.throwsAsync(client.DELETE('/ports/{id}', { params: { path: { id } } }));
  await client.DELETE('/ports/{id}', { params: { path: { id: 'a/../b' } } });
  t.deepEqual(
    send.args.map(([, { url, headers }]) => [url, headers.get('content-type')]),
    [['http://127.0.0.1/ports/a%2F..%2Fb', null]],
  );
});

test('a page that has only a link back was limited by the service, and may not be the last', async (t) => {
  const after = { '': ['a'], a: ['b'], b: [] };
  const get = async ({ marker = '' }) => page(after[marker]);
  t.deepEqual(await allPages('network', 'ports', get, { keep: ({ id }) => id }), ['a', 'b']);
});

test('links of the wrong shape fail the listing', async (t) => {
  for (const links of ['next', [null], [{ rel: 'next' }]]) {
    const get = async () => ({ data: { ports: [{ id: 'a' }], ports_links: links } });
    await t.throwsAsync(allPages('network', 'ports', get), { instanceOf: CloudError, message: /links/ });
  }
});

for (const all of [allOffsets, allAtOnce])
  test(`${all.name}: no deletion at any moment hides another item, whatever the size of a page`, async (t) => {
    for (const cap of [1, 2, 3, 5]) {
      for (const victim of 'abcde') {
        for (let moment = 1; moment < 10; moment++) {
          let [ids, calls] = [[...'abcde'], 0];
          async function get({ offset = 0 }) {
            if (calls++ === moment) ids = ids.filter((id) => id !== victim);
            return { data: { shares: ids.slice(offset, offset + cap).map((id) => ({ id })) } };
          }
          const found = (await all('shared-file-system', 'shares', get)).map(({ id }) => id);
          t.deepEqual([...new Set([...found, victim])].sort(), [...'abcde'], `${cap} a page, ${victim} at ${moment}`);
        }
      }
    }
  });

test('by offset, an item that comes twice in place of another starts the listing again', async (t) => {
  let calls = 0;
  async function get({ offset }) {
    const order = ++calls === 2 ? 'dbca' : 'abcd';
    return { data: { shares: [...order.slice(offset, offset + 3)].map((id) => ({ id })) } };
  }
  t.is((await allOffsets('shared-file-system', 'shares', get)).length, 4);
});

test('by offset, the order within a page does not matter', async (t) => {
  for (const cap of [1, 2, 3, 100]) {
    const page = (offset) => [...'abcde'.slice(offset, offset + cap)].reverse().map((id) => ({ id }));
    const found = await allOffsets('key-manager', 'secrets', async ({ offset }) => ({
      data: { secrets: page(offset) },
    }));
    t.deepEqual(found.map(({ id }) => id).sort(), [...'abcde']);
  }
});

test('a share that counts once for each replica is listed once, and hides no other', async (t) => {
  for (const rows of ['', 'aa', 'aaa', 'aabc', 'abcc', 'aabbcc']) {
    const unique = (ids) => [...new Set(ids)].map((id) => ({ id }));
    const get = async ({ offset = 0 }) => ({ data: { shares: unique(rows.slice(offset)) } });
    t.deepEqual(await allAtOnce('shared-file-system', 'shares', get), unique(rows));
  }
});
