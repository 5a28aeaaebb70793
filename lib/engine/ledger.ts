import type { Entry, Plan } from '../plan/plan.js';

/** A claim that the latest plan no longer has. */
export interface Closed {
  entry: Entry;
  /** Still listed, though no longer claimed. */
  remains: boolean;
}

interface Line {
  entry: Entry;
  statuses: Set<string>;
  /** Whether what happens to it counts as progress. */
  counts: boolean;
}

/** Every claim of the run, and when one last made progress. */
export class Ledger {
  private readonly lines = new Map<string, Line>();
  private readonly stepsByPart = new Map<string, number>();
  private plan: Plan | undefined;
  private steps = 0;
  private progressAt = performance.now();
  private plannedProgressAt = this.progressAt;
  private firstKeys: ReadonlySet<string> | undefined;

  constructor(private readonly patienceMs: number) {}

  get idleMs(): number {
    return performance.now() - this.progressAt;
  }

  /** Grows with each bit of progress in a part, or in all of them. */
  progressOf(part: string | undefined): number {
    return part === undefined ? this.steps : (this.stepsByPart.get(part) ?? 0);
  }

  /** Starts the wait afresh. */
  restart(): void {
    this.plannedProgressAt = this.progressAt = performance.now();
  }

  record(plan: Plan): void {
    this.plan = plan;
    this.firstKeys ??= new Set(plan.entries.keys());
    for (const entry of plan.entries.values()) {
      // If something makes new resources as fast as we remove them, the run must still end.
      const counts = this.firstKeys.has(entry.key) || performance.now() - this.plannedProgressAt <= this.patienceMs;
      const line = this.lines.get(entry.key) ?? { entry, statuses: new Set(), counts };
      this.lines.set(entry.key, line);
      line.entry = entry;
      if (entry.action !== 'keep') this.note(entry.key, entry.resource.status);
    }
    for (const [key, { entry }] of this.lines) {
      if (entry.action !== 'keep' && !plan.entries.has(key)) this.note(key, 'closed');
    }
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
    this.progressAt = performance.now();
    if (this.firstKeys?.has(key)) this.plannedProgressAt = this.progressAt;
  }

  closed(): Closed[] {
    const { plan } = this;
    return [...this.lines.values()]
      .filter(({ entry }) => !plan?.entries.has(entry.key))
      .map(({ entry }) => ({ entry, remains: !!plan?.view.inventory.get(entry.resource.kind, entry.resource.id) }));
  }
}
