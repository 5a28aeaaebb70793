// Gets access tokens from an OpenID Connect provider, with the requests that keystoneauth makes.
import { createHash, randomBytes } from 'node:crypto';
import { parseJson } from '../../files/index.js';
import { CloudError } from '../cloud-error.js';
import type { Oidc, OidcClient } from '../config/cloud-config.js';
import { sleep } from './abort.js';
import { oneLine } from './answers.js';
import type { Exchange } from './exchange.js';
import { LoginRefused } from './login.js';
import { secretOf, type Person } from './person.js';
import { withRetries } from './retry.js';
import { parseHttpUrl } from './urls.js';

type Ways = Person & { exchange: Exchange; signal: AbortSignal };
type Fields = Record<string, unknown>;
type Form = Record<string, string>;

const service = 'the identity provider';
const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';
const POLL_SECONDS = 5;
const PUBLIC_FIELDS = ['grant_type', 'scope', 'username', 'client_id', 'code_challenge_method'];

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

function textIn(fields: Fields, key: string): string {
  const value = textOf(fields[key]);
  if (!value) throw new LoginRefused(`${service} gave no ${key}`);
  return value;
}

class Provider {
  private discovered: Fields | undefined;

  constructor(
    private readonly client: OidcClient,
    private readonly ways: Ways,
  ) {}

  async endpoint(given: string | undefined, key: string): Promise<string> {
    return given ?? textIn((this.discovered ??= await this.request(this.client.discoveryEndpoint!)), key);
  }

  async grant(form: Form): Promise<Fields> {
    const { tokenEndpoint, clientId, clientSecret } = this.client;
    const url = await this.endpoint(tokenEndpoint, 'token_endpoint');
    return this.request(url, { ...form, ...(!clientSecret && { client_id: clientId }) });
  }

  /** A POST with the client's credentials if there is a form, and otherwise a GET without. */
  async request(address: string, form?: Form): Promise<Fields> {
    const { exchange, signal } = this.ways;
    const { clientId, clientSecret, discoveryEndpoint } = this.client;
    const url = parseHttpUrl(address);
    if (!url) throw new LoginRefused(`${service} names an endpoint that is no http:// or https:// URL`);
    const isDiscovered = Object.values(this.discovered ?? {}).includes(address);
    if (isDiscovered && url.protocol === 'http:' && new URL(discoveryEndpoint!).protocol === 'https:')
      throw new LoginRefused(`${service} names ${url.origin}, which would get the secrets without TLS`);
    const basic = form && clientSecret && Buffer.from(`${clientId}:${clientSecret}`).toString('base64');
    const headers = new Headers({
      'content-type': 'application/x-www-form-urlencoded',
      ...(basic && { authorization: `Basic ${basic}` }),
    });
    const hidden = Object.entries(form ?? {}).flatMap(([key, value]) => (PUBLIC_FIELDS.includes(key) ? [] : value));
    const secrets = [...hidden, clientSecret ?? '', basic || ''].flatMap((one) => [
      one,
      String(new URLSearchParams({ '': one })).slice(1),
    ]);
    const body = form && String(new URLSearchParams(form));
    const call = { service, method: form ? 'POST' : 'GET', url, headers, body, secrets };
    const response = await withRetries(async () => ({ response: await exchange(call, signal) }), true, signal);

    const { ok, status } = response;
    const unusable = (): CloudError =>
      new CloudError(`the answer of ${url.origin} is not OpenID Connect's`, { service, ...(!ok && { status }) });
    const fields = Object(parseJson(await response.text(), unusable)) as Fields;
    if (ok) return fields;
    const [type, message = 'no reason given'] = [fields.error, fields.error_description].map(textOf);
    throw new CloudError(oneLine(message), { service, status, ...(type && { type: oneLine(type) }) });
  }
}

/** The person confirms a code in a browser, while we poll. */
async function confirmedOnDevice(oidc: Oidc & { grant: 'device' }, provider: Provider, ways: Ways): Promise<Fields> {
  const { clientId, scope, challengeMethod, deviceEndpoint } = oidc;
  if (!ways.tell) throw new LoginRefused('v3oidcdeviceauthz needs a person to confirm the login, and there is none');
  const verifier = randomBytes(42).toString('base64url');
  const challenge = challengeMethod === 'S256' ? createHash('sha256').update(verifier).digest('base64url') : verifier;
  const offer = await provider.request(await provider.endpoint(deviceEndpoint, 'device_authorization_endpoint'), {
    client_id: clientId,
    scope,
    ...(challengeMethod && { code_challenge_method: challengeMethod, code_challenge: challenge }),
  });
  const page = textOf(offer.verification_uri_complete) ?? textIn(offer, 'verification_uri');
  ways.tell(`To log in, open ${page} and confirm the code ${textIn(offer, 'user_code')}`);

  const form = {
    grant_type: DEVICE_GRANT,
    client_id: clientId,
    device_code: textIn(offer, 'device_code'),
    ...(challengeMethod && { code_verifier: verifier }),
  };
  let seconds = Math.max(1, Number(offer.interval) || POLL_SECONDS);
  for (const endsAt = Date.now() + Number(offer.expires_in) * 1000; Date.now() < endsAt;) {
    try {
      return await provider.grant(form);
    } catch (error) {
      const type = error instanceof CloudError ? error.details.type : undefined;
      if (type === 'slow_down') seconds += POLL_SECONDS;
      else if (type !== 'authorization_pending') throw error;
    }
    await sleep(seconds * 1000, ways.signal);
  }
  throw new LoginRefused('the code was not confirmed in time');
}

/** Gives an access token for each login. A grant that took a person's help is renewed by its refresh token. */
export function accessTokens(oidc: Oidc, ways: Ways): () => Promise<string> {
  if (oidc.grant === 'access-token') return () => Promise.resolve(oidc.accessToken);
  const provider = new Provider(oidc, ways);
  const isRepeatable = oidc.grant === 'client-credentials' || (oidc.grant === 'password' && !oidc.otpKey);
  let password: string | undefined;
  let latest: Fields | undefined;

  const granted = async (): Promise<Fields> => {
    if (oidc.grant === 'device') return confirmedOnDevice(oidc, provider, ways);
    if (oidc.grant !== 'password') return provider.grant({ grant_type: 'client_credentials', scope: oidc.scope });
    const { username, scope, otpKey } = oidc;
    const whose = `${username} at ${oidc.identityProvider}`;
    password ??= await secretOf('password', oidc.password, whose, ways);
    const otp = otpKey && { [otpKey]: await secretOf('passcode', oidc.passcode, whose, ways) };
    return provider.grant({ grant_type: 'password', username, password, scope, ...otp });
  };

  async function refreshed(earlier: Fields): Promise<Fields> {
    const token = textOf(earlier.refresh_token);
    // Without one, the access token serves for as long as it lasts.
    return token
      ? { ...earlier, ...(await provider.grant({ grant_type: 'refresh_token', refresh_token: token })) }
      : earlier;
  }

  return async () => {
    latest = await (latest && !isRepeatable ? refreshed(latest) : granted());
    return textIn(latest, oidc.tokenType);
  };
}
