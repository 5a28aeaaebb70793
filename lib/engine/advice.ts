import type { Remedy } from '../kinds/kind.js';
import { sideEffectOf } from '../kinds/side-effects.js';
import type { CloudConfig } from '../openstack/config/index.js';
import { shellCommand } from '../text.js';

/** How a suggested `openstack` command reaches the cloud, region and project of the run. */
export interface OpenstackLogin {
  flags: readonly string[];
  /** What the user must know if those flags are not all that it needs. */
  caution?: string | undefined;
}

/** One way to free a resource: commands to run in this order, and what else they do. */
export interface Advice {
  commands: string[];
  cautions: string[];
}

/** For credentials that come from elsewhere than the user's own settings. The password stays out of it. */
export function borrowedLogin({ auth, source, tls }: CloudConfig, projectId: string): OpenstackLogin {
  const { name, domain } = auth.type === 'password' ? auth.user : {};
  const inDomain = domain?.name ? ['--os-user-domain-name', domain.name] : ['--os-user-domain-id', 'default'];
  const user = name ? ['--os-username', name, ...inDomain] : [];
  const trust = tls?.ca ? " Add --os-cacert with the cloud's CA file." : '';
  return {
    flags: ['--os-auth-url', auth.url, ...user, '--os-project-id', projectId, ...(tls?.insecure ? ['--insecure'] : [])],
    caution: `The openstack command asks for the password, which unmoor took from ${source}.${trust}`,
  };
}

export const openstackCommand = ({ flags }: OpenstackLogin, words: readonly string[]): string =>
  shellCommand(['openstack', ...words, ...flags]);

export const adviceOn = (freeWith: string[], precaution: Remedy['precaution'], login: OpenstackLogin): Advice => ({
  commands: [...(precaution?.commands ?? []), freeWith].map((words) => openstackCommand(login, words)),
  cautions: [precaution?.why, sideEffectOf(freeWith), login.caution].flatMap((one) => one ?? []),
});
