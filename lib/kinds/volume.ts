import { allPages } from '../openstack/paging.js';
import { confirmServerGone, StillInUse, unlessGone } from './answers.js';
import { failedDeletion, projectOr, setMetadata } from './cinder.js';
import type { Hold, Kind, Step } from './kind.js';
import { serversByVolume, snapshotsByVolume } from './relations.js';
import { describe, parseTime, type Volume } from './resources.js';

const ATTACHED = ['in-use', 'attaching', 'detaching', 'reserved'];
const BUSY = [
  ...['creating', 'deleting', 'downloading', 'uploading', 'backing-up', 'restoring-backup'],
  ...['extending', 'retyping', 'reverting', 'managing', 'maintenance'],
];
const headers = { 'OpenStack-API-Version': 'volume 3.27' };

const looksAttached = ({ status, attachments }: Volume): boolean => ATTACHED.includes(status) || attachments.length > 0;

/** When a server goes before Nova has finished detaching, Cinder keeps the attachment for ever. */
const dropStaleAttachments = (item: Volume): Step => ({
  does: 'detach it',
  async send(cloud) {
    const listed = await allPages('block-storage', 'attachments', (page) =>
      cloud.blockStorage.GET('/attachments', { headers, params: { query: { volume_id: item.id, ...page } } }),
    );
    const attachments = listed.filter((attachment) => attachment.volume_id === item.id);
    if (attachments.length === 0) {
      if (item.attachments.length > 0) throw new StillInUse('it shows an attachment that Cinder does not list');
      // Only the status is left to clear.
      const params = { path: { id: item.id } };
      await unlessGone(cloud.blockStorage.POST('/volumes/{id}/action', { params, body: { 'os-detach': {} } }));
    }
    for (const { id, instance } of attachments) {
      if (!instance) throw new StillInUse(`attachment ${id} belongs to no server, so something else uses it`);
      await confirmServerGone(cloud, instance);
    }
    for (const { id } of attachments) {
      await unlessGone(cloud.blockStorage.DELETE('/attachments/{id}', { headers, params: { path: { id } } }));
    }
  },
});

export const volume: Kind<Volume> = {
  service: 'block-storage',
  milestone: 'waiting-ports-release',
  data: true,

  async list(cloud) {
    const items = await allPages('block-storage', 'volumes', (query) =>
      cloud.blockStorage.GET('/volumes/detail', { params: { query } }),
    );
    return items.map((item) => ({
      kind: 'volume',
      id: item.id,
      name: item.name ?? '',
      projectId: projectOr(item['os-vol-tenant-attr:tenant_id'], cloud),
      status: item.status,
      createdAt: parseTime(item.created_at),
      description: item.description ?? '',
      tags: [],
      metadata: item.metadata ?? {},

      attachments: item.attachments.map((one) => ({
        serverId: one.server_id ?? undefined,
      })),
    }));
  },

  reads: () => ['server', 'snapshot'],

  holds(item, view) {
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
    // Releasing changes only metadata, so it need not wait for a server that is not going.
    if (view.actionOn(item) === 'release') return holds.filter(({ by }) => view.actionOn(by) === 'delete');
    for (const by of inventory.where(snapshotsByVolume, item.id)) {
      holds.push({ by, how: 'the source of', freeWith: ['volume', 'snapshot', 'delete', by.id] });
    }
    return holds;
  },

  underWay: ({ status }) => (BUSY.includes(status) ? `Cinder shows it as ${status}` : undefined),
  obstacle: failedDeletion,
  stamp: (item, key, value) => setMetadata(item, `stamp ${describe(item)}`, { [key]: value }),
  unstamp: (item, key) => ({
    does: `take the stamp off ${describe(item)}`,
    send: (cloud) =>
      unlessGone(cloud.blockStorage.DELETE('/volumes/{id}/metadata/{key}', { params: { path: { id: item.id, key } } })),
  }),

  release(item, { metadata = {} }, { inventory }) {
    const stranded = looksAttached(item) && inventory.where(serversByVolume, item.id).length === 0;
    return [stranded ? dropStaleAttachments(item) : setMetadata(item, 'release it', metadata)];
  },

  remove(item) {
    if (looksAttached(item)) return [dropStaleAttachments(item)];
    // Never `cascade`: a snapshot made since the listing is not ours to delete.
    const params = { path: { id: item.id } };
    return [{ does: 'delete it', send: (cloud) => unlessGone(cloud.blockStorage.DELETE('/volumes/{id}', { params })) }];
  },
};
