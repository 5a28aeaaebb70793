// An administrator's template, or update, can give a stack resources in another project. The plan cannot show those.
import type { ProjectRun } from '../../engine/project-run.js';
import { UserError } from '../../errors.js';
import { kindNamed } from '../../kinds/index.js';
import { pluralOf, type KindName } from '../../kinds/resources.js';
import { CloudError, orUserError } from '../../openstack/cloud-error.js';
import { someOf } from '../../text.js';
import { doomedIn, kindsOf, type Member, type StackContents } from './members.js';

/** Their physical ids cannot be looked up. A child stack is checked when it is read. */
const WITHOUT_OWN_ID: readonly KindName[] = ['container', 'route', 'router-interface', 'stack'];
const SHOWN = 3;

/** Refuses each stack with which Heat would delete something that exists, and is not this project's. */
export async function outsiderRefusals(stacks: readonly StackContents[], project: ProjectRun): Promise<string[]> {
  if (stacks.length === 0) return [];
  const { cloud, observer } = project;
  const ownIds = new Set(project.ownResources().map(({ id }) => id));

  async function isOutside(member: Member): Promise<boolean> {
    const [kind, id] = [kindsOf(member)?.[0], member.physicalId];
    if (!kind || !id || ownIds.has(id) || WITHOUT_OWN_ID.includes(kind)) return false;
    const { service } = kindNamed(kind);
    const failure = observer.inventory.listFailures.get(kind);
    // Heat would be asked once the service is back, and this check is made only now.
    if (failure && !failure.accepted && cloud.session.isAdmin) {
      throw new UserError(
        `Cannot tell whether the stack's ${member.path} is in this project, so nothing was changed. ` +
          `The list of ${pluralOf(kind)} failed: ${failure.reason}. Try again later, or give --skip-service ${service}.`,
      );
    }
    if (!observer.inventory.isListed(kind) || !cloud.has(service)) return false;
    try {
      return await kindNamed(kind).exists(cloud, { kind, id } as never);
    } catch (error) {
      if (error instanceof CloudError && error.details.status === 403) return true;
      throw error;
    }
  }

  const refusals = stacks.map(async (stack) => {
    const members = doomedIn(stack);
    const unreadable = `Cannot look up the resources of stack ${stack.name}, so nothing was changed`;
    const answers = await orUserError(unreadable, Promise.all(members.map(isOutside)));
    const outsiders = members.filter((_, at) => answers[at]).map(({ path, physicalId }) => `${path} (${physicalId})`);
    if (outsiders.length === 0) return [];
    return [
      `Heat would delete what is not in this project: ${someOf(outsiders, SHOWN)} of stack ${stack.name}. ` +
        'To keep that, give it deletion_policy: Retain. Otherwise delete it first.',
    ];
  });
  return (await Promise.all(refusals)).flat();
}
