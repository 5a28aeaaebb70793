import { fieldsOf, type Handler, type Service } from '../core/service.js';
import { credentials, hexId, keystoneError, users } from './accounts.js';
import { logIn } from './login.js';
import { projectRoutes } from './projects.js';

const createCredential: Handler = (call, userId) => {
  const user = users(call.cloud).get(userId);
  if (!user || userId !== call.caller.userId) {
    throw keystoneError(403, 'Cannot create an application credential for another user.');
  }
  type Fields = { name: string; secret: string; expires_at: string };
  const { name = '', secret = hexId(), expires_at } = fieldsOf<Fields>(call, 'application_credential', keystoneError);
  const expiresAt = expires_at ? Date.parse(expires_at.replace(/Z?$/, 'Z')) : Infinity;
  const { id } = credentials(call.cloud).add({ id: hexId(), name, secret, user, expiresAt });
  const shown = { id, name, secret, project_id: user.project.id, expires_at: expires_at ?? null };
  return { status: 201, body: { application_credential: shown } };
};

/** Keystone, whose catalog lists itself and `others`. */
export function identity(others: Service[]): Service {
  const keystone: Service = {
    name: 'identity',
    type: 'identity',
    product: 'keystone',
    base: '/v3',
    refuse: keystoneError,
    open: { 'POST /v3/auth/tokens': (call) => logIn(call, [keystone, ...others]) },
    routes: { 'POST /users/:id/application_credentials': createCredential, ...projectRoutes },
  };
  return keystone;
}
