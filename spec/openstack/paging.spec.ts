import test from 'ava';
import sinon from 'sinon';
import { serviceClient } from '../../lib/openstack/clients.js';
import { CloudError } from '../../lib/openstack/cloud-error.js';
import { allPages } from '../../lib/openstack/paging.js';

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
  t.deepEqual(get.args, [[{}], [{ marker: 'b', limit: '2' }]]);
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
