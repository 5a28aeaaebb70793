import { assessModels } from './claims/life.js';
import { takeCensus } from './census.js';
import { listOf } from './names.js';
import type { Planner } from '../../engine/planning.js';

/** `sweep`: what Juju has leaked in one project, or in all. */
export const sweepLeaks =
  (controller: string | undefined, allProjects = false): Planner<never> =>
  async (planning) => {
    const { project, resources, store, known, names } = await takeCensus(planning, { controller, allProjects });
    const byAbsence = assessModels(resources, known).some(
      (one) => one.byAbsence && project.entriesOf(one.model.uuid).some(({ action }) => action !== 'keep'),
    );
    const caution =
      `Some models count as dead only because Juju's client files in ${store.directory} do not know their controller ` +
      (allProjects
        ? 'and no project has any of its servers. That cannot see a controller on another cloud or in another region.'
        : 'and this project has none of its servers. That cannot see a controller in another project.');
    const notes = [...known.values()]
      .filter(({ asked, silence }) => asked && silence !== undefined)
      .map(
        ({ name, silence }) => `Controller ${name} did not answer, so none of its models counts as dead: ${silence}`,
      );
    if (byAbsence) notes.push(caution);
    const target = { type: project.owner.type, id: project.owner.id };
    return { target, names: listOf(names, project.partIds), projects: [project], notes };
  };
