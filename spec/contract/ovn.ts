import {
  healthPortOn,
  leakHealthPort,
  metadataPortOn,
  ovnBalancer,
  portsOn,
  secondSubnet,
} from '../support/ovn-scene.js';
import { idsOf, refusal, statusOf, type Clauses } from './clause.js';

export const ownPorts: Clauses = {
  async "Neutron's own ports hold nothing, lose their address with the subnet, and go with the network"(t, { tenant }) {
    const { network, subnet } = await tenant.network();
    const own = [await metadataPortOn(tenant, network)];
    for (const device_owner of ['network:dhcp', 'network:floatingip_agent_gateway'])
      own.push(await tenant.create('port', { network_id: network, device_owner }));
    t.is(await statusOf(tenant.delete('subnet', subnet)), 204);
    for (const port of own) t.deepEqual((await tenant.get('port', port)).fixed_ips, []);
    t.is(await statusOf(tenant.delete('network', network)), 204);
    for (const port of own) t.is(await tenant.get('port', port), undefined);
  },
};

/** These need Octavia's OVN provider, which Zed's lab lacks. */
export const ovn: Clauses = {
  async 'an OVN load balancer has an ownerless port for each VIP, names only the first, and deletes them all'(
    t,
    scene,
  ) {
    const { tenant, projectId: project_id } = scene;
    const { network, subnet } = await tenant.network();
    const member = await tenant.port({ network });
    const balancer = await ovnBalancer(tenant, subnet, { member, alsoOn: await secondSubnet(tenant, network) });
    const ownerless = { project_id, device_owner: '', device_id: '' };
    t.like(await tenant.get('port', balancer.port), { name: `ovn-lb-vip-${balancer.id}`, ...ownerless });
    const additional = await tenant.get('port', balancer.additionalPort);
    t.like(additional, ownerless);
    t.deepEqual((await tenant.get('load-balancer', balancer.id)).additional_vips, additional.fixed_ips);
    t.like(await tenant.get('port', await healthPortOn(tenant, subnet)), {
      project_id,
      name: `ovn-lb-hm-${subnet}`,
      device_owner: 'ovn-lb-hm:distributed',
    });
    await balancer.remove();
    t.deepEqual(idsOf(await tenant.list('port')), [member]);
  },

  async "the OVN provider refuses a user's port as the VIP"(t, { tenant }) {
    const lending = tenant.create('load-balancer', { provider: 'ovn', vip_port_id: await tenant.port() });
    await t.throwsAsync(lending, { message: /500.*already allocated/ });
  },

  async 'a leaked health check port holds its subnet and its network, and a member can delete it'(t, { tenant }) {
    const { network, subnet } = await tenant.network();
    const port = await leakHealthPort(tenant, { network, subnet });
    t.regex(refusal(await tenant.delete('subnet', subnet)), /^409 SubnetInUse:/);
    t.regex(refusal(await tenant.delete('network', network)), new RegExp(`^409 NetworkInUse:.*${port}`));
    t.is(await statusOf(tenant.delete('port', port)), 204);
    t.is(await statusOf(tenant.delete('network', network)), 204);
    t.deepEqual(await portsOn(tenant, network), []);
  },
};
