import type { Cloud } from '../core/cloud.js';
import { mayTouch, type Call } from '../core/service.js';
import { find, type Collection } from './collection.js';
import { forget, forwardingsOf, isSharedWith } from './extras.js';
import { defaultGroup, groupKind } from './groups.js';
import { allocate, networkKind } from './networks.js';
import { floatingIps, networks, neutronError, newRow, ports, revise, routers, subnets, trunks } from './store.js';
import { PORT, UNBOUND_FLOATING_IP, type Network, type Port, type Trunk } from './store.js';

export function addPort(cloud: Cloud, projectId: string, network: Network, fields: Partial<Port>): Port {
  const row = newRow(cloud, projectId, PORT, fields);
  const subnet = subnets(cloud).get(fields.fixed_ips?.[0]?.subnet_id) ?? subnets(cloud).first('network_id', network.id);
  const secured =
    fields.port_security_enabled ?? (network.port_security_enabled && !/^network:/.test(row.device_owner));
  return ports(cloud).add({
    ...row,
    revision_number: 1,
    network_id: network.id,
    mac_address: `fa:16:3e${row.id.slice(0, 6).replaceAll(/../g, ':$&')}`,
    fixed_ips: subnet ? [allocate(cloud, subnet)] : [],
    security_groups: secured ? (fields.security_groups ?? [defaultGroup(cloud, projectId).id]) : [],
    port_security_enabled: secured,
  });
}

/** A trunk and its subports are active while the parent is bound. */
export function followParent(cloud: Cloud, trunk: Trunk): void {
  const host = ports(cloud).get(trunk.port_id)?.['binding:host_id'] ?? '';
  const status = host ? 'ACTIVE' : 'DOWN';
  for (const { port_id } of trunk.sub_ports) {
    const subport = ports(cloud).get(port_id);
    if (!subport || subport.status === status) continue;
    revise(cloud, ports, subport, { status, ...(host && { 'binding:host_id': host, device_owner: 'trunk:subport' }) });
  }
  if (trunk.status !== status) revise(cloud, trunks, trunk, { status });
}

/** Gives a port to a server, or takes it back if there is none. */
export function bindPort(cloud: Cloud, port: Port, serverId = ''): void {
  revise(cloud, ports, port, {
    device_id: serverId,
    device_owner: serverId && 'compute:nova',
    'binding:host_id': serverId && 'sandbox',
    status: serverId ? 'ACTIVE' : 'DOWN',
  });
  const trunk = trunks(cloud).first('port_id', port.id);
  if (trunk) followParent(cloud, trunk);
}

/** A server does not hold its port; a trunk and a router do. */
export function removePort(cloud: Cloud, port: Port): void {
  const { id, device_id, device_owner } = port;
  const asParent = trunks(cloud).first('port_id', id);
  if (asParent) {
    const message = `Port ${id} is currently a parent port for trunk ${asParent.id}.`;
    throw neutronError(409, 'PortInUseAsTrunkParent', message);
  }
  const asSubport = trunks(cloud).first('subport', id);
  if (asSubport) {
    throw neutronError(409, 'PortInUseAsSubPort', `Port ${id} is currently a subport for trunk ${asSubport.id}.`);
  }
  if (device_owner.startsWith('network:') && (routers(cloud).get(device_id) ?? floatingIps(cloud).get(device_id))) {
    const message = `Port ${id} cannot be deleted directly via the port API: has device owner ${device_owner}.`;
    throw neutronError(409, 'ServicePortInUse', message);
  }
  for (const address of floatingIps(cloud).where('port_id', id))
    revise(cloud, floatingIps, address, UNBOUND_FLOATING_IP);
  forget(cloud, id);
  ports(cloud).remove(port);
}

function checkGroups(call: Call, fields: Partial<Port>): Partial<Port> {
  for (const id of fields.security_groups ?? []) find(call, groupKind, id);
  return fields;
}

export const portKind: Collection<Port> = {
  key: 'port',
  table: ports,
  notFound: (id) => ['PortNotFound', `Port ${id} could not be found.`],
  filters: ['name', 'status', 'network_id', 'device_id', 'device_owner', 'mac_address', 'security_groups'],
  mutable: ['name', 'admin_state_up', 'device_id', 'device_owner', 'security_groups'],
  // A network's owner sees, and may delete, other projects' ports on it.
  alsoOwnedBy: (cloud, port) => networks(cloud).get(port.network_id)?.project_id,
  view({ cloud, caller }, port) {
    const trunk = trunks(cloud).first('port_id', port.id);
    return {
      'binding:host_id': caller.admin ? port['binding:host_id'] : undefined,
      trunk_details: trunk && { trunk_id: trunk.id, sub_ports: trunk.sub_ports },
    };
  },
  create(call, projectId, fields) {
    const network = find(call, networkKind, fields.network_id);
    if (
      !network.shared &&
      !isSharedWith(call.cloud, network.id, projectId) &&
      !mayTouch(call.caller, network.project_id)
    ) {
      throw neutronError(403, 'PolicyNotAuthorized', 'rule:create_port is disallowed by policy');
    }
    return addPort(call.cloud, projectId, network, checkGroups(call, fields));
  },
  change: (call, _, fields) => checkGroups(call, fields),
  remove({ cloud, headers }, port) {
    if (headers.has('If-Match') && forwardingsOf(cloud, port.id).length > 0)
      throw neutronError(
        412,
        'RevisionNumberConstraintFailed',
        'Deleting its port forwardings has raised its revision',
      );
    removePort(cloud, port);
  },
};
