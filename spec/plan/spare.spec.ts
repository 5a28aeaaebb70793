import test from 'ava';
import { takeClaims, viewOf } from '../../lib/plan/claims.js';
import { spare } from '../../lib/plan/spare.js';
import { actionsIn, inputOf, item, serverWithPort } from './support.js';

function spared(resources, findings, choices = {}, more = {}) {
  const input = inputOf(resources, findings, { choices, ...more });
  const { claims } = takeClaims(input);
  return spare(claims, viewOf(input, claims), input.owner);
}

const scene = [
  ...serverWithPort('web', { groupIds: ['used'] }),
  item('security-group', 'used'),
  item('security-group', 'idle'),
];

test('a kept server keeps what it needs, and no more', (t) => {
  const claims = spared(scene, { web: {}, used: {}, idle: {} }, { keep: new Set(['web']) });
  t.deepEqual(actionsIn(claims), { web: 'keep', 'web-port': 'keep', used: 'keep', idle: 'delete' });
  t.is(claims.get('security-group/used').reason, 'needed by server "web" (web), which is kept');
});

test('a foreign server that is kept keeps the security group of ours that it uses', (t) => {
  t.deepEqual(actionsIn(spared(scene, { used: {} }, { keep: new Set(['web']) })), { used: 'keep' });
});

test('a kept security group does not keep its users', (t) => {
  const claims = spared(scene, { web: {}, used: {} }, { keep: new Set(['used']) });
  t.deepEqual(actionsIn(claims), { web: 'delete', 'web-port': 'delete', used: 'keep' });
});

test('a keep mark settles data that nobody has decided on', (t) => {
  const claims = spared(
    [item('volume', 'data', { metadata: { 'unmoor-keep': '' } })],
    { data: {} },
    { storage: undefined },
  );
  t.like(claims.get('volume/data'), {
    action: 'keep',
    reason: 'marked unmoor-keep',
    unfinished: false,
    needsChoice: undefined,
  });
});

test('--older-than spares what is new, and what has no known age', (t) => {
  const ports = Object.entries({ old: 0, new: 90, ageless: undefined }).map(([id, createdAt]) =>
    item('port', id, { createdAt }),
  );
  const claims = spared(ports, { old: {}, new: {}, ageless: {} }, { olderThanMs: 50 }, { beganAt: 100 });
  t.deepEqual(actionsIn(claims), { old: 'delete', new: 'keep', ageless: 'keep' });
});
