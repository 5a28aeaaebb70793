import type { paths } from '../../openstack/api/compute.generated.js';
import { novaVersion } from '../../openstack/microversions.js';
import { byId, deleting, isFound, step, StillInUse, unlessGone } from '../answers.js';
import type { Kind, Link, Obstacle, Step, View } from '../kind.js';
import {
  goesBeforeServer,
  isSurelyNovaMade,
  looksNovaMade,
  portsByDevice,
  predates,
  trunksByParent,
} from '../relations.js';
import { describe, type Port, type Server } from '../resources.js';
import { listServers, SPARES_VOLUMES } from './server-listing.js';
import { peekAtServers } from './server-peek.js';
import { attachmentsOf, mayHideVolumes } from './server-volumes.js';
import { keptBecause } from '../stamps.js';
import { vouchFor } from '../block-storage/volume.js';

declare module '../resources.js' {
  interface Shapes {
    server: {
      /** Nova's status alone; `status` adds the task. */
      state: string;
      task: string | undefined;
      /** Only while Nova is deleting it. */
      updatedAt: number | undefined;
      locked: boolean;
      fault: string | undefined;
      launchedAt: number | undefined;
      bootsFromVolume: boolean;
      imageId: string | undefined;
      /** Absent if it boots from an image, or Nova does not say. */
      rootVolumeId: string | undefined;
      volumes: readonly { id: string; goesWithServer: boolean }[];
      /** Only where the list showed no volumes and that was in doubt: whether Nova has answered when asked directly. */
      volumesConfirmed?: boolean;
      /** Whether this Nova lets us clear `delete_on_termination`. */
      canSpareVolumes: boolean;
    };
  }
}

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

type ActionBody = paths['/servers/{id}/action']['post']['requestBody']['content']['application/json'];

const action = ({ id }: Server, does: string, body: ActionBody): Step =>
  step(does, async (cloud) => (await cloud.compute()).POST('/servers/{id}/action', { ...byId(id), body }));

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

const spareVolume = (item: Server, volumeId: string, view: View): Step => ({
  does: `stop Nova from deleting volume ${volumeId} with it`,
  async send(cloud) {
    // A root volume that is too new to be listed would be spared by mistake, and then never found again.
    const mayBeRoot = item.bootsFromVolume && (item.rootVolumeId ?? volumeId) === volumeId;
    if (mayBeRoot && !(item.rootVolumeId && view.inventory.get('volume', volumeId))) {
      if (!(await isFound(cloud.blockStorage.GET('/volumes/{id}', byId(volumeId))))) return;
      throw new StillInUse('it may be the root volume, and no list of volumes has shown it yet');
    }
    const compute = await cloud.compute();
    await compute.PUT('/servers/{id}/os-volume_attachments/{volume_id}', {
      params: { path: { id: item.id, volume_id: volumeId } },
      headers: novaVersion(SPARES_VOLUMES),
      body: { volumeAttachment: { volumeId, delete_on_termination: false } },
    });
  },
});

/** With no list from Cinder, nothing else would contradict a server that is wrongly listed without volumes. */
function confirmNoVolumes({ id, volumes, volumesConfirmed }: Server, { inventory }: View): Step[] {
  const send: Step['send'] = async (cloud) => {
    const [hidden] = (await attachmentsOf(cloud, id)) ?? [];
    if (hidden) throw new StillInUse(`it has volume ${hidden.volumeId}, which Nova's list of servers leaves out`);
  };
  return volumes.length === 0 && !volumesConfirmed && inventory.listFailures.has('volume')
    ? [{ does: 'delete it', send }]
    : [];
}

function links(item: Server, { inventory }: View): Link[] {
  const ports = inventory.where(portsByDevice, item.id).map((port): Link => {
    if (!looksNovaMade(port, item)) {
      const tentative = !predates(port, item);
      const caveat = tentative ? ', unless Nova made it and so deletes it' : '';
      const reason = `not marked for this owner, so it is only unbound from ${describe(item)}${caveat}`;
      return { to: port, action: 'keep', reason, tentative };
    }
    const tentative = !isSurelyNovaMade(port, item);
    return {
      to: port,
      action: 'delete',
      reason: `${tentative ? 'it seems that ' : ''}Nova made it for ${describe(item)}`,
      tentative,
      implicit: true,
      // A port that Nova hands back no longer names the server. One that it leaks still does.
      survives: (linked) => linked.kind === 'port' && linked.deviceId === item.id,
    };
  });

  const volumes = item.volumes.flatMap(({ id, goesWithServer }): Link[] => {
    const volume = inventory.get('volume', id);
    if (!volume) return [];
    return id === item.rootVolumeId && goesWithServer
      ? [{ to: volume, action: 'delete', reason: `the root volume of ${describe(item)}`, stamp: true }]
      : [
          {
            to: volume,
            action: 'keep',
            reason: `not marked for this owner, so it is only detached from ${describe(item)}`,
          },
        ];
  });
  return [...ports, ...volumes];
}

function obstacle(item: Server, view: View): Obstacle | undefined {
  // Nova lets an administrator delete a locked server, so the lock is ours to honour.
  if (item.locked && !view.choices.unlock) {
    return { why: 'it is locked, and --unlock was not given', freeWith: ['server', 'unlock', item.id] };
  }
  // A port that an owner marks and names was made in advance. A nameless one may be claimed and still be Nova's.
  const mayBeNovas = (port: Port): boolean =>
    looksNovaMade(port, item) || (!predates(port, item) && !view.isMarked(port));
  const keptPort = view.inventory
    .where(portsByDevice, item.id)
    .find((port) => mayBeNovas(port) && keptBecause(port, view));
  if (keptPort) {
    const why = `Nova would delete ${describe(keptPort)} with it if it made that port, which is to be kept; add --keep ${item.id}`;
    return { why, refuses: true };
  }
  const [volumeId] = endangeredVolumes(item, view);
  if (volumeId && item.bootsFromVolume && !item.rootVolumeId && item.state !== 'BUILD') {
    const why = `Nova would delete volume ${volumeId} with it, and does not say whether that is its root volume`;
    return { why, freeWith: ['server', 'delete', item.id] };
  }
  if (volumeId && !item.canSpareVolumes) {
    const why = `Nova would delete volume ${volumeId} with it, and is too old to be told otherwise; detach that volume or add --keep ${item.id}`;
    return { why, freeWith: ['server', 'remove', 'volume', item.id, volumeId], refuses: true };
  }
  return undefined;
}

export const server: Kind<'server'> = {
  service: 'compute',
  milestone: 'deleting-instances',
  isWorkload: true,
  list: listServers,
  peek: peekAtServers,
  links,
  obstacle,

  async exists(cloud, { id }) {
    const answer = await unlessGone((await cloud.compute()).GET('/servers/{id}', byId(id)));
    return !!answer && answer.data!.server.status !== 'DELETED';
  },

  reads: ['port', 'trunk', 'floating-ip', 'volume', 'snapshot'],
  canDoWithout({ volumes }, { choices, inventory }) {
    // Only its server ties a restored volume to the owner, so that link is cut unseen only if the user skips Cinder.
    const isBlind = !inventory.listFailures.get('volume')?.accepted;
    const dataAtStake = volumes.some(
      ({ goesWithServer }) => goesWithServer || choices.storage !== 'destroy' || isBlind,
    );
    return dataAtStake ? [] : ['volume', 'snapshot'];
  },

  doubt: (item, { inventory }) =>
    !item.volumesConfirmed && mayHideVolumes(item, inventory)
      ? 'Nova lists it with no volumes, though it seems to have some, and has not confirmed that'
      : undefined,

  heldBy: (item, view) =>
    view.inventory
      .where(portsByDevice, item.id)
      .flatMap((port) => view.inventory.where(trunksByParent, port.id))
      .filter((trunk) => goesBeforeServer(trunk, view))
      .map((trunk) => ({ by: trunk, how: 'has a port under', freeWith: ['network', 'trunk', 'delete', trunk.id] })),

  holds: [{ kind: 'image', ids: ({ imageId }) => [imageId], how: 'booted by' }],

  underWay: ({ state, task }) =>
    state === 'DELETED' || task === 'deleting' || task === 'soft-deleting' ? 'Nova is deleting it' : undefined,

  fault: ({ state, fault }) => (state === 'ERROR' ? `it is in ERROR${fault ? `: ${fault}` : ''}` : undefined),

  protect: (item, view) => [
    ...endangeredVolumes(item, view).map((volumeId) => spareVolume(item, volumeId, view)),
    ...item.volumes.flatMap(({ id }) => {
      const volume = view.inventory.get('volume', id);
      return volume && (view.actionOn(volume) ?? 'keep') !== 'keep' ? vouchFor(volume) : [];
    }),
  ],

  stamp({ id }, stamp) {
    const request = { ...byId(id), body: { metadata: Object.fromEntries(stamp) } };
    return [async (cloud) => (await cloud.compute()).POST('/servers/{id}/metadata', request)];
  },

  unstamp: ({ id }, stamp) =>
    stamp.map(([key]) => async (cloud) => {
      const params = { path: { id, key } };
      await unlessGone((await cloud.compute()).DELETE('/servers/{id}/metadata/{key}', { params }));
    }),

  handOver: unlock,

  stop(item) {
    if (!isRunning(item)) return undefined;
    return item.task === 'powering-off' ? [] : [...unlock(item), action(item, 'power it off', { 'os-stop': null })];
  },

  remove(item, view) {
    const removal =
      item.state === 'SOFT_DELETED'
        ? action(item, 'force-delete it', { forceDelete: null })
        : deleting(async (cloud) => (await cloud.compute()).DELETE('/servers/{id}', byId(item.id)));
    return [...unlock(item), ...confirmNoVolumes(item, view), removal];
  },
};
