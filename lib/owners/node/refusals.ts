import type { ProjectRun } from '../../engine/project-run.js';
import { denied, type Access } from '../../kubernetes/access.js';
import type { Kubectl } from '../../kubernetes/kubectl.js';
import { DELETE_FIRST, setOf } from '../../kubernetes/machines.js';
import {
  annotation,
  fullName,
  isConsumedBy,
  placeKey,
  SEEN_IN,
  serverIdOf,
  type Machine,
} from '../../kubernetes/objects.js';
import { stampedParts } from './owner.js';
import { NODES_MACHINE, type ClusterObjects, type Target } from './targets.js';

/** Another project's server answers 404 too, so we must know that this is the cluster's project. */
export function unprovable(target: Target, cluster: ClusterObjects, project: ProjectRun): string | undefined {
  const { node, machine, server, serverId, name } = target;
  if (server || target.bareMetal || !(node ?? machine)) return undefined;
  if (!serverId && !machine)
    return `Node ${name} has no providerID and no server of its name, so nothing can prove that its instance no longer exists.`;
  const { inventory } = project.observer;
  const proof =
    [node, machine].some((object) => annotation(object, SEEN_IN) === placeKey(project)) ||
    [...cluster.nodes, ...cluster.machines].some(
      (other) => inventory.get('server', serverIdOf(other))?.projectId === project.cloud.projectId,
    ) ||
    [...inventory.everything()].some((resource) => stampedParts(resource).includes(serverId ?? ''));
  const { session } = project.cloud;
  return proof
    ? undefined
    : `Project ${session.project.name}, region ${session.region}, shows neither the server of ${name} nor any other of this cluster's. Are these the cluster's credentials?`;
}

/** An API server that is starting answers 404 for a whole type, which says nothing of the objects. */
export function unserved({ name, node, bareMetal }: Target, cluster: ClusterObjects): string | undefined {
  const needed = [...(bareMetal ? ['BareMetalHosts'] : []), ...(annotation(node, NODES_MACHINE) ? ['Machines'] : [])];
  const type = needed.find((one) => cluster.unserved.includes(one));
  return type && `The cluster does not serve ${type} now, though ${name} refers to one. Try again when it does.`;
}

const deletionMarkOn = (machine: Machine): string | undefined => DELETE_FIRST.find((key) => annotation(machine, key));

/** Lowering a set removes whichever Machines are marked to go first. */
export function rivalForDeletion({ machine }: Target, targets: Target[], cluster: ClusterObjects): string | undefined {
  const set = machine && !machine.metadata.deletionTimestamp ? setOf(machine) : undefined;
  const rival = cluster.machines.find(
    (other) =>
      set &&
      setOf(other)?.uid === set.uid &&
      !other.metadata.deletionTimestamp &&
      deletionMarkOn(other) &&
      !targets.some((one) => one.machine === other),
  );
  return (
    rival &&
    `Machine ${fullName(rival)} has the annotation ${deletionMarkOn(rival)}, so lowering MachineSet ${set!.name} could remove it too.`
  );
}

function accessFor({ node, machine, host }: Target, force: boolean): Access[] {
  const group = 'machine.openshift.io';
  const namespace = machine?.metadata.namespace;
  const needs: Access[] = [];
  if (node) needs.push(...['get', 'update', 'delete'].map((verb) => ({ verb, resource: 'nodes' })));
  if (node && !force)
    needs.push({ verb: 'list', resource: 'pods' }, { verb: 'create', resource: 'pods', subresource: 'eviction' });
  if (machine)
    needs.push(...['get', 'update', 'delete'].map((verb) => ({ verb, group, resource: 'machines', namespace })));
  if (machine && setOf(machine) && !machine.metadata.deletionTimestamp)
    needs.push(...['get', 'update'].map((verb) => ({ verb, group, resource: 'machinesets', namespace })));
  if (host && isConsumedBy(host, machine))
    needs.push({ verb: 'update', group: 'metal3.io', resource: 'baremetalhosts', namespace: host.metadata.namespace });
  return needs;
}

export async function forbidden(kubectl: Kubectl, targets: Target[], force: boolean): Promise<string[]> {
  const lacking = await denied(
    kubectl,
    targets.flatMap((target) => accessFor(target, force)),
  );
  return lacking.length > 0 ? [`Context ${kubectl.place.context} is forbidden (403) to ${lacking.join('; ')}.`] : [];
}
