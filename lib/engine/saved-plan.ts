import * as v from 'valibot';
import type { Report } from './report.js';
import { UserError } from '../errors.js';
import { parseJson, readTextFile } from '../files/index.js';
import type { Action } from '../kinds/kind.js';
import { groupBy } from '../maps.js';
import { EVERY_PROJECT } from '../openstack/cloud.js';

const LARGEST_MIB = 256;

const Place = v.object({ region: v.nullable(v.string()), project: v.object({ id: v.string(), name: v.string() }) });
const Line = v.object({
  kind: v.string(),
  id: v.string(),
  action: v.picklist(['delete', 'release', 'unbind', 'keep']),
  // Empty for what is not on OpenStack.
  projectId: v.optional(v.string(), ''),
  // Older plans have none, and their lines count in each region of the project.
  region: v.optional(v.nullable(v.string())),
});
const Saved = v.object({
  version: v.literal(1),
  outcome: v.literal('planned'),
  target: v.optional(v.object({ type: v.string(), id: v.string() })),
  cloud: v.optional(Place),
  resources: v.array(Line),
});

export type SavedPlan = Awaited<ReturnType<typeof readSavedPlan>>;

/** Reads the output of `--dry-run --format json`. */
export async function readSavedPlan(path: string) {
  const unusable = (cause: string): UserError =>
    new UserError(`${path} is not a saved plan: ${cause}. Make one with --dry-run --format json.`);
  const json = parseJson(await readTextFile(path, LARGEST_MIB, `the plan ${path}`), unusable);
  const parsed = v.safeParse(Saved, json, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    throw unusable(
      `${v.getDotPath(issue) ?? 'its content'} should be ${issue.received === 'undefined' ? 'present' : issue.expected}`,
    );
  }

  const { target, cloud, resources } = parsed.output;
  function actionsOf(lines: typeof resources): Map<string, Action> {
    const actions = new Map<string, Action>();
    for (const { kind, id, action } of lines) {
      const key = `${kind}/${id}`;
      if ((actions.get(key) ?? action) !== action) throw unusable(`it gives two actions for ${kind} ${id}`);
      actions.set(key, action);
    }
    return actions;
  }
  // A contradiction is refused before the login.
  for (const lines of groupBy(resources, ({ projectId, region }) => `${projectId} ${region}`).values())
    actionsOf(lines);

  return {
    path,
    /** By key, the action of each line that names no project. */
    allowed: actionsOf(resources.filter(({ projectId }) => !projectId)),
    /** The same for one project and region. An id means nothing in another: a container's is its name. */
    allowedIn: (projectId: string, region: string | null) =>
      actionsOf(
        resources.filter(
          (line) =>
            (projectId === EVERY_PROJECT.id || ['', projectId].includes(line.projectId)) &&
            [undefined, region].includes(line.region),
        ),
      ),
    /** Why it cannot be the plan for this run. */
    mismatch(run: Pick<Report, 'target' | 'cloud'>): string[] {
      if (cloud && (cloud.project.id !== run.cloud?.project.id || cloud.region !== run.cloud.region)) {
        return [`${path} is a plan for project ${cloud.project.name} (${cloud.project.id}), region ${cloud.region}.`];
      }
      const sameTarget = !target || (target.type === run.target?.type && target.id === run.target.id);
      return sameTarget ? [] : [`${path} is a plan for ${target.type} ${target.id}.`];
    },
  };
}
