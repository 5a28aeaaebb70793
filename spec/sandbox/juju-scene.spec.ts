import test from 'ava';
import { jujuModel } from '../../lib/sandbox/juju-scene.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';

const controllerUuid = '11111111-1111-4111-8111-111111111111';
const modelUuid = '22222222-2222-4222-8222-222222abcdef';
const model = { controllerUuid, modelUuid, name: 'web' };
const marks = { 'juju-controller-uuid': controllerUuid, 'juju-model-uuid': modelUuid };

test("a model carries Juju's marks", async (t) => {
  const { tenant } = await sandboxTenant();
  const { baseGroup, machines } = await jujuModel(tenant, {
    ...model,
    isController: true,
    taggedGroups: true,
    machines: [{ premadePort: true, volume: true, rootVolume: true }],
  });
  const [{ server, group, port, volume, rootVolume }] = machines;
  t.like(await tenant.get('server', server), {
    name: 'juju-abcdef-web-0',
    metadata: { ...marks, 'juju-machine-id': 'web-machine-0', 'juju-is-controller': 'true' },
  });
  t.like(await tenant.get('security-group', group), {
    name: `juju-${controllerUuid}-${modelUuid}-0`,
    description: 'juju group',
    tags: [`juju-controller-uuid=${controllerUuid}`, `juju-model-uuid=${modelUuid}`],
  });
  const { security_group_rules } = await tenant.get('security-group', baseGroup);
  t.true(security_group_rules.some((rule) => rule.remote_group_id === baseGroup));
  const premade = await tenant.get('port', port);
  t.regex(premade.name, new RegExp(`^juju-${modelUuid}-[a-z0-9]{8}$`));
  t.like(premade, { device_id: server, security_groups: [baseGroup, group] });
  t.like(await tenant.get('volume', volume), { name: 'juju-abcdef-web-volume-0', status: 'in-use', metadata: marks });
  t.deepEqual((await tenant.get('volume', rootVolume)).metadata, {});
});

test('a machine can be built in every state without any pause', async (t) => {
  const { tenant } = await sandboxTenant(undefined, { pause: () => t.fail('It paused') });
  const states = 'ACTIVE BUILD SHUTOFF PAUSED SUSPENDED RESCUE SHELVED_OFFLOADED ERROR SOFT_DELETED'.split(' ');
  const machines = [false, true].flatMap((extras) =>
    states.map((state) => ({ state, premadePort: extras, volume: extras && state !== 'BUILD' })),
  );
  const { servers } = await jujuModel(tenant, { ...model, machines });
  const statuses = await Promise.all(servers.map(async (id) => (await tenant.get('server', id)).status));
  t.deepEqual(statuses, [...states, ...states]);
  t.deepEqual((await tenant.everything()).server, servers.toSorted());
});
