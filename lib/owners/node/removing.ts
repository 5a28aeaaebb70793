// The steps that release a host, and then, only with proof that the instance has gone, remove the Node and the Machine.
import { confirmServerGone } from '../../kinds/answers.js';
import {
  annotation,
  fullName,
  hostPath,
  isConsumedBy,
  isDeprovisioned,
  isReady,
  MACHINE_FINALIZER,
  machinePath,
  nodePath,
  readiness,
  SEEN_IN,
  withoutFinalizer,
  type Node,
} from '../../kubernetes/objects.js';
import { isOutstanding } from '../../plan/holders.js';
import type { NodeStep, NodeWait, TrackedNode } from './client.js';
import { belongsTo } from './targets.js';

const LEGACY_NODE_FINALIZER = 'metal3.io/capbm';

const asked = (what: string, on: NodeWait['on'] = 'deletion'): NodeWait => ({
  on,
  why: `asked to ${what}`,
  cause: 'deleting',
});

const waitForFinalizers = (kind: string, finalizers: string[]): NodeWait => ({
  on: 'deletion',
  why: `its ${kind} waits for the finalizer ${finalizers.join(', ')}`,
  cause: 'in-use',
});

/** It writes nothing. */
export const check: NodeStep = async (tracked, cluster) => {
  const { target, withheld } = tracked;
  if (!withheld && cluster.project?.observer.inventory.get('server', target.serverId)) {
    const why = target.instance?.heat ? 'it stays until Heat has removed its server' : 'its server still exists';
    return { on: 'server', why };
  }
  const { node, machine, holdsHost, successor } = (tracked.current = await cluster.read(target));
  const latecomer = await cluster.findLatecomer(tracked);
  if (latecomer) return latecomer;
  if (!node && !machine && !holdsHost && !successor) return 'gone';
  return withheld && { on: 'nothing', why: withheld.why };
};

export const verify: NodeStep = async (tracked, cluster) =>
  (await check(tracked, cluster)) ?? { on: 'deletion', why: 'it is still there', cause: 'deleting' };

/** Does what the Machine API would: the operator sees the empty spec and deprovisions. The host object stays. */
export const releaseHost: NodeStep = async ({ target, current: { host, holdsHost } }, { kubectl }) => {
  if (!target.bareMetal || !host || (!holdsHost && host.spec?.consumerRef)) return undefined;
  const state = `host ${fullName(host)} is ${host.status?.provisioning?.state || 'in no known state'}`;
  if (!holdsHost)
    return isDeprovisioned(host) ? undefined : { on: 'host', why: `${state}, and no Machine has it`, cause: 'in-use' };
  const without = (...keys: string[]) =>
    Object.fromEntries(Object.entries(host.spec!).filter(([key]) => !keys.includes(key)));
  const emptied = { ...without('image', 'customDeploy', 'userData'), online: false };
  if (Object.keys(emptied).length < Object.keys(host.spec!).length || host.spec!.online || host.spec!.image) {
    await kubectl.replace(hostPath(host.metadata), { ...host, spec: emptied });
    return asked('deprovision its host', 'host');
  }
  const idle = ['paused', 'detached'].find((key) => annotation(host, `baremetalhost.metal3.io/${key}`) !== undefined);
  if (!isDeprovisioned(host))
    return idle
      ? { on: 'host', why: `${state} and ${idle}, so its operator does nothing`, cause: 'in-use' }
      : { on: 'host', why: state, cause: 'deleting' };
  await kubectl.replace(hostPath(host.metadata), { ...host, spec: without('consumerRef') });
  return asked('release its host', 'host');
};

/** The planning has made sure that a 404 in this project counts. */
export const proveGone: NodeStep = async (tracked, { project }) => {
  const { target, current, goneAt } = tracked;
  if (target.serverId && goneAt === undefined) await confirmServerGone(project!.cloud, target.serverId);
  tracked.goneAt ??= Date.now();
  const name = current.successor?.metadata.name;
  return name ? { on: 'nothing', why: `a new Node ${name} has registered, so something is still running` } : undefined;
};

/** A Node stays Ready for a while after we have taken its instance. That is not the same as Ready again. */
function isAlive({ target, goneAt }: TrackedNode, node: Node): boolean {
  if (!isReady(node)) return false;
  const hadHost = !!target.host && isConsumedBy(target.host, target.machine) && !isDeprovisioned(target.host);
  const weTookIt = !!target.server || hadHost || annotation(node, SEEN_IN) !== undefined;
  const heartbeat = Date.parse(readiness(node)?.lastHeartbeatTime ?? '');
  return !weTookIt || !isReady(target.node) || heartbeat > goneAt!;
}

export const deleteNode: NodeStep = async (tracked, { kubectl }) => {
  const { node, machine } = tracked.current;
  if (!node) return undefined;
  if ((machine && !belongsTo(node, machine)) || node.spec?.providerID !== tracked.target.node!.spec?.providerID)
    return { on: 'nothing', why: 'its Node now belongs to something else' };
  if (isAlive(tracked, node))
    return {
      on: 'nothing',
      why: 'its Node is Ready, though the instance no longer exists, so something is still running',
    };
  const { deletionTimestamp, finalizers = [], uid } = node.metadata;
  if (!deletionTimestamp) return kubectl.delete(nodePath(node.metadata), uid).then(() => asked('delete the Node'));
  if (!finalizers.includes(LEGACY_NODE_FINALIZER)) return waitForFinalizers('Node', finalizers);
  await kubectl.replace(nodePath(node.metadata), withoutFinalizer(node, LEGACY_NODE_FINALIZER));
  return asked("remove the Node's legacy finalizer");
};

export const deleteMachine: NodeStep = async ({ target: { instance }, current: { machine } }, { kubectl, project }) => {
  if (!machine) return undefined;
  if (instance && project?.entriesOf(instance.part).some(isOutstanding))
    return { on: 'server', why: 'a later run needs it to find what is left on the cloud, so it is deleted last' };
  const { deletionTimestamp, finalizers = [], uid } = machine.metadata;
  const path = machinePath(machine.metadata);
  if (!deletionTimestamp) return kubectl.delete(path, uid).then(() => asked('delete the Machine'));
  if (!finalizers.includes(MACHINE_FINALIZER)) return waitForFinalizers('Machine', finalizers);
  await kubectl.replace(path, withoutFinalizer(machine, MACHINE_FINALIZER));
  return asked("remove the Machine's finalizer");
};
