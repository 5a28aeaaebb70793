import type { KindName, Resource } from '../kinds/resources.js';
import { holderGraph } from '../plan/holders.js';
import type { Plan } from '../plan/plan.js';

/** What a poll looks at. */
export interface Awaited {
  /** Only a listing of these kinds can tell what we wait for. */
  kinds: Set<KindName>;
  /** While these stay as they are, nothing else can move. */
  resources: Set<Resource>;
}

export function awaitedIn(plan: Plan): Awaited {
  const awaited: Awaited = { kinds: new Set(), resources: new Set() };
  const graph = holderGraph(plan);
  for (const entry of plan.entries.values()) {
    const { resource, standing, creator, implicit } = entry;
    if (creator || standing.is === 'free' || standing.is === 'uncertain') awaited.kinds.add(resource.kind);
    if (standing.is === 'going') awaited.resources.add(resource);
    if (standing.is !== 'held') continue;
    // A whole deletes these unannounced, and our own work waits for that.
    for (const { by } of implicit ? [] : standing.holds) if (plan.view.isDelegated(by)) awaited.resources.add(by);
    // One holder that will not go is enough to watch, however many there are.
    const hold = graph.prospectOf(entry) === 'foreign' && standing.holds.find(({ by }) => graph.blocks(by));
    if (!hold) continue;
    // One of ours is watched as an entry of its own.
    if (graph.entryOf(hold.by)?.standing.is !== 'held') awaited.resources.add(hold.by);
    // The link may be recorded on the item alone, and someone may delete it by hand.
    if (!hold.enforced && !implicit) awaited.resources.add(resource);
  }
  return awaited;
}
