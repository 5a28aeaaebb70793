import test from 'ava';
import pLimit from 'p-limit';
import { CLUSTER } from '../../support/cluster-scene.js';
import { unmoorJson } from '../../support/command.js';
import { labHasOvn, labTenant } from '../../support/lab-tenant.js';
import { MODEL } from '../../support/scene.js';
import { createStack } from '../../support/stack-scene.js';
import { scenarios } from './scenarios.js';

const EXIT_CODES = { done: 0, failed: 1, stuck: 3 };
const limit = pLimit(3);

const network = { get_resource: 'network' };
const subnetOf = (cidr: string) => ({ type: 'OS::Neutron::Subnet', properties: { network, cidr } });
const template = {
  heat_template_version: '2018-08-31',
  resources: {
    network: { type: 'OS::Neutron::Net' },
    subnet: subnetOf('10.0.0.0/16'),
    second: subnetOf('10.250.0.0/16'),
    router: { type: 'OS::Neutron::Router', properties: { external_gateway_info: { network: 'public' } } },
    way_out: {
      type: 'OS::Neutron::RouterInterface',
      properties: { router: { get_resource: 'router' }, subnet: { get_resource: 'second' } },
    },
    port: { type: 'OS::Neutron::Port', properties: { network, fixed_ips: [{ subnet: { get_resource: 'subnet' } }] } },
  },
};

async function onTheLab(t) {
  const { tenant, env } = await labTenant();
  async function run(command: string[], { patienceMs = 90_000, destroyFloatingIps = false } = {}) {
    const flags = ['--patience', `${patienceMs / 1000}s`, ...(destroyFloatingIps ? ['--destroy-floating-ips'] : [])];
    const { exitCode, report, stderr } = await unmoorJson(t, [...command, ...flags], env);
    t.is(exitCode, EXIT_CODES[report.outcome], stderr);
    return report;
  }
  return {
    tenant,
    destroyCluster: (options) => run(['destroy-cluster', CLUSTER], options),
    destroyModel: (options) => run(['destroy-model', MODEL], options),
    destroyStack: (name: string) => run(['destroy-stack', name]),
    networkStack: () => createStack(tenant, 'shop', { template }),
  };
}

for (const [title, scenario] of Object.entries(scenarios)) {
  (labHasOvn() ? test : test.skip)(title, (t) => limit(async () => scenario(t, await onTheLab(t))));
}
