import type { Resource } from '../../../kinds/resources.js';
import { isRunning } from '../../../kinds/compute/server.js';
import { plural } from '../../../text.js';
import { isControllerServer, marksOf, stampedControllers } from './marks.js';
import { migration, modelsIn, type ModelTraces } from './models.js';

export type ModelWord =
  /** `machines` is absent if the controller would not list them. */
  | { is: 'alive'; machines: ReadonlySet<string> | undefined }
  | { is: 'gone' }
  | { is: 'unknown'; why: string; migrated?: boolean };

/** A controller that the client files know, and what it has told us. */
export interface ControllerWord {
  name: string;
  /** The marks of its models name the controllers behind it. */
  isJaas?: boolean;
  /** The models that the client files list under it. */
  cached: ReadonlySet<string>;
  /** Its own list, which only gives the models their names. */
  listed?: { uuid: string; name: string }[];
  asked?: boolean;
  /** Why it has told us nothing. */
  silence: string | undefined;
  models: Map<string, ModelWord>;
}

export type KnownControllers = ReadonlyMap<string, ControllerWord>;
export type Life = 'alive' | 'orphaned' | 'unknown';

export interface Assessment {
  model: ModelTraces;
  life: Life;
  reason: string;
  /** What its controller said, if it said anything. */
  word?: ModelWord;
  /** It is orphaned on nobody's word, but only because no controller is in sight. */
  byAbsence?: boolean;
}

const serversByController = (resources: readonly Resource[]): Set<string> =>
  new Set(resources.flatMap((one) => (one.kind === 'server' ? (marksOf(one)?.controllers ?? []) : [])));

export function controllerLife(
  uuid: string,
  resources: readonly Resource[],
  known: KnownControllers,
): { life: Life; reason: string } {
  const word = known.get(uuid);
  const own = resources.filter((one) => isControllerServer(one) && marksOf(one)?.controllers.includes(uuid));
  if (word && !word.silence) return { life: 'alive', reason: 'it answers' };
  if (own.some((one) => one.kind === 'server' && isRunning(one)))
    return { life: 'alive', reason: 'its server is running' };
  if (own.length > 0) return { life: 'unknown', reason: `its server is ${own[0]!.status}` };
  if (word) return { life: 'unknown', reason: `it is in Juju's client files, but ${word.silence}` };
  if (serversByController(resources).has(uuid))
    return { life: 'unknown', reason: 'the controller has no server in this project, but its models do' };
  return { life: 'orphaned', reason: "Juju's client files do not know it, and no server here carries its mark" };
}

/**
 * Whether each model with marks in the project is alive. Any doubt counts against "orphaned".
 *
 * @param namedEarlier For each model, the controller that an earlier listing showed on it.
 */
export function assessModels(
  resources: readonly Resource[],
  known: KnownControllers,
  namedEarlier?: ReadonlyMap<string, string>,
): Assessment[] {
  const withServers = serversByController(resources);

  function assess(model: ModelTraces): Omit<Assessment, 'model'> {
    const all = [...model.marked, ...model.stamped];
    const named = new Set([...model.controllers, ...all.flatMap(stampedControllers)]);
    if (named.size === 0 && namedEarlier?.has(model.uuid)) named.add(namedEarlier.get(model.uuid)!);
    const cachedBy = [...known].filter(([, { cached }]) => cached.has(model.uuid)).map(([uuid]) => uuid);
    // A model that names no controller could be any controller's.
    const hosts = named.size > 0 ? [...named] : [...known.keys(), ...withServers];
    const fronts = hosts.every((uuid) => known.has(uuid))
      ? []
      : [...known.keys()].filter((uuid) => known.get(uuid)!.isJaas);
    const candidates = [...new Set([...hosts, ...cachedBy, ...fronts])];
    const words = candidates.map((uuid) => known.get(uuid)?.models.get(model.uuid));
    const nameOf = (uuid: string): string => `controller ${known.get(uuid)?.name ?? uuid}`;

    const alive = words.findIndex((one) => one?.is === 'alive');
    const servers = all.filter(({ kind }) => kind === 'server').length;
    if (alive >= 0) return { life: 'alive', reason: `${nameOf(candidates[alive]!)} has it`, word: words[alive] };
    if (model.controllers.size > 1) return { life: 'unknown', reason: migration(model) };
    const moved = words.findIndex((one) => one?.is === 'unknown' && one.migrated);
    if (moved >= 0) return { life: 'unknown', reason: `${nameOf(candidates[moved]!)} says that it has been migrated` };
    // Every controller says "not found" of a model that was never its own.
    const disowned = named.size + cachedBy.length > 0 && words.every((one) => one?.is === 'gone');
    if (servers > 0) {
      const has = `it has ${plural(servers, 'server')}`;
      if (!disowned) return { life: 'alive', reason: has };
      return { life: 'unknown', reason: `its controller has no such model, but ${has}; destroy-model removes them` };
    }
    if (disowned) {
      return {
        life: 'orphaned',
        reason: `it has no server, and ${nameOf(candidates[0]!)} has no such model`,
        word: words[0],
      };
    }
    for (const [index, uuid] of candidates.entries()) {
      const word = words[index];
      if (word?.is === 'gone') continue;
      const why = word?.is === 'unknown' ? word.why : known.get(uuid)?.silence;
      if (known.has(uuid))
        return { life: 'unknown', reason: `${nameOf(uuid)} has not said: ${why ?? 'it was not asked'}`, word };
      if (withServers.has(uuid))
        return { life: 'unknown', reason: `${nameOf(uuid)} has servers here, and unmoor cannot ask it`, word };
    }
    const reason =
      "it has no server, Juju's client files do not know its controller, and no server here carries that controller's mark";
    return { life: 'orphaned', reason, byAbsence: true };
  }

  return [...modelsIn(resources).values()].map((model) => ({ model, ...assess(model) }));
}
