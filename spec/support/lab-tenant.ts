import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { $ } from 'zx/core';
import { Tenant } from '../../lib/sandbox/tenant.js';
import { labDirectory } from '../lab/directory.js';
import type { TestTenant } from './tenant.js';

const LAB = fileURLToPath(new URL('../../../spec/lab/lab', import.meta.url));
const MEMBER_ROLES = ['member', 'load-balancer_member', 'heat_stack_owner', 'creator'];

function adminEnv() {
  const openrc = readFileSync(join(labDirectory(), 'openrc.d', 'lab-admin'), 'utf8');
  return Object.fromEntries([...openrc.matchAll(/^export (\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
}

const settings = () => readFileSync(join(labDirectory(), 'settings'), 'utf8');
export const labHasOvn = () => /^LAB_RELEASE=(?!zed$)/m.test(settings());
export const labHas = (service: string) => new RegExp(`^LAB_EXTRAS=.*\\b${service}\\b`, 'm').test(settings());

let session: Promise<Tenant> | undefined;

async function keystone(method: string, path: string, body?: object) {
  const admin = await (session ??= new Tenant({ env: adminEnv() }).login());
  return admin.must('identity', method, path, body);
}

const freshName = () => `spec-${randomUUID().slice(0, 13)}`;

// Neutron is one process, and Nova asks it twice for each look at a server, so eager polling slows every spec.
const patiently = (ms: number, polls: number) => sleep(Math.min(ms * 1.6 ** (polls + 1), 4000));

async function addUser(project, roleNames: string[], eager = false): Promise<TestTenant> {
  const name = freshName();
  const env = { ...adminEnv(), OS_USERNAME: name, OS_PROJECT_NAME: project.name };
  const { user } = await keystone('POST', '/users', {
    user: { name, domain_id: 'default', password: env.OS_PASSWORD },
  });
  const { roles } = await keystone('GET', '/roles');
  for (const role of roles.filter((one) => roleNames.includes(one.name))) {
    await keystone('PUT', `/projects/${project.id}/users/${user.id}/roles/${role.id}`);
  }
  return {
    tenant: await new Tenant({ env, ...(!eager && { pause: patiently }) }).login(),
    env,
    projectId: project.id,
    neighbour: () => labTenant({ eager }),
    asAdmin: () => addUser(project, [...MEMBER_ROLES, 'admin'], eager),
    // Unlike `member`, this role does not imply `reader`.
    asNonReader: () => addUser(project, ['heat_stack_owner'], eager),
    async suffer(fault) {
      await $`${LAB} break ${fault} ${project.id}`;
      return async () => void (await $`${LAB} mend ${fault} ${project.id}`);
    },
  };
}

/** A fresh project on the lab that runs in `LAB_DIR`. An `eager` one polls often enough to see passing states. */
export async function labTenant({ eager = false } = {}): Promise<TestTenant> {
  const { project } = await keystone('POST', '/projects', { project: { name: freshName(), domain_id: 'default' } });
  return addUser(project, MEMBER_ROLES, eager);
}
