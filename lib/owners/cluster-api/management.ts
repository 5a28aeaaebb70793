// One Cluster in its management cluster.
import type { ProjectRun } from '../../engine/project-run.js';
import { unless, UserError } from '../../errors.js';
import { portsByNetwork } from '../../kinds/relations.js';
import { describe, type Resource } from '../../kinds/resources.js';
import { JANITOR_KEEP } from '../../kinds/stamps.js';
import { denied } from '../../kubernetes/access.js';
import type { Builder } from '../../kubernetes/builder.js';
import { lentAddressesIn, takesAddress } from '../../kubernetes/capo-addresses.js';
import { handleOf, handleOn, machineOfDisk, spelt, type ClusterName } from '../../kubernetes/capo-marks.js';
import {
  accessTo,
  CLUSTER_LABEL,
  confirmation,
  isPaused,
  JANITOR,
  newsOf,
  TYPES,
  type ApiObject,
  type ManagementCluster,
} from '../../kubernetes/cluster-api.js';
import { isForbidden } from '../../kubernetes/kubectl.js';
import { providerNameOf } from '../../kubernetes/marks.js';
import { annotated, annotation, LISTS, placeKey, SEEN_IN, serverIdOf, type Node } from '../../kubernetes/objects.js';
import type { Owner } from '../../plan/owner.js';
import type { Entry } from '../../plan/plan.js';

const WOKEN_AT = 'unmoor.io/woken-at';

const ofType = (objects: readonly ApiObject[], type: ApiObject['kind']) => objects.find(({ kind }) => kind === type);

/** The Cluster, and all that is labelled for it. */
export async function objectsOf(management: ManagementCluster, { namespace, name }: ClusterName): Promise<ApiObject[]> {
  const all = await management.list(TYPES, namespace);
  const cluster = all.find(({ kind, metadata }) => kind === 'Cluster' && metadata.name === name);
  const { kind: type = 'OpenStackCluster', name: infrastructure } = cluster?.spec?.infrastructureRef ?? {};
  if (type !== 'OpenStackCluster')
    throw new UserError(`Cluster ${namespace}/${name} is not on OpenStack: its infrastructure is a ${type}.`);
  return all.filter(({ kind, metadata }) =>
    kind === 'Cluster'
      ? metadata.name === name
      : metadata.labels?.[CLUSTER_LABEL] === name || (kind === type && metadata.name === infrastructure),
  );
}

export const serverIdsIn = (objects: readonly ApiObject[]): string[] =>
  objects.flatMap((object) => object.status?.instanceID ?? (object.spec?.providerID && serverIdOf(object)) ?? []);

/** Another project's listing would be a proof of nothing, and marks here could be another management cluster's. */
function wrongProject(objects: readonly ApiObject[], project: ProjectRun, context: string): string | undefined {
  if (objects.some((object) => annotation(object, SEEN_IN) === placeKey(project))) return undefined;
  const { network, workerSecurityGroup, controlPlaneSecurityGroup } = ofType(objects, 'OpenStackCluster')?.status ?? {};
  const ids = [network, workerSecurityGroup, controlPlaneSecurityGroup].flatMap((one) => one?.id ?? []);
  const known = new Set([...ids, ...serverIdsIn(objects)]);
  const marked = project.entriesOf().filter(({ resource }) => handleOn(resource) || known.has(resource.id));
  if (marked.some(({ resource }) => known.has(resource.id)) || known.size + marked.length === 0) return undefined;
  const { session } = project.cloud;
  return `Project ${session.project.name}, region ${session.region}, has none of the servers, networks and security groups that this Cluster names. Are these the cluster's credentials?${marked.length === 0 ? ` If they are, and all of that has been deleted, confirm it first: ${confirmation(objects.at(-1)!, project, context)}` : ''}`;
}

async function namesakeOf(management: ManagementCluster, cluster: ClusterName): Promise<string | undefined> {
  const other = ((await unless(isForbidden, management.list(['Cluster']))) ?? [])
    .map(({ metadata: { namespace = '', name } }) => ({ namespace, name }))
    .find((one) => handleOf(one) === handleOf(cluster) && one.name !== cluster.name);
  return (
    other &&
    `Clusters ${spelt(cluster)} and ${spelt(other)} write the same marks, so neither can be removed without the risk of harming the other.`
  );
}

async function ownHost({ kubectl }: ManagementCluster, project: ProjectRun): Promise<string | undefined> {
  const nodes = (await unless(isForbidden, kubectl.list<Node>(LISTS.nodes))) ?? [];
  const host = nodes.map((node) => project.plan.entries.get(`server/${serverIdOf(node)}`)).find(Boolean);
  return (
    host &&
    `The management cluster itself runs on ${describe(host.resource)}, so it could not finish. Leave out --kubeconfig and --context.`
  );
}

export async function managementRefusals(
  management: ManagementCluster,
  cluster: ClusterName,
  objects: readonly ApiObject[],
  project: ProjectRun,
  force: boolean,
): Promise<string[]> {
  const changed = objects.filter(({ kind }) => force || kind === 'Cluster');
  const needs = changed.flatMap(({ kind }) => accessTo(kind, cluster.namespace, 'update', 'delete'));
  const lacking = await denied(management.kubectl, needs);
  const paused = objects.find((one) => one.kind.endsWith('Cluster') && isPaused(one));
  return [
    await namesakeOf(management, cluster),
    objects.length > 0 && wrongProject(objects, project, management.kubectl.place.context),
    await ownHost(management, project),
    paused &&
      `${paused.kind} ${paused.metadata.name} is paused, as it is while clusterctl moves it to another management cluster. Unpause it first.`,
    lacking.length > 0 && `Context ${management.kubectl.place.context} is forbidden (403) to ${lacking.join('; ')}.`,
  ].filter((refusal) => typeof refusal === 'string');
}

/** Whether Cluster API made it, and not the cluster itself. */
export const isBuiltByClusterApi = (resource: Resource): boolean => providerNameOf(resource) === undefined;

export function managedCluster(
  management: ManagementCluster,
  cluster: ClusterName,
  planned: readonly ApiObject[],
  terms: { project: ProjectRun; owner: Owner; force: boolean },
): Builder {
  const { project } = terms;
  const last = planned.at(-1)!;
  const infrastructure = ofType(planned, 'OpenStackCluster');
  const hasJanitor = !!infrastructure?.metadata.finalizers?.includes(JANITOR);
  const lent = lentAddressesIn(planned);

  async function current(): Promise<ApiObject[]> {
    const objects = await objectsOf(management, cluster);
    const uid = ofType(objects, 'Cluster')?.metadata.uid;
    if (uid && uid !== ofType(planned, 'Cluster')?.metadata.uid)
      throw new UserError(`a new Cluster ${spelt(cluster)} has been made, and has the same marks`);
    return objects;
  }

  function takes({ resource, marked, action }: Entry): boolean {
    if (action === 'unbind' || lent.includes(resource.name))
      return takesAddress(resource, lent, project.observer.inventory);
    if (!isBuiltByClusterApi(resource)) return hasJanitor && isJanitors(resource);
    return !!marked || !!machineOfDisk(resource);
  }

  function isJanitors(resource: Resource): boolean {
    const isData = resource.kind === 'volume' || resource.kind === 'snapshot';
    const keepsData =
      annotation(infrastructure, `${JANITOR}/volumes-policy`) === 'keep' || resource.metadata[JANITOR_KEEP] === 'true';
    const kinds = ['load-balancer', 'floating-ip', 'security-group'];
    return providerNameOf(resource) === cluster.name && (isData ? !keepsData : kinds.includes(resource.kind));
  }

  /** It clears its own network of every port whose name begins like the cluster's. The janitor goes by name alone. */
  function takesForeign(): Resource[] {
    const { view } = project.plan;
    const networkId = infrastructure?.spec?.managedSubnets?.length ? infrastructure.status?.network?.id : undefined;
    const ports = view.inventory
      .where(portsByNetwork, networkId ?? '')
      .filter((port) => view.actionOn(port) !== 'delete' && !view.isMarked(port))
      .filter(({ name }) => name.startsWith(cluster.name) || name.startsWith(handleOf(cluster)));
    return [
      ...ports,
      ...(hasJanitor ? project.ownResources().filter((one) => !view.actionOn(one) && isJanitors(one)) : []),
    ];
  }

  const reason = `its controllers delete what they built${terms.force ? '; if they cannot, their finalizers come off last of all' : ''}`;
  return {
    ...terms,
    name: 'Cluster API',
    records: [{ kind: 'cluster', id: last.metadata.uid, name: spelt(cluster), part: terms.owner.id, reason }],
    takes,
    takesForeign,

    async look() {
      const objects = await current();
      const { metadata } = ofType(objects, 'Cluster') ?? {};
      const isNoted = annotation(objects.at(-1), SEEN_IN) === placeKey(project);
      return newsOf(objects, isNoted && (!metadata || !!metadata.deletionTimestamp));
    },

    async ask() {
      const top = (await current()).at(-1);
      if (!top) return;
      // Once the cloud is clean, only this shows a later run that it is looking at the right project.
      if (annotation(top, SEEN_IN) !== placeKey(project))
        await management.replace(annotated(top, { [SEEN_IN]: placeKey(project) }));
      if (top.kind === 'Cluster') await management.delete([top]);
    },

    // After each failure its controller waits twice as long, up to a quarter of an hour. Any change ends the wait.
    async wake() {
      const objects = await current();
      const waiting = ofType(objects, 'OpenStackCluster');
      if (waiting?.metadata.deletionTimestamp && !ofType(objects, 'Machine'))
        await management.replace(annotated(waiting, { [WOKEN_AT]: new Date().toISOString() }));
    },

    // A controller builds nothing for an object that is being deleted. Those that make others come first.
    stopRebuilding: async () => management.delete((await current()).reverse()),

    async release() {
      const objects = await current();
      await management.delete(objects);
      await management.takeFinalizersOff(objects);
    },

    close: () => management.kubectl.close(),
  };
}
