import type { Obstacle } from '../../kinds/kind.js';
import { byAddress } from '../../kinds/orchestration/heat.js';
import type { Stack } from '../../kinds/resources.js';
import { orUserError } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import { listMembers, type ListedMember as Member } from '../../kinds/orchestration/stack-members.js';
import type { Instance } from './owner.js';
import { listStacks } from '../heat/destroy-stack.js';

const parameterIn = (value: unknown): string | undefined => {
  const name = (value as { get_param?: unknown } | undefined)?.get_param;
  return typeof name === 'string' ? name : undefined;
};

/** Whether a part of a template reads this parameter. */
const reads = (value: unknown, parameter: string): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (parameterIn(value) === parameter || Object.values(value).some((inner) => reads(inner, parameter)));

/** The update that drops these very members of one top-level ResourceGroup. A lower count alone drops the last ones. */
async function updateFor(cloud: Cloud, stack: Stack, members: Member[], leaving: Member[]): Promise<Obstacle> {
  const [group = ''] = leaving[0]!.path.split('/');
  const belongs = `it is ${leaving[0]!.path} of Heat stack ${stack.name}, so only Heat may remove it`;
  const size = members.find(({ path, type }) => path === group && type === 'OS::Heat::ResourceGroup')?.size;
  const byHand = ['stack', 'update', '--existing', '--wait', '-t', 'TEMPLATE', stack.id];
  if (size === undefined) return { why: `${belongs}: take it out of the template`, freeWith: byHand };

  const indexes = [...new Set(leaving.map(({ path }) => path.split('/')[1]!))];
  const count = size - indexes.length;
  const { data } = await cloud.orchestration.GET('/stacks/{name}/{id}/template', byAddress(stack));
  const properties = (data?.resources?.[group]?.properties ?? {}) as {
    count?: unknown;
    removal_policies?: { resource_list?: unknown }[];
  };
  const countParameter = parameterIn(properties.count);
  const [policies, list] = [
    parameterIn(properties.removal_policies),
    parameterIn(properties.removal_policies?.[0]?.resource_list),
  ];
  const policy = JSON.stringify([{ resource_list: indexes }]);
  // Another group that takes the same parameter would lose members too.
  const isShared = (parameter: string | undefined): boolean =>
    Object.entries(data?.resources ?? {}).some(
      ([name, { type, properties: other }]) =>
        !!parameter && name !== group && /(Group|Chain)$/.test(String(type)) && reads(other, parameter),
    );
  if (!countParameter || !(policies ?? list) || [countParameter, policies, list].some(isShared)) {
    return {
      why: `${belongs}: in its template, give ${group} count: ${count} and removal_policies: ${policy}`,
      freeWith: byHand,
    };
  }
  const removal = policies ? `${policies}=${policy}` : `${list}=${indexes.join(',')}`;
  const parameters = [`${countParameter}=${count}`, removal].flatMap((one) => ['--parameter', one]);
  return { why: belongs, freeWith: ['stack', 'update', '--existing', '--wait', ...parameters, stack.id] };
}

/** The ids in a server's nested stack, unless they could be another server's. */
function siblingsOf(server: Member, members: Member[]): Set<string> {
  const nest = server.path.slice(0, server.path.lastIndexOf('/') + 1);
  const nested = nest ? members.filter(({ path }) => path.startsWith(nest)) : [];
  const isAlone = nested.every((one) => one === server || one.type !== server.type);
  return new Set(isAlone ? nested.map(({ physicalId }) => physicalId) : []);
}

/** Marks the instances that belong to a stack. Deleting one behind Heat's back would bring it back at the next update. */
export async function findStacks(cloud: Cloud, instances: Instance[]): Promise<void> {
  for (const stack of await listStacks(cloud)) {
    const members = await listMembers(cloud, stack);
    const memberOf = (instance: Instance): Member | undefined =>
      members.find(({ physicalId }) => physicalId === instance.serverId);
    const own = instances.filter(memberOf);
    const groupOf = (instance: Instance): string | undefined => memberOf(instance)!.path.split('/')[0];
    for (const instance of own) {
      const leaving = [instance, ...own.filter((other) => other !== instance && groupOf(other) === groupOf(instance))];
      const inOrder = leaving.map((one) => memberOf(one)!).sort((one, other) => one.path.localeCompare(other.path));
      const lead = `Cannot read the template of stack ${stack.name}`;
      const update = await orUserError(lead, updateFor(cloud, stack, members, inOrder));
      const siblings = siblingsOf(memberOf(instance)!, members);
      instance.heat = { members: new Set(members.map(({ physicalId }) => physicalId)), siblings, update };
    }
  }
}
