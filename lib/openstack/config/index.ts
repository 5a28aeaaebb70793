import { resolve } from 'node:path';
import { UserError } from '../../errors.js';
import { readAuth, withSharedDomain } from './auth.js';
import type { CloudConfig } from './cloud-config.js';
import { cloudFromFiles, readCloudFiles, type ChosenCloud } from './clouds.js';
import { describesCloud, readEnvironment, readProxies, withEnvironment } from './environment.js';
import type { SearchBase } from './files.js';
import { withRegion } from './region.js';
import { readServices } from './services.js';
import type { Settings } from './settings.js';
import { readTls } from './tls.js';

export type * from './cloud-config.js';

export interface CloudChoice {
  cloud?: string;
  region?: string;
  /** Either one replaces the cloud's own project. */
  projectName?: string | undefined;
  projectId?: string | undefined;
  /** Defaults to `process.env`. The home and XDG directories come from it too. */
  env?: NodeJS.ProcessEnv;
  /** Whether there is a person to ask for a password or a passcode. */
  mayAsk?: boolean;
  cwd?: string;
  /** Stands in for `/etc`, which holds the system's clouds.yaml and CA store. */
  etc?: string;
}

async function chooseCloud(base: SearchBase, choice: CloudChoice): Promise<ChosenCloud> {
  const { env } = base;
  const wanted = choice.cloud ?? (env.OS_CLOUD || undefined);
  const region = choice.region ?? (env.OS_REGION_NAME || undefined);
  const environment = readEnvironment(env);
  const name = env.OS_CLOUD_NAME || 'envvars';

  if (describesCloud(environment) && (wanted ?? name) === name) {
    // Files matter here only if the user pointed at one, or at a name that one might define.
    const pointed = wanted ?? (env.OS_CLOUD_NAME || env.OS_CLIENT_CONFIG_FILE || env.OS_CLIENT_SECURE_FILE);
    const clash = pointed ? (await readCloudFiles(base)).find(({ clouds }) => clouds.has(name)) : undefined;
    if (clash) {
      throw new UserError(
        `Both ${clash.path} and the OS_* environment define a cloud "${name}". Set OS_CLOUD_NAME to another name.`,
      );
    }
    const settings = withSharedDomain(environment.with([['region_name', region ?? null]]));
    return { name, source: 'environment', settings };
  }

  const cloud = await cloudFromFiles(base, await readCloudFiles(base), wanted);
  const own = withSharedDomain(withRegion(cloud.settings, region));
  return { ...cloud, settings: withEnvironment(own, environment) };
}

function rescoped(settings: Settings, { projectName, projectId }: CloudChoice): Settings {
  if (projectName === '' || projectId === '')
    throw new UserError(`The value given to --os-project-${projectId === '' ? 'id' : 'name'} is empty.`);
  if (!projectName && !projectId) return settings;
  return settings.with([
    ['project_name', projectName ?? null],
    ['project_id', projectId ?? null],
  ]);
}

/** Finds the cloud that the `openstack` command would use, and throws a `UserError` wherever that would be a guess. */
export async function loadCloudConfig(choice: CloudChoice): Promise<CloudConfig> {
  // An unset shell variable in `--os-cloud "$CLOUD"` must not fall back on some other cloud.
  if (choice.cloud === '') throw new UserError('The name given to --os-cloud is empty.');
  if (choice.region === '') throw new UserError('The name given to --os-region-name is empty.');
  const base = { env: choice.env ?? process.env, cwd: resolve(choice.cwd ?? '.'), etc: choice.etc ?? '/etc' };
  const { name, source, settings: own } = await chooseCloud(base, choice);
  const settings = rescoped(own, choice);
  return {
    name,
    source,
    auth: readAuth(settings, choice.mayAsk),
    region: settings.text('region_name'),
    ...readServices(settings),
    tls: await readTls(settings, base),
    proxy: readProxies(base.env),
  };
}
