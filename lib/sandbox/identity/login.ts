import type { Cloud } from '../core/cloud.js';
import { fieldsOf, type Call, type Reply, type Service } from '../core/service.js';
import * as accounts from './accounts.js';
import { keystoneError, REGION, unauthorized, unexpired, type Project, type User } from './accounts.js';

interface Named {
  id?: string;
  name?: string;
  domain?: Named;
}

interface Auth {
  identity: {
    methods?: string[];
    password?: { user?: Named & { password?: string } };
    token?: { id?: string };
    application_credential?: Named & { secret?: string; user?: Named };
  };
  scope: { project?: Named };
}

const DOMAIN = { id: 'default', name: 'Default' };

function lookUp<T extends Project>(
  table: { get(id: string): T | undefined; first(index: string, key: string): T | undefined },
  { id, name = '', domain }: Named = {},
): T | undefined {
  if (id) return table.get(id);
  if (!domain) throw keystoneError(400, 'Invalid input for field/attribute: a name needs a domain.');
  const inDefault = domain.id === DOMAIN.id || domain.name?.toLowerCase() === DOMAIN.id;
  return inDefault ? table.first('name', name) : undefined;
}

/** Who is logging in, and when the proof that they gave runs out. */
function identify(
  cloud: Cloud,
  { identity = {}, scope }: Partial<Auth>,
): { user: User; expiresAt: number } | undefined {
  switch (identity.methods?.[0]) {
    case 'password': {
      const user = lookUp(accounts.users(cloud), identity.password?.user);
      return user && user.password === identity.password?.user?.password ? { user, expiresAt: Infinity } : undefined;
    }
    case 'token': {
      const grant = unexpired(accounts.tokens(cloud).get(identity.token?.id));
      if (!grant) throw keystoneError(404, 'Failed to validate token');
      return grant;
    }
    case 'application_credential': {
      const { id, name, secret, user } = identity.application_credential ?? {};
      const table = accounts.credentials(cloud);
      const found = id ? table.get(id) : table.first('name', `${lookUp(accounts.users(cloud), user)?.id} ${name}`);
      if (!found) throw keystoneError(404, `Could not find Application Credential: ${id ?? name}.`);
      if (scope) {
        const reason = 'Application credentials cannot request a scope.';
        throw unauthorized(cloud, `Error authenticating with application credential: ${reason}`);
      }
      return found.secret === secret ? unexpired(found) : undefined;
    }
    default:
      return undefined;
  }
}

const catalogEntry = (cloud: Cloud, { name, type, product, base }: Service, project: Project) => ({
  id: name,
  type,
  name: product,
  endpoints: ['public', 'internal'].map((kind) => ({
    id: `${name}-${kind}`,
    interface: kind,
    region: REGION,
    region_id: REGION,
    url: `${cloud.origin}/${name}${base.replace(':project', project.id)}`,
  })),
});

const keystoneTime = (time: number) => `${new Date(time).toISOString().slice(0, 19)}.000000Z`;

export function logIn(call: Call, catalog: Service[]): Reply {
  const { cloud } = call;
  const auth = fieldsOf<Auth>(call, 'auth', keystoneError);
  const proof = identify(cloud, auth);
  if (!proof) throw unauthorized(cloud);
  const { user } = proof;
  const methods = auth.identity?.methods ?? [];
  const byCredential = methods[0] === 'application_credential';
  const asked = auth.scope?.project;
  if (asked && lookUp(accounts.projects(cloud), asked) !== user.project) throw unauthorized(cloud);

  const expiresAt = Math.min(proof.expiresAt, cloud.timeline.now + (cloud.options.tokenSeconds ?? 3600) * 1000);
  const { id } = accounts.tokens(cloud).add({ id: `gAAAAA${accounts.hexId()}`, user, expiresAt });
  const roles = [...(user.admin ? ['admin'] : []), 'member', 'reader'];
  const token = {
    methods,
    user: { id: user.id, name: user.name, domain: DOMAIN },
    issued_at: keystoneTime(cloud.timeline.now),
    // Keystone leaves out the zone when a credential's end cuts the token short.
    expires_at: keystoneTime(expiresAt).slice(0, byCredential && expiresAt === proof.expiresAt ? 19 : undefined),
    ...((asked ?? byCredential) && {
      project: { ...user.project, domain: DOMAIN },
      roles: roles.map((name) => ({ id: name, name })),
      catalog: catalog.map((service) => catalogEntry(cloud, service, user.project)),
    }),
  };
  return { status: 201, headers: { 'X-Subject-Token': id }, body: { token } };
}
