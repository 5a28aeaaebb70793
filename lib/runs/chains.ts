import type { ReportedHolder, ReportedResource, ResourceName } from '../engine/report.js';
import { Reach } from '../plan/reach.js';

type Held = ResourceName & Pick<ReportedResource, 'holders'>;

/** Enough to tell resources apart that are held in different ways. */
const STRANGERS_KNOWN = 3;

export const reportKey = ({ kind, id }: ResourceName): string => `${kind}/${id}`;

/** Follows a report's holders from entry to entry. A report whose trees are all whole reads the same. */
export class Chains<Entry extends Held = ReportedResource> {
  private readonly entries: Map<string, Entry>;
  /** The entries whose own tree has something foreign. */
  private readonly direct: Set<Held>;
  private readonly beyond: Map<Held, ReportedHolder[]>;

  constructor(resources: readonly Entry[]) {
    this.entries = new Map(resources.map((one) => [reportKey(one), one]));
    this.direct = new Set(resources.filter(({ holders }) => this.strangersIn(holders).length > 0));
    const reach = new Reach<Held>(resources, (one) => this.entriesUnder(one));
    this.beyond = reach.nearest(({ holders }) => this.strangersIn(holders), STRANGERS_KNOWN);
  }

  /** The entry that goes on where a tree stops. */
  entryAt(holder: ReportedHolder): Entry | undefined {
    const entry = holder.holders.length === 0 ? this.entries.get(reportKey(holder)) : undefined;
    return entry && (holder.ours || entry.holders.length > 0) ? entry : undefined;
  }

  /** All the entries at which a tree stops. */
  entriesUnder({ holders }: Held): Entry[] {
    return holders.flatMap((holder) => this.entryAt(holder) ?? this.entriesUnder(holder));
  }

  /** The far ends, within these trees, of the chains that are not ours: what a person has to deal with. */
  strangersIn(holders: readonly ReportedHolder[]): ReportedHolder[] {
    return holders.flatMap((holder) => {
      const further = this.strangersIn(holder.holders);
      return further.length > 0 || holder.ours ? further : [holder];
    });
  }

  /** Those in an entry's own tree, and the nearest few beyond it. */
  someStrangersOf(entry: Entry): ReportedHolder[] {
    return [...this.strangersIn(entry.holders), ...(this.beyond.get(entry) ?? [])];
  }

  /** This may walk the whole report, so it is not for every entry. */
  allStrangersOf(entry: Entry): ReportedHolder[] {
    const { nodes } = new Reach([entry], (one) => this.entriesUnder(one));
    return nodes.flatMap(({ holders }) => this.strangersIn(holders));
  }

  /** Those that lead to something foreign come first, and the most direct of them before the others. */
  foreignFirst(holders: readonly ReportedHolder[]): ReportedHolder[] {
    const rank = (holder: ReportedHolder): number => {
      if (this.strangersIn([holder]).length > 0) return 0;
      const entry = this.entryAt(holder);
      return !entry ? 3 : this.direct.has(entry) ? 1 : this.beyond.has(entry) ? 2 : 3;
    };
    const ranked = holders.map((holder) => ({ holder, rank: rank(holder) }));
    return ranked.sort((one, other) => one.rank - other.rank).map(({ holder }) => holder);
  }
}
