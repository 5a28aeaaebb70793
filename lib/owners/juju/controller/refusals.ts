import type { ProjectRun } from '../../../engine/project-run.js';
import { STORAGE_REFUSAL } from '../../../plan/plan.js';
import { orJujuError } from '../contact.js';
import { blockRefusal } from '../destroy-request.js';
import { objectionsToDestroying, refusalOver } from '../collateral-deletions.js';
import { hasMigrated, statusOf, type ControllerDestruction, type Discovery } from './discovery.js';

/** What the controller would delete, if it were asked now, that it must not or that we cannot judge. */
export function objectionsTo(discovery: Discovery): string[] {
  const { live, home, others, projects } = discovery;
  if (!live) return [];
  const unseen = home.settings.choices.allowed ? others.unreached : [];
  const models = live.hosted
    .filter((model) => !hasMigrated(discovery, model.uuid) && !others.elsewhere.includes(model))
    .map((model) => ({ ...model, status: statusOf(discovery, model.uuid) }));
  return [
    ...objectionsToDestroying(projects, models, live.api.version),
    ...others.exposed.map(({ reason }) => `what unmoor cannot see (${reason})`),
    ...unseen.map(({ reason }) => `what unmoor cannot compare with --plan (${reason})`),
  ];
}

/** What Juju's own `destroy-controller` would refuse. */
async function politeRefusals(discovery: Discovery, { destroyAllModels }: ControllerDestruction): Promise<string[]> {
  const { api, live, hostedUuids, projects } = discovery;
  const blocked = api && (await orJujuError(api.blockedModels()));
  const nameOf = (uuid: string): string => live?.hosted.find((model) => model.uuid === uuid)?.name ?? uuid;
  const refusals = [...(blocked instanceof Map ? blocked : [])].map(([uuid, blocks]) =>
    blockRefusal(nameOf(uuid), blocks),
  );
  const answers = [...hostedUuids].flatMap((uuid) => statusOf(discovery, uuid) ?? []);
  const hasServers = (project: ProjectRun): boolean => {
    const hosted = new Set(project.partIds.filter((part) => project.hostsPart(part)));
    return project.entriesOf().some(({ resource, part }) => resource.kind === 'server' && hosted.has(part));
  };
  const inUse = answers.some((one) => one.machines + one.applications + one.volumes > 0) || projects.some(hasServers);
  if (inUse && !destroyAllModels)
    refusals.push('The controller has hosted models. To destroy them too, give --destroy-all-models.');
  const undecided = !projects[0]!.settings.choices.storage && projects.every(({ plan }) => plan.refusals.length === 0);
  if (undecided && answers.some((one) => one.detachableStorage > 0))
    refusals.push(`Its models have storage. ${STORAGE_REFUSAL}`);
  return refusals;
}

export async function refusalsOf(
  discovery: Discovery,
  destruction: ControllerDestruction,
  cloudWasChosen: boolean,
): Promise<string[]> {
  const { controller, live, home, projects } = discovery;
  const refusals: string[] = [];
  const showsController = home.entriesOf().some(({ resource }) => resource.metadata['juju-is-controller']);
  if (live && cloudWasChosen && !showsController) {
    refusals.push(
      `Controller ${controller.name} is running, but project ${home.cloud.session.project.name} shows none of its servers. Give --os-cloud for its own project.`,
    );
  }
  if (destruction.kill) return refusals;
  refusals.push(...(await politeRefusals(discovery, destruction)));
  const wayOn =
    'use kill-controller, which then leaves Juju out of it, and destroys storage unless --release-storage is given.';
  if (projects.every(({ plan }) => plan.refusals.length === 0))
    refusals.push(...refusalOver(objectionsTo(discovery), wayOn));
  return refusals;
}
