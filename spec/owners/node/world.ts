import sinon from 'sinon';
import { tearDown } from '../../../cli/library/tear-down.js';
import { Kubectl } from '../../../lib/kubernetes/kubectl.js';
import { removeNodes } from '../../../lib/owners/node/remove-node.js';
import { nodeChart } from '../../../statecharts/node.js';
import { inProcess } from '../../support/in-process.js';
import { memoryCluster } from '../../support/stand-in/memory-cluster.js';

/** A project on the sandbox and a cluster in memory, with `remove-node` at hand. */
export async function nodeWorld(t) {
  const world = await inProcess(t);
  const { kubectl, cluster, kube } = memoryCluster();
  // Fake time runs only once the sandbox has had a request, and bare metal makes none.
  const connect = sinon.stub(Kubectl, 'connect').callsFake(() => world.tenant.list('server').then(() => kubectl));
  t.teardown(() => connect.restore());
  const run = (names, { force = false, ...options }, hooks) =>
    tearDown(removeNodes({ names, context: 'memory', force, controlPlane: false }), nodeChart, options, hooks);
  return {
    ...world,
    cluster,
    kube,
    remove: (names: string[], options = {}) => world.drive(run, names, { patienceMs: 10_000, ...options }),
  };
}
