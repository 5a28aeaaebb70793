import type { Report } from '../../../engine/report.js';
import type { ProjectRun } from '../../../engine/project-run.js';
import { JujuError, type ControllerApi, type Force, type HostedModel, type ModelStatus } from '../api/index.js';
import type { JujuStore, StoredController } from '../store/index.js';
import { jujuController, type ControllerFacts, type ControllerOwner } from '../claims/controller.js';
import { contact, goOnAlone, isShutOut, orJujuError, uuidForm } from '../contact.js';
import { hasTrace, uncheckedModel } from '../location-checks.js';
import type { Planning } from '../../../engine/planning.js';
import { controllerCloud } from './own-cloud.js';
import { hostedProjects, type HostedProjects } from './projects.js';

export interface ControllerDestruction extends Force {
  /** `kill-controller`: go on to the cloud whatever the controller does. `timeoutMs` is then our own patience. */
  kill: boolean;
  destroyAllModels: boolean;
}

export interface ReachedController {
  api: ControllerApi;
  ownModelUuid: string | undefined;
  hosted: HostedModel[];
}

/** What the controller and the clouds showed before the question. The lists grow during the run. */
export interface Discovery {
  controller: StoredController;
  api: ControllerApi | undefined;
  /** Absent unless the controller has told us its models. */
  live: ReachedController | undefined;
  hostedUuids: Set<string>;
  home: ProjectRun<ControllerOwner>;
  others: HostedProjects;
  projects: ProjectRun<ControllerOwner>[];
  /** The models whose status the controller was asked for: its own list, and any that the clouds show. */
  asked: string[];
  statuses: Map<string, ModelStatus | JujuError> | JujuError | undefined;
  notes: string[];
  unchecked: Report['unchecked'];
  uncheckedUuids: string[];
}

const SHORTEST_CALL_MS = 2000;
const LONGEST_CALL_MS = 30_000;

export const isOwnModel = (
  { controllerModelUuid }: StoredController,
  { uuid, name }: Pick<HostedModel, 'uuid' | 'name'>,
): boolean => (controllerModelUuid ? uuid === controllerModelUuid : name === 'admin/controller');

/** The teardown by the cloud's marks alone. That command destroys storage unless it is told otherwise. */
export const killWords = ({ options }: Planning, { uuid }: StoredController): string[] => [
  'kill-controller',
  uuid,
  ...(options.settings.choices.storage ? [] : ['--release-storage']),
];

async function reach(
  planning: Planning,
  controller: StoredController,
  { kill, force, timeoutMs }: ControllerDestruction,
  notes: string[],
): Promise<{ api: ControllerApi | undefined; live?: ReachedController }> {
  const callTimeoutMs = kill ? Math.max(SHORTEST_CALL_MS, Math.min(timeoutMs ?? Infinity, LONGEST_CALL_MS)) : undefined;
  const api = await contact(planning, controller, { mayAsk: true, isChosen: true, callTimeoutMs });
  const models = api instanceof Error ? api : await orJujuError(api.allModels());
  if (api instanceof Error || models instanceof Error) {
    const error = models as JujuError;
    const byUuid = uuidForm(planning, killWords(planning, controller), controller.region);
    // As in Juju, a controller that is alive and turns us away is not killed without more ado.
    notes.push(goOnAlone(controller, error, force || (kill && !isShutOut(error)), byUuid));
    return { api: api instanceof Error ? undefined : api };
  }
  const ownModelUuid = controller.controllerModelUuid ?? models.find((model) => isOwnModel(controller, model))?.uuid;
  return { api, live: { api, ownModelUuid, hosted: models.filter((model) => !isOwnModel(controller, model)) } };
}

/** Has every project judged again by what has become known. */
export function learn(projects: ProjectRun<ControllerOwner>[], news: ControllerFacts): void {
  for (const project of projects)
    project.setOwner(jujuController(project.owner.id, { ...project.owner.facts, ...news }));
}

export const hasMigrated = ({ home }: Discovery, uuid: string): boolean => !!home.owner.facts.migrated?.has(uuid);

/** Asks about models, and remembers those that the controller says have moved to another. */
export async function statusesOf(api: ControllerApi, uuids: string[], projects: ProjectRun<ControllerOwner>[]) {
  const statuses = uuids.length > 0 ? await api.modelStatus(uuids) : new Map<string, ModelStatus | JujuError>();
  const { migrated = new Set<string>() } = projects[0]!.owner.facts;
  const moved = [...statuses].flatMap(([uuid, status]) =>
    status instanceof JujuError && status.meaning === 'migrated' && !migrated.has(uuid) ? uuid : [],
  );
  if (moved.length > 0) learn(projects, { migrated: new Set([...migrated, ...moved]) });
  return statuses;
}

export function statusOf({ statuses }: Discovery, uuid: string): ModelStatus | undefined {
  const status = statuses instanceof Map ? statuses.get(uuid) : undefined;
  return status instanceof JujuError ? undefined : status;
}

/** The cached models that no one can place: no cloud shows them, and the controller cannot say. */
function untracedModels(discovery: Discovery, cloudWasChosen: boolean): StoredController['models'] {
  const { controller, live, hostedUuids, statuses, home, projects } = discovery;
  // A dying controller has dropped models at an earlier run's request, and with them the word on where they were.
  const mayBeDying =
    statuses instanceof JujuError ||
    ['dying', 'dead'].includes(statusOf(discovery, live?.ownModelUuid ?? '')?.life ?? '');
  const dropped = controller.models.filter((model) => !hostedUuids.has(model.uuid) && !isOwnModel(controller, model));
  return (!live ? controller.models : mayBeDying ? dropped : []).filter((model) => {
    // The stored credential may since have been pointed at another project.
    const surelyHere = !cloudWasChosen && isOwnModel(controller, model) && home.plan.entries.size > 0;
    return !surelyHere && !projects.some((project) => hasTrace(project, model.uuid));
  });
}

/** Asks the controller what it has, and plans a teardown in each project that it uses. */
export async function discoverController(
  planning: Planning,
  store: JujuStore,
  controller: StoredController,
  destruction: ControllerDestruction,
): Promise<Discovery> {
  const notes: string[] = [];
  const { api, live } = await reach(planning, controller, destruction, notes);
  const hostedUuids = new Set(live?.hosted.map(({ uuid }) => uuid));
  const cached = new Set(controller.models.map(({ uuid }) => uuid));
  const owner = jujuController(controller.uuid, { hosted: new Set(hostedUuids), cached });

  const ownModel = live?.ownModelUuid ? { api: live.api, uuid: live.ownModelUuid } : undefined;
  const home = await planning.project(await controllerCloud(planning, store, controller, ownModel), owner);
  const others = await hostedProjects(planning, live?.api, live?.hosted ?? [], home.cloud, owner);
  const projects = [home, ...others.projects];

  const traced = projects.flatMap(({ partIds }) => partIds);
  const asked = [...new Set([...hostedUuids, ...traced])].filter((uuid) => uuid !== controller.uuid);
  const statuses = live && (await orJujuError(statusesOf(live.api, asked, projects)));
  if (!destruction.force && others.unreached.length > 0)
    learn(projects, { neededFor: 'a model whose cloud could not be reached' });

  const discovery = {
    controller,
    api,
    live,
    hostedUuids,
    home,
    others,
    projects,
    asked,
    statuses,
    notes,
    unchecked: [...others.unreached],
    uncheckedUuids: [...others.unreachedUuids],
  };
  const why = `it has no trace in project ${home.cloud.session.project.name}; it may be empty, deleted, or in another project`;
  for (const { name, uuid } of untracedModels(discovery, planning.options.cloud !== undefined)) {
    discovery.unchecked.push(uncheckedModel(name, why));
    discovery.uncheckedUuids.push(uuid);
  }
  return discovery;
}
