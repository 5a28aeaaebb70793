import { parseHttpUrl } from '../session/urls.js';
import type { Oidc, OidcClient } from './cloud-config.js';
import type { Settings } from './settings.js';

export const OIDC_GRANTS = new Map<string, Oidc['grant']>([
  ['v3oidcpassword', 'password'],
  ['v3oidcclientcredentials', 'client-credentials'],
  ['v3oidcaccesstoken', 'access-token'],
  ['v3oidcdeviceauthz', 'device'],
]);

function urlOf(settings: Settings, key: string): string | undefined {
  const url = settings.text(key)?.trim();
  if (url && !parseHttpUrl(url))
    throw settings.refusal(`${key} must be an http:// or https:// URL with no user or password in it.`);
  return url;
}

/** An endpoint that is not given has to be discovered. */
const endpointOf = (settings: Settings, key: string): string | undefined =>
  urlOf(settings, key) ?? (settings.text('discovery_endpoint') ? undefined : settings.missing('discovery_endpoint'));

const clientOf = (settings: Settings): OidcClient => ({
  clientId: settings.text('client_id') ?? settings.missing('client_id'),
  clientSecret: settings.text('client_secret'),
  scope: settings.text('openid_scope') ?? settings.text('scope') ?? 'openid profile',
  discoveryEndpoint: urlOf(settings, 'discovery_endpoint'),
  tokenEndpoint: endpointOf(settings, 'access_token_endpoint'),
  tokenType: settings.text('access_token_type') ?? 'access_token',
});

/** @param askable Reads a secret that a person could give instead. */
export function readOidc(settings: Settings, askable: (key: string) => string | undefined): Oidc {
  const required = (key: string): string => settings.text(key) ?? settings.missing(key);
  const common = {
    type: 'oidc',
    identityProvider: required('identity_provider'),
    protocol: required('protocol'),
  } as const;
  const grant = OIDC_GRANTS.get(required('auth_type'))!;
  if (grant === 'access-token') return { ...common, grant, accessToken: required('access_token').trim() };
  const client = { ...common, ...clientOf(settings) };
  if (grant === 'client-credentials') return { ...client, grant };
  if (grant === 'password') {
    const [username, password, otpKey] = [required('username'), askable('password'), settings.text('idp_otp_key')];
    return { ...client, grant, username, password, otpKey, passcode: otpKey && askable('passcode') };
  }
  const challengeMethod = settings.text('code_challenge_method');
  if (challengeMethod !== undefined && challengeMethod !== 'plain' && challengeMethod !== 'S256')
    throw settings.refusal('code_challenge_method must be plain or S256.');
  return { ...client, grant, challengeMethod, deviceEndpoint: endpointOf(settings, 'device_authorization_endpoint') };
}
