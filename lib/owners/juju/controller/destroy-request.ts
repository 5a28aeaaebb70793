import { JujuError, type HostedModel, type ModelStatus } from '../api/index.js';
import { uncheckedModel } from '../location-checks.js';
import { countdown, isBlind, type DestroyRequest } from '../destroy-request.js';
import { objectionsTo } from './refusals.js';
import {
  hasMigrated,
  isOwnModel,
  learn,
  statusesOf,
  type ControllerDestruction,
  type ReachedController,
  type Discovery,
} from './discovery.js';

/** Tells the user whether the controller will be asked, and gives the objections that the run is then bound by. */
function announce(discovery: Discovery, { hosted }: ReachedController, kill: boolean): string[] {
  const { controller, projects, notes } = discovery;
  const objections = kill ? objectionsTo(discovery) : [];
  // The plan's word that Juju is left out holds, unless it rests on a listing that may yet succeed.
  const binding = projects.some(isBlind) ? [] : objections;
  const models = hosted.map((model) => model.name).join(', ') || 'none';
  notes.push(
    objections[0]
      ? `Controller ${controller.name} will not be asked${binding.length > 0 ? ', since' : ' for as long as'} it would delete ${objections[0]}.`
      : `Controller ${controller.name} is asked to destroy its hosted models first (${models}). unmoor then removes what it leaves.`,
  );
  return binding;
}

const isHeard = (status: ModelStatus | JujuError | undefined): boolean =>
  status instanceof JujuError ? ['not-found', 'migrated'].includes(status.meaning) : !!status;

export interface ControllerRequest extends DestroyRequest {
  /** The models that were added after the plan. */
  late: HostedModel[];
  /** By model, what the latest answer said was left. Absent before the first. */
  countdowns?: Map<string, string[]>;
}

/** Has a live controller destroy its hosted models. */
export function destroyRequest(
  discovery: Discovery,
  live: ReachedController,
  destruction: ControllerDestruction,
): ControllerRequest {
  const { controller, hostedUuids, home, projects, asked, statuses, unchecked } = discovery;
  const { kill, force } = destruction;
  const { storage } = home.settings.choices;
  const announced = announce(discovery, live, kill);

  // Models that only the cloud shows. Until the controller has said what became of one, it may have migrated.
  let unheard = asked.filter(
    (uuid) =>
      !hostedUuids.has(uuid) && uuid !== live.ownModelUuid && !(statuses instanceof Map && isHeard(statuses.get(uuid))),
  );

  const late: HostedModel[] = [];
  async function noticeLateModels(): Promise<void> {
    for (const model of await live.api.allModels()) {
      if (isOwnModel(controller, model) || hostedUuids.has(model.uuid)) continue;
      hostedUuids.add(model.uuid);
      live.hosted.push(model);
      late.push(model);
      unchecked.push(uncheckedModel(model.name, 'it was added after the plan, so its cloud is unknown'));
      learn(projects, {
        hosted: new Set(hostedUuids),
        ...(!force && { neededFor: 'a model that was added after the plan' }),
      });
    }
  }

  const mode = kill ? 'kill' : force ? 'forced' : 'cooperative';
  return {
    terms: {
      controllerName: controller.name,
      mode,
      mustBeLetIn: !force,
      patienceMs: destruction.timeoutMs ?? home.settings.patienceMs,
    },
    late,
    close: () => live.api.close(),
    connect: noticeLateModels,
    objections() {
      return [
        ...new Set([...announced, ...objectionsTo(discovery)]),
        ...late.map((model) => `model ${model.name}, which was added after the plan`),
      ];
    },
    send: () =>
      live.api.destroyController(
        kill
          ? { destroyModels: true, storage }
          : { ...destruction, destroyModels: destruction.destroyAllModels, storage },
      ),
    async poll() {
      await noticeLateModels();
      const now = await statusesOf(live.api, [...hostedUuids, ...unheard], projects);
      unheard = unheard.filter((uuid) => !isHeard(now.get(uuid)));
      if (unheard[0]) throw now.get(unheard[0]) as JujuError;
      const hosted = live.hosted.filter(({ uuid }) => !hasMigrated(discovery, uuid));
      this.countdowns = new Map(
        hosted.map(({ uuid, name }) => [uuid, countdown(name, now.get(uuid)!, live.api.version)]),
      );
      return [...this.countdowns.values()].flat();
    },
  };
}

/** Whether the controller itself has said that all its hosted models are gone. */
export const hasFinished = (request: ControllerRequest | undefined): boolean =>
  !!request?.countdowns && [...request.countdowns.values()].flat().length === 0;
