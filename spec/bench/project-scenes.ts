import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { $ } from 'zx/core';
import { createSandbox } from '../../lib/sandbox/index.js';
import { addLabStack } from '../owners/project/lab.js';
import { addEveryKind } from '../owners/project/scenarios.js';
import { holdings } from '../support/cluster-scene.js';
import { labTenant } from '../support/lab-tenant.js';
import { everythingIn } from '../support/project-scene.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { addModel } from '../support/scene.js';
import { alternate, capture, MAIN, measure, RUNS } from './measure.js';

/** The current `openstack project cleanup`, from PyPI. */
async function cleanupCommand(): Promise<string[]> {
  const prefix = join(tmpdir(), 'unmoor-bench-openstackclient');
  if (!existsSync(join(prefix, 'bin/openstack')))
    await $`python3 -m venv ${prefix} && ${prefix}/bin/pip install -q python-openstackclient`;
  console.log(
    (await $`${prefix}/bin/pip freeze`).stdout.match(/^(openstacksdk|python-openstackclient)==.*/gm).join(', '),
  );
  // It asks for a newer Manila than the lab's, and fails, unless told otherwise.
  const openstack = [join(prefix, 'bin/openstack'), '--os-share-api-version', '2.73'];
  return [...openstack, 'project', 'cleanup', '--auth-project', '--auto-approve'];
}

const unmoor = (projectId: string) => [
  'node',
  MAIN,
  'empty-project',
  projectId,
  '--destroy-storage',
  '--yes',
  '--debug',
];

/** What each leaves of a project with every kind, a quarter of a minute after it has returned. */
export async function labProjectLeft() {
  const cleanup = await cleanupCommand();
  const contender = (argvFor) => async () => {
    const { tenant, env, projectId } = await labTenant();
    await addEveryKind(tenant, { addStack: addLabStack, firewall: false });
    const before = Object.keys(await everythingIn(tenant)).length;
    const { figures, exitCode } = await capture(argvFor(projectId), env, { mayFail: true });
    await pause(15_000);
    return { seconds: figures.seconds, exitCode, before, left: Object.keys(await everythingIn(tenant)).length };
  };
  return alternate(1, { unmoor: contender(unmoor), 'openstack project cleanup': contender(() => cleanup) });
}

/** Three routed networks, each with two servers, two security groups and two volumes with a snapshot. */
async function addPlainProject(tenant) {
  async function addTier() {
    const { network, subnet } = await tenant.network();
    await tenant.router({ subnets: [subnet] });
    const addMachine = async () => {
      await tenant.server({ network, groups: [await tenant.group()] });
      await tenant.snapshot(await tenant.volume());
    };
    await Promise.all([addMachine(), addMachine(), tenant.floatingIp()]);
  }
  await Promise.all([addTier(), addTier(), addTier()]);
}

/** Each is timed until the project is empty. */
export async function labProject() {
  const cleanup = await cleanupCommand();
  const contender = (argvFor) => async () => {
    const { tenant, env, projectId } = await labTenant();
    await addPlainProject(tenant);
    const { figures, endedAt } = await capture(argvFor(projectId), env);
    let dirtyAt = endedAt;
    const isDirty = async () => Object.values(await holdings(tenant)).some(({ name }) => name !== 'default');
    for (let at = performance.now(); await isDirty(); at = performance.now()) {
      assert.ok((dirtyAt = at) - endedAt < 60_000, 'something is left');
      await pause(250);
    }
    return { ...figures, seconds: figures.seconds + (dirtyAt - endedAt) / 1000 };
  };
  return alternate(RUNS, { unmoor: contender(unmoor), 'openstack project cleanup': contender(() => cleanup) });
}

/** Each project has a network and a model of three machines, which makes 16 resources. */
export async function surveyProjects() {
  const sandboxes = [];
  async function surveyOf(count: number) {
    const sandbox = createSandbox();
    sandboxes.push(sandbox);
    await sandbox.listen();
    const first = await sandboxTenant(sandbox);
    for (let made = 0; made < count; made++)
      await addModel((await first.neighbour()).tenant, Array(3).fill({ volume: true }), { modelUuid: randomUUID() });
    const { env } = await first.asAdmin();
    return () => measure(['node', MAIN, 'survey', '--all-projects', '--debug'], env);
  }
  const contenders = { '1,000 projects': await surveyOf(1000), '100 projects': await surveyOf(100) };
  return alternate(RUNS, contenders).finally(() => Promise.all(sandboxes.map((one) => one.close())));
}
