import { formatDuration } from '../../duration.js';
import type { Liaison, Reclaiming } from '../../engine/liaison.js';
import type { Cause, Halt } from '../../engine/outlook.js';
import { describe } from '../../kinds/resources.js';
import { drain, type Blocker } from '../../kubernetes/drain.js';
import { KubeError, type Kubectl } from '../../kubernetes/kubectl.js';
import { retire } from '../../kubernetes/machines.js';
import {
  annotated,
  annotation,
  isDeprovisioned,
  MACHINE_FINALIZER,
  machinePath,
  nodePath,
  SEEN_IN,
  type Hook,
} from '../../kubernetes/objects.js';
import { liveReader, Stillness, type Live } from './live.js';
import type { Target } from './targets.js';

/** The Machine API looks again every 30 s. */
const GRACE_MS = 40_000;

export interface ReclaimSettings {
  force: boolean;
  patienceMs: number;
  /** The project and region, for the annotation that makes a later 404 a proof. */
  place: string | undefined;
}

interface Wait {
  cause: Cause;
  why: string;
  blockers: Blocker[];
  /** We wait out of courtesy, and go on after this long with no change. */
  graceMs?: number;
  /** What counts as a change, beyond `why`. */
  detail?: string;
}

const hookBlockers = (hooks: Hook[] = [], stage: string): Blocker[] =>
  hooks.map(({ name, owner }) => ({
    kind: 'lifecycle-hook',
    id: `${stage}, of ${owner ?? 'no owner'}`,
    name,
    how: 'held by',
  }));

const blockedBy = (blockers: Blocker[]): Wait => {
  const first = blockers.find(({ by }) => by?.length) ?? blockers[0]!;
  const why = [first, ...(first.by ?? [])].map((one) => `${one.how} ${describe(one)}`).join(', ');
  return {
    cause: first.kind === 'pod' && !first.by?.length ? 'deleting' : 'in-use',
    why,
    blockers,
    detail: String(blockers.length),
  };
};

/** Has the cluster let go of its nodes: cordon, drain, lower the set, and give its own controllers their turn. */
export class ClusterLiaison implements Liaison {
  private readonly stillness = new Stillness();
  private readonly drained = new Set<Target>();
  private readonly finished = new Set<Target>();

  constructor(
    private readonly kubectl: Kubectl,
    private readonly targets: Target[],
    private readonly settings: ReclaimSettings,
  ) {}

  abandon(why: string): Halt {
    return {
      outcome: 'stuck',
      reason: `the cluster was not asked, since it would delete what we could not protect: ${why}`,
    };
  }

  async round(): Promise<Reclaiming> {
    const { patienceMs } = this.settings;
    const waits: (Wait & { idleMs: number; limitMs: number })[] = [];
    const unfinished = this.targets.filter((one) => !this.finished.has(one));
    const read = liveReader(this.kubectl, unfinished.length);
    for (const target of unfinished) {
      let hopeless = false;
      const wait = await read(target)
        .then((live) => this.advance(target, live))
        .catch((error: unknown): Wait => {
          if (!(error instanceof KubeError)) throw error;
          hopeless = error.hopeless;
          return {
            cause: error.reason === 'Conflict' ? 'deleting' : 'api',
            why: `Kubernetes: ${error.message}`,
            blockers: [],
          };
        });
      const idleMs = wait ? this.stillness.note(target, `${wait.why} ${wait.detail}`) : 0;
      const limitMs = Math.min(wait?.graceMs ?? Infinity, patienceMs);
      if (wait && !hopeless && idleMs < limitMs) {
        waits.push({ ...wait, why: `node ${target.name}: ${wait.why}`, idleMs, limitMs });
        continue;
      }
      this.finished.add(target);
      if (wait && wait.graceMs === undefined) this.withhold(target, wait, hopeless);
    }

    const [first] = waits.sort((one, other) => one.limitMs - one.idleMs - (other.limitMs - other.idleMs));
    const allWithheld = this.targets.every(({ withheld }) => withheld);
    const halt: Halt | undefined = allWithheld
      ? { outcome: 'stuck', reason: this.targets[0]!.withheld!.why }
      : undefined;
    const { cause = 'deleting', idleMs = 0, limitMs = patienceMs } = first ?? {};
    return {
      awaiting: waits.map(({ why }) => why),
      cause,
      progress: this.stillness.progress,
      idleMs,
      patienceMs: limitMs,
      halt,
    };
  }

  private withhold(target: Target, { why, blockers }: Wait, hopeless: boolean): void {
    const waited = hopeless ? '' : `no progress for ${formatDuration(this.settings.patienceMs)}: `;
    target.withheld = {
      why: `${waited}node ${target.name} ${why}${blockers.length > 0 ? '; --force skips the drain and the hooks' : ''}`,
      blockers,
    };
    if (target.instance) target.instance.withheld = `node ${target.name} has not been let go`;
  }

  private async advance(target: Target, live: Live): Promise<Wait | undefined> {
    const { kubectl } = this;
    const { force, place } = this.settings;

    let { node, machine } = live;
    const seen: Record<string, string> = target.server && place ? { [SEEN_IN]: place } : {};
    const isUnmarked = (object: typeof node | typeof machine): boolean =>
      SEEN_IN in seen && annotation(object, SEEN_IN) !== place;
    const running = target.bareMetal
      ? !!target.host &&
        !isDeprovisioned(target.host) &&
        target.host.spec?.consumerRef?.name === target.machine?.metadata.name
      : !!target.server;

    if (machine && isUnmarked(machine))
      machine = await kubectl.replace(machinePath(machine.metadata), annotated(machine, seen));
    const drains = !force && annotation(machine, 'machine.openshift.io/exclude-node-draining') === undefined;
    const { preDrain, preTerminate } = machine?.spec?.lifecycleHooks ?? {};
    if (machine && drains && preDrain?.length) {
      // A hook's owner starts its work when it sees the Machine being deleted.
      await retire(kubectl, machine);
      return blockedBy(hookBlockers(preDrain, 'preDrain'));
    }
    // A Node whose instance has gone runs nothing, and one that is Ready all the same is not ours to touch.
    if (node && running && (!node.spec?.unschedulable || isUnmarked(node))) {
      node = await kubectl.replace(nodePath(node.metadata), {
        ...annotated(node, seen),
        spec: { ...node.spec, unschedulable: true },
      });
    }
    const pods = node && running && drains && !this.drained.has(target) ? await drain(kubectl, node) : [];
    if (pods.length > 0) return blockedBy(pods);
    this.drained.add(target);
    if (!machine) return undefined;

    await retire(kubectl, machine);
    if (!force && preTerminate?.length) return blockedBy(hookBlockers(preTerminate, 'preTerminate'));
    const began = Date.parse(target.machine!.metadata.deletionTimestamp ?? '');
    const graceMs = GRACE_MS - (began ? Math.max(0, Date.now() - began) : 0);
    if (force || graceMs <= 0 || !machine.metadata.finalizers?.includes(MACHINE_FINALIZER)) return undefined;
    const detail = JSON.stringify([
      machine.status?.phase,
      machine.status?.conditions?.map(({ type, status }) => type + status),
      !node,
      live.host?.status?.provisioning?.state,
    ]);
    return { cause: 'deleting', why: "the cluster's own controllers have their turn", blockers: [], graceMs, detail };
  }
}
