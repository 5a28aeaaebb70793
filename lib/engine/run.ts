import { unless } from '../errors.js';
import { abortable } from '../openstack/session/abort.js';
import { describe } from '../kinds/resources.js';
import type { ProjectRun, RoundRequest } from './project-run.js';
import { emptyReport, type Report } from './report.js';
import { nameHolders, placeOf, reportOn } from './reporting.js';
import { merge, type RoundResult } from './round-result.js';

/** What a command has found out and set up, before the question. */
export interface RunSetup<Client = unknown> {
  target: NonNullable<Report['target']>;
  names?: Report['names'];
  /** One for each project and region. The owner's own comes first. */
  projects: ProjectRun[];
  /** The way to a living owner, which only the chart uses. With one, there is work even if the cloud shows nothing. */
  client?: Client;
  /** These lists may grow during the run. */
  refusals?: string[];
  notes?: string[];
  unchecked?: Report['unchecked'];
  /** For each project, the command that would finish the job there with no local state. */
  resume?: string[];
  /** Adds what is not on OpenStack to a report. */
  amend?(report: Report): Report;
  /** Runs after the chart. It may change the report, or throw a UserError. */
  conclude?(report: Report): Promise<void>;
}

/** One command's work on the cloud: it spreads each round over the projects. This is what a chart drives. */
export class Run<Client = unknown> {
  constructor(readonly setup: RunSetup<Client>) {}

  get projects(): ProjectRun[] {
    return this.setup.projects;
  }

  get hasWork(): boolean {
    const entries = this.projects.flatMap((project) => project.entriesOf());
    return !!this.setup.client || entries.some(({ action, needsUnstamp }) => action !== 'keep' || needsUnstamp);
  }

  get refusals(): string[] {
    // A mistyped id would spare nothing.
    const unknown = new Set(this.projects[0]?.settings.choices.keep);
    for (const { observer } of unknown.size > 0 ? this.projects : []) {
      for (const { id } of observer.inventory.everything()) unknown.delete(id);
    }
    return [
      ...(this.setup.refusals ?? []),
      ...this.projects.flatMap(({ plan }) => plan.refusals),
      ...[...unknown].map(
        (id) => `--keep ${id} matches nothing that a teardown could remove here. Give a whole id, not a name.`,
      ),
    ];
  }

  /** What was to stay and may have been deleted by this run, in words. */
  get loss(): string | undefined {
    const [first, ...others] = this.projects.flatMap(({ ledger }) => ledger.losses());
    const more = others.length > 0 ? ` and ${others.length} more were` : ' was';
    return first && `${describe(first.resource)}${more} to stay, and may have been deleted by this run`;
  }

  async round(request: RoundRequest): Promise<RoundResult> {
    const { phase, part } = request;
    const projects = this.projects.filter(
      (project) => phase !== 'ask' && (part === undefined || project.hasPart(part)),
    );
    const result = merge(await Promise.all(projects.map((project) => project.round(request))));
    const { loss } = this;
    // A loss that the plan had warned of stops no work, and still fails the run.
    if (loss && this.projects.some(({ mustStop }) => mustStop)) result.halt = { outcome: 'failed', reason: loss };
    if (part !== undefined) return result;
    if (phase === 'secure') result.awaiting = projects.flatMap((project) => project.unsecured());
    const isIncomplete = phase === 'verify' && result.proven && !!this.setup.unchecked?.length;
    return { ...result, hasLoss: !!loss, ...(isIncomplete && { proven: false, gaveUp: true }) };
  }

  /** From now on a living owner deletes by rules of its own, so any loss may be the run's doing. */
  noteOwnerAsked(): void {
    for (const { ledger } of this.projects) ledger.noteOwnerAsked();
  }

  /** Makes the next report more telling. It decides nothing. */
  async nameHolders(signal: AbortSignal): Promise<void> {
    await unless(() => signal.aborted, abortable(Promise.all(this.projects.map(nameHolders)), signal));
  }

  report(outcome: Report['outcome'], reason?: string): Report {
    const { target, names, notes = [], unchecked = [], resume = [] } = this.setup;
    const reports = this.projects.map((project) => reportOn(project, outcome === 'planned'));
    const clouds = this.projects.map(placeOf);
    const report = {
      ...emptyReport(outcome, reason),
      resources: reports.flatMap(({ resources }) => resources),
      unchecked: [...reports.flatMap((report) => report.unchecked), ...unchecked],
      skipped: reports.flatMap(({ skipped }) => skipped),
      notes: [...notes, ...reports.flatMap((report) => report.notes)],
      target,
      ...(names && { names }),
      cloud: clouds[0],
      clouds,
      resume,
    };
    return this.setup.amend?.(report) ?? report;
  }
}
