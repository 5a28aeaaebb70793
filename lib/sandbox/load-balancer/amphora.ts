// Octavia's amphora provider: a VIP port in the user's project, and a VRRP port and a group in its own.
import { randomUUID } from 'node:crypto';
import type { Cloud } from '../core/cloud.js';
import type { Call } from '../core/service.js';
import { find } from '../network/collection.js';
import { addGroup } from '../network/groups.js';
import { networkKind } from '../network/networks.js';
import { addPort, removePort } from '../network/ports.js';
import { groups, ports, revise, type Port, type Subnet } from '../network/store.js';

const SERVICE_PROJECT = 'service';

/** Makes the ports, and gives the fields that the load balancer shows for them. */
export function addAmphora(call: Call, id: string, subnet: Subnet, lent: Port | undefined) {
  const { cloud, caller } = call;
  const network = find(call, networkKind, subnet.network_id);
  const group = addGroup(cloud, SERVICE_PROJECT, { name: `lb-${id}` });
  const onSubnet = { fixed_ips: [{ subnet_id: subnet.id, ip_address: '' }], security_groups: [group.id] };
  const plug = (projectId: string, name: string, device_owner: string, device_id: string) =>
    addPort(cloud, projectId, network, { ...onSubnet, name, device_owner, device_id });
  if (lent) revise(cloud, ports, lent, { security_groups: [group.id] });
  const port = lent ?? plug(caller.projectId, `octavia-lb-${id}`, 'Octavia', `lb-${id}`);
  plug(SERVICE_PROJECT, `octavia-lb-vrrp-${randomUUID()}`, 'compute:nova', randomUUID());
  return { vip_port_id: port.id, additional_vips: [] };
}

/** A port that was lent stays. */
export function removeAmphora(cloud: Cloud, id: string, vipPortId: string): void {
  const group = groups(cloud).first('nameInProject', `${SERVICE_PROJECT} lb-${id}`)!;
  // Kuryr replaces the groups of the VIP port.
  const vip = ports(cloud).get(vipPortId);
  for (const port of new Set([...ports(cloud).where('security_groups', group.id), ...(vip ? [vip] : [])])) {
    if (port.device_owner === 'Octavia' || port.project_id === SERVICE_PROJECT) removePort(cloud, port);
    else revise(cloud, ports, port, { security_groups: [] });
  }
  groups(cloud).remove(group);
}
