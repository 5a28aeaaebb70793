// Any cluster's provider and CSI drivers write the marks that OpenShift's do. Only the installer's own tell them apart.
import type { ProjectRun } from '../../engine/project-run.js';
import { describe } from '../../kinds/resources.js';
import { stampsOn, valuesOf } from '../../kinds/stamps.js';
import { handleBehind, handleOn, likelyName, nameOnPort } from '../../kubernetes/capo-marks.js';
import { recordOf } from '../../kubernetes/magnum.js';
import { CLUSTER_KEY } from '../../kubernetes/marks.js';
import { foreignUseOf, namedFor } from '../../kubernetes/other-builders.js';
import { orUserError } from '../../openstack/cloud-error.js';
import { shellCommand } from '../../text.js';
import { isUuid } from '../../uuid.js';
import { isUntaggedOf } from './names.js';

/** Whose cluster this name is, if not OpenShift's, and what to run instead. */
async function builderOf(name: string, project: ProjectRun, adviceFlags: string[]): Promise<string | undefined> {
  const { cloud, observer } = project;
  const resources = project.ownResources();
  const use = foreignUseOf(name, project);

  const isMagnums =
    isUuid(name) && cloud.has('container-infra') && (await orUserError('Cannot ask Magnum', recordOf(cloud, name)));
  if (isMagnums || (isUuid(name) && use))
    return `a Magnum cluster. For that, run: ${shellCommand(['unmoor', 'destroy-cluster', '--magnum', name, ...adviceFlags])}`;

  const handle =
    (use && handleBehind(use.user, observer.inventory)) ??
    resources.map(handleOn).find((one) => one === name || one?.endsWith(`-${name}`));
  const flags = [...(namedFor(name, project).length > 0 ? ['--provider-name', name] : []), ...adviceFlags];
  if (handle || resources.some((one) => nameOnPort(one) === name)) {
    const cluster = handle
      ? likelyName(
          handle,
          resources.filter((one) => handleBehind(one, observer.inventory) === handle),
        )
      : `NAMESPACE/${name}`;
    return `a Cluster API cluster. For that, run: ${shellCommand(['unmoor', 'destroy-cluster', '--cluster-api', cluster, ...flags])}`;
  }

  const servers = resources.filter(({ kind }) => kind === 'server');
  if (servers.some(({ metadata }) => metadata.KubernetesCluster === name))
    return `a kops cluster. For that, run: ${shellCommand(['kops', 'delete', 'cluster', name])}`;
  if (servers.some(({ metadata }) => Object.hasOwn(metadata, `kubernetes.io-cluster-${name}`)))
    return 'a Gardener cluster. Delete its Shoot in Gardener.';
  return (
    use &&
    `a cluster of another builder: ${use.what}. Remove that cluster with its own tool first. If ${describe(use.user)} is no node of it, give --keep for what it uses.`
  );
}

export async function otherBuilder(name: string, project: ProjectRun, adviceFlags: string[]) {
  const isInstallers = project
    .entriesOf()
    .some(
      ({ resource }) =>
        isUntaggedOf(name, resource) || [...valuesOf(resource, CLUSTER_KEY), ...stampsOn(resource)].includes(name),
    );
  const builder = isInstallers ? undefined : await builderOf(name, project, adviceFlags);
  const lines = builder ? [`No OpenShift cluster has the infra id ${name}. That is the name of ${builder}`] : [];
  return project.entriesOf().length > 0 ? { refusals: lines } : builder ? { notes: lines } : {};
}
