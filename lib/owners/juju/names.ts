// What to call models and controllers. No claim rests on any of this.
import { byMarks, type OwnerAt, type Planner } from '../../engine/planning.js';
import type { ProjectRun } from '../../engine/project-run.js';
import type { Named } from '../../engine/report.js';
import { unless, UserError } from '../../errors.js';
import type { Resource } from '../../kinds/resources.js';
import type { Owner } from '../../plan/owner.js';
import { modelNameOn } from './claims/marks.js';
import { modelsIn } from './claims/models.js';
import { openStore } from './store/index.js';

type Known = readonly { uuid: string; name: string }[];

/** By UUID: the first name in `known`, or else the one that a model's servers agree on. */
export function namesOf(resources: readonly Resource[], known: Known): Map<string, string> {
  const names = new Map<string, string>();
  for (const { uuid, marked } of modelsIn(resources).values()) {
    const [name, ...others] = new Set(marked.flatMap((resource) => modelNameOn(resource, uuid) ?? []));
    if (name && others.length === 0) names.set(uuid, name);
  }
  for (const { uuid, name } of known.toReversed()) names.set(uuid, name);
  return names;
}

export const listOf = (names: ReadonlyMap<string, string>, ids: readonly string[]): Named[] =>
  [...new Set(ids)].flatMap((id) => (names.has(id) ? { id, name: names.get(id)! } : []));

/** The names of a run's owner, of the models that it has found, and of these others. */
export function namesIn(projects: ProjectRun[], known: Known, others: string[] = []): Named[] {
  const resources = projects.flatMap((project) => project.ownResources());
  const ids = projects.flatMap(({ owner, partIds }) => [owner.id, ...partIds]);
  return listOf(namesOf(resources, known), [...ids, ...others]);
}

/** A teardown by the cloud's marks. The client files only lend it names, so it does not matter if they are damaged. */
export const byJujuMarks =
  (owner: Owner | OwnerAt, command: string[], ...others: string[]): Planner<never> =>
  async (planning) => {
    const store = await unless((error) => error instanceof UserError, openStore(planning.options.env));
    const known = store?.controllers.flatMap((controller) => [controller, ...controller.models]) ?? [];
    const setup = await byMarks(owner, command)(planning);
    return { ...setup, names: namesIn(setup.projects, known, others) };
  };
