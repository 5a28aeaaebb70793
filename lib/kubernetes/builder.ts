// A living builder, such as a management cluster or Magnum: its calls, and what may keep us from asking it.
import type { ProjectRun } from '../engine/project-run.js';
import { UNREACHED, type Report, type ReportedResource } from '../engine/report.js';
import { wouldTake } from '../engine/collateral-deletions.js';
import { describe, pluralOf, type KindName, type Resource } from '../kinds/resources.js';
import type { Owner } from '../plan/owner.js';
import type { Entry } from '../plan/plan.js';

/** How the builder's own record of its work stands. */
export interface BuilderNews {
  is: 'gone' | 'unasked' | 'working';
  /** What it still has, and what it says is wrong. */
  lines: string[];
  /** What counts as progress, since the builder's own words may hold the time of day. */
  sign: string;
}

/** Only I/O. `statecharts/ask-builder.ts` decides when to make each call. Each throws rather than guess. */
export interface Builder {
  /** As messages say it. */
  name: string;
  project: ProjectRun;
  /** The owner that leaves nothing to the builder. */
  owner: Owner;
  force: boolean;
  /** Its records, for the report. */
  records: Pick<ReportedResource, 'kind' | 'id' | 'name' | 'part' | 'reason'>[];
  /** The latest answer of `look`. */
  news?: BuilderNews;
  /** Whether it would delete this, by rules of its own. */
  takes(entry: Entry): boolean;
  /** The same, for what the plan does not mention. */
  takesForeign?(): Resource[];
  /** What we must clear before it is asked, in words. Without this, nothing is deleted until it has been asked. */
  inTheWay?: (() => string[]) | undefined;
  look(): Promise<BuilderNews>;
  ask(): Promise<void>;
  /** Tells it that the cloud has changed, if it would otherwise be slow to try again. */
  wake?(): Promise<void>;
  /** Makes sure that it will not rebuild what we delete. */
  stopRebuilding(): Promise<void>;
  /** Has it drop its records. Only for when the cloud is proven clean. */
  release(): Promise<void>;
  close(): void;
}

/** An owner that leaves these resources to a builder. A running cluster would replace its load balancers. */
export function leavingTo(builder: string, owner: Owner, isBuilders: (resource: Resource) => boolean): Owner {
  return {
    ...owner,
    judge(...given) {
      const judgement = owner.judge(...given);
      const claims = judgement.findings.filter(({ verdict }) => verdict === 'marked' || verdict === 'stamped');
      const server = claims.find(({ resource, delegated }) => resource.kind === 'server' && !delegated)?.resource;
      for (const finding of claims) {
        const { resource } = finding;
        if (isBuilders(resource)) finding.leftToBuilder = `it is left to ${builder}`;
        else finding.after ??= server;
        // What a port's links claim, such as its trunk, is in use until its node has been drained.
        if (resource.kind === 'port' && !finding.delegated) finding.after ??= given[1].get('server', resource.deviceId);
      }
      return judgement;
    },
  };
}

/** What must stay and the builder would delete, as things now stand. */
export function objectionsTo(builder: Builder): string[] {
  const { project } = builder;
  const unbound = project.entriesOf().filter((entry) => entry.action === 'unbind' && builder.takes(entry));
  return [
    ...wouldTake([project], undefined, (entry) => builder.takes(entry)),
    ...unbound.map(
      ({ resource }) =>
        `${describe(resource)}, although it is your own. Unbind it first, or give --destroy-floating-ips`,
    ),
    ...(builder.takesForeign?.() ?? []).map((resource) => `${describe(resource)}, although it is not the cluster's`),
  ].map((objection) => `${builder.name} would delete ${objection}`);
}

/** The builder cuts the links to these, so they must have been seen and stamped. */
const LINKED_KINDS: KindName[] = ['server', 'port', 'floating-ip', 'security-group', 'load-balancer', 'volume'];

/** Why the builder may not be asked just now. */
export async function hindrancesTo(builder: Builder): Promise<string[]> {
  const { project } = builder;
  await project.renewExpired();
  const unlisted = LINKED_KINDS.flatMap((kind) => {
    const failure = project.observer.inventory.listFailures.get(kind);
    return failure && !failure.accepted ? `${pluralOf(kind)} cannot be listed: ${failure.reason}` : [];
  });
  const outdated = project.isCurrent ? [] : ['the listings of the cloud are out of date'];
  return [...unlisted, ...outdated, ...project.unsecured(), ...objectionsTo(builder), ...(builder.inTheWay?.() ?? [])];
}

/** The reasons not to start. */
export function refusalsBy(builder: Builder): string[] {
  const { allowed } = builder.project.settings.choices;
  return [
    ...objectionsTo(builder).map((objection) => `${objection}.`),
    ...builder.records
      .filter(({ kind, id }) => allowed && allowed.get(`${kind}/${id}`) !== 'delete')
      .map((record) => `--plan does not say to delete ${describe(record)}.`),
  ];
}

export function withRecords(report: Report, { records, news }: Builder): Report {
  const result = report.outcome === 'planned' ? 'planned' : news?.is === 'gone' ? 'done' : 'left';
  const lines = records.map((record): ReportedResource => ({
    ...record,
    action: 'delete',
    result,
    ...(result === 'left' && (news ? { reason: news.lines.join('; '), cause: 'unfinished' } : UNREACHED)),
    projectId: '',
    heldBy: [],
    holders: [],
    freeWith: [],
  }));
  return { ...report, resources: [...report.resources, ...lines] };
}
