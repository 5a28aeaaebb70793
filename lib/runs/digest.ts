import { statePath, type FeedEvent, type StateValue } from './events.js';

const MOST_CHANGES = 4000;

type Numbered = { order: number; event: FeedEvent };

/** The whole picture of a run in bounded space: what a late viewer is sent, and what a long record is cut down to. */
export class Digest {
  private count = 0;
  private readonly always: Numbered[] = [];
  private changes: (Numbered & { major: boolean })[] = [];
  private readonly latest = new Map<string, Numbered & { value: StateValue }>();
  /** The latest of each type of event that replaces the one before. */
  private readonly newest = new Map<string, Numbered>();

  constructor(private readonly mostChanges = MOST_CHANGES) {}

  add(event: FeedEvent): void {
    const numbered = { order: this.count++, event };
    if (event.type === 'report' || event.type === 'unanswered') this.newest.set(event.type, numbered);
    else if (event.type !== 'snapshot') this.always.push(numbered);
    else {
      const { actor, value } = event;
      const before = this.latest.get(actor)?.value;
      this.latest.set(actor, { ...numbered, value });
      if (JSON.stringify(before) === JSON.stringify(value)) return;
      this.changes.push({ ...numbered, major: before === undefined || statePath(before)[0] !== statePath(value)[0] });
      if (this.changes.length > this.mostChanges) this.thin();
    }
  }

  events(): FeedEvent[] {
    const all = [...this.always, ...this.changes, ...this.latest.values(), ...this.newest.values()];
    return [...new Map(all.sort((a, b) => a.order - b.order).map(({ order, event }) => [order, event])).values()];
  }

  /** Old rounds within a state go first, so the time spent in each top-level state stays right. */
  private thin(): void {
    const recent = this.changes.length - this.mostChanges / 2;
    this.changes = this.changes.filter(({ major }, index) => major || index >= recent).slice(-this.mostChanges * 0.75);
  }
}
