import { extrasOf } from '../support/project-scene.js';
import { randomUUID } from 'node:crypto';
import { refusal, statusOf, type Clauses } from './clause.js';

const atRevision = (number: number) => ({ 'If-Match': `revision_number=${number}` });

export const networks: Clauses = {
  async 'a port with a port forwarding may fail If-Match, and the forwarding holds its floating IP'(t, { tenant }) {
    await tenant.homeRouter();
    const [port, address] = [await tenant.port(), await tenant.floatingIp()];
    await extrasOf(tenant).forwarding(address, port);
    const headers = { 'If-Match': `revision_number=${(await tenant.get('port', port)).revision_number}` };
    t.regex(refusal(await tenant.delete('floating-ip', address)), /^409 FipInUseByPortForwarding/);
    // Zed refuses, and 2025.1 does not.
    const { status } = await tenant.delete('port', port, headers);
    t.is(status === 412 ? (await tenant.delete('port', port)).status : status, 204);
    t.is((await tenant.delete('floating-ip', address)).status, 204);
  },

  async 'a network is shown as shared to the target of its RBAC policy, even if that is its own project'(t, scene) {
    const network = await scene.tenant.create('network', {});
    await extrasOf(scene.tenant).shareWith(network, (await scene.neighbour()).projectId);
    t.false((await scene.tenant.get('network', network)).shared);
    await extrasOf(scene.tenant).shareWith(network, scene.projectId);
    t.true((await scene.tenant.get('network', network)).shared);
  },

  async "a group that only another group's rule names can be deleted, and the rule goes too"(t, { tenant }) {
    const [named, naming] = [await tenant.group(), await tenant.group()];
    const rule = await tenant.rule(naming, named);
    const ruleIds = async () => (await tenant.get('security-group', naming)).security_group_rules.map(({ id }) => id);
    t.true((await ruleIds()).includes(rule));
    t.is(await statusOf(tenant.delete('security-group', named)), 204);
    t.false((await ruleIds()).includes(rule));
  },

  async 'a member can delete neither the default group nor the external network'(t, { tenant }) {
    const [group] = await tenant.list('security-group');
    t.is(
      refusal(await tenant.delete('security-group', group.id)),
      '409 SecurityGroupCannotRemoveDefault: Insufficient rights for removing default security group.',
    );
    const [external] = (await tenant.must('network', 'GET', '/v2.0/networks?router:external=true')).networks;
    t.is(
      refusal(await tenant.delete('network', external.id)),
      '403 PolicyNotAuthorized: rule:delete_network is disallowed by policy',
    );
  },

  async 'a trunk holds its parent and subports, and cannot be deleted while disabled'(t, { tenant }) {
    const [parent, subport] = [await tenant.port(), await tenant.port()];
    const trunk = await tenant.trunk(parent, { subports: [subport] });
    t.is(
      refusal(await tenant.delete('port', parent)),
      `409 PortInUseAsTrunkParent: Port ${parent} is currently a parent port for trunk ${trunk}.`,
    );
    t.is(
      refusal(await tenant.delete('port', subport)),
      `409 PortInUseAsSubPort: Port ${subport} is currently a subport for trunk ${trunk}.`,
    );
    await tenant.update('trunk', trunk, { admin_state_up: false });
    t.is(refusal(await tenant.delete('trunk', trunk)), `409 TrunkDisabled: Trunk ${trunk} is currently disabled.`);
    await tenant.update('trunk', trunk, { admin_state_up: true });
    t.is(await statusOf(tenant.delete('trunk', trunk)), 204);
    for (const port of [parent, subport]) t.is(await statusOf(tenant.delete('port', port)), 204);
  },

  async 'a floating IP holds its router but not its port, and a router holds its network'(t, { tenant }) {
    const port = await tenant.port();
    const address = await tenant.floatingIp({ port });
    const [{ network, subnet }, router] = [await tenant.homeNetwork(), await tenant.homeRouter()];
    const unplug = () =>
      tenant.call('network', 'PUT', `/v2.0/routers/${router}/remove_router_interface`, { subnet_id: subnet });
    const [routerPort] = await tenant.portsOf(router);
    t.like(await tenant.get('floating-ip', address), { port_id: port, router_id: router });
    t.regex(refusal(await unplug()), /^409 RouterInterfaceInUseByFloatingIP:/);
    const noGateway = await tenant.update('router', router, { external_gateway_info: {} });
    t.regex(refusal(noGateway), /^409 RouterExternalGatewayInUseByFloatingIp:/);
    t.regex(refusal(await tenant.delete('port', routerPort)), /^409 ServicePortInUse:/);
    t.regex(refusal(await tenant.delete('router', router)), /^409 Router(InUse|ExternalGatewayInUseByFloatingIp):/);
    t.regex(refusal(await tenant.delete('subnet', subnet)), /^409 SubnetInUse:/);
    t.regex(refusal(await tenant.delete('network', network)), new RegExp(`^409 NetworkInUse:.*${port}`));

    t.is(await statusOf(tenant.delete('port', port)), 204);
    t.like(await tenant.get('floating-ip', address), { port_id: null, router_id: null });
    t.is(await statusOf(unplug()), 200);
    t.regex(refusal(await unplug()), /^404 RouterInterfaceNotFoundForSubnet:/);
    t.is(await statusOf(tenant.delete('router', router)), 204);
    t.is(await statusOf(tenant.delete('network', network)), 204);
    t.is(await tenant.get('subnet', subnet), undefined);
  },

  async 'a new tag counts as a revision, and If-Match refuses a stale delete'(t, { tenant }) {
    const things = {
      port: await tenant.port(),
      'floating-ip': await tenant.floatingIp(),
      'security-group': await tenant.group(),
      trunk: await tenant.trunk(await tenant.port()),
    };
    for (const [kind, id] of Object.entries(things)) {
      const before = (await tenant.get(kind, id)).revision_number;
      await tenant.tag(kind, id, 'unmoor-claim=model:a');
      await tenant.tag(kind, id, 'unmoor-claim=model:a');
      t.like(await tenant.get(kind, id), { tags: ['unmoor-claim=model:a'], revision_number: before + 1 }, kind);
      t.is(
        refusal(await tenant.delete(kind, id, atRevision(before))),
        `412 RevisionNumberConstraintFailed: Constrained to ${before}, but current revision is ${before + 1}`,
      );
      t.is(await statusOf(tenant.delete(kind, id, atRevision(before + 1))), 204);
    }
  },

  async 'a tag cannot be set at creation, hold a slash, or pass 255 characters'(t, { tenant }) {
    const port = await tenant.create('port', { network_id: (await tenant.homeNetwork()).network, tags: ['x'] });
    t.deepEqual((await tenant.get('port', port)).tags, []);
    const put = (id: string, tag: string) => tenant.call('network', 'PUT', `/v2.0/ports/${id}/tags/${tag}`);
    t.is(await statusOf(put(port, 'x'.repeat(255))), 201);
    t.regex(refusal(await put(port, 'x'.repeat(256))), /^400 InvalidInput:/);
    t.regex(refusal(await put(port, 'a%2Fb')), /^404 HTTPNotFound:/);
    // 2025.1 trips over a resource that is not there.
    t.regex(refusal(await put(randomUUID(), 'x')), /^(404 TagResourceNotFound|500 HTTPInternalServerError):/);
  },

  async 'each kind has its own answer for what is not there'(t, { tenant }) {
    const id = randomUUID();
    const answers = {
      'security-group': `SecurityGroupNotFound: Security group ${id} does not exist`,
      port: `PortNotFound: Port ${id} could not be found.`,
      trunk: `TrunkNotFound: Trunk ${id} could not be found.`,
      network: `NetworkNotFound: Network ${id} could not be found.`,
      router: `RouterNotFound: Router ${id} could not be found`,
      'floating-ip': `FloatingIPNotFound: Floating IP ${id} could not be found`,
    };
    for (const [kind, answer] of Object.entries(answers)) t.is(refusal(await tenant.delete(kind, id)), `404 ${answer}`);
  },
};
