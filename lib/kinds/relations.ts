import type { Index, Inventory } from './inventory.js';
import type { View } from './kind.js';
import type { Port, Server, Trunk, Volume } from './resources.js';

export const portsByDevice: Index<'port'> = { kind: 'port', keys: (port) => [port.deviceId] };
export const portsByGroup: Index<'port'> = { kind: 'port', keys: (port) => port.groupIds };
export const trunksByParent: Index<'trunk'> = { kind: 'trunk', keys: (trunk) => [trunk.parentPortId] };
export const trunksBySubport: Index<'trunk'> = { kind: 'trunk', keys: (trunk) => trunk.subportIds };
export const addressesByPort: Index<'floating-ip'> = { kind: 'floating-ip', keys: (address) => [address.portId] };
export const serversByVolume: Index<'server'> = { kind: 'server', keys: ({ volumes }) => volumes.map(({ id }) => id) };
export const snapshotsByVolume: Index<'snapshot'> = { kind: 'snapshot', keys: (snapshot) => [snapshot.volumeId] };
export const rulesByRemoteGroup: Index<'security-group-rule'> = {
  kind: 'security-group-rule',
  keys: (rule) => [rule.remoteGroupId],
};

/**
 * No API says who made a port. Nova's have no name or description and are not older than their server.
 * We never delete one while its server exists, so Nova has the last word: it hands back a port that it did not make.
 */
export function isNovaMade(port: Port, server: Server): boolean {
  const older = (port.createdAt ?? Infinity) < (server.createdAt ?? 0);
  return port.name === '' && port.description === '' && !older;
}

/**
 * Nova fails to delete a server whose own port has become a trunk's parent, so that trunk goes before the server.
 * Where Neutron refuses that, it would have refused the trunk too unless the port had been made in advance.
 */
export function goesBeforeServer(trunk: Trunk, view: View): boolean {
  const parent = view.inventory.get('port', trunk.parentPortId);
  const server = view.inventory.get('server', parent?.deviceId);
  if (!parent || !server || view.actionOn(server) !== 'delete') return false;
  return isNovaMade(parent, server) && view.failureOf(trunk)?.details.type !== 'TrunkInUse';
}

/** The volume that the server boots from, if it can be told from the others. */
export function rootVolumeOf(server: Server, inventory: Inventory): Volume | undefined {
  if (!server.bootsFromVolume) return undefined;
  const volumes = server.volumes.flatMap(({ id }) => inventory.get('volume', id) ?? []);
  if (server.volumes.length === 1) return volumes[0];
  const onFirstDisk = volumes.find(({ attachments }) =>
    attachments.some(({ serverId, device }) => serverId === server.id && /^\/dev\/(v|s|h|xv)da$/.test(device ?? '')),
  );
  // The volumes of a shelved server show no attachments.
  const bootable = volumes.filter((volume) => volume.bootable);
  return onFirstDisk ?? (bootable.length === 1 && volumes.length === server.volumes.length ? bootable[0] : undefined);
}
