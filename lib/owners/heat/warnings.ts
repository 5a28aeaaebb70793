// What the user must know, or decide, before Heat is asked.
import { openstackCommand } from '../../engine/advice.js';
import type { ProjectRun } from '../../engine/project-run.js';
import { kindNamed } from '../../kinds/index.js';
import { hookCommand } from '../../kinds/orchestration/stack.js';
import { orUserError } from '../../openstack/cloud-error.js';
import {
  doomedIn,
  isChanging,
  isDeployment,
  isOpaque,
  kindsOf,
  nameOf,
  type Member,
  type StackContents,
} from './members.js';
import { outsiderRefusals } from './outsiders.js';
import { someOf } from '../../text.js';

const HOOKS_SHOWN = 5;

/** What Heat would delete that may be data, and that the plan cannot show. */
function unseenData(stack: StackContents, { observer, cloud }: ProjectRun): string[] {
  function isUnseen(member: Member): boolean {
    const dataKinds = (kindsOf(member) ?? []).filter((name) => kindNamed(name).data);
    // Heat may make it between our reading and its deletion.
    if (!member.physicalId)
      return isChanging(stack) && (isOpaque(member) || dataKinds.length > 0 || member.type === 'OS::Heat::Stack');
    return (
      isOpaque(member) ||
      dataKinds.some((name) => observer.inventory.listFailures.has(name) || !cloud.has(kindNamed(name).service))
    );
  }
  return [
    ...doomedIn(stack)
      .filter(isUnseen)
      .map(({ path, type }) => `the stack's ${path} (${type})`),
    ...stack.unseen,
  ];
}

/** A deletion that an earlier run asked for can end while we plan. */
async function hasJustGone({ id, name, state }: StackContents, { cloud, observer }: ProjectRun): Promise<boolean> {
  if (state !== 'DELETE_IN_PROGRESS' || !observer.inventory.isListed('stack')) return false;
  const asking = kindNamed('stack').exists(cloud, { id, name } as never);
  return !(await orUserError(`Cannot look up stack ${name}, so nothing was changed`, asking));
}

async function refusalsForOne(stack: StackContents, project: ProjectRun, force: boolean): Promise<string[]> {
  const { id, name, state } = stack;
  if (!state) return [];
  const refusals = [...stack.refusals];
  if (isChanging(stack) && !force) {
    const cancel = openstackCommand(project.settings.login, ['stack', 'cancel', '--no-rollback', id]);
    refusals.push(`Stack ${name} is ${state}, so its resources may yet change. Wait, give --force, or run: ${cancel}`);
  }
  const entry = project.plan.entries.get(`stack/${id}`);
  if (!entry && !(await hasJustGone(stack, project)))
    refusals.push(`Stack ${name} could not be listed a second time. Try again.`);
  if (entry?.action === 'keep' && !entry.unfinished)
    refusals.push(`Stack ${name} cannot be deleted: it is ${entry.reason}.`);
  const data = project.settings.choices.storage === 'destroy' ? [] : unseenData(stack, project);
  if (data.length > 0)
    refusals.push(
      `Data is at stake: Heat would delete ${someOf(data, 1)}, whose contents unmoor cannot list. Give --destroy-storage.`,
    );
  return refusals;
}

export const refusalsFor = async (
  stacks: readonly StackContents[],
  project: ProjectRun,
  force: boolean,
): Promise<string[]> => [
  ...(await Promise.all(stacks.map((stack) => refusalsForOne(stack, project, force)))).flat(),
  ...(await outsiderRefusals(stacks, project)),
];

export function notesOn(stack: StackContents, { observer, settings }: ProjectRun): string[] {
  const made = doomedIn(stack).filter(({ physicalId, isStack }) => physicalId && !isStack);
  const unlisted = [...new Set(made.filter((member) => !kindsOf(member)).map(({ type }) => type))].sort();
  const unchecked = made.filter((member) =>
    kindsOf(member)?.some((name) => observer.inventory.listFailures.get(name)?.accepted),
  );
  const hooks = stack.members.flatMap((member) =>
    member.hooks.map((hook) => {
      const command = openstackCommand(settings.login, hookCommand(hook, member.stackId, nameOf(member)));
      return `Heat pauses at the ${hook} hook of the stack's ${member.path}. Once it has, this clears the hook: ${command}`;
    }),
  );
  return [
    unlisted.length > 0 &&
      `Heat also deletes resources of these types, which unmoor does not list, so their deletion is unverified: ${unlisted.join(', ')}.`,
    made.some(({ policy }) => policy === 'unknown') &&
      `Heat does not show the deletion_policy of every resource of stack ${stack.name}. Those are left to Heat, which keeps any that is retained.`,
    unchecked.length > 0 &&
      `Heat deletes these unchecked, even if one is marked unmoor-keep, since their service is skipped: ${unchecked.map(({ path }) => path).join(', ')}.`,
    doomedIn(stack).some(isDeployment) &&
      'If one of its software deployments has the action DELETE, Heat waits until the agent on that server has answered.',
    ...hooks.slice(0, HOOKS_SHOWN),
    hooks.length > HOOKS_SHOWN && `There are ${hooks.length - HOOKS_SHOWN} more hooks.`,
  ].filter((note) => note !== false);
}
