import { byId, deleting } from '../answers.js';
import { busyIn, failedDeletion, holdsOfClones, inCinder, listCinder, setMetadata } from './cinder.js';
import { keyLinks, UNKNOWN_KEY } from '../key-manager/references.js';
import type { Hold, Kind, Step } from '../kind.js';
import { serversByVolume } from '../relations.js';
import { commonOf, describe, parseTime, type Volume } from '../resources.js';
import { dropStaleAttachments, looksAttached, UnknownUser } from './volume-attachments.js';

declare module '../resources.js' {
  interface Shapes {
    volume: {
      attachments: readonly { serverId: string | undefined; attachedAt: number | undefined }[];
      bootable: boolean;
      /** The volume, snapshot or image that it was made from. */
      sourceIds: readonly string[];
      groupId: string | undefined;
    };
  }
}

const BUSY = [
  ...['creating', 'deleting', 'downloading', 'uploading', 'backing-up', 'restoring-backup'],
  ...['extending', 'retyping', 'reverting', 'managing', 'maintenance'],
];
/** Holds the volume's own id, so that a copy cannot inherit it. */
const ATTACHED_STAMP = 'unmoor-attached';

/** Cinder gives a restored volume the metadata of the one that was backed up. */
const isUnprovenCopy = ({ id, metadata }: Volume): boolean =>
  Object.hasOwn(metadata, 'src_backup_id') && metadata[ATTACHED_STAMP] !== id;

/** A restored volume is ours only by being attached to our server. This records that before the server is deleted. */
export const vouchFor = (item: Volume): Step[] =>
  isUnprovenCopy(item)
    ? [{ does: `stamp ${describe(item)}`, send: setMetadata(item, { [ATTACHED_STAMP]: item.id }) }]
    : [];

/** The image whose data it has, where Glance stores images in Cinder. */
export const imageIdIn = ({ name, metadata: { glance_image_id: id } }: Volume): string | undefined =>
  name === `image-${id}` ? id : undefined;

export const volume: Kind<'volume'> = {
  ...inCinder,

  async list(cloud) {
    const items = await listCinder(cloud, 'volumes', (cinder, page) => cinder.GET('/volumes/detail', page));
    return items.map((item) => ({
      kind: 'volume',
      ...commonOf(item, cloud.projectOf('block-storage', item.id, item['os-vol-tenant-attr:tenant_id'])),
      metadata: item.metadata,
      description: item.description ?? '',
      bootable: item.bootable === 'true',
      sourceIds: [item.source_volid, item.snapshot_id, item.volume_image_metadata?.image_id].flatMap((id) => id ?? []),
      groupId: item.group_id ?? item.consistencygroup_id ?? undefined,
      secretIds: item.encryption_key_id ? [item.encryption_key_id] : item.encrypted === false ? [] : [UNKNOWN_KEY],
      attachments: item.attachments.map((one) => ({
        serverId: one.server_id ?? undefined,
        attachedAt: parseTime(one.attached_at),
      })),
    }));
  },

  refusesForGood: true,
  reads: ['server', 'volume-group', 'image'],
  canDoWithout: (item) => (imageIdIn(item) ? [] : ['image']),
  links: keyLinks,

  // One whose creation from an image has failed is not bootable yet.
  mayBeRootDisk: ({ bootable, status }) =>
    bootable || ['creating', 'downloading', 'error', 'deleting', 'error_deleting'].includes(status),

  marksAreCopied(item, view) {
    if (!isUnprovenCopy(item)) return undefined;
    const isOnOurServer = view.inventory.where(serversByVolume, item.id).some((by) => view.actionOn(by) === 'delete');
    return isOnOurServer
      ? undefined
      : `it was restored from backup ${item.metadata.src_backup_id}, and has its marks only as a copy of the original`;
  },

  heldBy(item, view) {
    const { inventory } = view;
    // Each side knows of attachments that the other does not: Cinder shows none for a shelved server.
    const servers = new Set([
      ...inventory.where(serversByVolume, item.id),
      ...item.attachments.flatMap(({ serverId }) => inventory.get('server', serverId) ?? []),
    ]);
    const holds = [...servers].map((by): Hold => ({
      by,
      how: 'attached to',
      freeWith: ['server', 'remove', 'volume', by.id, item.id],
    }));
    const group = inventory.get('volume-group', item.groupId);
    if (group && view.actionOn(item) !== 'release') holds.push({ by: group, how: 'a member of' });
    const image = inventory.get('image', imageIdIn(item));
    if (image) holds.push({ by: image, how: 'has the data of' });
    // Releasing changes only metadata, so it need not wait for a server that is not going.
    return view.actionOn(item) === 'release'
      ? holds.filter(({ by }) => view.actionOn(by) === 'delete')
      : [...holds, ...holdsOfClones(item, view)];
  },

  underWay: busyIn(BUSY),

  obstacle(item, view) {
    // Where its group or transfer is listed, that is its holder.
    const isNamed = (kind: string): boolean => view.holdsOn(item).some(({ by }) => by.kind === kind);
    if (view.actionOn(item) !== 'delete' || !view.failureOf(item)) return failedDeletion(item);
    if (item.groupId && !isNamed('volume-group')) return { why: `it is a member of group ${item.groupId}` };
    return item.status === 'awaiting-transfer' && !isNamed('volume-transfer')
      ? { why: 'it is awaiting a transfer to another project', freeWith: ['volume', 'transfer', 'request', 'list'] }
      : failedDeletion(item);
  },

  release(item, { metadata = {} }, { inventory }) {
    const release = { does: 'release it', send: setMetadata(item, metadata) };
    if (!looksAttached(item) || inventory.where(serversByVolume, item.id).length > 0) return [release];
    // No later run would find it to free it. An attachment that may be in use stays, and does not hold up the release.
    const send: Step['send'] = (cloud) =>
      dropStaleAttachments(cloud, item).catch((error: unknown) => {
        if (!(error instanceof UnknownUser)) throw error;
      });
    return [{ does: 'detach it', send }, release];
  },

  remove(item) {
    if (looksAttached(item)) return [{ does: 'detach it', send: (cloud) => dropStaleAttachments(cloud, item) }];
    // Never `cascade`: a snapshot made since the listing is not ours to delete.
    return [deleting((cloud) => cloud.blockStorage.DELETE('/volumes/{id}', byId(item.id)))];
  },
};
