import test from 'ava';
import { unmoor } from '../support/command.js';

test("the demo waits for a group, finishes, and ignores the user's own cloud", async (t) => {
  const { exitCode, stderr } = await unmoor(t, ['demo'], { OS_CLOUD: 'production' });
  t.is(exitCode, 0);
  t.regex(stderr, /backoff-in-use[^]* 0 of the \d+ resources of model[^]* (\d+) of the \1 resources of its neighbours/);
});

test('the stuck demo names the foreign holder', async (t) => {
  const { exitCode, stdout } = await unmoor(t, ['demo', '--stuck']);
  t.is(exitCode, 3);
  t.regex(
    stdout,
    /Stuck in deleting-secgroups[^]*server "bastion"[^]*To free it:\n +openstack server remove security group/,
  );
});
