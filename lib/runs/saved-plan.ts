import * as v from 'valibot';
import { emptyReport, type Report } from '../engine/report.js';
import { UserError } from '../errors.js';
import { holder } from './format.js';

const text = v.optional(v.string(), '');
const list = <Item extends v.GenericSchema>(item: Item) => v.optional(v.array(item), () => []);
const service = v.looseObject({ service: v.string(), reason: text });
const place = v.looseObject({
  region: v.nullable(v.string()),
  project: v.object({ id: v.string(), name: v.string() }),
});

/** `--plan` needs few fields, so a plan that was cut down by hand is shown too. */
const Plan = v.object({
  resources: v.array(
    v.object({
      kind: v.string(),
      id: v.string(),
      action: v.picklist(['delete', 'release', 'unbind', 'keep']),
      result: v.optional(v.picklist(['planned', 'done', 'left']), 'planned'),
      cause: v.optional(v.picklist(['held', 'blocked', 'failing', 'unfinished', 'unreached'])),
      ...{ name: text, reason: text, part: text, projectId: text },
      ...{ heldBy: list(v.object({ kind: text, id: text, name: text })), holders: list(holder) },
      ...{ freeWith: list(v.string()), cautions: list(v.string()) },
    }),
  ),
  ...{ unchecked: list(service), skipped: list(service), refusals: list(v.string()), notes: list(v.string()) },
  target: v.optional(v.object({ type: v.string(), id: v.string(), name: v.optional(v.string()) })),
  names: v.optional(v.array(v.object({ id: v.string(), name: v.string() }))),
  cloud: v.optional(place),
  clouds: v.optional(v.array(place)),
  kubernetes: v.optional(v.object({ context: v.string(), server: v.string() })),
});

export const isSavedPlan = (json: unknown): boolean =>
  v.is(v.object({ version: v.literal(1), outcome: v.literal('planned') }), json);

/** The output of `--dry-run --format json`, to be shown. */
export function planToShow(path: string, json: unknown): Report {
  const parsed = v.safeParse(Plan, json, { abortEarly: true });
  if (parsed.success) return { ...emptyReport('planned'), ...parsed.output } as Report;
  throw new UserError(`The plan ${path} cannot be shown: "${v.getDotPath(parsed.issues[0])}" is missing or wrong.`);
}
