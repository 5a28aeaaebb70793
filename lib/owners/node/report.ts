import { UNREACHED, type ReportedHolder, type ReportedResource } from '../../engine/report.js';
import type { Blocker } from '../../kubernetes/drain.js';
import { setOf } from '../../kubernetes/machines.js';
import { fullName, isConsumedBy, type KubeObject } from '../../kubernetes/objects.js';
import type { TrackedNode } from './client.js';

const asHolder = ({ by = [], ...blocker }: Blocker): ReportedHolder => ({
  ...blocker,
  ours: false,
  holders: by.map(asHolder),
});
const flat = (blockers: Blocker[]): ReportedResource['heldBy'] =>
  blockers.flatMap(({ kind, id, name, by = [] }) => [{ kind, id, name }, ...flat(by)]);

/** A node's Kubernetes objects, as the report lists them. */
export function reportNode({ target, current, withheld, wait }: TrackedNode, planned: boolean): ReportedResource[] {
  const { node, machine, host } = target;
  const line = (
    kind: string,
    object: KubeObject,
    action: ReportedResource['action'],
    reason: string,
    remains: boolean,
  ): ReportedResource => {
    const left = !planned && remains;
    const blockers = left && object === (node ?? machine) ? (withheld?.blockers ?? []) : [];
    const why = withheld?.why ?? wait?.why;
    const cause = blockers.length > 0 ? 'held' : (withheld ?? wait?.cause) ? 'unfinished' : 'blocked';
    return {
      kind,
      id: object.metadata.uid,
      name: fullName(object),
      action,
      result: planned ? 'planned' : remains ? 'left' : 'done',
      reason,
      ...(left && (why ? { reason: why, cause } : UNREACHED)),
      part: target.instance?.part ?? target.name,
      projectId: '',
      heldBy: flat(blockers),
      holders: blockers.map(asHolder),
      freeWith: [],
    };
  };

  const lines: ReportedResource[] = [];
  const hasNamesake = !!current.host && isConsumedBy(current.host, machine) && !current.holdsHost;
  if (host && isConsumedBy(host, machine) && !hasNamesake) {
    const reason = 'its operator deprovisions it; the host object stays';
    lines.push(line('bare-metal-host', host, 'release', reason, current.holdsHost));
  } else if (host) {
    const consumer = (current.host ?? host).spec?.consumerRef?.name;
    const reason = consumer ? `Machine ${consumer} has taken it` : 'no Machine has it';
    lines.push(line('bare-metal-host', host, 'keep', reason, false));
  }
  if (node) {
    const reason = 'drained first, and deleted once its instance is proven not to exist';
    lines.push(line('node', node, 'delete', reason, !!(current.node ?? current.successor)));
  }
  if (machine) {
    const set = !machine.metadata.deletionTimestamp && setOf(machine);
    const reason = `${set ? `MachineSet ${set.name} is lowered by one; ` : ''}its own finalizer comes off last of all`;
    lines.push(line('machine', machine, 'delete', reason, !!current.machine));
  }
  return lines;
}
