import type { ProjectRun } from '../../engine/project-run.js';
import { unless, UserError } from '../../errors.js';
import type { Stack } from '../../kinds/resources.js';
import { allStacks, lookUpStack } from '../../kinds/orchestration/stack-listing.js';
import { orUserError } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import type { Entry } from '../../plan/plan.js';
import { listMembers } from '../../kinds/orchestration/stack-members.js';
import { doomedIn, kindsOf, type StackContents } from './members.js';
import { heatStacks } from './owner.js';
import { isUuid } from '../../uuid.js';
import { prospectOf } from '../../plan/holders.js';
import type { Planner, Planning } from '../../engine/planning.js';
import { emptyContents, readContents } from './contents.js';
import { notesOn, refusalsFor } from './warnings.js';
import { notesOnSimilar } from '../../near-matches.js';

/** The project's top-level stacks. */
export async function listStacks(cloud: Cloud): Promise<Stack[]> {
  if (!cloud.has('orchestration')) return [];
  const stacks = await orUserError('Cannot list stacks, so nothing was changed', allStacks(cloud));
  return stacks.filter(({ projectId }) => projectId === cloud.projectId);
}

/** Every stack of the project with its resources. None if the user skips Heat. */
export async function readEveryStack({ options }: Planning, cloud: Cloud): Promise<StackContents[]> {
  if (options.settings.skip.includes('orchestration')) return [];
  const listed = await listStacks(cloud);
  return readStacks(
    cloud,
    listed,
    listed.map(({ id }) => id),
  );
}

async function findStack(cloud: Cloud, stacks: Stack[], nameOrId: string): Promise<Stack | undefined> {
  const matches = stacks.filter(({ id, name }) => id === nameOrId || name === nameOrId);
  if (matches.length > 1)
    throw new UserError(`"${nameOrId}" could be ${matches.map(({ id }) => id).join(' or ')}. Give the id.`);
  if (matches.length > 0) return matches[0];
  // Nested and hidden stacks are not listed, and "nothing found" would be false.
  const hidden = await lookUpStack(cloud, nameOrId);
  if (!hidden || hidden.stack_status === 'DELETE_COMPLETE') return undefined;
  if (hidden.parent)
    throw new UserError(`Stack ${nameOrId} is nested in stack ${hidden.parent}. Remove that one, or update it.`);
  // An administrator is shown other projects' stacks too.
  if (hidden.parameters?.['OS::project_id'] === cloud.projectId) {
    throw new UserError(
      `Stack ${nameOrId} exists, but Heat does not list it, so its removal could not be verified. Take off the tag that hides it.`,
    );
  }
  return undefined;
}

/** Each stack once. One that is given with its parent is left to that. */
export async function readStacks(cloud: Cloud, listed: Stack[], namesOrIds: string[]): Promise<StackContents[]> {
  const found = await Promise.all(namesOrIds.map(async (word) => (await findStack(cloud, listed, word)) ?? word));
  const stacks = await Promise.all(
    [...new Set(found)].map(async (one) =>
      typeof one === 'string' ? emptyContents(one, one) : readContents(cloud, one),
    ),
  );
  const children = stacks.flatMap(doomedIn).filter(({ isStack }) => isStack);
  return stacks.filter(({ id }) => !children.some(({ physicalId }) => physicalId === id));
}

/** To name the stack of something that is in the way, or that has the same container. One that cannot be read is passed over. */
async function readOtherStacks(project: ProjectRun, listed: Stack[]): Promise<Map<string, Stack>> {
  const { plan, cloud } = project;
  const byPhysicalId = new Map<string, Stack>();
  const needsNames = (entry: Entry): boolean =>
    entry.resource.kind === 'container' || (entry.resource.kind === 'stack' && prospectOf(entry, plan) === 'foreign');
  const others = project.entriesOf().some(needsNames) ? listed.filter((stack) => !plan.view.actionOn(stack)) : [];
  const learning = others.map(async (stack) => {
    const members = await unless((error) => error instanceof UserError, listMembers(cloud, stack));
    for (const member of members ?? []) if (kindsOf(member)) byPhysicalId.set(member.physicalId, stack);
  });
  await Promise.all(learning);
  return byPhysicalId;
}

/** The plan for deleting these stacks, with all that the user must know of it. */
export async function planStacks(planning: Planning, cloud: Cloud, namesOrIds: string[], force: boolean) {
  const listed = await listStacks(cloud);
  const stacks = await readStacks(cloud, listed, namesOrIds);
  const project = await planning.project(cloud, heatStacks(stacks));
  const otherStacks = await readOtherStacks(project, listed);
  if (otherStacks.size > 0) project.setOwner(heatStacks(stacks, otherStacks));

  const names = listed.map(({ name }) => name);
  const absence = (name: string): string =>
    `${notesOnSimilar('stack', name, names)[0] ?? `There is no stack "${name}".`} To finish an earlier run on a stack that no longer exists, give its id.`;
  const notes = [
    ...stacks.flatMap((stack) => notesOn(stack, project)),
    ...stacks.filter(({ state, id }) => !state && !isUuid(id)).map(({ name }) => absence(name)),
  ];
  return { stacks, project, notes, refusals: await refusalsFor(stacks, project, force) };
}

/** `destroy-stack`: Heat deletes the stacks' own resources, and we clear what others have put in its way. */
export const destroyStack =
  (namesOrIds: string | string[], { force = false } = {}): Planner =>
  async (planning) => {
    if (planning.options.settings.skip.includes('orchestration'))
      throw new UserError('A stack cannot be removed without Heat. Leave out --skip-service orchestration.');
    const cloud = await planning.userCloud();
    if (!cloud.has('orchestration'))
      throw new UserError(`Cloud ${cloud.session.cloudName} has no Heat in its catalog.`);
    const { stacks, project, notes, refusals } = await planStacks(planning, cloud, [namesOrIds].flat(), force);
    return {
      target: { type: project.owner.type, id: project.owner.id, name: stacks.map(({ name }) => name).join(', ') },
      projects: [project],
      refusals,
      notes,
      resume: [
        planning.resume(project, ['destroy-stack', ...stacks.map(({ id }) => id), ...(force ? ['--force'] : [])]),
      ],
    };
  };
