import type { Mapping, Value } from '../../files/values.js';
import { identityUrl, parseHttpUrl } from '../session/urls.js';
import { authTypeOf, withSharedDomain } from './auth.js';
import type { ProxySettings } from './cloud-config.js';
import { canonicalKey, flatten, Settings } from './settings.js';

/** Each group is the ways to name one thing that decides where a login lands. */
const IDENTITY = [
  ['auth_url'],
  ['project_id', 'project_name'],
  ['project_domain_id', 'project_domain_name'],
  ['user_id', 'username'],
  ['user_domain_id', 'user_domain_name'],
  ['domain_id', 'domain_name'],
  ['application_credential_id', 'application_credential_name'],
  ['trust_id'],
  ['system_scope'],
];
const OIDC = [
  ...['identity_provider', 'protocol', 'client_id', 'openid_scope', 'access_token_type', 'idp_otp_key'],
  ...['discovery_endpoint', 'access_token_endpoint', 'device_authorization_endpoint', 'code_challenge_method'],
];
const FILLING = [...IDENTITY.flat(), ...OIDC, 'token', 'auth_methods'];
const OVERRIDING = [
  ...['auth_type', 'password', 'application_credential_secret', 'default_domain'],
  ...['passcode', 'client_secret', 'access_token'],
  ...['interface', 'cacert', 'cert', 'key'],
];

const variableOf = (key: string): string => `OS_${key.toUpperCase()}`;

/** The `OS_*` variables that are not empty. */
export function readEnvironment(env: NodeJS.ProcessEnv): Settings {
  const label = 'The OS_* environment';
  const entry: Mapping = new Map();
  for (const [variable, value] of Object.entries(env)) {
    if (value && /^OS_(?!TEST|STD|LOG|AUTH$|REGIONS$)/.test(variable))
      entry.set(variable.slice(3).toLowerCase(), value);
  }
  for (const [key, value] of entry) {
    const canonical = canonicalKey(key);
    if (canonical === key || key.endsWith('endpoint_type') || (entry.get(canonical) ?? value) === value) continue;
    throw new Settings(label).refusal(`${variableOf(key)} and ${variableOf(canonical)} differ. Unset one of them.`);
  }
  return flatten(label, entry);
}

/** A password or a CA file on its own describes no cloud. */
export const describesCloud = (environment: Settings): boolean =>
  IDENTITY.flat().some((key) => environment.text(key) !== undefined);

function comparable(settings: Settings, key: string): string | undefined {
  if (key !== 'auth_url') return settings.text(key)?.replace(/^Default$/, key.includes('domain') ? 'default' : '$&');
  const text = settings.template(key);
  if (text === undefined) return undefined;
  const url = parseHttpUrl(text);
  if (!url) throw settings.refusal('auth_url must be an http:// or https:// URL with no user or password in it.');
  return identityUrl(url);
}

function refuseDisagreement(cloud: Settings, asSet: Settings): void {
  const environment = withSharedDomain(asSet);
  const refuse = (ours: string, theirs: string): never => {
    const variable = variableOf(asSet.text(theirs) ? theirs : theirs.replace(/^(user|project)_/, ''));
    throw cloud.refusal(
      `it has ${ours} "${cloud.text(ours)}", but the environment has ${variable} ` +
        `"${environment.text(theirs)}". Unset the OS_* variables to use this cloud, or name no cloud to use them.`,
    );
  };
  for (const group of IDENTITY) {
    const ours = group.filter((key) => cloud.text(key));
    const theirs = group.filter((key) => environment.text(key));
    const shared = ours.filter((key) => theirs.includes(key));
    // An id against a name cannot be shown to agree, save for the default domain.
    const pairs = shared.length > 0 ? shared.map((key) => [key, key]) : [[ours[0], theirs[0]]];
    for (const [our, their] of pairs) {
      if (our && their && comparable(cloud, our) !== comparable(environment, their)) refuse(our, their);
    }
  }
  // An application credential carries its own project, which no other kind of login is sure to share.
  const types = [cloud, environment].map((settings) => settings.text('auth_type'));
  const bound = types.map((type) => authTypeOf(type ?? '') === 'application-credential');
  if (types.every(Boolean) && bound[0] !== bound[1]) refuse('auth_type', 'auth_type');
}

/** Applies `OS_*` to a named cloud as the `openstack` command does, unless the two might be different places. */
export function withEnvironment(cloud: Settings, environment: Settings): Settings {
  refuseDisagreement(cloud, environment);
  const applies = ([key]: [string, Value]): boolean =>
    OVERRIDING.includes(key) || (FILLING.includes(key) && !cloud.text(key));
  return cloud.with([...withSharedDomain(environment).values].filter(applies));
}

/** The lower-case variable wins, even when it is empty. */
export function readProxies(env: NodeJS.ProcessEnv): ProxySettings | undefined {
  const read = (name: string): string | undefined => (env[name] ?? env[name.toUpperCase()]) || undefined;
  const http = read('http_proxy') ?? read('all_proxy');
  const https = read('https_proxy') ?? read('all_proxy');
  return http || https ? { http, https, noProxy: read('no_proxy') } : undefined;
}
