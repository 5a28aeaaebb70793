const BALANCERS = '/v2/lbaas/loadbalancers';

/** Every port on a network, OVN's metadata port too. */
export const portsOn = async (tenant, network: string) =>
  (await tenant.must('network', 'GET', `/v2.0/ports?network_id=${network}`)).ports;

export const healthPortOn = async (tenant, subnet: string): Promise<string | undefined> =>
  (await tenant.portsOf(`ovn-lb-hm-${subnet}`))[0];

/** A port of Neutron's own. Only OVN makes one here, so it is made by hand where it is missing. */
export async function metadataPortOn(tenant, network_id: string): Promise<string> {
  const device_id = `ovnmeta-${network_id}`;
  const [made] = await tenant.portsOf(device_id);
  return made ?? tenant.create('port', { network_id, device_id, device_owner: 'network:distributed' });
}

/** An `ACTIVE` load balancer of the OVN provider. It has an additional VIP on `alsoOn`, and checks the port `member`. */
export async function ovnBalancer(tenant, vip_subnet_id: string, { alsoOn = '', member = '', ...fields } = {}) {
  const [{ subnet_id, ip_address: address }] = member ? (await tenant.get('port', member)).fixed_ips : [{}];
  const default_pool = {
    name: 'web',
    protocol: 'TCP',
    lb_algorithm: 'SOURCE_IP_PORT',
    members: [{ subnet_id, address, protocol_port: 80 }],
    healthmonitor: { type: 'TCP', delay: 5, timeout: 5, max_retries: 1 },
  };
  const { loadbalancer: made } = await tenant.must('load-balancer', 'POST', BALANCERS, {
    loadbalancer: {
      provider: 'ovn',
      vip_subnet_id,
      additional_vips: alsoOn ? [{ subnet_id: alsoOn }] : [],
      ...(member && { listeners: [{ protocol: 'TCP', protocol_port: 80, default_pool }] }),
      ...fields,
    },
  });
  const { id, vip_port_id: port, pools } = made;
  if (member) await tenant.until('health checks begin', () => healthPortOn(tenant, subnet_id));
  await tenant.untilStatus('load-balancer', id, 'ACTIVE');
  const named = (await tenant.list('port')).find(({ name }) => name === `ovn-lb-vip-additional-1-${id}`);
  return {
    id,
    port,
    additionalPort: named?.id,
    async removeMember() {
      await tenant.must('load-balancer', 'DELETE', `/v2/lbaas/pools/${pools[0].id}/members/${pools[0].members[0].id}`);
      await tenant.untilStatus('load-balancer', id, 'ACTIVE');
    },
    async remove() {
      await tenant.must('load-balancer', 'DELETE', `${BALANCERS}/${id}?cascade=true`);
      await tenant.untilGone('load-balancer', id);
    },
  };
}

/** Leaks a health check port as a cluster does that loses a node, drops it from a pool, and deletes the Service. */
export async function leakHealthPort(tenant, { network, subnet }): Promise<string> {
  const member = await tenant.create('port', { network_id: network, fixed_ips: [{ subnet_id: subnet }] });
  const balancer = await ovnBalancer(tenant, subnet, { member });
  await tenant.delete('port', member);
  await balancer.removeMember();
  await balancer.remove();
  const port = await healthPortOn(tenant, subnet);
  if (!port) throw new Error('The health check port did not leak.');
  return port;
}

/** An additional VIP must be on the first one's network. */
export const secondSubnet = (tenant, network_id: string): Promise<string> =>
  tenant.create('subnet', { name: 'second', network_id, ip_version: 4, cidr: '10.250.0.0/16' });
