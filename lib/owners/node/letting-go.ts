// The steps that have the cluster let go of a node: cordon, drain, lower the set, and give its controllers their turn.
import type { ProjectRun } from '../../engine/project-run.js';
import { describe } from '../../kinds/resources.js';
import { drain, type Blocker } from '../../kubernetes/drain.js';
import { retire } from '../../kubernetes/machines.js';
import {
  annotated,
  annotation,
  isDeprovisioned,
  isReady,
  MACHINE_FINALIZER,
  machinePath,
  nodePath,
  placeKey,
  SEEN_IN,
  SERVER_ID,
  SERVER_VOLUMES,
  type Hook,
  type Machine,
  type Node,
} from '../../kubernetes/objects.js';
import { wouldTake } from '../../engine/collateral-deletions.js';
import type { NodeStep, NodeWait } from './client.js';
import type { Target } from './targets.js';

/** The Machine API looks again every 30 s. */
const GRACE_MS = 40_000;

const hookBlockers = (hooks: Hook[] = [], stage: string): Blocker[] =>
  hooks.map(({ name, owner }) => ({
    kind: 'lifecycle-hook',
    id: `${stage}, of ${owner ?? 'no owner'}`,
    name,
    how: 'held by',
  }));

const blockedBy = (blockers: Blocker[]): NodeWait => {
  const first = blockers.find(({ by }) => by?.length) ?? blockers[0]!;
  const why = [first, ...(first.by ?? [])].map((one) => `${one.how} ${describe(one)}`).join(', ');
  return {
    on: first.kind !== 'pod' ? 'hooks' : first.by?.length ? 'budget' : 'pods',
    cause: first.kind === 'pod' && !first.by?.length ? 'deleting' : 'in-use',
    why,
    blockers,
    // A pod that is pinned to the node comes back under a new name, and that is no progress.
    sign: `${blockers.length} ${first.kind === 'pod' ? 'pods' : why}`,
  };
};

/** The annotations that an object still lacks, and without which a later run would not know what its server was. */
function notesFor({ server, machine, instance }: Target, object: Node | Machine, project: ProjectRun | undefined) {
  if (!server || !project) return undefined;
  const volumes = object.metadata.uid === machine?.metadata.uid && instance?.volumeIds?.join();
  const notes: Record<string, string> = {
    [SEEN_IN]: placeKey(project),
    ...(!object.spec?.providerID && { [SERVER_ID]: server.id }),
    ...(volumes && { [SERVER_VOLUMES]: volumes }),
  };
  return Object.entries(notes).some(([key, value]) => annotation(object, key) !== value) ? notes : undefined;
}

/** A Node whose instance has gone runs nothing, and one that is Ready all the same is not ours to touch. */
const isRunning = ({ bareMetal, host, machine, server }: Target): boolean =>
  bareMetal ? !!host && !isDeprovisioned(host) && host.spec?.consumerRef?.name === machine?.metadata.name : !!server;

const isToBeDrained = (machine: Machine | undefined, force: boolean): boolean =>
  !force && annotation(machine, 'machine.openshift.io/exclude-node-draining') === undefined;

const preDrainHooks = (machine: Machine | undefined, force: boolean): Blocker[] =>
  isToBeDrained(machine, force) ? hookBlockers(machine?.spec?.lifecycleHooks?.preDrain, 'preDrain') : [];

const waitForStamps = (what: string): NodeWait => ({
  on: 'protection',
  cause: 'deleting',
  why: `waits for stamps: ${what}`,
  sign: 'stamping',
});

/** What is still unstamped, or cannot be seen to be stamped. */
export function unsecuredIn(project: ProjectRun): NodeWait | undefined {
  const { listFailures } = project.observer.inventory;
  const unlisted = (['server', 'port', 'trunk'] as const).flatMap((kind) => listFailures.get(kind)?.reason ?? []);
  const [first] = project.mustStop ? ['the run is stopping'] : [...project.unsecured(), ...unlisted];
  return first === undefined ? undefined : waitForStamps(first);
}

export const read: NodeStep = async (tracked, cluster) => {
  const { node, machine } = (tracked.current = await cluster.read(tracked.target));
  const isStray = !isRunning(tracked.target) && isReady(node) && !annotation(node, SEEN_IN);
  // Its Machine's controller would delete the Node that we mean to leave.
  return isStray && machine && !machine.metadata.deletionTimestamp
    ? { on: 'nothing', why: 'is Ready, though its instance no longer exists, so something is still running' }
    : undefined;
};

export const annotate: NodeStep = async ({ target, current }, { kubectl, project, force }) => {
  const { machine } = current;
  const notes = machine && notesFor(target, machine, project);
  if (notes) current.machine = await kubectl.replace(machinePath(machine.metadata), annotated(machine, notes));
  return preDrainHooks(current.machine, force).length > 0 ? 'has-pre-drain-hooks' : undefined;
};

export const cordon: NodeStep = async ({ target, current }, { kubectl, project }) => {
  const { node } = current;
  const notes = node && notesFor(target, node, project);
  if (!node || !isRunning(target) || (node.spec?.unschedulable && !notes)) return undefined;
  const cordoned = { ...annotated(node, notes ?? {}), spec: { ...node.spec, unschedulable: true } };
  current.node = await kubectl.replace(nodePath(node.metadata), cordoned);
  return undefined;
};

export const evict: NodeStep = async ({ target, current: { node, machine } }, { kubectl, force }) => {
  const pods = node && isRunning(target) && isToBeDrained(machine, force) ? await drain(kubectl, node) : [];
  return pods.length > 0 ? blockedBy(pods) : undefined;
};

export const retireMachine: NodeStep = (tracked, cluster) =>
  cluster.oneAtATime(async () => {
    const { target, current } = tracked;
    const { kubectl, project, force } = cluster;
    const { machine } = current;
    if (!machine) return undefined;
    if (project && !machine.metadata.deletionTimestamp) {
      if (target.server && !project.isCurrent) return waitForStamps('the listings of the cloud are out of date');
      const [objection] = wouldTake([project], (part) => part === target.instance?.part);
      if (objection)
        return { on: 'protection', cause: 'in-use', why: `stays, since the cluster would delete ${objection}` };
    }
    await retire(kubectl, machine);

    const hooks = [
      preDrainHooks(machine, force),
      hookBlockers(machine.spec?.lifecycleHooks?.preTerminate, 'preTerminate'),
    ];
    const blockers = !force && hooks.find(({ length }) => length > 0);
    if (blockers) return blockedBy(blockers);
    const began = Date.parse(target.machine!.metadata.deletionTimestamp ?? '');
    const graceMs = GRACE_MS - (began ? Math.max(0, Date.now() - began) : 0);
    if (force || graceMs <= 0 || !machine.metadata.finalizers?.includes(MACHINE_FINALIZER)) return undefined;
    const sign = JSON.stringify([
      machine.status?.phase,
      machine.status?.conditions?.map(({ type, status }) => type + status),
      !current.node,
      current.host?.status?.provisioning?.state,
    ]);
    return {
      on: 'machine-api',
      cause: 'deleting',
      why: "the cluster's own controllers are given time to delete it",
      graceMs,
      sign,
    };
  });
