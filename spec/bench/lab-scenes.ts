import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { completeStack, hot, NETWORK, ref, server } from '../owners/heat/differential/heat.js';
import { labTenant } from '../support/lab-tenant.js';
import { addModel, MODEL } from '../support/scene.js';
import { allIn, kuryrStack } from '../support/stack-scene.js';
import { alternate, capture, JUJU, MAIN, RUNS } from './measure.js';

const unmoor = (...args: string[]) => ['node', MAIN, ...args, '--yes', '--debug'];

/**
 * Builds a scene in a fresh project, and times a command until the project is clean. Only a command that returns
 * before that pays for our looking, and it is charged up to the last look that still found something.
 */
const contender = (build, argv: string[]) => async () => {
  const project = await labTenant();
  await build(project);
  const { figures, endedAt } = await capture(argv, project.env);
  const leftOnReturn = (await allIn(project.tenant)).length;
  if (argv.includes(MAIN)) assert.equal(leftOnReturn, 0);
  let dirtyAt = endedAt;
  for (let at = performance.now(); (await project.tenant.list('server')).length > 0; at = performance.now()) {
    dirtyAt = at;
    await pause(250);
  }
  const leftForGood = (await allIn(project.tenant)).length;
  return { ...figures, seconds: figures.seconds + (dirtyAt - endedAt) / 1000, leftOnReturn, leftForGood };
};

/** On a neighbour's network, or `project cleanup` would have that to delete as well. */
async function twentyMachines({ tenant, neighbour }) {
  const landlord = (await neighbour()).tenant;
  const home = await landlord.homeNetwork();
  const rbac_policy = {
    object_type: 'network',
    object_id: home.network,
    action: 'access_as_shared',
    target_tenant: tenant.projectId,
  };
  await landlord.must('network', 'POST', '/v2.0/rbac-policies', { rbac_policy });
  tenant.homeNetwork = async () => home;
  await addModel(tenant, Array(20).fill({ metadata: { 'lab-delete-seconds': '5' } }));
}

export const labModel = () =>
  alternate(RUNS, {
    unmoor: contender(twentyMachines, unmoor('destroy-model', MODEL)),
    'openstack project cleanup': contender(twentyMachines, ['openstack', 'project', 'cleanup', '--auth-project']),
    "Juju's algorithm, rebuilt": contender(twentyMachines, ['node', JUJU, MODEL]),
  });

export function labPlainStack() {
  const nodes = Object.fromEntries(
    [0, 1, 2].map((at) => [`node${at}`, server(`node-${at}`, { networks: [{ subnet: ref('subnet') }] })]),
  );
  const build = ({ tenant }) => completeStack(tenant, 'plain', hot({ ...NETWORK, ...nodes }));
  return alternate(RUNS, {
    unmoor: contender(build, unmoor('destroy-stack', 'plain')),
    'openstack stack delete': contender(build, ['openstack', 'stack', 'delete', '--yes', '--wait', 'plain']),
  });
}

export function labStack() {
  const name = 'openshift-cluster';
  const bare = (project) => kuryrStack(project, { nodes: 3, subports: 0 });
  async function withKuryr(project) {
    const stack = await kuryrStack(project, { nodes: 3 });
    await Promise.all([stack.addService(), stack.addNamespace(), stack.addPooledPorts()]);
  }
  return alternate(RUNS, {
    'unmoor, with Kuryr': contender(withKuryr, unmoor('destroy-stack', name)),
    'openstack stack delete, without': contender(bare, ['openstack', 'stack', 'delete', '--yes', '--wait', name]),
  });
}
