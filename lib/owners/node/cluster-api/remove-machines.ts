import type { Planner, Planning } from '../../../engine/planning.js';
import type { ProjectRun } from '../../../engine/project-run.js';
import { unless, UserError } from '../../../errors.js';
import { denied } from '../../../kubernetes/access.js';
import { leavingTo, refusalsBy, withRecords, type Builder } from '../../../kubernetes/builder.js';
import { lentAddressesIn, takesAddress } from '../../../kubernetes/capo-addresses.js';
import { machineOfDisk } from '../../../kubernetes/capo-marks.js';
import {
  accessTo,
  confirmation,
  ManagementCluster,
  newsOf,
  TYPES,
  type ApiObject,
} from '../../../kubernetes/cluster-api.js';
import { isForbidden, type Kubectl } from '../../../kubernetes/kubectl.js';
import { lowered } from '../../../kubernetes/machines.js';
import { annotated, annotation, fullName, placeKey, SEEN_IN } from '../../../kubernetes/objects.js';
import type { Owner } from '../../../plan/owner.js';
import type { NodeRemoval } from '../client.js';
import { nodes, type Instance } from '../owner.js';
import {
  DELETE_FIRST,
  findMachine,
  infrastructureOf,
  isControlPlane,
  isDeleting,
  isOnOpenStack,
  scalerOf,
  serverOf,
  whyNotLowered,
} from './machines.js';

const instanceOf = (machine: ApiObject, all: readonly ApiObject[]): Instance => ({
  part: serverOf(machine, all) ?? machine.metadata.name,
  serverId: serverOf(machine, all),
  name: machine.spec?.infrastructureRef?.name ?? machine.metadata.name,
  evidence: `Machine ${fullName(machine)} names it`,
});

function machinesBuilder(
  management: ManagementCluster,
  planned: readonly ApiObject[],
  first: readonly ApiObject[],
  terms: { project: ProjectRun; owner: Owner; force: boolean },
): Builder {
  const { project } = terms;
  const { namespace } = planned[0]!.metadata;
  const uids = new Set([...planned, ...planned.flatMap((one) => infrastructureOf(one, first))].map(uidOf));
  const isOurs = (object: ApiObject): boolean => uids.has(uidOf(object));
  const current = async (): Promise<ApiObject[]> => (await management.list(TYPES, namespace)).filter(isOurs);

  /** The set deletes the Machine itself. If we did so first, it would be replaced. */
  async function retire(uid: string): Promise<void> {
    const all = await management.list(TYPES, namespace);
    const machine = all.find((one) => uidOf(one) === uid);
    if (!machine) return;
    const objection = whyNotLowered(machine, planned, all);
    if (objection) throw new UserError(objection);
    const notes = { [SEEN_IN]: placeKey(project), [DELETE_FIRST]: 'true' };
    if (Object.entries(notes).some(([key, value]) => annotation(machine, key) !== value))
      await management.replace(annotated(machine, notes));
    const scaler = scalerOf(machine, all);
    const smaller = scaler && !isDeleting(machine) && lowered(scaler, uid);
    if (smaller) await management.replace(smaller);
    if (!scaler) await management.delete([machine]);
  }

  const records = planned.map((machine) => {
    const scaler = !isDeleting(machine) && scalerOf(machine, first);
    const reason = `${scaler ? `${scaler.kind} ${scaler.metadata.name} is lowered by one; ` : ''}Cluster API drains and deletes its Node`;
    return {
      kind: 'machine',
      id: uidOf(machine),
      name: fullName(machine),
      part: instanceOf(machine, first).part,
      reason,
    };
  });

  return {
    ...terms,
    name: 'Cluster API',
    records,
    takes: ({ marked, resource }) =>
      !!marked ||
      resource.name === `${machineOfDisk(resource)}-root` ||
      takesAddress(resource, lentAddressesIn(first), project.observer.inventory),

    async look() {
      const all = await management.list(TYPES, namespace);
      const isAsked = (machine: ApiObject): boolean => {
        const scaler = scalerOf(machine, all);
        const isRetired = isDeleting(machine) || (!!scaler && !lowered(scaler, uidOf(machine)));
        return isRetired && annotation(machine, SEEN_IN) === placeKey(project);
      };
      const objects = all.filter(isOurs);
      return newsOf(objects, objects.filter(({ kind }) => kind === 'Machine').every(isAsked));
    },

    async ask() {
      for (const machine of planned) await retire(uidOf(machine));
    },

    stopRebuilding: async () => management.delete((await current()).reverse()),

    async release() {
      const objects = await current();
      await management.delete(objects);
      await management.takeFinalizersOff(objects);
    },

    close: () => management.kubectl.close(),
  };
}

const uidOf = ({ metadata }: ApiObject): string => metadata.uid;

/** Another project's server answers 404 too, so we must know that this is the cluster's project. */
function unprovable(
  machine: ApiObject,
  all: readonly ApiObject[],
  project: ProjectRun,
  context: string,
): string | undefined {
  const { clusterName } = machine.spec ?? {};
  const ids = all.flatMap((one) =>
    one.kind === 'Machine' && one.spec?.clusterName === clusterName ? (serverOf(one, all) ?? []) : [],
  );
  const isProven =
    annotation(machine, SEEN_IN) === placeKey(project) ||
    project.ownResources().some(({ kind, id }) => kind === 'server' && ids.includes(id));
  const { session } = project.cloud;
  return isProven
    ? undefined
    : `Project ${session.project.name}, region ${session.region}, shows no server of cluster ${clusterName}. Are these the cluster's credentials? If they are, confirm it first: ${confirmation(machine, project, context)}`;
}

async function machinesNamed(management: ManagementCluster, names: string[]): Promise<ApiObject[]> {
  const listed = (await unless(isForbidden, management.list(['Machine']))) ?? [];
  // OpenShift mirrors its own Machines as paused ones.
  const machines = listed.filter((one) => isOnOpenStack(one) && one.metadata.namespace !== 'openshift-cluster-api');
  if (names.length === 0) return machines.filter(isDeleting);
  const found = names.map((name) => findMachine(name, machines));
  const other = names.find((_, at) => !found[at]);
  if (other !== undefined && found.some(Boolean))
    throw new UserError(`"${other}" is no Cluster API Machine, as the other names are. Remove it in a run of its own.`);
  return [...new Set(found.filter((one) => one !== undefined))];
}

/** `remove-node` for the Machines of a management cluster. Nothing if the names are not those of such Machines. */
export async function planForClusterApi(
  planning: Planning,
  kubectl: Kubectl,
  { names, force, controlPlane }: NodeRemoval,
): Promise<Awaited<ReturnType<Planner<Builder>>> | undefined> {
  const management = await ManagementCluster.find(kubectl);
  const named = management ? await machinesNamed(management, names) : [];
  if (!management || named.length === 0) return undefined;
  const { namespace } = named[0]!.metadata;
  if (named.some(({ metadata }) => metadata.namespace !== namespace))
    throw new UserError('These Machines are in several namespaces. Name those of one at a time.');

  const all = await management.list(TYPES, namespace);
  const id = names.length > 0 ? [...names].sort().join(',') : 'stuck';
  const project = await planning.project(await planning.userCloud(), nodes(id, []));
  const isRunning = (one: ApiObject): boolean => !!project.observer.inventory.get('server', serverOf(one, all));
  const machines = named.filter((one) => names.length > 0 || !isRunning(one));
  if (machines.length === 0) return undefined;
  const instances = machines.map((machine) => instanceOf(machine, all));
  const owner = nodes(id, instances);
  await project.previewFor(leavingTo('Cluster API', owner, () => true));
  const builder = machinesBuilder(management, machines, all, { project, owner, force });

  const changed = machines.flatMap((one) => [one, ...(force ? infrastructureOf(one, all) : [])]);
  const lacking = await denied(kubectl, [
    ...changed.flatMap(({ kind }) => accessTo(kind, namespace, 'update', 'delete')),
    ...machines.flatMap((one) => scalerOf(one, all) ?? []).flatMap(({ kind }) => accessTo(kind, namespace, 'update')),
  ]);
  const masters = machines.filter(isControlPlane).map(fullName);
  const flags = [...(force ? ['--force'] : []), ...(controlPlane ? ['--control-plane'] : [])];
  return {
    target: { type: 'node', id, name: machines.map(({ metadata }) => metadata.name).join(', ') },
    projects: [project],
    client: builder,
    refusals: [
      ...masters.flatMap((name) =>
        controlPlane ? [] : `${name} is a control-plane node. To remove it, give --control-plane.`,
      ),
      ...machines.flatMap(
        (one) => unprovable(one, all, project, kubectl.place.context) ?? whyNotLowered(one, machines, all) ?? [],
      ),
      ...refusalsBy(builder),
      ...(lacking.length > 0 ? [`Context ${kubectl.place.context} is forbidden (403) to ${lacking.join('; ')}.`] : []),
    ],
    notes: [
      ...masters.map((name) => `The control plane is not made smaller, so it will replace ${name}.`),
      ...(force ? ['If Cluster API cannot finish, the Node stays in the workload cluster. Delete it there.'] : []),
    ],
    resume: [planning.resume(project, ['remove-node', ...instances.map(({ part }) => part), ...flags])],
    amend: (report) => ({ ...withRecords(report, builder), kubernetes: kubectl.place }),
  };
}
