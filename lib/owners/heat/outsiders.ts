// An administrator's template, or update, can give a stack resources in another project. The plan cannot show those.
import type { ProjectRun } from '../../engine/project-run.js';
import { UserError } from '../../errors.js';
import { kindNamed } from '../../kinds/index.js';
import type { Kind } from '../../kinds/kind.js';
import { projectOfRule } from '../../kinds/network/security-group.js';
import { pluralOf, type KindName } from '../../kinds/resources.js';
import { memoised } from '../../maps.js';
import { CloudError, orUserError } from '../../openstack/cloud-error.js';
import { isInProject } from '../../plan/claims.js';
import { someOf } from '../../text.js';
import { isUuid } from '../../uuid.js';
import { doomedIn, isOpaque, KINDS_OF_TYPES, kindsOf, type Member, type StackContents } from './members.js';

/** What the physical id begins with, where `kindsOf` does not say. Heat deletes that, or takes something off it. */
const TOUCHED: Record<string, KindName> = {
  'OS::Neutron::RouterInterface': 'router',
  'OS::Neutron::RouterGateway': 'router',
  'OS::Neutron::ExtraRoute': 'router',
  'OS::Neutron::ExtraRouteSet': 'router',
  'OS::Neutron::QoSPolicy': 'qos-policy',
  'OS::Neutron::AddressScope': 'address-scope',
  'OS::Neutron::RBACPolicy': 'rbac-policy',
  'OS::Cinder::VolumeAttachment': 'volume',
  'AWS::EC2::VolumeAttachment': 'volume',
  'AWS::EC2::EIPAssociation': 'floating-ip',
};

/** These cannot be looked up by an id alone. A nested or child stack is checked when it is read. */
const WITHOUT_OWN_ID: readonly KindName[] = ['container', 'route', 'router-interface', 'stack'];
const CHECKED = [...new Set([...KINDS_OF_TYPES, ...Object.values(TOUCHED)])].filter(
  (kind) => !WITHOUT_OWN_ID.includes(kind),
);
const SHOWN = 3;

function kindsTouchedBy(member: Member, isAdmin: boolean): KindName[] {
  const own = kindsOf(member)?.filter((kind) => CHECKED.includes(kind)) ?? [];
  // The rest costs requests, and only an administrator's token lets Heat touch it in another project.
  if (own.length > 0 || !isAdmin) return own;
  if (Object.hasOwn(TOUCHED, member.type)) return [TOUCHED[member.type]!];
  return member.mayBeAlias && isOpaque(member) && isUuid(member.physicalId.split(':')[0]!) ? CHECKED : [];
}

/** Refuses each stack with which Heat would delete something that exists, and is not this project's. */
export async function outsiderRefusals(stacks: readonly StackContents[], project: ProjectRun): Promise<string[]> {
  if (stacks.length === 0) return [];
  const { cloud, observer, settings } = project;
  const { inventory } = observer;
  const ownIds = new Set(project.ownResources().map(({ id }) => id));
  const listApart = memoised(async (kind: Kind) =>
    typeof kind.list === 'string'
      ? []
      : kind.list(cloud, { previous: inventory, scope: inventory.scope, thorough: false }),
  );

  async function isForeign(kind: KindName, id: string, path: string): Promise<boolean> {
    const { service } = kindNamed(kind);
    if (ownIds.has(id) || !cloud.has(service) || settings.skip.includes(service)) return false;
    const failure = inventory.listFailures.get(kind);
    if (failure && !cloud.session.isAdmin) return false;
    // Heat would be asked once the service is back, and this check is made only now.
    if (failure) {
      throw new UserError(
        `Cannot tell whether the stack's ${path} is in this project, so nothing was changed. ` +
          `The list of ${pluralOf(kind)} failed: ${failure.reason}. Try again later, or give --skip-service ${service}.`,
      );
    }
    try {
      // Most rules are not listed.
      if (kind === 'security-group-rule') return ![undefined, cloud.projectId].includes(await projectOfRule(cloud, id));
      if (!(await kindNamed(kind).exists(cloud, { kind, id } as never))) return false;
    } catch (error) {
      if (error instanceof CloudError && error.details.status === 403) return true;
      throw error;
    }
    const apart = inventory.isListed(kind) ? [] : await listApart(kindNamed(kind));
    return !apart.some((one) => one.id === id && isInProject(one, cloud.projectId));
  }

  async function isOutside(member: Member): Promise<boolean> {
    const [id] = member.physicalId.split(':');
    if (!id) return false;
    const kinds = kindsTouchedBy(member, cloud.session.isAdmin);
    return (await Promise.all(kinds.map((kind) => isForeign(kind, id, member.path)))).includes(true);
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
