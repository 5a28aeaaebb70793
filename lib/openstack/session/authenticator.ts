import type { Auth, InDomain } from '../config/cloud-config.js';
import { cloudErrorFrom } from './answers.js';
import type { Call, Exchange } from './exchange.js';
import { isToken, LoginRefused, readLogin, type Login } from './login.js';
import { accessTokens } from './oidc.js';
import { secretOf, type Person } from './person.js';
import { withRetries, type Route } from './retry.js';
import { identityUrl, parseHttpUrl } from './urls.js';

type Of<Type> = Auth & { type: Type };
type Identity = { methods: string[]; [method: string]: unknown };

const RECEIPT = 'openstack-auth-receipt';

const reference = ({ id, name, domain }: InDomain): object =>
  id ? { id } : { name, domain: domain?.name && !domain.id ? { name: domain.name } : { id: domain?.id ?? 'default' } };

function scopeOf({ type, project, trustId }: Auth): object | undefined {
  // Keystone refuses an application credential that asks for a scope.
  if (type === 'application-credential') return undefined;
  return trustId ? { 'OS-TRUST:trust': { id: trustId } } : project && { project: reference(project) };
}

function keystoneUrl(auth: Auth): string {
  const url = parseHttpUrl(auth.url);
  if (!url) throw new LoginRefused('auth_url must be an http:// or https:// URL with no user or password in it');
  if (/\/v2\.0\/*$/.test(url.pathname)) {
    throw new LoginRefused('only version 3 of the identity API is supported; end auth_url with /v3');
  }
  return identityUrl(url);
}

export interface Ways extends Person {
  exchange: Exchange;
  routeTo: (url: URL) => Route;
  signal: AbortSignal;
}

/** Logs in, and does so again to renew the token. Only the first login asks the person anything. */
export class Authenticator {
  #password: string | undefined;
  #accessToken: (() => Promise<string>) | undefined;
  private hasLoggedIn = false;
  private hasUsedPasscode = false;

  constructor(
    private readonly auth: Auth,
    private readonly ways: Ways,
  ) {}

  async logIn(): Promise<Login> {
    const { auth } = this;
    // A bad URL is refused before anyone types a password for it.
    keystoneUrl(auth);
    const login = await (auth.type === 'token'
      ? this.withToken(auth.token)
      : auth.type === 'oidc'
        ? this.withOidc(auth)
        : auth.type === 'application-credential'
          ? this.withCredential(auth)
          : this.asUser(auth));
    this.hasLoggedIn = true;
    return login;
  }

  private async withToken(token: string): Promise<Login> {
    if (!isToken(token)) throw new LoginRefused('the token holds a space or a stray character');
    // Trading a token in without a scope would land in the user's default project, not in the token's.
    if (scopeOf(this.auth)) {
      const response = await this.post({ methods: ['token'], token: { id: token } }, [token]);
      // Keystone may forbid trading in a token that is good as it is, such as one from an application credential.
      if (response.status !== 403 || this.auth.trustId || this.auth.type !== 'token') return this.read(response);
    }
    const headers = new Headers({ 'x-auth-token': token, 'x-subject-token': token });
    const response = await this.ask('auth/tokens', { method: 'GET', headers, secrets: [token] });
    return readLogin(response, token, this.auth.project);
  }

  private async withCredential({ credential, secret, user }: Of<'application-credential'>): Promise<Login> {
    const which = credential.id ? { id: credential.id } : { name: credential.name, user: user && reference(user) };
    const identity = { methods: ['application_credential'], application_credential: { ...which, secret } };
    return this.read(await this.post(identity, [secret]));
  }

  private async asUser(auth: Of<'password' | 'totp'>): Promise<Login> {
    if (this.hasUsedPasscode) throw new LoginRefused('it took a one-time passcode. Run the command again');
    const whose = `${auth.user.name ?? auth.user.id} at ${new URL(auth.url).host}`;
    const prove = async (methods: ('password' | 'totp')[], receipt?: string): Promise<Response> => {
      const [identity, secrets]: [Identity, string[]] = [{ methods }, []];
      for (const method of methods) {
        const key = method === 'totp' ? 'passcode' : 'password';
        const secret = await secretOf(
          key,
          method === 'totp' ? auth.passcode : (this.#password ?? auth.password),
          whose,
          this.ways,
        );
        if (method === 'totp') this.hasUsedPasscode = true;
        else this.#password = secret;
        identity[method] = { user: { ...reference(auth.user), [key]: secret } };
        secrets.push(secret);
      }
      return this.post(identity, secrets, receipt);
    };

    const response = await prove(auth.type === 'totp' ? auth.methods : ['password']);
    // Keystone has taken the password, and the user's rules ask for a second factor.
    const receipt = response.status === 401 && auth.type === 'password' && response.headers.get(RECEIPT);
    if (!receipt || this.hasLoggedIn || !isToken(receipt)) return this.read(response);
    return this.read(await prove(['totp'], receipt));
  }

  private async withOidc(auth: Of<'oidc'>): Promise<Login> {
    const accessToken = await (this.#accessToken ??= accessTokens(auth, this.ways))();
    if (!isToken(accessToken)) throw new LoginRefused('the access token holds a space or a stray character');
    const [provider, protocol] = [auth.identityProvider, auth.protocol].map(encodeURIComponent);
    const response = await this.ask(`OS-FEDERATION/identity_providers/${provider}/protocols/${protocol}/auth`, {
      method: 'POST',
      headers: new Headers({ authorization: `Bearer ${accessToken}` }),
      secrets: [accessToken],
    });
    if (!response.ok) throw await cloudErrorFrom('identity', response);
    const unscoped = response.headers.get('x-subject-token');
    if (!unscoped) throw new LoginRefused('Keystone gave no token for it; check identity_provider and protocol');
    return this.withToken(unscoped);
  }

  private post(identity: Identity, secrets: string[], receipt?: string): Promise<Response> {
    const headers = new Headers({ 'content-type': 'application/json', ...(receipt && { [RECEIPT]: receipt }) });
    const body = JSON.stringify({ auth: { identity, scope: scopeOf(this.auth) } });
    return this.ask('auth/tokens', { method: 'POST', headers, body, secrets });
  }

  private ask(path: string, call: Omit<Call, 'service' | 'url'>): Promise<Response> {
    const { exchange, routeTo, signal } = this.ways;
    const url = new URL(`${keystoneUrl(this.auth)}/${path}`);
    const route = routeTo(url);
    return withRetries(() => route(() => exchange({ ...call, service: 'identity', url }, signal)), true, signal);
  }

  private read(response: Response): Promise<Login> {
    return readLogin(response, response.headers.get('x-subject-token'), this.auth.project);
  }
}
