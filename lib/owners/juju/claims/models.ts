import type { Resource } from '../../../kinds/resources.js';
import { stampsOn } from '../../../kinds/stamps.js';
import { beginsLikeGroupOf, disowns, marksOf, stampedControllers } from './marks.js';
import { clustersUsing, serviceClusterOf } from '../../../kubernetes/marks.js';
import type { Finding } from '../../../plan/owner.js';
import { isUuid } from '../../../uuid.js';

/** All that one project shows of one model. */
export interface ModelTraces {
  uuid: string;
  marked: Resource[];
  stamped: Resource[];
  /** Every controller that its resources name. Two mean that it has been migrated. */
  controllers: Set<string>;
}

export function modelsIn(resources: readonly Resource[]): Map<string, ModelTraces> {
  const models = new Map<string, ModelTraces>();
  const tracesOf = (uuid: string): ModelTraces => {
    if (!models.has(uuid)) models.set(uuid, { uuid, marked: [], stamped: [], controllers: new Set() });
    return models.get(uuid)!;
  };
  for (const resource of resources) {
    const marks = marksOf(resource);
    for (const uuid of marks?.models ?? []) {
      const traces = tracesOf(uuid);
      traces.marked.push(resource);
      for (const controller of marks!.controllers) traces.controllers.add(controller);
    }
    if (marks) continue;
    // A machine's stamp is `M:N`.
    for (const uuid of new Set(stampsOn(resource).map((stamp) => stamp.replace(/:\d+$/, '')))) {
      if (isUuid(uuid) && !disowns(resource, uuid)) tracesOf(uuid).stamped.push(resource);
    }
  }
  return models;
}

/** The model's resources that tell a later run which controller it belongs to. */
export const linksToController = ({ marked, stamped }: ModelTraces, controller: string | undefined): Resource[] =>
  [...marked, ...stamped].filter((resource) =>
    [...(marksOf(resource)?.controllers ?? []), ...stampedControllers(resource)].some((named) => named === controller),
  );

export const stampFinding = (resource: Resource, part: string): Finding => ({
  resource,
  part,
  verdict: 'stamped',
  reason: `stamped unmoor-claim=${stampsOn(resource).find((stamp) => stamp.startsWith(part))} before what tied it to its owner was deleted`,
});

function inOtherUse(resource: Resource): Pick<Finding, 'verdict' | 'reason'> | undefined {
  if (resource.kind === 'port' && resource.deviceOwner === 'compute:kuryr')
    return { verdict: 'doubtful', reason: 'it is in use by a container' };
  const other =
    resource.kind === 'load-balancer' && clustersUsing(resource).find((name) => name !== serviceClusterOf(resource));
  return other ? { verdict: 'theirs', reason: `cluster ${other} shares the load balancer` } : undefined;
}

export const migration = ({ uuid, controllers }: ModelTraces): string =>
  `model ${uuid} has been migrated: its resources name controller ${[...controllers].sort().join(' and controller ')}`;

/**
 * The verdict on each of a model's resources.
 *
 * @param controller Where it is known, a claim needs both UUIDs.
 * @param takeSide In a model with mixed marks, claim what names `controller` instead of leaving everything.
 */
export function judgeModel(model: ModelTraces, controller: string | undefined, takeSide: boolean): Finding[] {
  const part = model.uuid;
  const migrated = [...model.controllers].some((named) => named !== controller);
  if (migrated && !takeSide) {
    const resources = [...model.marked, ...model.stamped];
    return resources.map((resource) => ({ resource, part, verdict: 'doubtful', reason: migration(model) }));
  }

  const verdictOn = (resource: Resource): Pick<Finding, 'verdict' | 'reason'> => {
    const { models, controllers, source, inherits } = marksOf(resource)!;
    const other = controllers.find((named) => named !== controller);
    const says = `its ${source} ${source === 'tags' ? 'give' : 'gives'}`;
    if (models.length > 1) return { verdict: 'doubtful', reason: `its marks name models ${models.join(' and ')}` };
    if (other) return { verdict: 'theirs', reason: `it names controller ${other}` };
    if (source === 'tags' && beginsLikeGroupOf(resource, part)) {
      const reason =
        "its name only begins like the model's, and an upgrade of Juju tags every such security group, whoever made it";
      return { verdict: 'doubtful', reason };
    }
    if (controllers.length > 0)
      return { verdict: 'marked', reason: `${says} model ${part} and controller ${controller}` };
    if (migrated) return { verdict: 'theirs', reason: `it names no controller, and ${migration(model)}` };
    if (inherits || !controller) return { verdict: 'marked', reason: `${says} model ${part}` };
    return {
      verdict: 'doubtful',
      reason: `${says} model ${part} but no controller, and unmoor deletes only what names both`,
    };
  };
  return [
    ...model.marked.map((resource): Finding => ({ resource, part, ...(inOtherUse(resource) ?? verdictOn(resource)) })),
    ...model.stamped.map((resource): Finding => {
      const sides = stampedControllers(resource);
      const ours = controller && sides.length > 0 ? sides.includes(controller) : !migrated;
      if (ours) return stampFinding(resource, part);
      return { resource, part, verdict: 'theirs', reason: `its stamp does not name controller ${controller}` };
    }),
  ];
}
