// Octavia's OVN provider as 2025.1 has it: ports in the user's project, and no amphora.
import { randomUUID } from 'node:crypto';
import { perCloud, type Cloud } from '../core/cloud.js';
import type { Call } from '../core/service.js';
import { find } from '../network/collection.js';
import { networkKind, subnetKind } from '../network/networks.js';
import { addPort, removePort } from '../network/ports.js';
import { ports, type Port } from '../network/store.js';

interface Member {
  id: string;
  subnet_id: string;
  address: string;
}

/** What a request for a whole load balancer may hold, as far as it leads to ports. */
export interface OvnRequest {
  vip_subnet_id?: string;
  additional_vips?: { subnet_id: string }[];
  listeners?: { default_pool?: { members?: Omit<Member, 'id'>[]; healthmonitor?: object } }[];
}

interface OvnBalancer {
  vips: Port[];
  pools: { id: string; members: Member[] }[];
  /** The members that health checks are sent to. */
  checked: Set<Member>;
}

const known = perCloud(() => new Map<string, OvnBalancer>());

const healthPortName = (subnetId: string): string => `ovn-lb-hm-${subnetId}`;

const portOf = (cloud: Cloud, { subnet_id, address }: Member): Port | undefined =>
  ports(cloud)
    .where('subnet', subnet_id)
    .find(({ fixed_ips }) => fixed_ips.some(({ ip_address }) => ip_address === address));

function plug(call: Call, subnetId: string | undefined, fields: Partial<Port>): Port {
  const subnet = find(call, subnetKind, subnetId);
  const fixed_ips = [{ subnet_id: subnet.id, ip_address: '' }];
  return addPort(call.cloud, call.caller.projectId, find(call, networkKind, subnet.network_id), {
    fixed_ips,
    ...fields,
  });
}

/** Makes the ports, and gives the fields that the load balancer shows for them. */
export function addOvnBalancer(call: Call, id: string, request: OvnRequest) {
  const { cloud } = call;
  const first = plug(call, request.vip_subnet_id, { name: `ovn-lb-vip-${id}` });
  const others = (request.additional_vips ?? []).map(({ subnet_id }, at) =>
    plug(call, subnet_id, { name: `ovn-lb-vip-additional-${at + 1}-${id}` }),
  );
  const checked = new Set<Member>();
  const pools = (request.listeners ?? []).map(({ default_pool: pool }) => {
    const members = (pool?.members ?? []).map((member) => ({
      ...member,
      id: randomUUID(),
      created_at: cloud.timestamp,
    }));
    for (const member of members) if (pool?.healthmonitor && portOf(cloud, member)) checked.add(member);
    return { id: randomUUID(), members };
  });
  for (const { subnet_id } of checked) {
    const name = healthPortName(subnet_id);
    const fields = { name, device_id: name, device_owner: 'ovn-lb-hm:distributed', port_security_enabled: false };
    if (!ports(cloud).first('device_id', name)) plug(call, subnet_id, fields);
  }
  known(cloud).set(id, { vips: [first, ...others], pools, checked });
  return { vip_port_id: first.id, additional_vips: others.map(({ fixed_ips }) => fixed_ips[0]!), pools };
}

function dropUnusedHealthPort(cloud: Cloud, { subnet_id }: Member): void {
  const checked = [...known(cloud).values()].flatMap((one) => [...one.checked]);
  if (checked.some((member) => member.subnet_id === subnet_id)) return;
  for (const port of ports(cloud).where('device_id', healthPortName(subnet_id))) removePort(cloud, port);
}

/** Whether there was such a member. One whose port has gone first stays checked, and so its subnet's port leaks. */
export function removeOvnMember(cloud: Cloud, poolId: string, memberId: string): boolean {
  for (const { pools, checked } of known(cloud).values()) {
    const members = pools.find(({ id }) => id === poolId)?.members ?? [];
    const member = members.find(({ id }) => id === memberId);
    if (!member) continue;
    members.splice(members.indexOf(member), 1);
    if (portOf(cloud, member)) checked.delete(member);
    dropUnusedHealthPort(cloud, member);
    return true;
  }
  return false;
}

export function removeOvnBalancer(cloud: Cloud, id: string): void {
  const { vips, pools } = known(cloud).get(id)!;
  known(cloud).delete(id);
  for (const member of pools.flatMap(({ members }) => members)) dropUnusedHealthPort(cloud, member);
  for (const port of vips) removePort(cloud, port);
}
