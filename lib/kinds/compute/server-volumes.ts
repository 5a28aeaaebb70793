// What Nova's list of servers leaves unsaid about their volumes.
import { unlessFailed } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import { novaVersion } from '../../openstack/microversions.js';
import { unlessGone } from '../answers.js';
import { index, type Inventory } from '../inventory.js';
import type { ListContext } from '../kind.js';
import type { Server } from '../resources.js';

/** The microversion from which an attachment shows `delete_on_termination`. */
const SHOWS_FLAG = 79;

const volumesByServer = index('volume', ({ attachments }) => attachments.map(({ serverId }) => serverId));

export async function attachmentsOf(cloud: Cloud, id: string) {
  const headers = (await cloud.novaNewest()) >= SHOWS_FLAG ? novaVersion(SHOWS_FLAG) : {};
  const request = { params: { path: { id } }, headers };
  const answer = await unlessGone((await cloud.compute()).GET('/servers/{id}/os-volume_attachments', request));
  return answer?.data!.volumeAttachments;
}

/** When Nova's query for a list's volumes fails, it shows every server with none. Cinder shows none for a shelved server. */
export const mayHideVolumes = (server: Server, inventory: Inventory): boolean =>
  server.volumes.length === 0 &&
  server.state !== 'DELETED' &&
  (server.volumesConfirmed === false ||
    server.bootsFromVolume ||
    server.state.startsWith('SHELVED') ||
    (inventory.scope.has('volume') && inventory.where(volumesByServer, server.id).length > 0));

/** Asked about one server, Nova fails instead of hiding them. */
async function withHiddenVolumes(cloud: Cloud, server: Server, { previous, isClaimed }: ListContext): Promise<Server> {
  const known = previous.get('server', server.id);
  const hadVolumes = !!known && (known.volumes.length > 0 || known.volumesConfirmed === false);
  if (!mayHideVolumes(server, previous) && !(hadVolumes && server.volumes.length === 0)) return server;
  // A project may have thousands of shelved servers that are not ours.
  if (!isClaimed?.(server)) return hadVolumes ? { ...server, volumesConfirmed: false } : server;
  const attachments = await unlessFailed(attachmentsOf(cloud, server.id));
  if (!attachments) return { ...server, volumesConfirmed: false };
  const volumes = attachments.map((one) => ({ id: one.volumeId, goesWithServer: one.delete_on_termination !== false }));
  return { ...server, volumes, volumesConfirmed: true };
}

/** No list says which of several volumes is the root, so Nova is asked, once for each such server. */
async function withRootVolume(cloud: Cloud, server: Server, known: Server | undefined): Promise<Server> {
  if (!server.bootsFromVolume || server.volumes.length === 0) return server;
  if (known?.rootVolumeId) return { ...server, rootVolumeId: known.rootVolumeId };
  if (server.volumes.length === 1 && server.launchedAt) return { ...server, rootVolumeId: server.volumes[0]!.id };
  const attachments = await attachmentsOf(cloud, server.id);
  const root = attachments?.find(({ device }) => /^\/dev\/(v|s|h|xv)da$/.test(device ?? ''));
  return { ...server, rootVolumeId: root?.volumeId };
}

export const withVolumes = async (cloud: Cloud, server: Server, context: ListContext): Promise<Server> =>
  withRootVolume(cloud, await withHiddenVolumes(cloud, server, context), context.previous.get('server', server.id));
