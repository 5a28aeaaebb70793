import test from 'ava';
import { capoBuilder, DEMO } from '../../support/cluster-api-scene.js';
import { holdings } from '../../support/cluster-scene.js';
import { CLUSTER_API } from './scenarios.js';
import { clusterWorld } from './world.js';

const DESTROY = [...CLUSTER_API, '--destroy-storage', '--context', 'memory'];
const REMOVE = ['remove-node', 'demo-md-0-x7k2p', '--context', 'memory'];

async function managed(t, providerName = 'kubernetes') {
  const world = await clusterWorld(t);
  const before = await holdings(world.tenant);
  const capo = capoBuilder(world.tenant, DEMO, providerName);
  const made = await capo.whole();
  world.clock.tick(20_000);
  return { ...world, before, capo, made, ...world.management.adopt(made) };
}

test.serial('the controllers delete what they built, while we clear what would block them for good', async (t) => {
  const { tenant, run, management, before, writes, made } = await managed(t);
  const report = await run(DESTROY);
  t.deepEqual([report.outcome, report.states.at(-2)], ['done', 'deleting-records']);
  t.deepEqual([await holdings(tenant), management.all()], [before, []]);
  t.false(writes().some(({ method, path }) => method === 'DELETE' && path.includes(made.server)));
  t.deepEqual(
    management.api.writes
      .filter((write) => !write.includes('/openstackclusters/'))
      .map((write) => write.replace(/ .*\/(\w+)\/demo$/, ' $1')),
    ['replace clusters', 'delete clusters'],
  );
});

test.serial('a controller that has backed off is woken once its way is clear', async (t) => {
  const { tenant, run, management, before } = await managed(t);
  management.isBackingOff = true;
  t.is((await run(DESTROY)).outcome, 'done');
  t.deepEqual(await holdings(tenant), before);
});

for (const trouble of ['canLogIn', 'isAlive']) {
  test.serial(
    `with controllers that fail (${trouble}), only --force finishes, and finalizers wait for the proof`,
    async (t) => {
      const { tenant, run, management, before, made } = await managed(t);
      management[trouble] = false;
      const stuck = await run(DESTROY);
      t.regex(stuck.reason, /Cluster API has made no progress .*still has .*1 Machine.*give --force/);
      t.truthy(await tenant.get('load-balancer', made.balancer));

      const holder = await tenant.port({ name: 'mine', network: made.network });
      t.is((await run([...DESTROY, '--force'])).outcome, 'stuck');
      t.true(
        management.all('Machine').length > 0 && management.all().every(({ metadata }) => metadata.deletionTimestamp),
      );
      await tenant.delete('port', holder);
      t.is((await run([...DESTROY, '--force'])).outcome, 'done');
      t.deepEqual([await holdings(tenant), management.all()], [before, []]);
    },
  );
}

test.serial("someone else's finalizer stays, and is named", async (t) => {
  const { run, management } = await managed(t);
  const [cluster] = management.all('Cluster');
  management.patch(cluster, { metadata: { finalizers: [...cluster.metadata.finalizers, 'example.org/backup'] } });
  const { outcome, reason } = await run([...DESTROY, '--force']);
  t.is(outcome, 'stuck');
  t.regex(reason, /the cloud is clean, but .*Cluster demo waits for example.org\/backup/);
});

const REFUSALS = {
  'is paused': ({ management }) => management.patch(management.all('Cluster')[0], { spec: { paused: true } }),
  'write the same marks': ({ management }) => management.add('Cluster', 'a-demo', { metadata: { namespace: 'team' } }),
  'is forbidden': ({ management }) => management.api.forbidden.push('delete clusters'),
  'itself runs on': ({ management, made }) => management.addNode(made.server),
  'would delete port "demo-vip"': ({ tenant, made }) => tenant.port({ name: 'demo-vip', network: made.network }),
  async 'would delete load balancer'({ tenant, management }) {
    await capoBuilder(tenant, { ...DEMO, namespace: 'team-b' }, 'demo').whole();
    management.patch(management.all('OpenStackCluster')[0], {
      metadata: { finalizers: ['janitor.capi.stackhpc.com'] },
    });
  },
  'would delete server': ({ tenant, made }) =>
    tenant.must('compute', 'POST', `/servers/${made.server}/metadata`, { metadata: { 'unmoor-keep': 'yes' } }),
  async 'would delete floating IP'({ tenant, capo, made }) {
    const { address, vip } = await capo.apiBalancer(made.subnet);
    await tenant.delete('floating-ip', address);
    await tenant.floatingIp({ port: vip });
  },
};
for (const [words, arrange] of Object.entries(REFUSALS)) {
  test.serial(`the Cluster is not deleted when the refusal is: ${words}`, async (t) => {
    const world = await managed(t);
    await arrange(world);
    t.regex((await world.run(DESTROY)).refusals.join(), new RegExp(words));
    t.deepEqual([world.management.api.writes, world.writes()], [[], []]);
  });
}

test.serial("with another project's credentials, neither a Cluster nor a Machine is deleted", async (t) => {
  const { run, management, neighbour } = await managed(t);
  const { env, tenant } = await neighbour();
  await capoBuilder(tenant).whole();
  for (const command of [DESTROY, REMOVE])
    t.regex((await run([...command, '--force'], { env })).refusals.join(), /Are these the cluster's credentials/);
  t.deepEqual(management.api.writes, []);
});

test.serial('once the cloud has been cleaned without it, the refusal says how to vouch for the project', async (t) => {
  const { run, management } = await managed(t);
  t.is((await run([...CLUSTER_API, '--destroy-storage'])).outcome, 'done');
  management.isAlive = false;
  const [, key, value] = /kubectl .* annotate .* demo (\S+)=(\S+)$/.exec(
    (await run([...DESTROY, '--force'])).refusals[0],
  );
  management.patch(management.all('Cluster')[0], { metadata: { annotations: { [key]: value } } });
  t.deepEqual([(await run([...DESTROY, '--force'])).outcome, management.all()], ['done', []]);
});

test.serial("remove-node does not have Cluster API delete the user's address on a control-plane node", async (t) => {
  const { tenant, run, capo, made } = await managed(t);
  await tenant.update('port', made.port, { security_groups: [await capo.group('controlplane')] });
  await tenant.floatingIp({ port: made.port });
  t.regex((await run([...REMOVE, '--control-plane'])).refusals.join(), /would delete floating IP .* Unbind it first/);
});

test.serial('the janitor is not let loose on volumes that are to be released', async (t) => {
  const { run, management } = await managed(t, 'demo');
  const [infrastructure] = management.all('OpenStackCluster');
  management.patch(infrastructure, { metadata: { finalizers: ['janitor.capi.stackhpc.com'] } });
  const release = [...CLUSTER_API, '--release-storage', '--context', 'memory', '--dry-run'];
  t.regex((await run(release)).refusals.join(), /would delete (volume|snapshot)/);
  management.patch(infrastructure, {
    metadata: { annotations: { 'janitor.capi.stackhpc.com/volumes-policy': 'keep' } },
  });
  t.deepEqual((await run(release)).refusals, []);
});

for (const force of [false, true]) {
  test.serial(
    `remove-node lowers the MachineDeployment once, and that Machine goes${force ? ' by force' : ''}`,
    async (t) => {
      const { tenant, run, management, capo, made, set, deployment } = await managed(t);
      const other = await capo.machine(made.network, { machine: 'demo-md-0-aaaaa' });
      management.addMachine('demo-md-0-aaaaa', other, { owner: set });
      management.patch(deployment, { spec: { replicas: 2 } });
      management.canLogIn = !force;
      if (force) t.is((await run(REMOVE)).outcome, 'stuck');
      t.is((await run([...REMOVE, ...(force ? ['--force'] : [])])).outcome, 'done');
      t.deepEqual(
        (await tenant.list('server')).map(({ id }) => id),
        [other.server],
      );
      t.deepEqual([management.all('Machine').length, management.all('MachineDeployment')[0].spec.replicas], [1, 1]);
      t.deepEqual(
        [await tenant.get('port', made.port), (await tenant.get('volume', made.volume)).status],
        [undefined, 'available'],
      );
    },
  );
}

test.serial('remove-node refuses where lowering the MachineDeployment could remove another Machine', async (t) => {
  const { run, management, set, deployment } = await managed(t);
  management.isAlive = false;
  const annotations = { 'cluster.x-k8s.io/delete-machine': '' };
  management.addMachine('rival', {}, { owner: set, metadata: { annotations } });
  t.regex((await run(REMOVE)).refusals.join(), /rival is marked to be deleted first/);
  management.addMachine('newer', {}, { owner: management.add('MachineSet', 'demo-md-0-b', { owner: deployment }) });
  t.regex((await run(REMOVE)).refusals.join(), /in the middle of a rollout/);
  t.deepEqual(management.api.writes, []);
});

test.serial("the command that finishes a run cannot meet another cluster's context of the same name", async (t) => {
  const { run } = await managed(t);
  for (const command of [DESTROY, REMOVE]) {
    const { resume, kubernetes } = await run([...command, '--kubeconfig', '/clusters/staging.yaml', '--dry-run']);
    t.regex(resume[0], / --kubeconfig staging.yaml --context memory /);
    t.true(resume[0].includes(`with a kubeconfig for ${kubernetes.server} in the working directory`));
  }
});
