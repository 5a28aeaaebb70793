import type { Planning } from '../../engine/planning.js';
import { UnclearTarget } from '../../engine/report.js';
import { UserError } from '../../errors.js';
import { takeCensus } from './census.js';
import { assessModels } from './claims/life.js';
import type { JujuStore } from './store/index.js';

/** Juju takes the first six digits of a UUID for a model, and writes the last six in its servers' names. */
const isShortIdOf = (uuid: string, text: string): boolean =>
  text.length >= 6 && (uuid.startsWith(text) || uuid.endsWith(text));

/**
 * With no client files, only the cloud can say what a name means, and a name is no evidence. So this ends the planning
 * with the command for each model that matches, even if there is only one.
 */
export async function offerMatches(
  planning: Planning,
  { directory }: JujuStore,
  argument: string,
  wordsFor: (uuid: string) => string[],
): Promise<never> {
  const lead = `Juju's client files in ${directory} have no controllers (set JUJU_DATA if they are elsewhere)`;
  const { project, resources, known, names } = await takeCensus(planning, {}).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`${lead}, and unmoor cannot look for "${argument}" on the cloud: ${error.message}`);
  });
  const wanted = argument.replace(/^.*[:/]/, '').toLowerCase();
  const models = assessModels(resources, known);
  const matches = models
    .filter(({ model: { uuid } }) => names.get(uuid)?.toLowerCase() === wanted || isShortIdOf(uuid, wanted))
    .map(({ model: { uuid }, life, reason }) => ({
      id: uuid,
      name: names.get(uuid) ?? null,
      about: `${life}: ${reason}`,
      command: planning.resume(project, wordsFor(uuid)),
    }));
  const where = `project ${project.cloud.session.project.name}`;
  const doubts = [
    ...[...project.plan.view.inventory.listFailures.values()]
      .slice(0, 1)
      .map(({ reason }) => `A listing failed: ${reason}.`),
    ...(models.some(({ model }) => !names.has(model.uuid))
      ? ['A model with no servers has no name on the cloud; unmoor survey lists those too.']
      : []),
  ];
  const finding =
    matches.length > 0
      ? `, and a name or a short id is not enough to delete by. In ${where}, "${argument}" matches what is listed below.`
      : `, and no model in ${where} matches "${argument}".`;
  throw new UnclearTarget([lead + finding, ...doubts].join(' '), matches);
}
