import type { Report } from '../../../lib/engine/report.js';
import { statePath, type RunEvent, type ShownContext } from '../../../lib/runs/events.js';

export interface Count {
  done: number;
  total: number;
}

/** One running chart: the root, or a hosted model. */
export interface ChartView {
  id: string;
  /** The latest working state and those inside it, outermost first. */
  path: string[];
  /** The final state, once there. */
  ending?: string;
  context?: ShownContext;
  heardAt: number;
  retryAt?: number | undefined;
}

function countBy({ resources }: Report, field: 'kind' | 'part'): Map<string, Count> {
  const counts = new Map<string, Count>();
  for (const resource of resources) {
    if (resource.action === 'keep') continue;
    const { done, total } = counts.get(resource[field]) ?? { done: 0, total: 0 };
    counts.set(resource[field], { done: done + Number(resource.result === 'done'), total: total + 1 });
  }
  return counts;
}

/** What the events so far add up to. */
export class Picture {
  readonly target: Report['target'];
  /** The root chart's working states, in order. */
  spine: string[] = [];
  readonly root: ChartView;
  readonly hosted = new Map<string, ChartView>();
  kinds = new Map<string, Count>();
  parts = new Map<string, Count>();
  endedAt: number | undefined;

  constructor(
    plan: Report,
    readonly beganAt: number,
  ) {
    this.target = plan.target;
    this.root = { id: '', path: [], heardAt: beganAt };
    this.count(plan);
  }

  take(event: RunEvent): void {
    if (event.type === 'actor') this.meet(event);
    else if (event.type === 'snapshot') this.follow(event);
    else this.count(event.report);
    if (event.type !== 'end') return;

    this.endedAt = event.at;
    this.root.ending = event.report.outcome;
    // A chart can pass through several states between two snapshots.
    const last = event.report.states.findLast((state) => this.spine.includes(state));
    if (last && last !== this.root.path[0]) this.root.path = [last];
  }

  private count(report: Report): void {
    [this.kinds, this.parts] = [countBy(report, 'kind'), countBy(report, 'part')];
  }

  private meet({ actor, parent, definition, at }: Extract<RunEvent, { type: 'actor' }>): void {
    if (parent !== null) return void this.hosted.set(actor, { id: actor, path: [], heardAt: at });
    const { states = {} } = (definition ?? {}) as { states?: Record<string, { type?: string }> };
    this.root.id = actor;
    this.spine = Object.keys(states).filter((state) => states[state]!.type !== 'final');
  }

  private follow({ actor, value, status, context, at }: Extract<RunEvent, { type: 'snapshot' }>): void {
    const chart = actor === this.root.id ? this.root : this.hosted.get(actor);
    if (!chart) return;
    const path = statePath(value);
    chart.context = context;
    // An event that leaves the chart where it was does not restart its timer.
    if (path.join() === chart.path.join()) return;
    chart.retryAt = path.at(-1)?.startsWith('backoff-') ? at + context.delayMs : undefined;
    if (status === 'done') chart.ending = path[0]!;
    else chart.path = path;
    if (path.at(-1) !== 'working') chart.heardAt = at;
  }
}
