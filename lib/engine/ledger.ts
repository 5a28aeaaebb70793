import { kindOf } from '../kinds/index.js';
import type { Step } from '../kinds/kind.js';
import type { KindName, Resource } from '../kinds/resources.js';
import type { Entry, Plan } from '../plan/plan.js';
import { Reach } from '../plan/reach.js';
import { freshPatience, timeOf, type Patience } from './patience.js';

interface Line {
  entry: Entry;
  statuses: Set<string>;
  /** Whether what happens to it counts as progress. */
  counts: boolean;
  /** The keys of the claims whose deletion could reach it, in any plan so far. */
  reachedFrom: string[];
  deletionSent?: boolean;
  /** The listing of its kind at the time when the last of those had gone. */
  listedThen?: readonly Resource[];
  /** Why it was released, once it has been. Its server's link then claims it anew, as a bystander. */
  releasedAs?: string;
  /** Judged once, when a listing first lacks it or shows it being deleted, so that no later write is blamed. */
  lost?: boolean;
}

const isBeingDeleted = (resource: Resource): boolean =>
  !!kindOf(resource).underWay?.(resource) && /delet/i.test(resource.status);

const asReported = ({ entry, releasedAs }: Line): Entry =>
  releasedAs === undefined || entry.action !== 'keep' ? entry : { ...entry, released: true, reason: releasedAs };

const NO_STEPS: Step[] = [];

/** Its functions would keep the whole plan and listing of their time in memory. */
const withoutSteps = (entry: Entry): Entry =>
  Object.assign({}, entry, {
    prepare: NO_STEPS,
    survives: undefined,
    standing: entry.standing.is === 'free' ? { is: 'free', steps: NO_STEPS } : entry.standing,
  });

/** Every claim of the run, and when one last made progress. */
export class Ledger {
  patience: Patience;
  /** The same, for the claims of the first plan alone. */
  private plannedPatience: Patience;
  private readonly lines = new Map<string, Line>();
  private readonly stepsByPart = new Map<string, number>();
  private steps = 0;
  private firstKeys: ReadonlySet<string> | undefined;
  /** A living owner or a service deletes by rules of its own, so anything may be its doing. */
  private othersDelete = false;

  constructor(patienceMs: number) {
    this.plannedPatience = this.patience = freshPatience(patienceMs);
  }

  /** Grows with each bit of progress in a part, or in all of them. */
  progressOf(part: string | undefined): number {
    return part === undefined ? this.steps : (this.stepsByPart.get(part) ?? 0);
  }

  /** Starts the wait afresh. */
  restart(): void {
    this.plannedPatience = this.patience = freshPatience(this.patience.limitMs);
  }

  record(plan: Plan): void {
    this.firstKeys ??= new Set(plan.entries.keys());
    for (const entry of plan.entries.values()) {
      // If something makes new resources as fast as we remove them, the run must still end.
      const counts = this.firstKeys.has(entry.key) || timeOf(this.plannedPatience).remainingMs >= 0;
      const line = this.lines.get(entry.key) ?? { entry, statuses: new Set(), counts, reachedFrom: [] };
      this.lines.set(entry.key, line);
      if (line.entry.action === 'release' && entry.action === 'keep' && !entry.marked && !entry.unfinished)
        line.releasedAs = line.entry.reason;
      line.entry = entry;
      const news = entry.linkedFrom?.filter((key) => !line.reachedFrom.includes(key));
      if (news?.length) line.reachedFrom = line.reachedFrom.concat(news);
      if (entry.action !== 'keep') this.note(entry.key, entry.resource.status);
    }
    for (const [key, line] of this.lines) {
      const { action, resource } = line.entry;
      if (action !== 'keep' && !plan.entries.has(key)) {
        this.note(key, 'closed');
        if (line.entry.prepare !== NO_STEPS) line.entry = withoutSteps(line.entry);
      }
      const now = plan.view.inventory.get(resource.kind, resource.id);
      const isVanishing = action !== 'delete' && (!now || isBeingDeleted(now));
      if (action !== 'delete' && !isVanishing) this.noteIntact(line, plan);
      line.lost = isVanishing ? (line.lost ?? (this.othersDelete || this.isReachedByDeletion(key))) : undefined;
    }
  }

  /** What a newer listing shows intact, after all that could reach it has gone, is out of our reach. */
  private noteIntact(line: Line, { view: { inventory } }: Plan): void {
    const isListed = (key: string): boolean => inventory.shows(this.lines.get(key)!.entry.resource);
    if (line.reachedFrom.length === 0 || line.reachedFrom.some(isListed)) return void (line.listedThen = undefined);
    const listing = inventory.all(line.entry.resource.kind);
    if ((line.listedThen ??= listing) !== listing) Object.assign(line, { reachedFrom: [], listedThen: undefined });
  }

  /** The kinds of which one more listing would show that something that is to stay has come through intact. */
  kindsToConfirm(): KindName[] {
    return [...this.lines.values()].flatMap(({ entry, listedThen, lost }) =>
      listedThen && lost === undefined ? entry.resource.kind : [],
    );
  }

  noteDeletion({ key, resource }: Entry): void {
    this.lines.get(key)!.deletionSent = true;
    if (kindOf(resource).cascades) this.othersDelete = true;
  }

  noteOwnerAsked(): void {
    this.othersDelete = true;
  }

  private isReachedByDeletion(key: string): boolean {
    const { nodes } = new Reach([key], (one) => this.lines.get(one)?.reachedFrom ?? []);
    return nodes.some((one) => this.lines.get(one)?.deletionSent);
  }

  /** Each claim of the run, as the last plan that had it gave it. */
  entries(): Entry[] {
    return [...this.lines.values()].map(asReported);
  }

  /** The same for one. */
  entryFor(key: string): Entry {
    return asReported(this.lines.get(key)!);
  }

  /** What was to stay, and a write of ours, or one that we asked for, may have deleted. */
  losses(): Entry[] {
    return [...this.lines.values()].filter(({ lost }) => lost).map(asReported);
  }

  /** Progress is a status that the claim has not had before. */
  isNews(key: string, status: string): boolean {
    const line = this.lines.get(key);
    return !!line?.counts && !line.statuses.has(status);
  }

  note(key: string, status: string): void {
    if (!this.isNews(key, status)) return;
    const line = this.lines.get(key)!;
    line.statuses.add(status);
    this.steps++;
    this.stepsByPart.set(line.entry.part, this.progressOf(line.entry.part) + 1);
    this.patience = freshPatience(this.patience.limitMs);
    if (this.firstKeys?.has(key)) this.plannedPatience = this.patience;
  }
}
