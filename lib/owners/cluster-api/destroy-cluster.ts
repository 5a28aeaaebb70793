import type { Planner, Planning } from '../../engine/planning.js';
import { UserError } from '../../errors.js';
import { leavingTo, refusalsBy, withRecords, type Builder } from '../../kubernetes/builder.js';
import { lentAddressesIn } from '../../kubernetes/capo-addresses.js';
import { handleOf, handleOn, spelt, type ClusterName } from '../../kubernetes/capo-marks.js';
import { ManagementCluster } from '../../kubernetes/cluster-api.js';
import type { KubeChoice, Kubectl } from '../../kubernetes/kubectl.js';
import { withKubectl } from '../../kubernetes/planning.js';
import { isBuiltByClusterApi, managedCluster, managementRefusals, objectsOf, serverIdsIn } from './management.js';
import { clusterApiCluster } from './owner.js';
import { REBUILD_WARNING, refusalsIn } from './refusals.js';
import { notesOnSimilarClusters } from '../../kubernetes/similar-clusters.js';

export interface ClusterApiTeardown extends Pick<KubeChoice, 'kubeconfig' | 'context'> {
  providerName?: string | undefined;
  force?: boolean | undefined;
}

async function plan(
  planning: Planning,
  kubectl: Kubectl | undefined,
  cluster: ClusterName,
  { providerName, force = false }: ClusterApiTeardown,
): ReturnType<Planner<Builder>> {
  const management = kubectl && (await ManagementCluster.find(kubectl));
  if (kubectl && !management?.serves('OpenStackCluster'))
    throw new UserError(
      `Context ${kubectl.place.context} does not serve Cluster API's OpenStack types, so it is not the management cluster.`,
    );
  const objects = management ? await objectsOf(management, cluster) : [];
  const [id, handle] = [spelt(cluster), handleOf(cluster)];
  const owner = clusterApiCluster({
    id,
    name: cluster.name,
    handle,
    stamp: `cluster-api:${handle}`,
    providerNames: providerName ? [providerName] : [],
    likelyNames: [cluster.name, handle],
    serverIds: serverIdsIn(objects),
    lentAddresses: lentAddressesIn(objects),
  });
  const cloud = await planning.userCloud();
  const isManaged = !!management && objects.length > 0;
  const project = await planning.project(
    cloud,
    isManaged ? leavingTo('Cluster API', owner, isBuiltByClusterApi) : owner,
  );
  const builder = isManaged ? managedCluster(management, cluster, objects, { project, owner, force }) : undefined;

  const hasMachines = project.entriesOf().some(({ action, marked }) => marked && action === 'delete');
  const warning = kubectl
    ? `Context ${kubectl.place.context} has no Cluster ${id}. If another management cluster has it, that will rebuild what is deleted here.`
    : REBUILD_WARNING;
  // Once the Cluster has gone, nothing else says that these addresses were lent.
  const lent = project.entriesOf().filter(({ resource }) => lentAddressesIn(objects).includes(resource.name));
  const command = [
    ...['destroy-cluster', '--cluster-api', id],
    ...(providerName ? ['--provider-name', providerName] : []),
    ...(force ? ['--force'] : []),
    ...lent.flatMap(({ resource }) => (handleOn(resource) ? ['--keep', resource.id] : [])),
  ];
  return {
    target: { type: owner.type, id },
    projects: [project],
    client: builder,
    refusals: [
      ...refusalsIn(project, cluster, providerName, planning.adviceFlags(cloud)),
      ...(management ? await managementRefusals(management, cluster, objects, project, force) : []),
      ...(builder ? refusalsBy(builder) : []),
    ],
    notes: builder ? [] : hasMachines ? [warning] : notesOnSimilarClusters(id, project),
    resume: [planning.resume(project, command)],
    amend: (report) => ({
      ...(builder ? withRecords(report, builder) : report),
      ...(kubectl && { kubernetes: kubectl.place }),
    }),
  };
}

/** `destroy-cluster --cluster-api`. A management cluster is asked only if the user names one. */
export const destroyClusterApiCluster =
  (cluster: ClusterName, teardown: ClusterApiTeardown = {}): Planner<Builder> =>
  (planning) =>
    (teardown.kubeconfig ?? teardown.context) === undefined
      ? plan(planning, undefined, cluster, teardown)
      : withKubectl(planning, teardown, (kubectl) => plan(planning, kubectl, cluster, teardown));
