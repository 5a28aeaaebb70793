import { UserError } from '../../errors.js';
import { DEEPEST, stackIn, type HeatResource, type StackAddress } from './heat.js';
import { orUserError } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';

/** One resource of a stack or of its nested stacks. */
export interface ListedMember {
  /** Its name, after those of the resources that it is nested in. */
  path: string;
  type: string;
  /** Empty until Heat has made it. */
  physicalId: string;
  /** How many resources its nested stack has, with those that Heat failed to make. */
  size?: number;
}

export async function resourcesOf(cloud: Cloud, { name, id }: StackAddress, depth: number): Promise<HeatResource[]> {
  if (depth > DEEPEST) throw new UserError(`Stack ${name} is nested more than ${DEEPEST} deep.`);
  const { data } = await cloud.orchestration.GET('/stacks/{name}/{id}/resources', { params: { path: { name, id } } });
  return data!.resources;
}

async function membersOf(cloud: Cloud, stack: StackAddress, prefix: string, depth: number): Promise<ListedMember[][]> {
  const members = (await resourcesOf(cloud, stack, depth)).map(async (resource): Promise<ListedMember[]> => {
    const { resource_name: name, resource_type: type, physical_resource_id: physicalId, links } = resource;
    if (!physicalId) return [];
    const member = { path: prefix + name, type, physicalId };
    const nested = resource.resource_status === 'DELETE_COMPLETE' ? undefined : stackIn(links, 'nested');
    if (!nested) return [member];
    const inner = await membersOf(cloud, nested, `${member.path}/`, depth + 1);
    return [{ ...member, size: inner.length }, ...inner.flat()];
  });
  return Promise.all(members);
}

export const orUnreadable = <T>(stack: StackAddress, reading: Promise<T>): Promise<T> =>
  orUserError(`Cannot read the resources of stack ${stack.name}, so nothing was changed`, reading);

/** What Heat lists for a stack and its nested stacks. */
export const listMembers = async (cloud: Cloud, stack: StackAddress): Promise<ListedMember[]> =>
  (await orUnreadable(stack, membersOf(cloud, stack, '', 0))).flat();
