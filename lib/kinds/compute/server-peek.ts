import type { Cloud } from '../../openstack/cloud.js';
import { allPages } from '../../openstack/paging.js';
import { byId, peekAtEach } from '../answers.js';
import type { Peek } from '../kind.js';
import type { Server } from '../resources.js';

/** A deletion ends in one of these, so a server that is in one already would not be seen to move. */
const OUTCOMES = ['ERROR', 'DELETED', 'SOFT_DELETED'];

/** Asks only for the ids of the servers that have changed lately and still have their status, which costs Nova little. */
async function leavingChanged(cloud: Cloud, servers: readonly Server[]): Promise<number> {
  const since = servers.reduce((earliest, { updatedAt }) => Math.min(earliest, updatedAt!), Infinity);
  const filter = {
    ...cloud.tenantsFilter,
    'changes-since': new Date(since).toISOString(),
    status: [...new Set(servers.map(({ state }) => state))],
  };
  const compute = await cloud.compute();
  const ids = await allPages(
    'compute',
    'servers',
    (page) => compute.GET('/servers', { params: { query: { ...filter, ...page } } }),
    { keep: ({ id }) => id },
  );
  const unchanged = new Set(ids);
  return servers.filter(({ id }) => !unchanged.has(id)).length;
}

async function isAsListed(cloud: Cloud, { id, state, task, volumes }: Server): Promise<boolean> {
  const { server } = (await (await cloud.compute()).GET('/servers/{id}', byId(id))).data!;
  const attached = server['os-extended-volumes:volumes_attached'].map((volume) => volume.id);
  return (
    server.status === state &&
    (server['OS-EXT-STS:task_state'] ?? undefined) === task &&
    attached.length === volumes.length &&
    volumes.every((volume) => attached.includes(volume.id))
  );
}

export const peekAtServers: Peek<Server> = async (cloud, servers, mostRequests) => {
  const isLeaving = ({ updatedAt, state }: Server): boolean => updatedAt !== undefined && !OUTCOMES.includes(state);
  const [leaving, others] = [servers.filter(isLeaving), servers.filter((server) => !isLeaving(server))];
  const changed = await peekAtEach(isAsListed)(cloud, others, mostRequests);
  return changed === undefined || leaving.length === 0 ? changed : changed + (await leavingChanged(cloud, leaving));
};
