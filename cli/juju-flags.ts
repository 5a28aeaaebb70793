import { isUuid } from '../lib/uuid.js';
import { UsageError } from './declare/command.js';
import { text, toggle } from './declare/flag.js';
import type { Given } from './declare/teardown.js';
import { checkedUuid } from './library/options.js';

/** Juju's flags for logging and browser logins, which mean nothing here but must not break a script. */
export const IGNORED_FLAGS = {
  noBrowserLogin: toggle('-B, --no-browser-login'),
  showLog: toggle('--show-log'),
  loggingConfig: text('--logging-config <config>'),
  logFile: text('--log-file <file>'),
};

export const force = toggle('--force', "go on without the controller's cooperation");
export const noWait = toggle('--no-wait', 'with --force: have Juju rush through its steps');
export const controllerUuid = text(
  '--controller-uuid <uuid>',
  'with a UUID: claim only what names this controller',
  checkedUuid,
);
export const controller = text(
  '-c, --controller <name>',
  "take the cloud from this controller's entry in Juju's client files",
);

/** What a model that is given by its UUID adds to the library's options and to the resume line. */
export const MODEL_OPTIONS = { controllerUuid, force };

export const MODEL_HELP = "[controller:][owner/]model, or its whole UUID to work from the cloud's marks alone";

/** It is bad usage to give one of these flags without --force, as it is for Juju. */
export function requireForce(force: boolean | undefined, given: Record<string, unknown>): void {
  const flag = Object.keys(given).find((name) => given[name]);
  if (flag && !force) throw new UsageError(`${flag} can only be used with --force`);
}

/** How Juju spells a timeout that is not set. */
const UNSET_MS = -1000;

/**
 * What `destroy-model --timeout` means. Without --force it is early 2.9's limit on the client's own wait. It is then our
 * deadline and never reaches Juju, where a timeout abandons whatever is left.
 */
export function modelTimeout(given: { force?: boolean; timeoutMs?: number; deadlineMs?: number }) {
  const { force, timeoutMs, deadlineMs } = given;
  if (timeoutMs === undefined || timeoutMs === UNSET_MS) return { timeoutMs: undefined, deadlineMs };
  if (timeoutMs < 0) throw new UsageError('--timeout must not be negative');
  if (force) return { timeoutMs, deadlineMs };
  return { timeoutMs: undefined, deadlineMs: Math.min(timeoutMs, deadlineMs ?? Infinity) };
}

/**
 * Whether a target is to be found by the cloud's marks alone. A whole UUID is, unless the user has chosen no cloud and
 * Juju's client files know it: then they name it as `controller:uuid`, or by the controller's name. For the library it always is.
 */
export async function nameOrUuid(
  target: string,
  kind: 'model' | 'controller',
  { cloud, controllerUuid, env, isLibrary }: Pick<Given, 'cloud' | 'env' | 'isLibrary'> & { controllerUuid?: string },
): Promise<{ uuid: string } | { name: string }> {
  const uuid = target.toLowerCase();
  if (!isUuid(uuid)) return { name: target };
  if (
    isLibrary ||
    cloud !== undefined ||
    controllerUuid ||
    env.OS_CLOUD ||
    env.OS_AUTH_URL ||
    env.OS_CLIENT_CONFIG_FILE
  )
    return { uuid };
  const { controllers } = await (await import('../lib/owners/juju/store/index.js')).openStore(env);
  const known = controllers.filter((one) => (kind === 'model' ? one.models : [one]).some((item) => item.uuid === uuid));
  if (new Set(known.map((one) => one.uuid)).size !== 1) return { uuid };
  return { name: kind === 'model' ? `${known[0]!.name}:${uuid}` : known[0]!.name };
}

export function refuseControllerUuid({ controllerUuid }: { controllerUuid?: string }): void {
  if (controllerUuid) throw new UsageError("--controller-uuid needs the model's whole UUID");
}
