import { UserError } from '../../errors.js';
import type { CloudConfig } from '../../openstack/config/index.js';
import { shellCommand } from '../../text.js';
import { connectController, JujuError, type ControllerApi } from './api/index.js';
import { loginsFor, type LoginRights } from './logins.js';
import type { StoredController } from './store/index.js';
import type { Planning } from '../../engine/planning.js';

const CONNECT_MS = 10_000;
const CALL_MS = 30_000;

/** The answer, or the controller's refusal or silence as a value. */
export async function orJujuError<T>(call: Promise<T>): Promise<T | JujuError> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof JujuError) return error;
    throw error;
  }
}

export interface ContactOptions extends LoginRights {
  callTimeoutMs?: number;
}

/** Logs in to a controller. Having no login for it counts as being refused. */
export async function contact(
  planning: Planning,
  controller: StoredController,
  { callTimeoutMs = CALL_MS, ...rights }: ContactOptions,
): Promise<ControllerApi | JujuError> {
  const { signal, debug, env } = planning.options;
  const logins = loginsFor(controller, planning.options, rights);
  const connectTimeoutMs = Math.min(CONNECT_MS, callTimeoutMs);
  const target = { ...controller, user: controller.user ?? '' };
  const api = await orJujuError(
    connectController(target, { logins, env, connectTimeoutMs, callTimeoutMs, signal, debug }),
  );
  if (!(api instanceof JujuError)) planning.onClose(() => api.close());
  return api;
}

/** The controller is alive, or may well be, and we have not been let in. */
export const isShutOut = ({ meaning }: JujuError): boolean =>
  ['unauthorized', 'logged-out', 'no-route'].includes(meaning);

/** A command that goes by UUIDs and the cloud's marks, as the end of a sentence. */
export function uuidForm({ options }: Planning, words: string[], storedRegion?: string): string {
  const { flags, cloud = 'NAME', region = storedRegion } = options;
  return shellCommand([
    'unmoor',
    ...words,
    ...flags,
    '--os-cloud',
    cloud,
    ...(region ? ['--os-region-name', region] : []),
  ]);
}

/** Behind JAAS, only a login to the model says which controller's marks are its own. So --force is not enough. */
export const withoutHost = (why: string, byUuid: string | undefined): UserError =>
  new UserError(byUuid ? `${why} To go on from the cloud's marks alone, give the UUID: ${byUuid}` : why);

/** Turns certificate checks off where the model's own config does. A controller that will not say leaves them on. */
export async function withTrustOf(api: ControllerApi, modelUuid: string, config: CloudConfig): Promise<CloudConfig> {
  const isOff = !config.tls?.insecure && (await orJujuError(api.skipsCertificateCheck(modelUuid))) === true;
  return isOff ? { ...config, tls: { insecure: true } } : config;
}

/**
 * Ends the planning, unless we may go on alone. Then it gives a note for the plan.
 *
 * @param byUuid The same teardown in the form that needs no controller, if there is one.
 */
export function goOnAlone(
  { name, isJaas }: StoredController,
  error: JujuError,
  allowed: boolean | undefined,
  byUuid: string | undefined,
): string {
  const what = ['unreachable', 'no-route'].includes(error.meaning) ? 'cannot be reached' : 'refuses the login';
  const why = `Controller ${name} ${what}: ${error.message.replace(/\.$/, '')}.`;
  if (isJaas) throw withoutHost(why, byUuid);
  if (allowed) return `${why} Going on from the cloud's marks alone.`;
  const other = byUuid && isShutOut(error) ? `, or the UUID: ${byUuid}` : '.';
  throw new UserError(`${why} To go on without it, from the cloud's marks alone, give --force${other}`);
}
