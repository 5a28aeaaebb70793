import type { ProjectRun } from '../../engine/project-run.js';
import type { Cause } from '../../engine/round-result.js';
import { messageOf } from '../../errors.js';
import type { Blocker } from '../../kubernetes/drain.js';
import { KubeError, type KubeChoice, type Kubectl } from '../../kubernetes/kubectl.js';
import type { CurrentObjects } from './current-objects.js';
import type { Target } from './targets.js';

export interface NodeRemoval extends Pick<KubeChoice, 'kubeconfig' | 'context'> {
  /** None means every Machine that is stuck in Deleting. */
  names: string[];
  force: boolean;
  controlPlane: boolean;
}

/** One node, with what has been learnt of it since the plan. */
export interface TrackedNode {
  target: Target;
  current: CurrentObjects;
  /** Why it is not finished, for the report. */
  wait?: NodeWait | undefined;
  /** Why the cluster has not let go of it, so that it stays. */
  withheld?: { why: string; blockers: Blocker[] };
  /** When its instance was first proven gone. */
  goneAt?: number;
}

/** Why a node cannot go on. */
export interface NodeWait {
  /** Names the state in which its chart waits. With `nothing`, no waiting would help. */
  on: 'hooks' | 'pods' | 'budget' | 'protection' | 'machine-api' | 'server' | 'host' | 'deletion' | 'api' | 'nothing';
  why: string;
  /** Absent if patience is not spent on it here. */
  cause?: Cause;
  blockers?: Blocker[];
  /** We wait out of courtesy, and go on after this long with no change. */
  graceMs?: number;
  /** What counts as a change, if that is not `why`. */
  sign?: string;
}

/** What the steps of all nodes share. `statecharts/one-node.ts` decides which step to take. */
export interface ClusterClient {
  kubectl: Kubectl;
  project: ProjectRun | undefined;
  force: boolean;
  patienceMs: number;
  nodes: TrackedNode[];
  read(target: Target): Promise<CurrentObjects>;
  findLatecomer(node: TrackedNode): Promise<NodeWait | undefined>;
  /** Nodes of one MachineSet would otherwise overwrite each other's count. */
  oneAtATime<T>(work: () => Promise<T>): Promise<T>;
  withhold(node: TrackedNode, why: string): void;
}

/** One step's I/O. With no outcome, the next step follows. */
export type NodeStep = (node: TrackedNode, cluster: ClusterClient) => Promise<NodeOutcome>;
export type NodeOutcome = NodeWait | 'has-pre-drain-hooks' | 'gone' | undefined;

export function waitAfter(error: unknown, why = messageOf(error)): NodeWait {
  const { hopeless, reason } = error instanceof KubeError ? error : { hopeless: false, reason: undefined };
  return hopeless ? { on: 'nothing', why } : { on: 'api', why, cause: reason === 'Conflict' ? 'deleting' : 'api' };
}
