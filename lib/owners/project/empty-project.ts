import type { Planner } from '../../engine/planning.js';
import { findProject } from '../../engine/projects.js';
import type { ProjectRun } from '../../engine/project-run.js';
import { UserError } from '../../errors.js';
import { byId, isFound } from '../../kinds/answers.js';
import type { KindName } from '../../kinds/resources.js';
import type { Cloud } from '../../openstack/cloud.js';
import { readEveryStack } from '../heat/destroy-stack.js';
import { doomedIn, type Member, type StackContents } from '../heat/members.js';
import { notesOn, refusalsFor } from '../heat/warnings.js';
import { wholeProject } from './owner.js';
import { unlistedIn } from './unlisted.js';

export interface Narrowing {
  only?: readonly KindName[];
  except?: readonly KindName[];
  force?: boolean;
}

const FOUND_BY_NAME = /^(OS::(Swift|Zaqar|Mistral)::|AWS::S3::)/;

/** Heat deletes with the caller's token. What it finds by name, it would look for among the administrator's own. */
async function hazardIn(cloud: Cloud, stack: StackContents): Promise<[string, string][]> {
  const isHazard = async ({ type, physicalId }: Member): Promise<boolean> =>
    type === 'OS::Nova::KeyPair'
      ? isFound((await cloud.compute()).GET('/os-keypairs/{id}', byId(physicalId)))
      : FOUND_BY_NAME.test(type);
  for (const member of cloud.isAway ? doomedIn(stack) : []) {
    if (!member.physicalId || !(await isHazard(member))) continue;
    const what = `its ${member.path} (${member.type}) by the name "${member.physicalId}"`;
    return [
      [
        stack.id,
        `Heat would look for ${what} among the administrator's own, and delete that. Run this as a member of the project`,
      ],
    ];
  }
  return [];
}

const isDoomed = ({ plan }: ProjectRun, { id }: StackContents): boolean =>
  plan.entries.get(`stack/${id}`)?.action === 'delete';

/** `empty-project`: all that a project owns in one region. */
export const emptyProject =
  (nameOrId: string, { only = [], except = [], force = false }: Narrowing = {}): Planner =>
  async (planning) => {
    const login = await planning.userCloud();
    const { id, name, state, isKept } = await findProject(login, nameOrId);
    if (isKept)
      throw new UserError(`Project ${name} (${id}) has the Keystone tag unmoor-keep, so nothing was changed.`);
    const cloud = login.at({ id, name });
    const stacks = await readEveryStack(planning, cloud);
    const blockedStacks = new Map((await Promise.all(stacks.map((stack) => hazardIn(cloud, stack)))).flat());
    const { storage } = planning.options.settings.choices;
    const project = await planning.project(
      cloud,
      wholeProject(id, { only, except, storage, stacks, blockedStacks, isAway: cloud.isAway }),
    );

    const doomed = stacks.filter((stack) => isDoomed(project, stack) && !blockedStacks.has(stack.id));
    const { unlisted, notes } = unlistedIn(cloud);
    const flags = [...only.flatMap((kind) => ['--only', kind]), ...except.flatMap((kind) => ['--except', kind])];
    return {
      target: { type: 'project', id, name },
      projects: [project],
      refusals: await refusalsFor(doomed, project, force),
      notes: [
        ...(state === 'enabled'
          ? []
          : [state === 'disabled' ? 'The project is disabled.' : 'Keystone has no project with this id.']),
        ...doomed.flatMap((stack) => notesOn(stack, project)),
        ...notes,
      ],
      resume: [planning.resume(project, ['empty-project', id, ...flags, ...(force ? ['--force'] : [])])],
      amend: (report) => ({ ...report, unlisted }),
    };
  };
