import type { Cloud } from '../../openstack/cloud.js';
import { CloudError } from '../../openstack/cloud-error.js';
import { allPages } from '../../openstack/paging.js';
import { byId, confirmServerGone, StillInUse, unlessGone } from '../answers.js';
import type { Volume } from '../resources.js';

const ATTACHED = ['in-use', 'attaching', 'detaching', 'reserved'];
const headers = { 'OpenStack-API-Version': 'volume 3.27' };

export const looksAttached = ({ status, attachments }: Volume): boolean =>
  ATTACHED.includes(status) || attachments.length > 0;

/** Something that we cannot see may be using the volume. */
export class UnknownUser extends StillInUse {}

/** Nova answers 404 for another project's server too. It keeps the history of a deleted one, and shows it only to its project. */
async function confirmServerDeleted(cloud: Cloud, id: string, attachmentId: string): Promise<void> {
  await confirmServerGone(cloud, id);
  try {
    await (await cloud.compute()).GET('/servers/{id}/os-instance-actions', byId(id));
  } catch (error) {
    if (!(error instanceof CloudError) || error.transient) throw error;
    throw new UnknownUser(
      `it is attached to server ${id}, which Nova does not show to this project and may be another project's`,
      ['--os-volume-api-version', '3.27', 'volume', 'attachment', 'delete', attachmentId],
    );
  }
}

/** When a server is deleted before Nova has finished detaching, Cinder keeps the attachment for ever. */
export async function dropStaleAttachments(cloud: Cloud, item: Volume): Promise<void> {
  const listed = await allPages('block-storage', 'attachments', (page) =>
    cloud.blockStorage.GET('/attachments', {
      headers,
      params: { query: { all_tenants: cloud.tenantsFilter.all_tenants, volume_id: item.id, ...page } },
    }),
  );
  const attachments = listed.filter((attachment) => attachment.volume_id === item.id);
  if (attachments.length === 0) {
    if (item.attachments.length > 0) throw new UnknownUser('it shows an attachment that Cinder does not list');
    // Only the status is left to clear.
    const params = { path: { id: item.id } };
    await unlessGone(cloud.blockStorage.POST('/volumes/{id}/action', { params, body: { 'os-detach': {} } }));
  }
  for (const { id, instance } of attachments) {
    if (!instance) throw new UnknownUser(`attachment ${id} belongs to no server, so something else uses it`);
    await confirmServerDeleted(cloud, instance, id);
  }
  for (const { id } of attachments) {
    await unlessGone(cloud.blockStorage.DELETE('/attachments/{id}', { headers, params: { path: { id } } }));
  }
}
