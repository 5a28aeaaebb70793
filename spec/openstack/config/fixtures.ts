import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadCloudConfig } from '../../../lib/openstack/config/index.js';

/** A machine of our own, with `work`, `home` and `etc` directories. */
export function machine(t, files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'unmoor-config-'));
  t.teardown(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  const load = ({ env = {}, ...choice } = {}) =>
    loadCloudConfig({
      cwd: join(root, 'work'),
      etc: join(root, 'etc'),
      env: { HOME: join(root, 'home'), ...env },
      ...choice,
    });
  const refusal = async (choice) =>
    (await t.throwsAsync(load(choice), { name: 'UserError' })).message.replaceAll(root, '');
  return { root, load, refusal };
}

export const AUTH = { auth_url: 'https://keystone.test/v3', username: 'ann', password: 'hunter2', project_name: 'web' };

export const cloudsFile = (entry = {}, name = 'prod') =>
  JSON.stringify({ clouds: { [name]: { ...entry, auth: { ...AUTH, ...entry.auth } } } }, undefined, '\t');

export const withCloud = (t, entry, files) => machine(t, { 'work/clouds.yaml': cloudsFile(entry), ...files });
