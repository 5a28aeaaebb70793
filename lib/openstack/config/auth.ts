import { parseHttpUrl } from '../session/urls.js';
import type { Auth, Credentials, InDomain, NameOrId } from './cloud-config.js';
import { OIDC_GRANTS, readOidc } from './oidc.js';
import type { Settings } from './settings.js';

const types = new Map<string, Credentials['type']>([
  ['password', 'password'],
  ['v3password', 'password'],
  ['token', 'token'],
  ['v3token', 'token'],
  ['v3applicationcredential', 'application-credential'],
  ['v3totp', 'totp'],
  ['v3multifactor', 'totp'],
  ...[...OIDC_GRANTS.keys()].map((name) => [name, 'oidc'] as const),
]);

export const authTypeOf = (name: string): Credentials['type'] | undefined => types.get(name);

/** Horizon writes `domain_name` for "both domains"; it means domain scope only when there is no project. */
export function withSharedDomain(settings: Settings): Settings {
  const filled = settings.with([]);
  for (const subject of ['user', 'project']) {
    for (const key of ['domain_id', 'domain_name']) {
      const value = settings.text(key);
      if (value && !settings.text(`${subject}_${key}`)) filled.values.set(`${subject}_${key}`, value);
    }
  }
  return filled;
}

function named(settings: Settings, idKey: string, nameKey: string): NameOrId | undefined {
  const [id, name] = [settings.text(idKey), settings.text(nameKey)];
  return id || name ? { ...(id && { id }), ...(name && { name }) } : undefined;
}

function inDomain(settings: Settings, subject: 'user' | 'project'): InDomain | undefined {
  const self = named(settings, `${subject}_id`, subject === 'user' ? 'username' : 'project_name');
  const domain =
    named(settings, `${subject}_domain_id`, `${subject}_domain_name`) ??
    named(settings, 'default_domain_id', 'default_domain_name') ??
    named(settings, 'default_domain', '');
  return self && { ...self, ...(domain && { domain }) };
}

function chooseType(settings: Settings): Credentials['type'] {
  const name = settings.text('auth_type');
  if (name === undefined) {
    if (settings.text('password')) return 'password';
    if (settings.text('application_credential_secret')) return 'application-credential';
    return settings.text('token') ? 'token' : 'password';
  }
  const type = authTypeOf(name);
  if (type) return type;
  throw settings.refusal(
    `auth_type "${name}" is not supported; ${[...types.keys()].join(', ')} are. Log in with the ` +
      'openstack command and pass on its token: OS_TOKEN=$(openstack token issue -f value -c id) OS_AUTH_TYPE=token',
  );
}

function factorsOf(settings: Settings): ('password' | 'totp')[] {
  if (settings.text('auth_type') === 'v3totp') return ['totp'];
  return (settings.list('auth_methods') ?? settings.missing('auth_methods')).map((name) => {
    if (name === 'v3password' || name === 'v3totp') return name === 'v3totp' ? 'totp' : 'password';
    throw settings.refusal(`auth_methods has "${name}", and only v3password and v3totp are supported there.`);
  });
}

function readCredentials(settings: Settings, mayAsk: boolean): Credentials {
  const required = (key: string): string => settings.text(key) ?? settings.missing(key);
  const askable = (key: string): string | undefined => (mayAsk ? settings.text(key) : required(key));
  const type = chooseType(settings);
  const user = inDomain(settings, 'user');
  if (type === 'token') return { type, token: required('token').trim() };
  if (type === 'oidc') return readOidc(settings, askable);
  if (type === 'password' || type === 'totp') {
    const methods = type === 'totp' ? factorsOf(settings) : ['password' as const];
    const who = user ?? settings.missing('username');
    const password = methods.includes('password') ? askable('password') : undefined;
    const passcode = methods.includes('totp') ? askable('passcode') : settings.text('passcode');
    const secrets = { ...(password && { password }), ...(passcode && { passcode }) };
    return type === 'totp' ? { type, user: who, methods, ...secrets } : { type, user: who, ...secrets };
  }

  const credential =
    named(settings, 'application_credential_id', 'application_credential_name') ??
    settings.missing('application_credential_id');
  const secret = required('application_credential_secret');
  return { type, credential, secret, ...(!credential.id && { user: user ?? settings.missing('username') }) };
}

export function readAuth(settings: Settings, mayAsk = false): Auth {
  const url = settings.template('auth_url')?.trim() ?? settings.missing('auth_url');
  if (!parseHttpUrl(url)) {
    throw settings.refusal('auth_url must be an http:// or https:// URL with no user or password in it.');
  }
  const credentials = readCredentials(settings, mayAsk);
  const project = inDomain(settings, 'project');
  const trustId = settings.text('trust_id');
  const unscoped = !project && !trustId && credentials.type !== 'application-credential';
  const wider = ['system_scope', ...(unscoped ? ['domain_id', 'domain_name'] : [])].find((key) => settings.text(key));
  if (wider) {
    throw settings.refusal(`${wider} asks for a login outside any project. Set project_name or project_id instead.`);
  }
  return { ...credentials, url, ...(project && { project }), ...(trustId && { trustId }) };
}
