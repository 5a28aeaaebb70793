// Magnum's records of its clusters.
import { UserError } from '../errors.js';
import { byId, unlessGone } from '../kinds/answers.js';
import type { components } from '../openstack/api/container-infra.generated.js';
import type { Cloud } from '../openstack/cloud.js';
import { allPages } from '../openstack/paging.js';
import { isUuid } from '../uuid.js';

export type MagnumRecord = components['schemas']['Cluster'];

const service = 'container-infra';
const withIds = <Item extends { uuid: string }>(items: Item[]) => items.map((item) => ({ ...item, id: item.uuid }));

export const recordOf = async (cloud: Cloud, uuid: string): Promise<MagnumRecord | undefined> =>
  (await unlessGone(cloud.magnum.GET('/v1/clusters/{id}', byId(uuid))))?.data;

/** An administrator is shown every project's. */
export async function listRecords(cloud: Cloud): Promise<MagnumRecord[]> {
  const records = await allPages(service, 'clusters', async (query) => {
    const { data } = await cloud.magnum.GET('/v1/clusters/detail', { params: { query } });
    return { data: { ...data, clusters: withIds(data!.clusters) } };
  });
  return records.filter(({ project_id: projectId }) => projectId === cloud.projectId);
}

export async function findRecord(cloud: Cloud, nameOrUuid: string): Promise<MagnumRecord | undefined> {
  const matches = (await listRecords(cloud)).filter(({ uuid, name }) => [uuid, name].includes(nameOrUuid));
  if (matches.length > 1)
    throw new UserError(`"${nameOrUuid}" could be ${matches.map(({ uuid }) => uuid).join(' or ')}. Give the UUID.`);
  const record = matches[0] ?? (isUuid(nameOrUuid) ? await recordOf(cloud, nameOrUuid) : undefined);
  if (record && record.project_id !== cloud.projectId)
    throw new UserError(`Cluster ${record.uuid} is in project ${record.project_id}. Give --os-project-id for that.`);
  return record;
}

/** With the Heat driver, each node group that was added has a stack of its own. */
export async function stackIdsOf(cloud: Cloud, { uuid: id, stack_id: own }: MagnumRecord): Promise<string[]> {
  const groups = await allPages(service, 'nodegroups', async (query) => {
    const { data } = await cloud.magnum.GET('/v1/clusters/{id}/nodegroups', { params: { path: { id }, query } });
    return { data: { ...data, nodegroups: withIds(data!.nodegroups) } };
  });
  const reading = groups.map(async (group) => {
    const params = { path: { id, group_id: group.id } };
    return (await cloud.magnum.GET('/v1/clusters/{id}/nodegroups/{group_id}', { params })).data!.stack_id;
  });
  return [...new Set([own, ...(await Promise.all(reading))].flatMap((one) => one ?? []))];
}
