import type { Kubectl } from './kubectl.js';
import {
  annotated,
  annotation,
  MACHINE_FINALIZER,
  machinePath,
  machineSetPath,
  type KubeObject,
  type Machine,
  type MachineSet,
} from './objects.js';

/** An older Machine API knows only the second, and a newer one honours both. */
export const DELETE_FIRST = ['machine.openshift.io/delete-machine', 'machine.openshift.io/cluster-api-delete-machine'];
/** The uids of the Machines that we have lowered a set for. It is written with the count, so each counts once. */
const LOWERED_FOR = 'unmoor.io/lowered-for';
const REMEMBERED = 100;

/** The set with one replica fewer, unless it has been lowered for this Machine already. */
export function lowered<Set extends KubeObject & { spec?: { replicas?: number } }>(
  set: Set,
  uid: string,
): Set | undefined {
  const uids = annotation(set, LOWERED_FOR)?.split(',') ?? [];
  const { replicas = 1 } = set.spec ?? {};
  if (uids.includes(uid) || replicas <= 0) return undefined;
  const marked = annotated(set, { [LOWERED_FOR]: [...uids, uid].slice(-REMEMBERED).join(',') });
  return { ...marked, spec: { ...set.spec, replicas: replicas - 1 } };
}

export const setOf = ({ metadata }: Machine) => metadata.ownerReferences?.find(({ kind }) => kind === 'MachineSet');

/** Lowers the Machine's set, so that this Machine is not replaced, and starts its deletion. */
export async function retire(kubectl: Kubectl, machine: Machine): Promise<void> {
  const { namespace, uid, deletionTimestamp, finalizers = [] } = machine.metadata;
  // Whoever deleted it has dealt with its set.
  if (deletionTimestamp) return;
  const owner = setOf(machine);
  const path = owner && machineSetPath({ name: owner.name, namespace });
  const set = path === undefined ? undefined : await kubectl.get<MachineSet>(path);
  const smaller = set && set.metadata.uid === owner?.uid && lowered(set, uid);
  if (path && smaller) {
    // Without this the set's controller would choose a Machine of its own.
    const missing = DELETE_FIRST.filter((key) => !annotation(machine, key)).map((key) => [key, 'true'] as const);
    if (missing.length > 0)
      await kubectl.replace(machinePath(machine.metadata), annotated(machine, Object.fromEntries(missing)));
    await kubectl.replace(path, smaller);
  }
  // With no finalizer it would vanish at once, and with it the link to its instance.
  if (finalizers.includes(MACHINE_FINALIZER)) await kubectl.delete(machinePath(machine.metadata), uid);
}
