import { UsageError } from '../declare/command.js';
import { toggle } from '../declare/flag.js';
import { teardown } from '../declare/teardown.js';
import { STORAGE_FLAGS } from '../flags.js';

export const destroyStack = teardown({
  name: 'destroy-stack',
  description: 'remove Heat stacks, and what Kuryr or Kubernetes has added to them',
  example: 'destroy-stack shop --os-cloud mycloud --dry-run',
  argument: { usage: '<stack...>', help: 'the name or id of each' },
  flags: {
    ...STORAGE_FLAGS,
    releaseStorage: toggle(
      '--release-storage',
      'keep data that the stack does not own; to keep its own, give that deletion_policy: Retain',
    ),
    force: toggle('--force', 'delete a stack that Heat is still creating or updating'),
  },
  chart: async () => (await import('../../statecharts/stack.js')).stackChart,
  async prepare(stacks: string[], { force }) {
    if (stacks.includes('')) throw new UsageError('the name of the stack is empty');
    const { destroyStack } = await import('../../lib/owners/heat/destroy-stack.js');
    return { planner: destroyStack(stacks, { force }) };
  },
});
