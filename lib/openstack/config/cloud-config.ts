import type { ServiceType } from '../session/service-types.js';

/** A user, project or domain. When both are given the id is sent. */
export interface NameOrId {
  id?: string;
  name?: string;
}

export interface InDomain extends NameOrId {
  /** Defaults to Keystone's `default` domain. */
  domain?: NameOrId;
}

/** A login through Keystone's federation with an OpenID Connect provider. */
export type Oidc = { type: 'oidc'; identityProvider: string; protocol: string } & (
  | { grant: 'access-token'; accessToken: string }
  | (OidcClient & { grant: 'client-credentials' })
  | (OidcClient & { grant: 'password'; username: string; password?: string; otpKey?: string; passcode?: string })
  | (OidcClient & { grant: 'device'; deviceEndpoint?: string; challengeMethod?: 'plain' | 'S256' })
);

export interface OidcClient {
  clientId: string;
  clientSecret?: string;
  scope: string;
  discoveryEndpoint?: string;
  tokenEndpoint?: string;
  /** The field of the provider's answer that Keystone takes. */
  tokenType: string;
}

/** A password or passcode that is needed, and absent, is asked for. */
export type Credentials =
  | { type: 'password'; user: InDomain; password?: string; passcode?: string }
  | { type: 'totp'; user: InDomain; methods: ('password' | 'totp')[]; password?: string; passcode?: string }
  | Oidc
  | { type: 'token'; token: string }
  | { type: 'application-credential'; credential: NameOrId; secret: string; user?: InDomain };

export type Auth = Credentials & {
  /** Keystone, with or without `/v3`. */
  url: string;
  /** The login is refused if it lands in any other project. */
  project?: InDomain;
  trustId?: string;
};

export interface ServiceOverrides {
  endpoint?: string;
  interfaces?: string[];
  region?: string;
  concurrency?: number;
  rateLimit?: number;
}

/** Certificates and keys are PEM text, not paths. */
export interface TlsSettings {
  insecure?: boolean;
  /** Replaces every other trusted authority. */
  ca?: string;
  /** The operating system's store, tried when there is no `ca` and Node's own roots do not know the issuer. */
  systemCa?: string;
  cert?: string;
  key?: string;
}

export interface ProxySettings {
  http?: string;
  https?: string;
  noProxy?: string;
}

/** All that a session needs, as plain data. It holds secrets: never log it. */
export interface CloudConfig {
  name: string;
  /** The file that defines the cloud, or "environment". */
  source: string;
  auth: Auth;
  region?: string;
  /** In order of preference. Defaults to `public`. */
  interfaces?: string[];
  overrides?: Partial<Record<ServiceType, ServiceOverrides>>;
  tls?: TlsSettings;
  proxy?: ProxySettings;
  /** For one request, body included. Defaults to a minute. */
  timeoutMs?: number;
  /** Requests in flight to each service. Defaults to 32. */
  concurrency?: number;
  /** Requests a second to each service. */
  rateLimit?: number;
}
