import { JujuError, type ControllerApi, type ModelStatus } from './api/index.js';
import { openStore, type JujuStore, type StoredController } from './store/index.js';
import { jujuLeaks } from './claims/leaks.js';
import type { ControllerWord, KnownControllers, ModelWord } from './claims/life.js';
import { modelsIn } from './claims/models.js';
import { contact, orJujuError } from './contact.js';
import { namesOf } from './names.js';
import { controllerCloud } from './controller/own-cloud.js';
import type { Planning } from '../../engine/planning.js';
import { everyProject, projectsWithIds } from '../../engine/projects.js';
import type { KindName } from '../../kinds/resources.js';

async function wordOn(api: ControllerApi, uuid: string, status: ModelStatus | JujuError): Promise<ModelWord> {
  if (status instanceof JujuError) {
    if (status.meaning === 'not-found') return { is: 'gone' };
    return { is: 'unknown', why: status.message, migrated: status.meaning === 'migrated' };
  }
  const machines = await orJujuError(api.machines(uuid));
  return { is: 'alive', machines: machines instanceof Map ? new Set(machines.keys()) : undefined };
}

async function consult(
  planning: Planning,
  controller: StoredController,
  uuids: string[],
  word: ControllerWord,
  isChosen: boolean,
): Promise<void> {
  word.asked = true;
  const api = await contact(planning, controller, { mayAsk: false, isChosen });
  const statuses = api instanceof Error ? api : await orJujuError(api.modelStatus(uuids));
  if (api instanceof Error || statuses instanceof Error) {
    word.silence = (statuses as Error).message;
    return;
  }
  word.silence = undefined;
  const listed = await orJujuError(api.visibleModels());
  if (Array.isArray(listed)) word.listed = listed;
  for (const [uuid, status] of statuses) word.models.set(uuid, await wordOn(api, uuid, status));
}

/** Every controller in the client files, none of them asked yet. */
const unasked = ({ controllers }: JujuStore): KnownControllers =>
  new Map(
    controllers.map(({ uuid, name, models, isJaas }) => {
      const cached = new Set(models.map((model) => model.uuid));
      return [uuid, { name, isJaas, cached, silence: 'it was not asked', models: new Map() }];
    }),
  );

export interface CensusScope {
  /** Takes the cloud from this controller's files instead of the user's own. */
  controller?: string | undefined;
  allProjects?: boolean | undefined;
  /** To list more than Juju's. */
  kinds?: readonly KindName[];
}

/**
 * Lists a project for Juju's leaks, and asks each controller that the client files know about the models that may be
 * its own.
 */
export async function takeCensus(planning: Planning, { controller: controllerName, allProjects, kinds }: CensusScope) {
  const { env, warn, settings } = planning.options;
  const store = await openStore(env, warn);
  const known = unasked(store);
  const named = controllerName === undefined ? undefined : store.controller(controllerName);
  const login = await (named ? controllerCloud(planning, store, named) : planning.userCloud());
  const cloud = allProjects ? everyProject(login) : login;
  const leaksBy = (heard: KnownControllers, keptIds?: ReadonlySet<string>) => ({
    ...jujuLeaks(cloud.projectId, heard, settings.choices.storage === 'destroy', keptIds),
    ...(kinds && { kinds }),
  });
  const project = await planning.project(cloud, leaksBy(unasked(store)));
  const resources = project.ownResources();

  const models = [...modelsIn(resources).values()];
  const chosen = named ?? store.currentController();
  await Promise.all(
    [...known].map(async ([uuid, word]) => {
      const concerned = models
        .filter(
          (one) => word.isJaas || one.controllers.has(uuid) || one.controllers.size === 0 || word.cached.has(one.uuid),
        )
        .map((one) => one.uuid);
      const controller = uuid === chosen?.uuid ? chosen : store.controllers.find((one) => one.uuid === uuid)!;
      if (concerned.length > 0) await consult(planning, controller, concerned, word, controller === chosen);
    }),
  );
  const projects = allProjects
    ? await projectsWithIds(cloud, new Set(resources.map(({ projectId }) => projectId)))
    : [];
  const keptIds = new Set(projects.flatMap(({ id, isKept }) => (isKept ? id : [])));
  await project.previewFor(leaksBy(known, keptIds));
  const heard = [...known.values()].flatMap(({ listed = [] }) => listed);
  const names = namesOf(resources, [...heard, ...store.controllers.flatMap(({ models }) => models)]);
  return { project, projects, resources, known, store, names };
}
