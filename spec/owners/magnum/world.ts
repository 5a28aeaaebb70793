import { addService, capoBuilder } from '../../support/cluster-api-scene.js';
import { clusterBuilder } from '../../support/cluster-scene.js';
import { createStack } from '../../support/stack-scene.js';
import { adopted } from '../heat/world.js';

export const MAGNUM = '5d1b3c2e-7a4f-4e0b-9c6d-2f8a1b3c4d5e';

export const addRecord = (tenant, stackId: string, fields = {}) =>
  tenant.must('container-infra', 'POST', '/clusters', { uuid: MAGNUM, name: 'k8s', stack_id: stackId, ...fields });

/** The sandbox's likeness of a cluster of the Heat driver, with a Service and a volume. */
export async function addHeatCluster(tenant, { uuid = MAGNUM, ...fields } = {}) {
  const { network, subnet } = await tenant.network('private');
  const [router, group] = [await tenant.router({ subnets: [subnet] }), await tenant.group({ name: 'minion' })];
  const port = await tenant.port({ network, groups: [group, await clusterBuilder(tenant, uuid).serviceGroup()] });
  const server = await tenant.server({ name: 'k8s-node-0', ports: [port] });
  const resources = {
    network: adopted('Neutron::Net', network),
    subnet: adopted('Neutron::Subnet', subnet),
    router: adopted('Neutron::Router', router),
    inside: adopted('Neutron::RouterInterface', `${router}:subnet_id=${subnet}`),
    group: adopted('Neutron::SecurityGroup', group),
    port: adopted('Neutron::Port', port),
    server: adopted('Nova::Server', server),
  };
  const stack = await createStack(tenant, 'k8s-abcdefghijkl', {
    template: { resources },
    parameters: { cluster_uuid: uuid },
  });
  await addRecord(tenant, stack.id, { uuid, ...fields });
  const service = await addService(tenant, uuid, subnet, [port]);
  return {
    id: uuid,
    network,
    group,
    server,
    stack: stack.id,
    ...service,
    volume: await capoBuilder(tenant).csiVolume(server),
  };
}
