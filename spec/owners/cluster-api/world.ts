import { parseArgs } from 'node:util';
import sinon from 'sinon';
import { tearDown } from '../../../cli/library/tear-down.js';
import { parseDuration } from '../../../lib/duration.js';
import { Kubectl } from '../../../lib/kubernetes/kubectl.js';
import { destroyClusterApiCluster } from '../../../lib/owners/cluster-api/destroy-cluster.js';
import { destroyMagnumCluster } from '../../../lib/owners/magnum/destroy-cluster.js';
import { removeNodes } from '../../../lib/owners/node/remove-node.js';
import { destroyCluster } from '../../../lib/owners/openshift/destroy-cluster.js';
import { managedChart } from '../../../statecharts/managed.js';
import { nodeChart } from '../../../statecharts/node.js';
import { inProcess } from '../../support/in-process.js';
import { managementCluster } from '../../support/stand-in/management-cluster.js';

const ofType = (type: string, ...names: string[]) => Object.fromEntries(names.map((name) => [name, { type }]));
const OPTIONS = {
  ...ofType('boolean', 'destroy-storage', 'release-storage', 'dry-run', 'force', 'stuck', 'control-plane'),
  ...ofType('string', 'cluster-api', 'magnum', 'provider-name', 'kubeconfig', 'context', 'patience', 'os-region-name'),
  keep: { type: 'string', multiple: true },
};

function teardownFor([command, ...names]: string[], flags) {
  const { kubeconfig, context, force = false } = flags;
  const how = { providerName: flags['provider-name'], kubeconfig, context, force };
  if (command === 'remove-node')
    return [removeNodes({ names, kubeconfig, context, force, controlPlane: !!flags['control-plane'] }), nodeChart];
  if (flags.magnum) return [destroyMagnumCluster(flags.magnum, how), managedChart];
  if (!flags['cluster-api']) return [destroyCluster(names[0]), managedChart];
  const [namespace, name] = flags['cluster-api'].split('/');
  return [destroyClusterApiCluster({ namespace, name }, how), managedChart];
}

/** A project on the sandbox and a management cluster in memory, where a command line runs on fake time. */
export async function clusterWorld(t, sandboxOptions = {}) {
  const world = await inProcess(t, { deleteSeconds: 0.2, ...sandboxOptions });
  const management = managementCluster(world.tenant);
  const connect = sinon.stub(Kubectl, 'connect').resolves(management.kubectl);
  t.teardown(() => connect.restore());

  function run(args: string[], more = {}) {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    return world.drive((_, options, hooks) => tearDown(...teardownFor(positionals, values), options, hooks), '', {
      storage: values['destroy-storage'] ? 'destroy' : values['release-storage'] ? 'release' : undefined,
      dryRun: values['dry-run'],
      keep: values.keep,
      patienceMs: parseDuration(values.patience ?? '30s'),
      ...more,
    });
  }
  return { ...world, run, management };
}

/** The words of the command that a report says will finish the job. */
export const resumeOf = ({ resume: [line] }) => line.split('  #')[0].split(' ').slice(1);
