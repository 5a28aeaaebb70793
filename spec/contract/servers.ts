import { microversion } from '../../lib/sandbox/tenant.js';
import { idsOf, refusal, remove, SLOW, statusOf, TASK, type Clauses } from './clause.js';

const SOFT_DELETED = '/servers/detail?status=SOFT_DELETED&changes-since=1970-01-01T00:00:00Z';

const listed = async (tenant, path: string) =>
  (await tenant.must('compute', 'GET', path)).servers.map(({ id, status }) => [id, status]);

const deletesFrom = (state, vmState: string): Clauses => ({
  async [`a ${state} server refuses os-stop, and keeps its status while it is deleted`](t, { tenant }) {
    const server = await tenant.server({ state, metadata: SLOW });
    t.is(
      refusal(await tenant.act('server', server, 'os-stop')),
      `409 conflictingRequest: Cannot 'stop' instance ${server} while it is in vm_state ${vmState}`,
    );
    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.like(await tenant.get('server', server), { status: state, [TASK]: 'deleting' });
    await tenant.untilGone('server', server);
    t.deepEqual(await tenant.list('port'), []);
  },
});

export const servers: Clauses = {
  async 'a server deleted during its build goes once the build ends, with no second request'(t, { tenant }) {
    const server = await tenant.server({ state: 'BUILD' });
    t.regex(refusal(await tenant.act('server', server, 'os-stop')), /^409 .* in vm_state building$/);
    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.like(await tenant.get('server', server), { status: 'BUILD', [TASK]: 'deleting' });
    await tenant.untilGone('server', server);
    t.deepEqual(await tenant.list('port'), []);
  },

  async "a server's group is in use until the server has gone"(t, { tenant }) {
    const group = await tenant.group();
    const server = await tenant.server({ groups: [group], metadata: SLOW });
    const port = await tenant.untilStatus('port', (await tenant.portsOf(server))[0], 'ACTIVE');
    t.like(port, { name: '', device_owner: 'compute:nova', security_groups: [group] });
    t.true(port.created_at >= (await tenant.get('server', server)).created);

    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.regex(refusal(await tenant.act('server', server, 'os-stop')), /^409 .* in task_state deleting$/);
    t.is(
      refusal(await tenant.delete('security-group', group)),
      `409 SecurityGroupInUse: Security Group ${group} in use.`,
    );
    await tenant.untilGone('server', server);
    t.is(await statusOf(tenant.delete('security-group', group)), 204);
    t.is(refusal(await tenant.delete('server', server)), `404 itemNotFound: Instance ${server} could not be found.`);
  },

  ...deletesFrom('SHUTOFF', 'stopped'),
  ...deletesFrom('PAUSED', 'paused'),
  ...deletesFrom('SUSPENDED', 'suspended'),
  ...deletesFrom('RESCUE', 'rescued'),

  async 'a soft-deleted server keeps its port and is listed only with changes-since'(t, { tenant }) {
    const [soft, live] = await Promise.all([tenant.server({ state: 'SOFT_DELETED' }), tenant.server()]);
    t.is((await tenant.portsOf(soft)).length, 1);
    t.deepEqual(await listed(tenant, '/servers/detail'), [[live, 'ACTIVE']]);
    t.deepEqual(await listed(tenant, '/servers/detail?deleted=true'), [[live, 'ACTIVE']]);
    t.deepEqual(await listed(tenant, '/servers/detail?status=SOFT_DELETED'), []);
    await remove(tenant, 'server', live);
    t.deepEqual(await listed(tenant, SOFT_DELETED), [[soft, 'SOFT_DELETED']]);

    t.is(await statusOf(tenant.delete('server', soft)), 204);
    await tenant.untilStatus('server', soft, 'SOFT_DELETED');
    t.is(await statusOf(tenant.act('server', soft, 'forceDelete')), 202);
    await tenant.untilGone('server', soft);
    t.deepEqual(await listed(tenant, SOFT_DELETED), []);
    t.deepEqual(await tenant.list('port'), []);
    t.deepEqual(
      (await listed(tenant, '/servers/detail?changes-since=1970-01-01T00:00:00Z')).sort(),
      [soft, live].sort().map((id) => [id, 'DELETED']),
    );
  },

  async 'a shelved server skips soft deletion, yet stays in the soft-deleted list as DELETED'(t, { tenant }) {
    const server = await tenant.server({ state: 'SHELVED_OFFLOADED', metadata: { 'lab-soft-delete': '1' } });
    t.is(
      refusal(await tenant.act('server', server, 'os-stop')),
      `409 conflictingRequest: Instance ${server} is not ready`,
    );
    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.is(await tenant.get('server', server), undefined);
    t.deepEqual(await tenant.list('port'), []);
    t.deepEqual(await listed(tenant, SOFT_DELETED), [[server, 'DELETED']]);
  },

  async 'a server whose build failed has no port, cannot be stopped, and goes at once'(t, { tenant }) {
    const server = await tenant.server({ state: 'ERROR', metadata: { 'lab-soft-delete': '1' } });
    t.deepEqual(await tenant.portsOf(server), []);
    t.is(
      refusal(await tenant.act('server', server, 'os-stop')),
      `409 conflictingRequest: Instance ${server} is not ready`,
    );
    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.is(await tenant.get('server', server), undefined);
  },

  async 'a failed delete is accepted, leaves the server in ERROR with its port, and can be repeated'(t, { tenant }) {
    const server = await tenant.server({ metadata: { 'lab-delete-fails': '1' } });
    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.like(await tenant.untilStatus('server', server, 'ERROR'), {
      fault: { code: 400, message: 'Failed to power off instance: lab-delete-fails is set' },
    });
    t.is((await tenant.portsOf(server)).length, 1);
    t.is(await statusOf(tenant.act('server', server, 'os-stop')), 202);
    await tenant.untilStatus('server', server, 'SHUTOFF');
    await remove(tenant, 'server', server);
  },

  async 'a lock stops a member but not an administrator'(t, { tenant, asAdmin, neighbour }) {
    const server = await tenant.server({ locked: true });
    const show = async (version: string) =>
      (await tenant.must('compute', 'GET', `/servers/${server}`, undefined, microversion('compute', version))).server;
    t.is((await show('2.1')).locked, undefined);
    t.is((await show('2.9')).locked, true);
    const locked = `409 conflictingRequest: Instance ${server} is locked`;
    t.is(refusal(await tenant.delete('server', server)), locked);
    t.is(refusal(await tenant.act('server', server, 'forceDelete')), locked);
    t.is(refusal(await tenant.act('server', server, 'os-stop')), locked);
    t.is(await statusOf(tenant.act('server', server, 'unlock')), 202);

    const operator = (await (await neighbour()).asAdmin()).tenant;
    t.is(await statusOf(operator.act('server', server, 'lock')), 202);
    t.regex(refusal(await tenant.act('server', server, 'unlock')), /^403 forbidden: .*unlock:unlock_override/);
    t.is(await statusOf((await asAdmin()).tenant.delete('server', server)), 204);
    await tenant.untilGone('server', server);
  },

  async 'ports made in advance outlive their server, unbound and still in their groups'(t, { tenant }) {
    const group = await tenant.group();
    const [booted, added] = [await tenant.port({ groups: [group] }), await tenant.port({ groups: [group] })];
    const server = await tenant.server({ ports: [booted] });
    await tenant.must('compute', 'POST', `/servers/${server}/os-interface`, {
      interfaceAttachment: { port_id: added },
    });
    t.deepEqual((await tenant.portsOf(server)).sort(), [booted, added].sort());
    await remove(tenant, 'server', server);
    for (const port of [booted, added]) {
      t.like(await tenant.get('port', port), { device_id: '', device_owner: '', security_groups: [group] });
    }
    t.is(await statusOf(tenant.delete('security-group', group)), 409);
  },

  async "a running server's groups can be changed, and its port deleted from under it"(t, { tenant }) {
    const [server, group] = [await tenant.server(), await tenant.group()];
    t.is(await statusOf(tenant.act('server', server, 'addSecurityGroup', { name: group })), 202);
    t.is(await statusOf(tenant.delete('security-group', group)), 409);
    t.is(await statusOf(tenant.act('server', server, 'removeSecurityGroup', { name: group })), 202);
    t.is(await statusOf(tenant.act('server', server, 'removeSecurityGroup', { name: group })), 404);
    t.is(await statusOf(tenant.delete('security-group', group)), 204);
    t.is(await statusOf(tenant.delete('port', (await tenant.portsOf(server))[0])), 204);
    t.like(await tenant.get('server', server), { status: 'ACTIVE' });
  },

  async 'under Open vSwitch a trunk waits for its server, and outlives it'(t, { tenant }) {
    const [parent, subport, spare] = [await tenant.port(), await tenant.port(), await tenant.port()];
    const trunk = await tenant.trunk(parent, { subports: [subport, spare], like: 'ovs' });
    const server = await tenant.server({ ports: [parent] });
    t.like(await tenant.get('port', subport), { device_owner: 'trunk:subport', device_id: '' });
    t.is(refusal(await tenant.delete('trunk', trunk)), `409 TrunkInUse: Trunk ${trunk} is currently in use.`);
    await tenant.must('network', 'PUT', `/v2.0/trunks/${trunk}/remove_subports`, { sub_ports: [{ port_id: spare }] });
    t.is(await statusOf(tenant.delete('port', spare)), 204);

    await remove(tenant, 'server', server);
    t.like(await tenant.get('port', parent), { device_id: '', trunk_details: { trunk_id: trunk } });
    t.is(await statusOf(tenant.delete('trunk', trunk)), 204);
    t.deepEqual(idsOf(await tenant.list('port')), [parent, subport].sort());
    t.like(await tenant.get('port', subport), { device_owner: '' });
  },

  async "under OVN a trunk on Nova's own port makes the server's delete fail until the trunk goes"(t, { tenant }) {
    const server = await tenant.server();
    const [port] = await tenant.portsOf(server);
    await t.throwsAsync(tenant.trunk(port, { like: 'ovs' }), { message: /409.*ParentPortInUse/ });
    await tenant.must('network', 'DELETE', `/v2.0/ports/${port}/tags/${encodeURIComponent('lab-trunks=ovs')}`);
    const trunk = await tenant.trunk(port, { like: 'ovn' });
    t.is(await statusOf(tenant.delete('server', server)), 204);
    t.like(await tenant.untilStatus('server', server, 'ERROR'), { fault: { code: 500, message: 'Conflict' } });
    t.is(await statusOf(tenant.delete('trunk', trunk)), 204);
    await remove(tenant, 'server', server);
    t.deepEqual(await tenant.list('port'), []);
  },
};
