// Cluster API writes no uid, so its marks can be two clusters', or another builder's.
import type { ProjectRun } from '../../engine/project-run.js';
import { describe, labelOf, type Resource } from '../../kinds/resources.js';
import { valuesOf } from '../../kinds/stamps.js';
import {
  handleBehind,
  handleOf,
  handleOn,
  nameOnPort,
  OPENSHIFT_NAMESPACES,
  readingOn,
  spelt,
  type ClusterName,
} from '../../kubernetes/capo-marks.js';
import { CLUSTER_KEY } from '../../kubernetes/marks.js';
import { foreignUseOf } from '../../kubernetes/other-builders.js';
import { groupBy } from '../../maps.js';
import { shellCommand } from '../../text.js';

const found = (project: ProjectRun): Resource[] =>
  project.entriesOf().flatMap(({ marked, resource }) => (marked ? resource : []));

/** A cluster has one of each of these. */
function doubles(resources: Resource[]): string[] {
  const single = resources.filter(
    (one) => handleOn(one) && ['network', 'router', 'security-group', 'load-balancer'].includes(one.kind),
  );
  return [...groupBy(single, ({ kind, name }) => `${labelOf(kind)} "${name}"`)]
    .filter(([, { length }]) => length > 1)
    .map(
      ([what, all]) =>
        `The marks show two clusters: there is more than one ${what} (${all.map(({ id }) => id).join(', ')}). Rename or delete what is not this cluster's.`,
    );
}

function namesakes(cluster: ClusterName, { plan: { view } }: ProjectRun): string[] {
  for (const port of view.inventory
    .all('port')
    .filter((one) => handleBehind(one, view.inventory) === handleOf(cluster))) {
    const server = view.inventory.get('server', port.deviceId);
    const isOwn =
      nameOnPort(port) === cluster.name ||
      (nameOnPort(port) === handleOf(cluster) && port.name.startsWith(`${cluster.name}-`));
    const other = !isOwn && readingOn(port, handleOf(cluster));
    if (other && other.name !== cluster.name)
      return [
        `Clusters ${spelt(cluster)} and ${spelt(other)} write the same marks, and ${describe(server ?? port)} is of the second. If you meant that one, give its name. While both exist, neither can be removed without harm to the other.`,
      ];
  }
  return [];
}

function openShift(resources: Resource[], adviceFlags: string[]): string[] {
  const byHandle = new RegExp(`^(?:${OPENSHIFT_NAMESPACES.join('|')})-(.+)$`);
  const [infraId] = resources.flatMap(
    (one) => valuesOf(one, CLUSTER_KEY)[0] ?? byHandle.exec(handleOn(one) ?? nameOnPort(one) ?? '')?.[1] ?? [],
  );
  const command = infraId && shellCommand(['unmoor', 'destroy-cluster', infraId, ...adviceFlags]);
  return command ? [`These marks are those of the OpenShift cluster ${infraId}. For that, run: ${command}`] : [];
}

function anothersName(name: string, project: ProjectRun): string[] {
  const use = foreignUseOf(name, project);
  if (!use) return [];
  const whose = handleBehind(use.user, project.observer.inventory);
  return [
    `Another cluster may call itself "${name}" too: ${use.what}, which is ${whose ? `of cluster ${whose}` : "not this cluster's"}. Leave out --provider-name, or give --keep for that resource.`,
  ];
}

/** @param cluster Absent where the names of its servers say nothing, or are known. */
export function refusalsIn(
  project: ProjectRun,
  cluster: ClusterName | undefined,
  providerName: string | undefined,
  adviceFlags: string[],
): string[] {
  const resources = found(project);
  return [
    ...openShift(resources, adviceFlags),
    ...doubles(resources),
    ...(cluster ? namesakes(cluster, project) : []),
    ...(providerName ? anothersName(providerName, project) : []),
  ];
}

export const REBUILD_WARNING =
  'No management cluster was asked. If one still has this Cluster, it will rebuild what is deleted here. To have it delete the Cluster, give --kubeconfig or --context.';
