import { describe, type Resource } from '../../../kinds/resources.js';
import { isRunning } from '../../../kinds/compute/server.js';
import { isControllerServer, JUJU_OWNER, jujuStamp, marksOf } from './marks.js';
import { judgeModel, migration, modelsIn, type ModelTraces } from './models.js';
import type { Finding, Judgement, Owner } from '../../../plan/owner.js';
import { shellCommand } from '../../../text.js';

export interface ModelTarget {
  /** For the commands that a refusal suggests. */
  adviceFlags?: string[];
  modelUuid: string;
  /** Given by the user: it takes a side in a model with mixed marks. */
  controllerUuid?: string;
  /** Go on although the model's controller is running. */
  force?: boolean;
}

export const onlyController = (model: ModelTraces | undefined): string | undefined =>
  model?.controllers.size === 1 ? [...model.controllers][0] : undefined;

/** Why nothing of this model may be touched from the cloud's side. */
export function modelRefusal(
  { controllerUuid, force }: ModelTarget,
  model: ModelTraces,
  controller: string | undefined,
  findings: Finding[],
  resources: readonly Resource[],
): string | undefined {
  if (!controllerUuid && [...model.controllers].some((named) => named !== controller)) {
    return `It seems that ${migration(model)}. It may be alive elsewhere. To remove only what names one controller, give the model's UUID and --controller-uuid.`;
  }
  if (!controller || force || findings.every(({ verdict }) => verdict === 'theirs')) return undefined;
  const running = resources.find(
    (one) =>
      one.kind === 'server' && isControllerServer(one) && isRunning(one) && marksOf(one)?.controllers[0] === controller,
  );
  return (
    running &&
    `The model's controller is running on ${describe(running)}, and would not know of the deletion. Give the model's name instead, or --force.`
  );
}

/**
 * One Juju model.
 *
 * @param pinnedController The controller that it is known to belong to. Unlike `controllerUuid`, this takes no side.
 */
export function jujuModel(target: ModelTarget, pinnedController?: string): Owner {
  const { modelUuid, controllerUuid, adviceFlags = [] } = target;
  // Unlike this command, that one destroys storage unless it is told otherwise.
  const all = adviceFlags.includes('--release-storage') ? ' and all its models' : ', all its models and their storage';
  const killing = (uuid: string): string =>
    `To remove the controller${all}, run: ${shellCommand(['unmoor', 'kill-controller', uuid, ...adviceFlags])}`;

  function judge(resources: readonly Resource[]): Judgement {
    const model = modelsIn(resources).get(modelUuid);
    if (!model) return { findings: [], refusals: mistakenForModel(modelUuid, resources, killing(modelUuid)) };
    const controller = controllerUuid ?? pinnedController ?? onlyController(model);
    const findings = judgeModel(model, controller, controllerUuid !== undefined);
    const refuse = (refusal: string): Judgement => ({ findings, refusals: [refusal] });

    const ownServer = model.marked.find(isControllerServer);
    if (ownServer) {
      const uuid = marksOf(ownServer)!.controllers[0] ?? 'CONTROLLER_UUID';
      return refuse(`Model ${modelUuid} is a controller's own model: it has ${describe(ownServer)}. ` + killing(uuid));
    }
    const refusal = modelRefusal(target, model, controller, findings, resources);
    return { findings, refusals: refusal ? [refusal] : [] };
  }

  return {
    ...JUJU_OWNER,
    type: 'model',
    id: modelUuid,
    stampFor: () => jujuStamp(modelUuid, controllerUuid ?? pinnedController),
    judge,
    // Without this, a model that finished migrating during the run would look like ours again.
    pinnedTo: (resources) => jujuModel(target, pinnedController ?? onlyController(modelsIn(resources).get(modelUuid))),
  };
}

/** "Nothing found" would mislead someone who has pasted the other UUID of a group's name. */
function mistakenForModel(uuid: string, resources: readonly Resource[], advice: string): string[] {
  const isController = resources.some((resource) => marksOf(resource)?.controllers.includes(uuid));
  return isController ? [`${uuid} is a controller, not a model. ${advice}`] : [];
}
