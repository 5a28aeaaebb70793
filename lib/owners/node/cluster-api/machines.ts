// A Cluster API Machine, with what makes it and what it has made.
import { UserError } from '../../../errors.js';
import { CLUSTER_LABEL, isPaused, type ApiObject, type Type } from '../../../kubernetes/cluster-api.js';
import { lowered } from '../../../kubernetes/machines.js';
import { annotation, fullName, serverIdOf } from '../../../kubernetes/objects.js';

export const DELETE_FIRST = 'cluster.x-k8s.io/delete-machine';

export const isDeleting = ({ metadata }: ApiObject): boolean => !!metadata.deletionTimestamp;

function ownerOf(object: ApiObject | undefined, type: Type, all: readonly ApiObject[]): ApiObject | undefined {
  const uids = object?.metadata.ownerReferences?.map(({ uid }) => uid) ?? [];
  return all.find(({ kind, metadata }) => kind === type && uids.includes(metadata.uid));
}

/** What would replace the Machine, unless it is lowered. */
export function scalerOf(machine: ApiObject, all: readonly ApiObject[]): ApiObject | undefined {
  const set = ownerOf(machine, 'MachineSet', all);
  return ownerOf(set, 'MachineDeployment', all) ?? set;
}

/** Its OpenStackServer and OpenStackMachine, which share a name. */
export const infrastructureOf = ({ spec, metadata }: ApiObject, all: readonly ApiObject[]): ApiObject[] =>
  all.filter(
    (one) =>
      /^OpenStack(Server|Machine)$/.test(one.kind) &&
      one.metadata.name === spec?.infrastructureRef?.name &&
      one.metadata.namespace === metadata.namespace,
  );

/** A Machine has its providerID only once its server is running. */
export const serverOf = (machine: ApiObject, all: readonly ApiObject[]): string | undefined =>
  serverIdOf(machine) ?? infrastructureOf(machine, all).find(({ status }) => status?.instanceID)?.status!.instanceID;

export const isOnOpenStack = ({ spec }: ApiObject): boolean => spec?.infrastructureRef?.kind === 'OpenStackMachine';

export function findMachine(name: string, machines: readonly ApiObject[]): ApiObject | undefined {
  const found = machines.filter((one) =>
    [one.metadata.name, fullName(one), serverIdOf(one), one.status?.nodeRef?.name].includes(name),
  );
  if (found.length > 1)
    throw new UserError(`"${name}" could be Machine ${found.map(fullName).join(' or ')}, so nothing was changed.`);
  return found[0];
}

export const isControlPlane = ({ metadata }: ApiObject): boolean =>
  Object.hasOwn(metadata.labels ?? {}, 'cluster.x-k8s.io/control-plane');

/** Why lowering its MachineSet or MachineDeployment would not remove this very Machine, or not for long. */
export function whyNotLowered(machine: ApiObject, asked: readonly ApiObject[], all: readonly ApiObject[]) {
  const { namespace, labels, uid } = machine.metadata;
  const scaler = scalerOf(machine, all);
  const cluster = all.find(
    ({ kind, metadata }) =>
      kind === 'Cluster' && metadata.namespace === namespace && metadata.name === labels?.[CLUSTER_LABEL],
  );
  const paused = [cluster, scaler, machine].find((one) => one && isPaused(one));
  if (paused) return `${paused.kind} ${fullName(paused)} is paused. Unpause it first.`;
  if (!scaler || isDeleting(machine) || !lowered(scaler, uid)) return undefined;

  const subject = `${scaler.kind} ${fullName(scaler)}`;
  const topology = cluster?.spec?.topology?.workers?.machineDeployments?.find(
    ({ name }) => name === scaler.metadata.labels?.['topology.cluster.x-k8s.io/deployment-name'],
  );
  if (topology?.replicas !== undefined)
    return `The topology of Cluster ${fullName(cluster!)} sets the replicas of ${subject}, and would raise them again. Annotate the Machine with ${DELETE_FIRST}, and lower them there.`;
  const siblings = all.filter((one) => one.kind === 'Machine' && scalerOf(one, all) === scaler);
  if (new Set(siblings.map((one) => ownerOf(one, 'MachineSet', all))).size > 1)
    return `${subject} is in the middle of a rollout, so lowering it could remove another Machine.`;
  const rival = siblings.find(
    (one) =>
      !asked.some(({ metadata }) => metadata.uid === one.metadata.uid) &&
      (isDeleting(one) || annotation(one, DELETE_FIRST) !== undefined),
  );
  return (
    rival &&
    `Machine ${fullName(rival)} is marked to be deleted first, so lowering ${subject} would remove that instead.`
  );
}
