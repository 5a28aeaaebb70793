import type { components, paths } from '../openstack/api/compute.generated.js';
import { CloudError } from '../openstack/cloud-error.js';
import { novaVersion, type Cloud } from '../openstack/cloud.js';
import { allPages } from '../openstack/paging.js';
import { unlessGone } from './answers.js';
import type { Kind, Link, ListContext, Obstacle, Step, View } from './kind.js';
import { goesBeforeServer, isNovaMade, portsByDevice, rootVolumeOf, trunksByParent } from './relations.js';
import { describe, parseTime, type Server } from './resources.js';
import { keptBecause } from './stamps.js';

/** The microversion from which `delete_on_termination` can be changed. */
const SPARES_VOLUMES = 85;
const NOT_RUNNING = [
  'SHUTOFF',
  'RESCUE',
  'PAUSED',
  'SUSPENDED',
  'SHELVED',
  'SHELVED_OFFLOADED',
  'SOFT_DELETED',
  'DELETED',
  'ERROR',
];

export const isRunning = ({ state }: Server): boolean => !NOT_RUNNING.includes(state);

function toServer(item: components['schemas']['Server'], canSpareVolumes: boolean): Server {
  if (!item.tenant_id || !item.metadata || item.locked === undefined) {
    throw new CloudError(`server ${item.id} is listed without its project, metadata or lock`, { service: 'compute' });
  }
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
    locked: item.locked,
    fault: item.fault?.message,
    bootsFromVolume: !item.image,
    volumes: (item['os-extended-volumes:volumes_attached'] ?? []).map((volume) => ({
      id: volume.id,
      goesWithServer: volume.delete_on_termination !== false,
    })),
    canSpareVolumes,
  };
}

async function list(cloud: Cloud, { previous }: ListContext): Promise<Server[]> {
  const compute = await cloud.compute();
  const canSpareVolumes = (await cloud.novaNewest()) >= SPARES_VOLUMES;
  const servers = new Map<string, Server>();
  const add = async (filter: { status?: string; 'changes-since'?: string }): Promise<void> => {
    const items = await allPages('compute', 'servers', (page) =>
      compute.GET('/servers/detail', { params: { query: { ...filter, ...page } } }),
    );
    // `changes-since` also brings servers that have gone for good.
    const existing = filter.status ? items.filter(({ status }) => status !== 'DELETED') : items;
    for (const item of existing) servers.set(item.id, toServer(item, canSpareVolumes));
  };

  await add({});
  // A soft-deleted server keeps its ports and volumes, yet only this query lists it.
  if (!previous || previous.all('server').some(({ id }) => !servers.has(id))) {
    await add({ status: 'SOFT_DELETED', 'changes-since': '1970-01-01T00:00:00Z' });
  }
  return [...servers.values()];
}

type ActionBody = paths['/servers/{id}/action']['post']['requestBody']['content']['application/json'];

const action = ({ id }: Server, does: string, body: ActionBody): Step => ({
  does,
  send: async (cloud) =>
    unlessGone((await cloud.compute()).POST('/servers/{id}/action', { params: { path: { id } }, body })),
});

/** Reached only with --unlock: without it the lock is an obstacle. */
const unlock = (item: Server): Step[] => (item.locked ? [action(item, 'unlock it', { unlock: null })] : []);

/** The volumes that Nova would delete with the server, and that we may not. */
function endangeredVolumes(item: Server, view: View): string[] {
  const ids = item.volumes.filter(({ goesWithServer }) => goesWithServer).map(({ id }) => id);
  return ids.filter((id) => {
    const volume = view.inventory.get('volume', id);
    return !volume || view.actionOn(volume) !== 'delete';
  });
}

function links(item: Server, { inventory }: View): Link[] {
  const ports = inventory.where(portsByDevice, item.id).map((port): Link => {
    if (!isNovaMade(port, item)) {
      return { to: port, action: 'keep', reason: `not made by Nova; only unbound from ${describe(item)}` };
    }
    return {
      to: port,
      action: 'delete',
      reason: `Nova made it for ${describe(item)}`,
      implicit: true,
      // A port that Nova hands back no longer names the server. One that it leaks still does.
      survives: (linked) => linked.kind === 'port' && linked.deviceId === item.id,
    };
  });
  const root = rootVolumeOf(item, inventory);
  const volumes = item.volumes.flatMap(({ id, goesWithServer }): Link[] => {
    const volume = inventory.get('volume', id);
    if (!volume) return [];
    return volume === root && goesWithServer
      ? [{ to: volume, action: 'delete', reason: `the root volume of ${describe(item)}`, stamp: true }]
      : [{ to: volume, action: 'keep', reason: `not marked as ours; only detached from ${describe(item)}` }];
  });
  return [...ports, ...volumes];
}

function obstacle(item: Server, view: View): Obstacle | undefined {
  // Nova lets an administrator delete a locked server, so the lock is ours to honour.
  if (item.locked && !view.choices.unlock) {
    return { why: 'it is locked, and --unlock was not given', freeWith: ['server', 'unlock', item.id] };
  }
  const keptPort = view.inventory
    .where(portsByDevice, item.id)
    .find((port) => isNovaMade(port, item) && keptBecause(port, view.choices));
  if (keptPort) {
    const why = `Nova would delete ${describe(keptPort)} with it, which is to be kept; add --keep ${item.id}`;
    return { why, refuses: true };
  }
  const [volumeId] = endangeredVolumes(item, view);
  if (volumeId && !item.canSpareVolumes) {
    const why = `Nova would delete volume ${volumeId} with it, and is too old to be told otherwise; detach that volume or add --keep ${item.id}`;
    return { why, freeWith: ['server', 'remove', 'volume', item.id, volumeId], refuses: true };
  }
  return undefined;
}

export const server: Kind<Server> = {
  service: 'compute',
  milestone: 'deleting-instances',
  list,
  links,
  obstacle,

  reads({ volumes }, { choices }) {
    const dataAtStake = volumes.some(({ goesWithServer }) => goesWithServer || choices.storage !== 'destroy');
    return dataAtStake ? ['port', 'trunk', 'floating-ip', 'volume', 'snapshot'] : ['port', 'trunk', 'floating-ip'];
  },

  holds: (item, view) =>
    view.inventory
      .where(portsByDevice, item.id)
      .flatMap((port) => view.inventory.where(trunksByParent, port.id))
      .filter((trunk) => goesBeforeServer(trunk, view))
      .map((trunk) => ({ by: trunk, how: 'has a port under', freeWith: ['network', 'trunk', 'delete', trunk.id] })),

  underWay: ({ state, task }) =>
    state === 'DELETED' || task === 'deleting' || task === 'soft-deleting' ? 'Nova is deleting it' : undefined,

  fault: ({ state, fault }) => (state === 'ERROR' ? `it is in ERROR${fault ? `: ${fault}` : ''}` : undefined),

  protect: (item, view) =>
    endangeredVolumes(item, view).map((volumeId) => ({
      does: `stop Nova from deleting volume ${volumeId} with it`,
      send: async (cloud) =>
        (await cloud.compute()).PUT('/servers/{id}/os-volume_attachments/{volume_id}', {
          params: { path: { id: item.id, volume_id: volumeId } },
          headers: novaVersion(SPARES_VOLUMES),
          body: { volumeAttachment: { volumeId, delete_on_termination: false } },
        }),
    })),

  stop(item) {
    if (!isRunning(item)) return undefined;
    return item.task === 'powering-off' ? [] : [...unlock(item), action(item, 'power it off', { 'os-stop': null })];
  },

  remove(item) {
    if (item.state === 'SOFT_DELETED') return [...unlock(item), action(item, 'force-delete it', { forceDelete: null })];
    const params = { path: { id: item.id } };
    const send: Step['send'] = async (cloud) => unlessGone((await cloud.compute()).DELETE('/servers/{id}', { params }));
    return [...unlock(item), { does: 'delete it', send }];
  },
};
