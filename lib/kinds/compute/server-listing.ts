import type { components } from '../../openstack/api/compute.generated.js';
import type { Cloud } from '../../openstack/cloud.js';
import { novaVersion } from '../../openstack/microversions.js';
import { allPages, type PageQuery } from '../../openstack/paging.js';
import type { ListContext } from '../kind.js';
import { parseTime, type Server } from '../resources.js';
import { withVolumes } from './server-volumes.js';
import { sharingWith } from '../sharing.js';
import { cellIsDown, confirmCellsAnswer } from '../witnesses.js';

/** The microversion from which `delete_on_termination` can be changed. */
export const SPARES_VOLUMES = 85;
/** The microversion from which a list with no query shows the servers of a cell that is down, as UNKNOWN. */
const SHOWS_DOWN_CELLS = 69;

type Listed = components['schemas']['Server'];

function toServer(item: Listed, canSpareVolumes: boolean): Server {
  const task = item['OS-EXT-STS:task_state'] ?? undefined;
  return {
    kind: 'server',
    id: item.id,
    name: item.name,
    projectId: item.tenant_id,
    status: task ? `${item.status} (${task})` : item.status,
    createdAt: parseTime(item.created),
    tags: item.tags ?? [],
    metadata: item.metadata,
    state: item.status,
    task,
    updatedAt: task?.endsWith('deleting') ? parseTime(item.updated) : undefined,
    locked: item.locked,
    fault: item.fault?.message,
    launchedAt: parseTime(item['OS-SRV-USG:launched_at']),
    bootsFromVolume: !item.image,
    imageId: typeof item.image === 'object' ? item.image.id : undefined,
    rootVolumeId: undefined,
    volumes: item['os-extended-volumes:volumes_attached'].map((volume) => ({
      id: volume.id,
      goesWithServer: volume.delete_on_termination !== false,
    })),
    canSpareVolumes,
  };
}

export async function listServers(cloud: Cloud, context: ListContext): Promise<Server[]> {
  const { previous, thorough } = context;
  const witness = () => (thorough ? confirmCellsAnswer(cloud) : undefined);
  // Not beside the list: a failed witness is retried, and could then vouch for a list that was made during the outage.
  const [compute] = await Promise.all([cloud.compute(), witness()]);
  const newest = await cloud.novaNewest();
  const headers = newest >= SHOWS_DOWN_CELLS ? novaVersion(SHOWS_DOWN_CELLS) : {};
  const share = sharingWith(previous);
  const servers = new Map<string, Server>();
  const add = async (filter: { status?: string; 'changes-since'?: string }, after?: string): Promise<void> => {
    const keep = (item: Listed | components['schemas']['Stub']) => {
      if (item.status === 'UNKNOWN') throw cellIsDown(`server ${item.id} is listed as UNKNOWN`);
      // `changes-since` also brings servers that have gone for good.
      if (filter.status && item.status === 'DELETED') return undefined;
      return share(toServer(item as Listed, newest >= SPARES_VOLUMES));
    };
    const getPage = (page: PageQuery) =>
      compute.GET('/servers/detail', { params: { query: { ...cloud.tenantsFilter, ...filter, ...page } }, headers });
    const listed = await allPages('compute', 'servers', getPage, { keep, after });
    for (const one of listed) if (one) servers.set(one.id, one);
  };

  await add({});
  if (thorough || previous.all('server').some(({ id }) => !servers.has(id))) {
    const last = [...servers.keys()].at(-1);
    await Promise.all([
      // A server that is being scheduled can be in a page twice. Nova drops one copy, and with it the next link.
      last && add({}, last),
      // A soft-deleted server keeps its ports and volumes, yet only this query lists it.
      add({ status: 'SOFT_DELETED', 'changes-since': '1970-01-01T00:00:00Z' }),
      witness(),
    ]);
  }
  return Promise.all([...servers.values()].map((one) => withVolumes(cloud, one, context)));
}
