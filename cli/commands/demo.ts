import { command, type Invocation } from '../declare/command.js';
import { toggle, wordsOf, type Values } from '../declare/flag.js';
import { format, INSPECTOR_FLAGS } from '../flags.js';
import { say } from '../output/write.js';

const LETS_GO_AFTER_MS = 2000;

const FLAGS = {
  stuck: toggle('--stuck', 'end with a security group that a foreign server holds (exit 3)'),
  format,
  ...INSPECTOR_FLAGS,
};

async function runDemo(
  invocation: Invocation,
  { stuck, format, inspect, noOpen }: Values<typeof FLAGS>,
): Promise<void> {
  const { startDemo } = await import('../../lib/sandbox/demo.js');
  const { stateHome } = await import('../../lib/runs/directory.js');
  const demo = await startDemo();
  const args = ['destroy-model', demo.modelUuid, '--destroy-storage', '--yes', '--format', format];
  if (stuck) args.push('--patience', '4s');
  if (inspect) args.push(...wordsOf(INSPECTOR_FLAGS, { inspect, noOpen }));
  const letGo = async (): Promise<void> => {
    await demo.bastionLetsGo();
    say('Demo: the owner of "bastion" takes it out of the security group.');
  };
  let timer: NodeJS.Timeout | undefined;
  if (!stuck) demo.onceHeld(() => (timer = setTimeout(() => void letGo(), LETS_GO_AFTER_MS)));
  try {
    say(
      'Demo: a small OpenStack runs in this process, on 127.0.0.1. It has the Juju model "web", a look-alike ' +
        'model, and a server "bastion" that someone has put into one of the security groups of "web".',
      '',
      `$ unmoor ${args.join(' ')}`,
      '',
    );
    // Of the user's environment the run sees only where to leave its record.
    invocation.exitCode = await invocation.run(args, { ...demo.env, XDG_STATE_HOME: stateHome(invocation.env) });
    say('', 'Demo: the cloud, listed afresh by another client:', ...(await demo.census()).map((line) => `  ${line}`));
  } finally {
    clearTimeout(timer);
    await demo.close();
  }
}

export const demo = command({
  name: 'demo',
  description: 'watch destroy-model at work on a small cloud in memory; needs no credentials',
  example: 'demo --stuck',
  flags: FLAGS,
  async run(_, flags, invocation) {
    const { lingeringLast } = await import('../inspector/linger.js');
    await lingeringLast(() => runDemo(invocation, flags));
  },
});
