// Needs a lab whose LAB_EXTRAS has magnum. With no guests, a cluster gets as far as its first server and then times out.
import test from 'ava';
import { addService, capoBuilder } from '../../support/cluster-api-scene.js';
import { holdings } from '../../support/cluster-scene.js';
import { unmoorJson } from '../../support/command.js';
import { labHas, labTenant } from '../../support/lab-tenant.js';
import { stacksIn } from '../../support/stack-scene.js';
import { untilActive } from '../cluster-api/scenarios.js';

const withMagnum = labHas('magnum') ? test : test.skip;

async function failedCluster({ tenant }) {
  const magnum = (method: string, path: string, body?: object) => tenant.call('container-infra', method, path, body);
  const fields = { name: 'coreos', os_distro: 'fedora-coreos', disk_format: 'raw', container_format: 'bare' };
  const image = await tenant.must('image', 'POST', '/v2/images', fields);
  const headers = { 'X-Auth-Token': tenant.token, 'Content-Type': 'application/octet-stream' };
  await fetch(tenant.endpoint('image') + image.file, { method: 'PUT', headers, body: new Uint8Array(1024) });
  const before = await holdings(tenant);

  const template = await tenant.must('container-infra', 'POST', '/clustertemplates', {
    ...{ name: 'k8s', coe: 'kubernetes', image_id: image.id, external_network_id: 'public' },
    ...{ flavor_id: 'm1.tiny', master_flavor_id: 'm1.tiny' },
  });
  const cluster = { name: 'k8s', cluster_template_id: template.uuid, create_timeout: 2 };
  const { uuid } = await tenant.must('container-infra', 'POST', '/clusters', cluster);
  const record = async () => (await magnum('GET', `/clusters/${uuid}`)).body;
  const untilStatus = (status: string) => tenant.until(status, async () => (await record()).status === status);
  await untilStatus('CREATE_FAILED');

  const [server] = await tenant.list('server');
  const [port] = await tenant.portsOf(server.id);
  const [{ subnet_id: subnet }] = (await tenant.get('port', port)).fixed_ips;
  return { uuid, before, magnum, untilStatus, server: server.id, port, subnet };
}

async function destroy(t, { tenant, env }, { uuid, before, magnum }) {
  const { exitCode, stderr } = await unmoorJson(t, ['destroy-cluster', '--magnum', 'k8s', '--destroy-storage'], env);
  t.is(exitCode, 0, stderr);
  t.deepEqual([await holdings(tenant), await stacksIn(tenant)], [before, []]);
  t.is((await magnum('GET', `/clusters/${uuid}`)).status, 404);
}

withMagnum("a cluster of Magnum's Heat driver goes with its Service, its volume and its record", async (t) => {
  const project = await labTenant();
  const { tenant } = project;
  const cluster = await failedCluster(project);
  await addService(tenant, cluster.uuid, cluster.subnet, [cluster.port]);
  await capoBuilder(tenant).csiVolume(cluster.server);
  await untilActive(tenant);
  await destroy(t, project, cluster);
});

withMagnum('a cluster that Magnum has failed to delete is finished', async (t) => {
  const project = await labTenant();
  const { tenant } = project;
  const cluster = await failedCluster(project);
  await addService(tenant, 'kubernetes', cluster.subnet, [cluster.port]);
  await untilActive(tenant);
  await cluster.magnum('DELETE', `/clusters/${cluster.uuid}`);
  await cluster.untilStatus('DELETE_FAILED');
  await destroy(t, project, cluster);
});
