import type { Hold, Remedy } from '../kinds/kind.js';
import type { Resource } from '../kinds/resources.js';
import { holderGraph, isOurs, type HolderGraph } from '../plan/holders.js';
import type { Entry, Plan } from '../plan/plan.js';
import { Reach } from '../plan/reach.js';
import { adviceOn, type Advice, type OpenstackLogin } from './advice.js';
import type { ReportedHolder, ReportedResource, ResourceName } from './report.js';

export type Holding = Pick<ReportedResource, 'heldBy' | 'holders' | 'freeWith' | 'cautions'>;

/** What the trees need to know beyond the plan. */
export interface Surroundings {
  login: OpenstackLogin;
  /** The other owner that a foreign resource is known to belong to. */
  belongsTo(resource: Resource): ResourceName | undefined;
  /** What our latest write for it found in its way. */
  failureOf(resource: Resource): Remedy | undefined;
}

/** How many ways out an entry repeats from the entries at which its tree stops. */
const WAYS_REPEATED = 3;
/** A kept port is shown with its server. A kept whole is not shown with its thousands of holders under each member. */
const MOST_HOLDERS_OF_KEPT = 8;

interface Branch extends Hold {
  entry: Entry | undefined;
  belongsTo: ResourceName | undefined;
  branches: Branch[];
}

/** Advice, or the resource whose entry has it. */
type WayOut = Advice | Resource;

export const nameOf = ({ kind, id, name }: ResourceName): ResourceName => ({ kind, id, name });

const flatten = (branches: Branch[]): Branch[] => branches.flatMap((one) => [one, ...flatten(one.branches)]);

const reportBranch = ({ by, how, entry, belongsTo, branches }: Branch): ReportedHolder => ({
  ...nameOf(by),
  how,
  ours: isOurs(entry),
  ...(belongsTo && { belongsTo: nameOf(belongsTo) }),
  holders: branches.map(reportBranch),
});

/** Cuts the graph of holders into one tree for each resource of a report. A tree stops where another begins. */
export class HolderTrees {
  private readonly graph: HolderGraph;
  /** By its last command, so that the same advice is one object. */
  private readonly advice = new Map<string, Advice>();
  private idsOfOtherOwners: Set<string> | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly surroundings: Surroundings,
  ) {
    this.graph = holderGraph(plan);
  }

  /** @param holdsOn The holds to report at the top of a resource's tree. */
  report(resources: Resource[], holdsOn: (resource: Resource) => readonly Hold[]): Map<Resource, Holding> {
    const trees = new Map(resources.map((one) => [one, this.grow(holdsOn(one), [one])]));
    const ways = new Map(
      [...trees].map(([one, tree]) => [one, [...this.ownCommand(this.graph.entryOf(one)), ...this.waysOut(tree)]]),
    );
    const adviceOf = (one: Resource): Advice[] => [...new Set(ways.get(one)?.filter((way) => 'commands' in way))];
    const onward = (one: Resource): Resource[] => ways.get(one)?.filter((way) => 'kind' in way) ?? [];
    const repeated = new Reach(resources, onward).nearest(adviceOf, WAYS_REPEATED);
    function holding(resource: Resource, tree: Branch[]): Holding {
      const advice = [...adviceOf(resource), ...(repeated.get(resource) ?? [])];
      return {
        heldBy: [...new Set(flatten(tree).map(({ by }) => by))].map(nameOf),
        holders: tree.map(reportBranch),
        freeWith: [...new Set(advice.flatMap(({ commands }) => commands))],
        ...(advice.length > 0 && { cautions: [...new Set(advice.flatMap(({ cautions }) => cautions))] }),
      };
    }
    return new Map([...trees].map(([resource, tree]) => [resource, holding(resource, tree)]));
  }

  private grow(holds: readonly Hold[], path: readonly Resource[]): Branch[] {
    return holds
      .filter(({ by }) => !path.includes(by))
      .map((hold) => {
        const [entry, further] = [this.graph.entryOf(hold.by), this.graph.holdsOn(hold.by)];
        const stops = entry && (entry.action !== 'keep' || further.length > MOST_HOLDERS_OF_KEPT);
        const branches = stops ? [] : this.grow(further, [...path, hold.by]);
        return { entry, belongsTo: this.otherOwnerOf(hold.by), branches, ...hold };
      });
  }

  /** Our own holders need no command, so the way out is at the first holder that is not ours or has one of its own. */
  private waysOut(branches: Branch[]): WayOut[] {
    return branches.flatMap(({ by, entry, belongsTo, branches: further, ...remedy }): WayOut[] => {
      if (belongsTo) return [];
      const { freeWith = [] } = remedy;
      if (!isOurs(entry) && freeWith.includes('delete') && freeWith.includes(by.id))
        return this.waysToDelete(
          remedy,
          further.filter(({ incidental }) => !incidental),
        );
      if (!isOurs(entry) && remedy.freeWith) return this.offer(remedy);
      if (entry?.standing.is === 'held') return [by];
      return isOurs(entry) ? this.ownCommand(entry) : this.waysOut(further);
    });
  }

  /** The cloud would refuse to delete a holder that is itself held. So that command comes last, or in a later report. */
  private waysToDelete(remedy: Remedy, holders: Branch[]): WayOut[] {
    const first = holders.map((holder) => this.waysOut([holder]));
    const isThenFree = holders.every(
      ({ entry, freeWith = [] }, at) => !isOurs(entry) && first[at]!.includes(this.advice.get(freeWith.join(' '))!),
    );
    return [...first.flat(), ...(isThenFree ? this.offer(remedy) : [])];
  }

  private ownCommand(entry: Entry | undefined): Advice[] {
    if (!entry) return [];
    const { standing, resource } = entry;
    return this.offer(('why' in standing ? (standing as Remedy) : this.surroundings.failureOf(resource)) ?? {});
  }

  /** A command can change more than the holder: the one that frees a group from a port changes the port's server. */
  private offer({ freeWith, precaution }: Remedy): Advice[] {
    if (!freeWith) return [];
    this.idsOfOtherOwners ??= new Set(
      [...this.plan.view.inventory.everything()].filter((one) => this.otherOwnerOf(one)).map(({ id }) => id),
    );
    if (freeWith.some((word) => this.idsOfOtherOwners!.has(word))) return [];
    const key = freeWith.join(' ');
    if (!this.advice.has(key)) this.advice.set(key, adviceOn(freeWith, precaution, this.surroundings.login));
    return [this.advice.get(key)!];
  }

  private otherOwnerOf(resource: Resource): ResourceName | undefined {
    const other = this.surroundings.belongsTo(resource);
    return other && !isOurs(this.graph.entryOf(resource)) ? other : undefined;
  }
}
