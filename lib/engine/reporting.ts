import { kindNamed, kindOf, rankOf } from '../kinds/index.js';
import type { Hold } from '../kinds/kind.js';
import { describe, keyOf, type Resource } from '../kinds/resources.js';
import { holderGraph, prospectOf } from '../plan/holders.js';
import type { Entry } from '../plan/plan.js';
import type { Standing } from '../plan/standings.js';
import { HolderTrees, type Holding } from './holder-trees.js';
import { stampKey } from './jobs.js';
import { UNREACHED, type Place, type Report, type ReportedResource, type ResourceName } from './report.js';
import type { ProjectRun } from './project-run.js';

const basics = (
  { resource, action, reason, part, released }: Entry,
  result: ReportedResource['result'],
): ReportedResource => ({
  kind: resource.kind,
  id: resource.id,
  name: resource.name,
  action: released ? 'release' : action,
  result,
  reason,
  part,
  projectId: resource.projectId,
  heldBy: [],
  holders: [],
  freeWith: [],
});

type Why = Required<Pick<ReportedResource, 'cause' | 'reason'>>;

function whyFreeStays({ resource, key }: Entry, { attempts, cloud }: ProjectRun): Why {
  const attempt = attempts.get(key);
  if (attempt?.failure) return { cause: 'failing', reason: attempt.failure.why };
  const intervalMs = cloud.session.intervalMs();
  if (intervalMs > 0 && (attempt?.endedAt ?? Infinity) === Infinity) {
    const reason = `still waiting for its turn under a rate limit of ${Math.round(60_000 / intervalMs)} requests a minute`;
    return { cause: 'unfinished', reason };
  }
  if (!attempt) return UNREACHED;
  const fault = kindOf(resource).fault?.(resource);
  const asked = `the cloud was asked ${attempt.count === 1 ? 'once' : `${attempt.count} times`} to ${attempt.purpose}`;
  return { cause: fault ? 'failing' : 'unfinished', reason: `${asked}, but ${fault ?? 'has not done so yet'}` };
}

function whyItStays(entry: Entry, standing: Exclude<Standing, { is: 'kept' }>, project: ProjectRun): Why {
  const { resource, key } = entry;
  switch (standing.is) {
    case 'held': {
      const holder = holderGraph(project.plan).causeOf(resource) ?? standing.holds[0]!.by;
      return { cause: 'held', reason: `held by ${describe(holder)}` };
    }
    case 'free':
      return whyFreeStays(entry, project);
    case 'going': {
      const fault = project.attempts.get(key) && kindOf(resource).fault?.(resource);
      return fault
        ? { cause: 'failing', reason: `${standing.why} again; ${fault}` }
        : { cause: 'unfinished', reason: standing.why };
    }
    default:
      return { cause: standing.is === 'left' ? 'blocked' : 'failing', reason: standing.why };
  }
}

export const holderTreesOf = ({ plan, owner, settings, holderStacks, attempts }: ProjectRun): HolderTrees =>
  new HolderTrees(plan, {
    login: settings.login,
    belongsTo: (resource) => owner.belongsTo?.(resource) ?? holderStacks.stackOf(resource),
    failureOf: (resource) => attempts.get(keyOf(resource))?.failure,
  });

/** Finds out which stacks the foreign holders belong to, unless the owner knows that itself. */
export async function nameHolders(project: ProjectRun): Promise<void> {
  const { plan, owner, settings, holderStacks } = project;
  if (owner.belongsTo || owner.kinds.includes('stack') || settings.skip.includes('orchestration')) return;
  const graph = holderGraph(plan);
  const held = project
    .entriesOf()
    .filter((entry) => entry.standing.is === 'held' && prospectOf(entry, plan) !== 'ours');
  await holderStacks.learnAbout(graph.withHolders(held).filter((one) => !graph.entryOf(one)));
}

/** A plan leaves out the holders that our own work will remove. */
function holdingsOf(entries: Entry[], project: ProjectRun, planned: boolean): Map<Resource, Holding> {
  const graph = holderGraph(project.plan);
  const holdsOn = (resource: Resource): Hold[] => {
    const { standing } = graph.entryOf(resource)!;
    return standing.is === 'held' ? standing.holds.filter(({ by }) => !planned || graph.blocks(by)) : [];
  };
  const resources = entries.map(({ resource }) => resource);
  return holderTreesOf(project).report(resources, holdsOn);
}

function reportOpen(entry: Entry, holding: Holding, project: ProjectRun, planned: boolean): ReportedResource {
  const { standing, key } = entry;
  if (standing.is === 'kept') return basics(project.ledger.entryFor(key), planned ? 'planned' : 'done');

  const stays = !planned || standing.is === 'uncertain' || prospectOf(entry, project.plan) === 'hopeless';

  const error = (project.attempts.get(key) ?? project.attempts.get(stampKey(key)))?.failure?.error;
  const { status = null, requestId = null } = error?.details ?? {};
  return Object.assign(basics(entry, stays ? 'left' : 'planned'), holding, {
    ...(stays && whyItStays(entry, standing, project)),
    ...(error && { error: { message: error.message, status, requestId } }),
  });
}

function reportVanished(entry: Entry, lost: boolean): ReportedResource {
  const done = basics(entry, 'done');
  const intent = `the plan was to ${done.action} it: ${entry.reason}`;
  if (lost) return { ...done, action: 'delete', lost, reason: intent };
  return {
    ...done,
    action: 'delete',
    vanished: true,
    reason: `it no longer exists, though unmoor did not delete it; ${intent}`,
  };
}

/** The claims that the latest plan no longer has. */
const closedIn = ({ ledger, plan }: ProjectRun): Entry[] =>
  ledger.entries().filter(({ key }) => !plan.entries.has(key));

function reportClosed(entry: Entry, remains: boolean): ReportedResource[] {
  const done = basics(entry, 'done');
  if (!remains) return [entry.action === 'delete' ? done : reportVanished(entry, false)];
  if (entry.action !== 'delete' && !entry.unfinished) return [done];
  return [{ ...done, action: 'keep', reason: `no longer claimed; at first: ${entry.reason}` }];
}

function uncheckedServices({ observer }: ProjectRun): Report['unchecked'] {
  const failed = new Map(observer.failed.map(([kind, { reason }]) => [kindNamed(kind).service, reason]));
  return [
    ...[...failed].map(([service, reason]) => ({ service, reason, accepted: false })),
    ...observer.skipped.flatMap(({ service, reason, byUser }) => (byUser ? [{ service, reason, accepted: true }] : [])),
  ];
}

/** A creator that is still running while the rest goes can replace what we remove. */
const unstoppedCreators = (project: ProjectRun): string[] =>
  [...project.entriesOf(), ...closedIn(project)].flatMap(({ creator, resource, key, standing }) => {
    const running = creator && standing.is === 'left' && kindOf(resource).stop?.(resource);
    const why = creator && (project.attempts.get(`stop ${key}`)?.failure?.why ?? (running && standing.why));
    return why ? [`Not powered off, so it can start replacements: ${describe(resource)}: ${why}`] : [];
  });

const keptLinks = ({ plan }: ProjectRun): string[] =>
  [...plan.entries.values()].flatMap(({ holdsLink, unstamped }) =>
    holdsLink ? `unmoor ${unstamped}. What a later run needs to find it stays until it has been deleted.` : [],
  );

const order = (one: ResourceName, other: ResourceName): number =>
  rankOf(one.kind) - rankOf(other.kind) || (one.name < other.name ? -1 : one.name > other.name ? 1 : 0);

export function placeOf({ cloud }: ProjectRun): Place {
  const { cloudName: name, authUrl, region = null, project } = cloud.session;
  return { name, authUrl, region, project };
}

/** One project's share of the report. Only a listing, never an answer to a write, makes anything `done`. */
export function reportOn(
  project: ProjectRun,
  planned: boolean,
): Pick<Report, 'resources' | 'unchecked' | 'skipped' | 'notes'> {
  const { plan, ledger, observer } = project;
  const losses = new Map(ledger.losses().map((entry) => [entry.key, reportVanished(entry, true)]));
  const open = [...plan.entries.values()].filter(({ key }) => !losses.has(key));
  const holdings = holdingsOf(open, project, planned);
  const closed = planned ? [] : closedIn(project).filter(({ key }) => !losses.has(key));
  const resources = [
    ...losses.values(),
    ...open.map((entry) => reportOpen(entry, holdings.get(entry.resource)!, project, planned)),
    ...closed.flatMap((entry) => reportClosed(entry, plan.view.inventory.shows(entry.resource))),
  ];
  const { region } = placeOf(project);
  for (const line of resources) line.region = region;
  return {
    resources: resources.sort(order),
    unchecked: uncheckedServices(project),
    skipped: observer.skipped.filter(({ byUser }) => !byUser).map(({ service, reason }) => ({ service, reason })),
    notes: [...unstoppedCreators(project), ...keptLinks(project)],
  };
}
