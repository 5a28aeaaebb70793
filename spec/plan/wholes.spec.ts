import test from 'ava';
import { item, planOf, standingsIn } from './support.js';

const [stack, other] = [item('stack', 'stack'), item('stack', 'other')];
const memberOf = (whole, more = {}) => ({ whole, delegated: true, ...more });
const [group, user] = [item('security-group', 'group'), item('port', 'user', { groupIds: ['group'] })];

test('members are left to their whole', (t) => {
  const plan = planOf([stack, group, user], { stack: {}, group: memberOf(stack), user: memberOf(stack) });
  t.deepEqual(standingsIn(plan), { stack: 'free', group: 'held by stack', user: 'held by stack' });
});

test('a foreign holder of a member holds the whole, unless the cloud guards that member', (t) => {
  const standing = (more) =>
    standingsIn(planOf([stack, group, user], { stack: {}, group: memberOf(stack, more) })).stack;
  t.deepEqual([standing({}), standing({ unguarded: true })], ['held by user', 'free']);
});

test('our own work goes on beside the whole, unless the refusal would be for good', (t) => {
  t.is(standingsIn(planOf([stack, group, user], { stack: {}, group: memberOf(stack), user: {} })).stack, 'free');
  const resources = [stack, item('volume', 'data'), item('snapshot', 'copy', { volumeId: 'data' })];
  t.is(standingsIn(planOf(resources, { stack: {}, data: memberOf(stack), copy: {} })).stack, 'held by copy');
});

test('a whole does not wait for what its member would merely be deleted with', (t) => {
  const rule = item('security-group-rule', 'rule', { remoteGroupId: 'group' });
  t.is(standingsIn(planOf([stack, group, rule], { stack: {}, rule: memberOf(stack) })).stack, 'free');
});

test('a whole waits for another that needs it, and two that need each other are asked together', (t) => {
  const findings = {
    stack: {},
    other: {},
    group: memberOf(stack),
    user: memberOf(other),
    theirs: memberOf(other),
    back: memberOf(stack),
  };
  t.like(standingsIn(planOf([stack, other, group, user], findings)), { stack: 'held by other', other: 'free' });
  const back = [item('security-group', 'theirs'), item('port', 'back', { groupIds: ['theirs'] })];
  t.like(standingsIn(planOf([stack, other, group, user, ...back], findings)), { stack: 'free', other: 'free' });
});

test('a kept member refuses the run', (t) => {
  const plan = planOf([stack, group], { stack: {}, group: memberOf(stack) }, { choices: { keep: new Set(['group']) } });
  t.deepEqual(standingsIn(plan), { stack: 'left', group: 'kept' });
  t.is(plan.refusals.length, 1);
});

test('a member that outlives its whole is not deleted by us', (t) => {
  const { standing } = planOf([group], { group: memberOf(undefined) }).entries.get('security-group/group');
  t.deepEqual(standing, { is: 'going', why: 'it is still listed, though its stack no longer exists' });
});
