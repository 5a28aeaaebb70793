import { UsageError } from '../declare/command.js';
import { text, toggle } from '../declare/flag.js';
import { teardown } from '../declare/teardown.js';

export const removeNode = teardown({
  name: 'remove-node',
  description: 'drain and remove cluster nodes: the instance in any state, and then its Node and Machine',
  example: 'remove-node worker-1 --os-cloud mycloud',
  argument: { usage: '[name...]', help: 'the whole name of a Node, a Machine or a server' },
  flags: {
    stuck: toggle('--stuck', 'finish every Machine that is stuck in Deleting though its instance no longer exists'),
    kubeconfig: text('--kubeconfig <file>', 'as for kubectl'),
    context: text('--context <name>', 'as for kubectl'),
    controlPlane: toggle('--control-plane', 'allow a control-plane node'),
    force: toggle('--force', "skip the drain, the lifecycle hooks and the wait for the cluster's controllers"),
  },
  chart: async () => (await import('../../statecharts/node.js')).nodeChart,
  async prepare(given: string[], { stuck, kubeconfig, context, force = false, controlPlane = false }) {
    if (given.length > 0 === !!stuck) throw new UsageError('give names or --stuck, but not both');
    if (given.includes('')) throw new UsageError('a name is empty');
    const { removeNodes } = await import('../../lib/owners/node/remove-node.js');
    return { planner: removeNodes({ names: [...new Set(given)], kubeconfig, context, force, controlPlane }) };
  },
});
