import { randomUUID } from 'node:crypto';
import { defineTable, type Cloud, type Metadata } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { mayTouch, withDefaults, type Call } from '../core/service.js';
import type { Table } from '../core/table.js';

const noMetadata = (): Metadata => ({});

/** Rows are kept in the shape that the API shows, apart from the project, which each kind spells in its own way. */
export interface Owned {
  id: string;
  projectId: string;
}

export const newStored = ({ cloud, caller }: Call, fields: object) => ({
  id: randomUUID() as string,
  projectId: caller.projectId,
  status: 'available',
  created_at: cloud.naiveTimestamp,
  ...withDefaults({ name: null, description: null, size: 1, metadata: noMetadata() }, fields),
});

export type VolumeOrSnapshot = ReturnType<typeof newStored>;
export type Volume = VolumeOrSnapshot & { user_id: string; bootable: string } & Partial<
    Record<'group_id' | 'snapshot_id' | 'source_volid' | 'encryption_key_id', string>
  >;
export type Snapshot = VolumeOrSnapshot & { volume_id: string; group_snapshot_id?: string };

export interface Attachment extends Owned {
  volume_id: string;
  instance: string | null;
  status: 'reserved' | 'attaching' | 'attached';
  device: string | null;
  attached_at: string;
}

export const volumes = defineTable<Volume>({ source: (row) => row.snapshot_id ?? row.source_volid ?? null });
export const snapshots = defineTable<Snapshot>({ volume: (row) => row.volume_id });
export const attachments = defineTable<Attachment>({ volume: (row) => row.volume_id });

/** With `lab-cow`, the back end cannot delete what a volume was made from. */
export const isBusy = (cloud: Cloud, { id, metadata }: VolumeOrSnapshot): boolean =>
  metadata['lab-cow'] === '1' && !!volumes(cloud).first('source', id);

export const finder =
  <T extends Owned>(table: (cloud: Cloud) => Table<T>, notFound: (id: string) => string) =>
  ({ cloud, caller }: Call, id: string | undefined): T => {
    const row = table(cloud).get(id);
    if (!row || !mayTouch(caller, row.projectId)) throw fault(404, notFound(String(id)));
    return row;
  };

export const findVolume = finder(volumes, (id) => `Volume ${id} could not be found.`);
export const findSnapshot = finder(snapshots, (id) => `Snapshot ${id} could not be found.`);
export const findAttachment = finder(
  attachments,
  (id) => `Volume attachment could not be found with filter: attachment_id = ${id}.`,
);

export const invalidVolume = (reason: string) => fault(400, `Invalid volume: ${reason}`);

export const isTrue = (text: string | null) => /^(1|t|true|on|y|yes)$/i.test(text ?? '');
