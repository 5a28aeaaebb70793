import test from 'ava';
import { takeClaims } from '../../lib/plan/claims.js';
import { limitTo } from '../../lib/plan/limit.js';
import { actionsIn, inputOf, item, serverWithPort } from './support.js';

const { claims } = takeClaims(inputOf([...serverWithPort('web'), item('volume', 'data')], { web: {}, data: {} }));
const ALL = { 'server/web': 'delete', 'port/web-port': 'delete', 'volume/data': 'delete' };
const limited = (allowed) => limitTo(new Map(Object.entries(allowed)), claims);

test('a saved plan that lists every claim changes none, and adds none', (t) => {
  t.deepEqual(limited({ ...ALL, 'volume/other': 'delete' }), claims);
});

test('an empty saved plan allows nothing, unlike none', (t) => {
  t.deepEqual(actionsIn(limited({})), { web: 'keep', data: 'keep', 'web-port': 'keep' });
  t.is(limitTo(undefined, claims), claims);
});

test('a claim that the plan lists with another action is left unfinished', (t) => {
  const claim = limited({ ...ALL, 'volume/data': 'release' }).get('volume/data');
  t.like(claim, {
    action: 'keep',
    unfinished: true,
    reason: '--plan does not say to delete it. To include it, save a new plan',
  });
});

test('a server is left if Nova would delete an unlisted port with it', (t) => {
  t.deepEqual(actionsIn(limited({ ...ALL, 'port/web-port': undefined })), {
    web: 'keep',
    data: 'delete',
    'web-port': 'keep',
  });
});
