import { createHash } from 'node:crypto';

export const SECRETS = {
  password: 'pass wörd&=',
  passcode: '123456',
  clientSecret: 'client-secret',
  accessToken: 'access-0',
};

/** An OpenID Connect provider and a Keystone that trusts it, on one origin. `heard` has every request. */
export function identityProvider({ refreshes = true, tokenSeconds = 3600, pending = ['authorization_pending'] } = {}) {
  const heard = [];
  let [count, challenge] = [0, ''];
  const refusal = (error: string, description = error) =>
    Response.json({ error, error_description: description }, { status: 400 });

  function grant(form) {
    const verifier = createHash('sha256')
      .update(form.code_verifier ?? '')
      .digest('base64url');
    if (form.grant_type === 'password' && form.password !== SECRETS.password)
      return refusal('invalid_grant', `bad: ${new URLSearchParams(form)}`);
    if (form.device_code && challenge && challenge !== verifier) return refusal('invalid_grant');
    if (form.device_code && pending.length > 0) return refusal(pending.shift());
    count++;
    return Response.json({
      access_token: `access-${count}`,
      id_token: `id-${count}`,
      ...(refreshes && { refresh_token: `refresh-${count}` }),
    });
  }

  function token(origin: string, isScoped: boolean) {
    const endpoints = [{ url: `${origin}/compute`, interface: 'public', region_id: 'east' }];
    const scope = {
      project: { id: 'p1', name: 'web', domain: { id: 'default', name: 'Default' } },
      catalog: [{ type: 'compute', endpoints }],
    };
    const body = {
      methods: ['token'],
      expires_at: new Date(Date.now() + tokenSeconds * 1000).toISOString(),
      ...(isScoped && scope),
    };
    return Response.json(
      { token: body },
      { status: 201, headers: { 'x-subject-token': `${isScoped ? 'scoped' : 'unscoped'}-${count}` } },
    );
  }

  async function fetch(request: Request) {
    const { origin, pathname: path } = new URL(request.url);
    const text = await request.text();
    const body = text.startsWith('{') ? JSON.parse(text) : Object.fromEntries(new URLSearchParams(text));
    // keystoneauth asks Keystone for its versions first.
    if (path === '/v3')
      return Response.json({
        version: { id: 'v3.14', status: 'stable', links: [{ rel: 'self', href: `${origin}/v3` }] },
      });
    if (path.startsWith('/compute')) return Response.json({ token: request.headers.get('x-auth-token') });
    heard.push({ method: request.method, path, authorization: request.headers.get('authorization'), body });
    if (path === '/discovery')
      return Response.json({ token_endpoint: `${origin}/token`, device_authorization_endpoint: `${origin}/device` });
    if (path === '/token') return grant(body);
    if (path !== '/device') return token(origin, path === '/v3/auth/tokens');
    challenge = body.code_challenge;
    return Response.json({
      device_code: 'device',
      user_code: 'WXYZ',
      verification_uri: `${origin}/confirm`,
      expires_in: 60,
      interval: 1,
    });
  }

  return { heard, fetch };
}

/** An entry of clouds.yaml for each way to log in. */
export function cloudsAt(origin: string) {
  const project = { auth_url: `${origin}/v3`, project_name: 'web', project_domain_id: 'default' };
  const federated = { ...project, identity_provider: 'corp', protocol: 'openid' };
  const client = { ...federated, client_id: 'unmoor', discovery_endpoint: `${origin}/discovery` };
  const confidential = { ...client, client_secret: SECRETS.clientSecret };
  const user = { username: 'ann', password: SECRETS.password };
  const { passcode } = SECRETS;
  return {
    password: { auth_type: 'v3oidcpassword', auth: { ...confidential, ...user } },
    'public password': {
      auth_type: 'v3oidcpassword',
      auth: {
        ...federated,
        ...user,
        client_id: 'unmoor',
        access_token_endpoint: `${origin}/token`,
        openid_scope: 'openid email',
        access_token_type: 'id_token',
      },
    },
    client: { auth_type: 'v3oidcclientcredentials', auth: confidential },
    token: { auth_type: 'v3oidcaccesstoken', auth: { ...federated, access_token: SECRETS.accessToken } },
    device: { auth_type: 'v3oidcdeviceauthz', auth: confidential },
    'public device': { auth_type: 'v3oidcdeviceauthz', auth: { ...client, code_challenge_method: 'S256' } },
    totp: { auth_type: 'v3totp', auth: { ...project, username: 'ann', user_domain_id: 'default', passcode } },
    both: {
      auth_type: 'v3multifactor',
      auth: { ...project, ...user, user_domain_id: 'default', passcode, auth_methods: ['v3password', 'v3totp'] },
    },
  };
}
