import type { Report } from '../../engine/report.js';
import type { Teardown } from '../../engine/teardown.js';
import { JujuError, type ControllerApi, type Force, type HostedModel, type ModelStatus } from '../../juju/api/index.js';
import type { JujuStore, StoredController } from '../../juju/store/index.js';
import { jujuController, type ControllerFacts } from '../../owners/juju-controller.js';
import { contact, goOnAlone, isUnreachable, orJujuError } from '../juju-contact.js';
import { hasTrace, uncheckedModel } from '../juju-doubts.js';
import type { Planning } from '../planning.js';
import { controllerCloud, hostedSites, type HostedSites } from './sites.js';

export interface ControllerDestruction extends Force {
  /** `kill-controller`: go on to the cloud whatever the controller does. `timeoutMs` is then our own patience. */
  kill: boolean;
  destroyAllModels: boolean;
}

export interface Live {
  api: ControllerApi;
  ownModelUuid: string | undefined;
  hosted: HostedModel[];
}

/** What the controller and the clouds showed before the question. The lists and `facts` grow during the run. */
export interface Survey {
  controller: StoredController;
  api: ControllerApi | undefined;
  /** Absent unless the controller has told us its models. */
  live: Live | undefined;
  hostedUuids: Set<string>;
  facts: ControllerFacts;
  home: Teardown;
  others: HostedSites;
  sites: Teardown[];
  /** The models whose status the controller was asked for: its own list, and any that the clouds show. */
  asked: string[];
  statuses: Map<string, ModelStatus | JujuError> | JujuError | undefined;
  notes: string[];
  unchecked: Report['unchecked'];
}

const SHORTEST_CALL_MS = 2000;
const LONGEST_CALL_MS = 30_000;

export const isOwnModel = ({ controllerModelUuid }: StoredController, { uuid, name }: HostedModel): boolean =>
  controllerModelUuid ? uuid === controllerModelUuid : name === 'admin/controller';

async function reach(
  planning: Planning,
  controller: StoredController,
  { kill, force, timeoutMs }: ControllerDestruction,
  notes: string[],
): Promise<{ api: ControllerApi | undefined; live?: Live }> {
  const callTimeoutMs = kill ? Math.max(SHORTEST_CALL_MS, Math.min(timeoutMs ?? Infinity, LONGEST_CALL_MS)) : undefined;
  const api = await contact(planning, controller, { mayAsk: true, callTimeoutMs });
  const models = api instanceof Error ? api : await orJujuError(api.allModels());
  if (api instanceof Error || models instanceof Error) {
    const error = models as Error;
    // As in Juju, a controller that is alive and turns us away is not killed without more ado.
    const turnedAway = !(error instanceof JujuError) || error.meaning === 'unauthorized';
    notes.push(goOnAlone(controller, error, force || (kill && (isUnreachable(error) || !turnedAway))));
    return { api: api instanceof Error ? undefined : api };
  }
  const ownModelUuid = controller.controllerModelUuid ?? models.find((model) => isOwnModel(controller, model))?.uuid;
  return { api, live: { api, ownModelUuid, hosted: models.filter((model) => !isOwnModel(controller, model)) } };
}

/** Asks about models, and remembers those that the controller says have moved to another. */
export async function statusesOf(api: ControllerApi, uuids: string[], facts: ControllerFacts) {
  const statuses = uuids.length > 0 ? await api.modelStatus(uuids) : new Map<string, ModelStatus | JujuError>();
  for (const [uuid, status] of statuses) {
    if (status instanceof JujuError && status.meaning === 'migrated') facts.migrated.add(uuid);
  }
  return statuses;
}

export function statusOf({ statuses }: Survey, uuid: string): ModelStatus | undefined {
  const status = statuses instanceof Map ? statuses.get(uuid) : undefined;
  return status instanceof JujuError ? undefined : status;
}

/** The cached models that no one can place: no cloud shows them, and the controller cannot say. */
function untracedModels(survey: Survey, cloudWasChosen: boolean): Report['unchecked'] {
  const { controller, live, hostedUuids, statuses, home, sites } = survey;
  const project = `project ${home.cloud.session.project.name}`;
  // A dying controller has dropped models at an earlier run's request, and with them the word on where they were.
  const mayBeDying =
    statuses instanceof JujuError || ['dying', 'dead'].includes(statusOf(survey, live?.ownModelUuid ?? '')?.life ?? '');
  const dropped = controller.models.filter((model) => !hostedUuids.has(model.uuid) && !isOwnModel(controller, model));
  return (!live ? controller.models : mayBeDying ? dropped : []).flatMap((model) => {
    // The stored credential may since have been pointed at another project.
    const surelyHere = !cloudWasChosen && isOwnModel(controller, model) && home.plan.entries.size > 0;
    if (surelyHere || sites.some((site) => hasTrace(site, model.uuid))) return [];
    return uncheckedModel(model.name, `it has no trace in ${project}; it may be empty, gone, or in another project`);
  });
}

/** Asks the controller what it has, and plans a teardown in each project that it uses. */
export async function surveyController(
  planning: Planning,
  store: JujuStore,
  controller: StoredController,
  destruction: ControllerDestruction,
): Promise<Survey> {
  const notes: string[] = [];
  const { api, live } = await reach(planning, controller, destruction, notes);
  const hostedUuids = new Set(live?.hosted.map(({ uuid }) => uuid));
  const facts: ControllerFacts = {
    hosted: hostedUuids,
    cached: new Set(controller.models.map(({ uuid }) => uuid)),
    migrated: new Set(),
  };
  const owner = jujuController(controller.uuid, facts);

  const ownSpec = async () => (live?.ownModelUuid ? orJujuError(live.api.cloudSpec(live.ownModelUuid)) : undefined);
  const home = await planning.site(await controllerCloud(planning, store, controller, ownSpec), owner);
  const none: HostedSites = { sites: [], unreached: [], exposed: [], elsewhere: [] };
  const others = live ? await hostedSites(planning, live.api, live.hosted, home.cloud, owner) : none;
  const sites = [home, ...others.sites];

  const traced = sites.flatMap(({ plan }) => [...plan.entries.values()].map(({ part }) => part));
  const asked = [...new Set([...hostedUuids, ...traced])].filter((uuid) => uuid !== controller.uuid);
  const statuses = live && (await orJujuError(statusesOf(live.api, asked, facts)));
  if (!destruction.force && others.unreached.length > 0) facts.neededFor = 'a model whose cloud we could not reach';
  for (const site of sites) site.replan();

  const unchecked = [...others.unreached];
  const survey = { controller, api, live, hostedUuids, facts, home, others, sites, asked, statuses, notes, unchecked };
  unchecked.push(...untracedModels(survey, planning.options.cloud !== undefined));
  return survey;
}
