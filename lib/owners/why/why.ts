import { nameOf } from '../../engine/holder-trees.js';
import type { Planning } from '../../engine/planning.js';
import type { ProjectRun } from '../../engine/project-run.js';
import type { Place, Report, ReportedResource } from '../../engine/report.js';
import { holderTreesOf, placeOf, reportOn } from '../../engine/reporting.js';
import { adviceOn } from '../../engine/advice.js';
import { UserError } from '../../errors.js';
import { INFRASTRUCTURE_KINDS, KIND_NAMES, kindNamed, kindOf, withAllTheyRead } from '../../kinds/index.js';
import { describe, type Resource, type Stack } from '../../kinds/resources.js';
import { keptBecause } from '../../kinds/stamps.js';
import { nearMatches } from '../../near-matches.js';
import { holderGraph } from '../../plan/holders.js';
import type { Owner } from '../../plan/owner.js';
import { plural } from '../../text.js';
import { planStacks } from '../heat/destroy-stack.js';

type Held = Pick<ReportedResource, 'kind' | 'id' | 'name' | 'heldBy' | 'holders' | 'freeWith' | 'cautions'> & {
  /** What else stands in the way of its deletion, or is worth knowing before it. */
  remarks: string[];
};

/** The JSON of `why RESOURCE`. Fields may be added, but never renamed or removed. */
export interface Holders extends Pick<Report, 'version' | 'unchecked' | 'skipped'> {
  cloud: Place;
  resources: Held[];
  /** Services that could not be listed, and can hold none of `resources`. They do not change the exit code. */
  notListed: Report['skipped'];
}

const nobody: Owner = {
  type: 'nobody',
  id: '',
  kinds: KIND_NAMES,
  stampFor: () => [],
  judge: () => ({ findings: [], refusals: [] }),
  disowns: () => undefined,
};

function remarksOn(resource: Resource, { plan: { view }, holderStacks }: ProjectRun): string[] {
  const kind = kindOf(resource);
  const [stack, kept] = [holderStacks.stackOf(resource), keptBecause(resource, view)];
  return [
    kind.never?.(resource),
    kept && `it is ${kept}`,
    kind.underWay?.(resource) ?? kind.fault?.(resource),
    resource.kind === 'container' &&
      resource.objects > 0 &&
      `it has ${plural(resource.objects, 'object')}, which Swift wants deleted first`,
    stack && `it belongs to ${describe(stack)}`,
  ].filter((remark) => typeof remark === 'string');
}

function holdersOf(resource: Resource, project: ProjectRun): Held {
  const { plan, settings } = project;
  const holding = holderTreesOf(project)
    .report([resource], (one) => holderGraph(plan).holdsOn(one))
    .get(resource)!;
  const { why, freeWith = kindOf(resource).resumeWith?.(resource) } =
    kindOf(resource).obstacle?.(resource, plan.view) ?? {};
  const advice = freeWith && adviceOn(freeWith, undefined, settings.login);
  return {
    ...nameOf(resource),
    ...holding,
    ...(advice && {
      freeWith: [...holding.freeWith, ...advice.commands],
      cautions: [...new Set([...(holding.cautions ?? []), ...advice.cautions])],
    }),
    remarks: [...(why ? [why] : []), ...remarksOn(resource, project)],
  };
}

/** A stack is held by whatever holds one of its resources, which only the plan for its deletion shows. */
async function holdersOfStack(planning: Planning, stack: Stack, listing: ProjectRun): Promise<Held> {
  const { project, refusals } = await planStacks(planning, listing.cloud, [stack.id], false);
  const {
    heldBy = [],
    holders = [],
    freeWith = [],
    cautions,
    cause,
    reason,
  } = reportOn(project, true).resources.find(({ kind, id }) => kind === 'stack' && id === stack.id) ?? {};
  const remarks = new Set([...remarksOn(stack, listing), ...(cause === 'blocked' ? [reason!] : []), ...refusals]);
  return { ...nameOf(stack), heldBy, holders, freeWith, ...(cautions && { cautions }), remarks: [...remarks] };
}

function notFound(
  idOrName: string,
  all: Resource[],
  { project, region }: Place,
  unchecked: Report['unchecked'],
): UserError {
  const near = nearMatches(
    idOrName,
    all.map(({ name }) => name),
  );
  const similar = all.find(({ id, name }) => (idOrName.length >= 4 && id.startsWith(idOrName)) || name === near[0]);
  const hint = similar ? ` Did you mean ${describe(similar)}?` : '';
  const blind = unchecked.map(({ service, reason }) => ` ${service} was not checked: ${reason}`).join('');
  return new UserError(
    `Project ${project.name}, region ${region}, has nothing with the id or name "${idOrName}".${hint}${blind}`,
  );
}

/** What holds a resource now, whoever made it. Every resource of that name is explained. It writes nothing. */
export async function findHolders(planning: Planning, idOrName: string): Promise<Holders> {
  const project = await planning.project(await planning.userCloud(), nobody);
  // Heat lists every project's stacks to an administrator, and we do not list what holds those.
  const all = [...project.observer.inventory.everything()].filter(
    ({ kind, projectId }) => kind !== 'stack' || projectId === project.cloud.projectId,
  );
  const byId = all.filter(({ id }) => id === idOrName);
  const found = byId.length > 0 ? byId : all.filter(({ name }) => name !== '' && name === idOrName);
  const { unchecked, skipped } = reportOn(project, true);
  const cloud = placeOf(project);
  if (found.length === 0) throw notFound(idOrName, all, cloud, unchecked);

  const others = found.filter(({ kind }) => kind !== 'stack');
  if (!project.settings.skip.includes('orchestration')) await project.holderStacks.learnAbout(others);
  const resources = await Promise.all(
    found.map(async (one) => (one.kind === 'stack' ? holdersOfStack(planning, one, project) : holdersOf(one, project))),
  );
  const needed = withAllTheyRead([...INFRASTRUCTURE_KINDS, ...found.map(({ kind }) => kind)], true);
  const failed = project.observer.failed.flatMap(([name]): string[] =>
    needed.has(name) ? [kindNamed(name).service] : [],
  );
  const counts = ({ service, accepted }: Report['unchecked'][number]): boolean => accepted || failed.includes(service);
  const notListed = unchecked.filter((one) => !counts(one)).map(({ service, reason }) => ({ service, reason }));
  return { version: 1, cloud, resources, unchecked: unchecked.filter(counts), skipped, notListed };
}
