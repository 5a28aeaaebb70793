import type { Builder } from '../../lib/kubernetes/builder.js';
import { UsageError } from '../declare/command.js';
import { text, toggle } from '../declare/flag.js';
import { teardown, type Prepared } from '../declare/teardown.js';
import { STORAGE_FLAGS } from '../flags.js';
import type { TeardownOptions } from '../library/options.js';

const KUBERNETES_NAME = '[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?';

async function fromInstallDirectory(
  directory: string,
  options: TeardownOptions & { env: NodeJS.ProcessEnv },
): Promise<Prepared<Builder>> {
  const { destroyCluster, readInstallDirectory } = await import('../../lib/owners/openshift/destroy-cluster.js');
  const { infraId, cloud } = await readInstallDirectory(directory);
  // The installer ignores OS_* too, so a stray login cannot redirect it.
  const stray = (name: string): boolean => cloud !== undefined && /^OS_(?!CLIENT_(CONFIG|SECURE)_FILE$)/.test(name);
  const env = Object.fromEntries(Object.entries(options.env).filter(([name]) => !stray(name)));
  return { planner: destroyCluster(infraId), options: { ...options, env, cloud: options.cloud ?? cloud } };
}

export const destroyCluster = teardown({
  name: 'destroy-cluster',
  description: 'remove an OpenShift 4, Cluster API or Magnum cluster, with all that it made at run time',
  example: 'destroy-cluster --cluster-api default/demo --context mgmt --destroy-storage',
  argument: { usage: '[infra-id]', help: "the value of an OpenShift cluster's openshiftClusterID tag" },
  flags: {
    dir: text(
      '--dir <directory>',
      "OpenShift's install directory, whose metadata.json names the cluster and its cloud",
    ),
    clusterApi: text('--cluster-api <namespace/name>', 'a Cluster API cluster'),
    magnum: text('--magnum <name|uuid>', 'a Magnum cluster'),
    providerName: text('--provider-name <name>', "the cluster's name for its cloud provider and CSI drivers"),
    kubeconfig: text('--kubeconfig <file>', 'have this Cluster API management cluster delete the Cluster'),
    context: text('--context <name>', 'the same, as for kubectl'),
    force: toggle('--force', "if the management cluster or Magnum cannot finish, do the rest from the cloud's side"),
    ...STORAGE_FLAGS,
  },
  chart: async () => (await import('../../statecharts/managed.js')).managedChart,
  async prepare(infraId: string | undefined, given): Promise<Prepared<Builder>> {
    const { dir, clusterApi, magnum, providerName, kubeconfig, context, force, ...options } = given;
    if ([infraId, dir, clusterApi, magnum].filter((one) => one !== undefined).length !== 1)
      throw new UsageError('give just one of an infra id, --dir, --cluster-api and --magnum');
    const isManaged = (kubeconfig ?? context) !== undefined;
    if (isManaged && clusterApi === undefined) throw new UsageError('--kubeconfig and --context need --cluster-api');
    if (force && !isManaged && magnum === undefined)
      throw new UsageError('--force needs --magnum, or --cluster-api with --kubeconfig or --context');
    if (providerName !== undefined && (clusterApi ?? magnum) === undefined)
      throw new UsageError('--provider-name needs --cluster-api or --magnum');
    if (providerName !== undefined && (providerName === 'kubernetes' || !/^\S+$/.test(providerName)))
      throw new UsageError('--provider-name must be a name that only this cluster has, so not "kubernetes"');

    if (clusterApi !== undefined) {
      const [, namespace, name] = new RegExp(`^(${KUBERNETES_NAME})/(${KUBERNETES_NAME})$`).exec(clusterApi) ?? [];
      if (!namespace || !name) throw new UsageError('--cluster-api takes NAMESPACE/NAME, such as default/demo');
      const { destroyClusterApiCluster } = await import('../../lib/owners/cluster-api/destroy-cluster.js');
      return { planner: destroyClusterApiCluster({ namespace, name }, { providerName, kubeconfig, context, force }) };
    }
    if (magnum !== undefined) {
      if (magnum === '') throw new UsageError('the name of the cluster is empty');
      const { destroyMagnumCluster } = await import('../../lib/owners/magnum/destroy-cluster.js');
      return { planner: destroyMagnumCluster(magnum, { providerName, force }) };
    }
    if (dir === '') throw new UsageError('--dir is empty. For the working directory, give --dir .');
    if (dir !== undefined) return fromInstallDirectory(dir, options);
    const { isInfraId } = await import('../../lib/owners/openshift/owner.js');
    if (!isInfraId(infraId!)) throw new UsageError('an infra id has only letters, digits and dashes');
    return { planner: (await import('../../lib/owners/openshift/destroy-cluster.js')).destroyCluster(infraId!) };
  },
});
