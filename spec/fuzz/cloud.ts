import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cloudErrorFrom } from '../../lib/openstack/session/answers.js';
import { readCatalog } from '../../lib/openstack/session/catalog.js';
import { Authenticator } from '../../lib/openstack/session/authenticator.js';
import { anyJson, damagedJson, fuzz, SECRET, textOf, UNPRINTABLE, unlessRefused } from './support.js';

const unthrottled = async (attempt) => ({ response: await attempt() });

const FAULTS = [
  { NeutronError: { type: 'PortInUse', message: 'in use' } },
  { itemNotFound: { code: 404, message: 'gone' } },
  { error: 'bad', message: '<b>no</b>' },
  { faultstring: 'busy' },
];
const body = fc.oneof(
  textOf('<', '<head>', '</head>', '<p>', '&amp;', '&#27;', '&constructor;', 'x'.repeat(499), '😀'.repeat(300)),
  ...FAULTS.map((fault) => damagedJson(fault).map((value) => JSON.stringify(value))),
);
const header = fc.string({
  unit: fc.constantFrom('1', '.', '-', ' ', '\x9b', 'Dec', 'GMT', 'http://a', '9'.repeat(400)),
});
const headers = fc.dictionary(fc.constantFrom('retry-after', 'date', 'location', 'x-trans-id'), header, {
  noNullPrototype: true,
});

fuzz(
  'any error answer becomes one short, printable line',
  [body, headers, fc.constantFrom(302, 409, 503)],
  async (text, given, status) => {
    const error = await cloudErrorFrom('network', new Response(text, { status, headers: given }));
    assert.doesNotMatch(error.describe(), UNPRINTABLE);
    assert.ok(error.message.length > 0 && error.message.length <= 501 && error.describe().isWellFormed());
    const { retryAfterMs = 0 } = error.details;
    assert.ok(Number.isFinite(retryAfterMs) && retryAfterMs >= 0);
  },
);

const endpoint = (name: string) => ({ url: `https://${name}.test/v2/`, interface: name, region_id: 'east' });
const TOKEN = {
  expires_at: '2030-01-01T00:00:00.000000Z',
  project: { id: 'p', name: 'web', domain: { id: 'default' } },
  catalog: ['compute', 'volumev3'].map((type) => ({ type, endpoints: [endpoint('public'), endpoint('internal')] })),
};
const auth = {
  type: 'password',
  url: 'https://keystone.test',
  user: { id: 'u' },
  password: SECRET,
  project: { name: 'web' },
};
const strange = fc.oneof(anyJson, fc.constantFrom('public', 'compute', 'file:///a', 'https://ann:pw@nova.test'));

fuzz(
  'a damaged token is refused, or its catalog gives only plain HTTP URLs',
  [damagedJson({ token: TOKEN }, strange)],
  async (answer) => {
    const exchange = async () => Response.json(answer, { status: 201, headers: { 'x-subject-token': SECRET } });
    const login = await unlessRefused(
      () =>
        new Authenticator(auth, { exchange, routeTo: () => unthrottled, signal: new AbortController().signal }).logIn(),
      'CloudError',
    );
    if (!login) return;
    assert.ok(login.project.id && !Number.isNaN(login.lifetimeMs));
    for (const service of ['compute', 'block-storage', 'network']) {
      const url = await unlessRefused(() => readCatalog({ name: 'prod', auth }, login).endpoint(service));
      if (url !== undefined) assert.match(new URL(url).href, /^https?:\/\/[^@]+$/);
    }
  },
);
