import type { Call } from '../core/service.js';
import { find, type Collection } from './collection.js';
import { forwardingsOf, refuseIfNeeded } from './extras.js';
import { networkKind } from './networks.js';
import { addPort, portKind } from './ports.js';
import { FLOATING_IP, floatingIps, neutronError, newRow, ports, routers, UNBOUND_FLOATING_IP } from './store.js';
import type { FloatingIp } from './store.js';

/** Binding takes a router between the port's subnet and the external network. */
function binding(call: Call, networkId: string, portId: string | null | undefined) {
  if (!portId) return UNBOUND_FLOATING_IP;
  const { subnet_id = '', ip_address = null } = find(call, portKind, portId).fixed_ips[0] ?? {};
  const router = ports(call.cloud)
    .where('routedSubnet', subnet_id)
    .map(({ device_id }) => routers(call.cloud).get(device_id))
    .find((one) => one?.external_gateway_info?.network_id === networkId);
  if (!router) {
    const reason = `External network ${networkId} is not reachable from subnet ${subnet_id}.`;
    const message = `${reason}  Therefore, cannot associate Port ${portId} with a Floating IP.`;
    throw neutronError(404, 'ExternalGatewayForFloatingIPNotFound', message);
  }
  return { port_id: portId, router_id: router.id, fixed_ip_address: ip_address };
}

export const floatingIpKind: Collection<FloatingIp> = {
  key: 'floatingip',
  table: floatingIps,
  extension: 'router',
  notFound: (id) => ['FloatingIPNotFound', `Floating IP ${id} could not be found`],
  filters: ['status', 'port_id', 'router_id', 'floating_network_id', 'floating_ip_address', 'fixed_ip_address'],
  mutable: ['port_id'],
  view: ({ cloud }, { id }) => ({ port_forwardings: forwardingsOf(cloud, id) }),
  create(call, projectId, fields) {
    const network = find(call, networkKind, fields.floating_network_id);
    const row = newRow(call.cloud, projectId, FLOATING_IP, { ...fields, ...binding(call, network.id, fields.port_id) });
    const own = addPort(call.cloud, '', network, { device_id: row.id, device_owner: 'network:floatingip' });
    return floatingIps(call.cloud).add({ ...row, floating_ip_address: own.fixed_ips[0]?.ip_address ?? '' });
  },
  change: (call, address, fields) =>
    'port_id' in fields ? { ...fields, ...binding(call, address.floating_network_id, fields.port_id) } : fields,
  remove({ cloud }, address) {
    refuseIfNeeded(cloud, address.id, 'FipInUseByPortForwarding');
    for (const port of ports(cloud).where('device_id', address.id)) ports(cloud).remove(port);
    floatingIps(cloud).remove(address);
  },
};
