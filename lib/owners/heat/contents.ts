import { unlessGone } from '../../kinds/answers.js';
import type { Stack } from '../../kinds/resources.js';
import { allStacks, lookUpStack, toStack } from '../../kinds/orchestration/stack-listing.js';
import type { Cloud } from '../../openstack/cloud.js';
import { byAddress, copyKey, stackIn, type HeatEvent, type HeatResource } from '../../kinds/orchestration/heat.js';
import { orUnreadable, resourcesOf } from '../../kinds/orchestration/stack-members.js';
import { isOpaque, type Member, type StackContents } from './members.js';
import { ANY_CLUSTER } from '../../kubernetes/marks.js';
import { isUuid } from '../../uuid.js';
import { plural } from '../../text.js';
import {
  hasSettingsByName,
  hooksOf,
  mapsDisks,
  policyOf,
  propertiesOf,
  resolvedType,
  type Definition,
  type Registry,
} from './definitions.js';
import { historyOf, typeIn } from './history.js';

const CHILD = 'OS::Heat::Stack';

/** What a stack takes over from the resource that it stands for. */
interface Nesting {
  prefix: string;
  depth: number;
  policy: Member['policy'];
  /** Its parent's, where that serves for it too. */
  registry?: Registry;
}

export const emptyContents = (id: string, name: string): StackContents => ({
  id,
  name,
  members: [],
  versions: new Map(),
  clusterNames: [],
  unseen: [],
  knowsHooks: true,
  refusals: [],
});

function within(outer: Member['policy'], own: Member['policy']): Member['policy'] {
  if (outer === 'retain' || own === 'retain') return 'retain';
  return outer === 'unknown' ? 'unknown' : own;
}

/** Reads one stack, and all the stacks below it. */
class Reader {
  private known: Promise<Map<string, Stack>> | undefined;

  constructor(
    private readonly cloud: Cloud,
    private readonly contents: StackContents,
  ) {}

  async read(stack: Stack, nesting: Nesting): Promise<Member[]> {
    const { cloud, contents } = this;
    const { params } = byAddress(stack);
    const heat = cloud.orchestration;
    const [listed, template, history, registry] = await Promise.all([
      resourcesOf(cloud, stack, nesting.depth),
      heat.GET('/stacks/{name}/{id}/template', { params }),
      historyOf(cloud, stack),
      nesting.registry ??
        unlessGone(heat.GET('/stacks/{name}/{id}/environment', { params })).then(
          (answer) => answer?.data!.resource_registry,
        ),
    ]);
    if (!registry) contents.knowsHooks = false;
    if (!history.isWhole && nesting.policy !== 'retain')
      contents.unseen.push(
        `older copies of the resources of stack ${stack.name}, since Heat has purged the events that name them`,
      );
    const definitions = (history.isSettled && (template.data!.resources ?? template.data!.Resources)) || {};
    let parameters: Promise<Record<string, unknown>> | undefined;
    const readParameters = () => (parameters ??= this.parametersOf(stack));

    const keyOfCopy = (one: HeatResource | HeatEvent): string => copyKey(one.resource_name, one.physical_resource_id);
    const listedKeys = new Set(listed.map(keyOfCopy));
    const older = history.copies
      .filter((event) => !listedKeys.has(keyOfCopy(event)))
      .map(async (event) => ({ ...event, resource_type: await typeIn(cloud, stack, event), links: [], isOlder: true }));

    const members = [...listed, ...(await Promise.all(older))].map(
      async (resource: HeatResource & { isOlder?: boolean }) => {
        const { resource_name: name, resource_status: status } = resource;
        const physicalId = resource.physical_resource_id ?? '';
        const definition = Object.hasOwn(definitions, name) ? definitions[name] : undefined;
        // What Heat has finished with and still exists, it meant to keep.
        const isKept = status === 'DELETE_COMPLETE' || history.external.has(keyOfCopy(resource));
        const policy = within(nesting.policy, isKept ? 'retain' : await policyOf(definition, readParameters));
        const isBeingDeleted = status === 'DELETE_FAILED' || status === 'DELETE_IN_PROGRESS';
        const written = resource.resource_type;
        // Aliases too are those of the resource's own template.
        const resolved = history.isSettled ? resolvedType(written, name, registry ?? {}) : written;
        const member: Member = {
          path: nesting.prefix + name,
          type: resolved ?? `an alias of ${written}`,
          mayBeAlias: !history.isSettled || !registry || !resolved,
          physicalId,
          policy: policy === 'unknown' && isBeingDeleted ? 'snapshot' : policy,
          stackId: stack.id,
          hooks: nesting.policy === 'retain' || status === 'DELETE_COMPLETE' ? [] : hooksOf(name, registry ?? {}),
          mayHaveDisks: !definition || mapsDisks(definition),
          hasFailedToDelete: status === 'DELETE_FAILED',
        };
        const inherited =
          registry && member.type !== CHILD && member.type === written && !hasSettingsByName(registry)
            ? registry
            : undefined;
        const below = {
          prefix: `${member.path}/`,
          depth: nesting.depth + 1,
          policy: member.policy,
          registry: inherited,
        };
        return status === 'DELETE_COMPLETE' ? [member] : this.withStackBelow(member, resource, definition, below);
      },
    );
    return (await Promise.all(members)).flat();
  }

  private async withStackBelow(
    member: Member,
    { links, isOlder }: HeatResource & { isOlder?: boolean },
    definition: Definition | undefined,
    below: Nesting,
  ): Promise<Member[]> {
    const { contents } = this;
    const isChild = member.type === CHILD;
    const isStack = isChild || !!stackIn(links, 'nested');
    // An event has no link, so only asking tells whether an older copy is a stack.
    const mayBeStack = isStack || (isOlder && isOpaque(member) && isUuid(member.physicalId));
    if (!member.physicalId || !mayBeStack) return [member];

    const stack = await this.find(member.physicalId);
    if (stack?.state === 'DELETE_COMPLETE') return [];
    if (stack?.projectId === this.cloud.projectId) {
      if (isChild || member.policy !== 'retain') contents.versions.set(stack.id, stack.updatedAt);
      const [inner] = await Promise.all([
        this.read(stack, below),
        isChild && member.policy !== 'retain' && this.noteSnapshots(stack),
      ]);
      return [{ ...member, isStack: true }, ...inner];
    }
    if (!(stack || isStack) || member.policy === 'retain') return [member];
    if (stack && !isChild) {
      contents.refusals.push(
        `Heat would delete what is not in this project: the stack's ${member.path} is nested stack ${stack.id} of project ${stack.projectId}. ` +
          'To keep that, give it deletion_policy: Retain. Otherwise take it out of the template first.',
      );
    } else if (isChild && (stack || !definition || propertiesOf(definition).context)) {
      contents.refusals.push(
        `The stack's ${member.path} is stack ${member.physicalId} in another region, project or cloud, where unmoor cannot see what Heat would delete. ` +
          'Give it deletion_policy: Retain, and remove it there with destroy-stack.',
      );
    } else contents.unseen.push(`the stack's ${member.path}, whose stack ${member.physicalId} Heat does not show`);
    return [{ ...member, isStack: true }];
  }

  /** One list serves for the status of thousands of nested stacks. */
  private async find(id: string): Promise<Stack | undefined> {
    const { cloud } = this;
    this.known ??= allStacks(cloud, { show_nested: true }).then((all) => new Map(all.map((one) => [one.id, one])));
    const listed = (await this.known).get(id);
    const answer = listed ? undefined : await lookUpStack(cloud, id);
    return answer ? toStack(answer) : listed;
  }

  async parametersOf({ name, id }: Stack): Promise<Record<string, unknown>> {
    const params = { path: { name, id }, query: { resolve_outputs: false } };
    return (await this.cloud.orchestration.GET('/stacks/{name}/{id}', { params })).data!.stack.parameters;
  }

  /** Heat deletes a stack's snapshots with it, and they are images and volume backups. */
  async noteSnapshots(stack: Stack): Promise<void> {
    const { data } = await this.cloud.orchestration.GET('/stacks/{name}/{id}/snapshots', byAddress(stack));
    const count = data!.snapshots.length;
    if (count > 0) this.contents.unseen.push(`${plural(count, 'snapshot')} of stack ${stack.name}`);
  }
}

/** Every resource that Heat would delete or keep with a stack, as far as Heat shows it. */
export async function readContents(cloud: Cloud, stack: Stack): Promise<StackContents> {
  const { id, name, state, createdAt, updatedAt } = stack;
  const contents = { ...emptyContents(id, name), state, createdAt };
  contents.versions.set(id, updatedAt);
  const reader = new Reader(cloud, contents);
  const [members, { cluster_uuid: magnumCluster }] = await orUnreadable(
    stack,
    Promise.all([
      reader.read(stack, { prefix: '', depth: 0, policy: 'delete' }),
      reader.parametersOf(stack),
      reader.noteSnapshots(stack),
    ]),
  );
  const ownNames = [name, id, typeof magnumCluster === 'string' ? magnumCluster : ''];
  return { ...contents, members, clusterNames: ownNames.filter((one) => one && one !== ANY_CLUSTER) };
}
