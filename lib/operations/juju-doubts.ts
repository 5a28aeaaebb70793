// Whether we have looked where a model really is, and what follows if not.
import type { Report } from '../engine/report.js';
import type { Teardown } from '../engine/teardown.js';
import { modelsIn } from '../owners/juju-models.js';
import { ownResources } from '../plan/claims.js';
import type { FoundModel } from './juju-model-lookup.js';

export const hasTrace = (site: Teardown, modelUuid: string): boolean =>
  modelsIn(ownResources({ inventory: site.observer.inventory, projectId: site.cloud.projectId })).has(modelUuid);

export const uncheckedModel = (name: string, reason: string): Report['unchecked'][number] => ({
  service: 'juju',
  reason: `model ${name}: ${reason}`,
  accepted: false,
});

/** Where we only guessed the project, finding nothing there proves nothing. */
export function doubtsAboutPlace(
  model: FoundModel,
  site: Teardown,
): { refusals: string[]; unchecked: Report['unchecked'] } {
  const { name, uuid, live, disowned, placeIsGuess, elsewhere } = model;
  const project = `project ${site.cloud.session.project.name}`;
  const refuse = (refusal: string) => ({ refusals: [refusal], unchecked: [] });
  const doubt = (reason: string) => ({ refusals: [], unchecked: [uncheckedModel(name, reason)] });
  const traced = hasTrace(site, uuid);
  if (elsewhere) {
    return traced
      ? doubt(`its controller has it in ${elsewhere}, which was not checked`)
      : refuse(
          `Model ${name} is in ${elsewhere}, and ${project} shows nothing of it. Leave out --os-cloud, or give it for that project.`,
        );
  }
  if (!placeIsGuess || traced) return { refusals: [], unchecked: [] };
  const has = live?.status.instanceIds.length ? 'machines' : live?.status.volumes ? 'volumes' : undefined;
  if (has)
    return refuse(`Model ${name} has ${has}, but ${project} shows nothing of it. Give --os-cloud for its own project.`);
  const advice = disowned || live ? '; run this again with --os-cloud for the project that it was in' : '';
  return doubt(`it has no trace in ${project}, and may be in another${advice}`);
}

/** A client entry goes after a verified teardown. --force also lets it go when only a model is unchecked. */
export function mayForget({ outcome, states, resources, unchecked }: Report, force: boolean | undefined): boolean {
  if (outcome === 'done') return true;
  const onlyModels = unchecked.length > 0 && unchecked.every(({ service, accepted }) => accepted || service === 'juju');
  const verified =
    outcome === 'stuck' && states.at(-2) === 'verifying' && resources.every(({ result }) => result === 'done');
  return !!force && onlyModels && verified;
}
