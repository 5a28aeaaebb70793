import { describe, type Resource } from '../kinds/resources.js';
import { isRunning } from '../kinds/server.js';
import { disowns, isControllerServer, jujuStamp, marksOf, RELEASED } from './juju-marks.js';
import { judgeModel, migration, modelsIn, type ModelTraces } from './juju-models.js';
import type { Judgement, Owner } from './owner.js';

export interface ModelTarget {
  modelUuid: string;
  /** Given by the user: it takes a side in a model with mixed marks. */
  controllerUuid?: string | undefined;
  /** Go on although the model's controller is running. */
  force?: boolean | undefined;
}

const onlyController = (model: ModelTraces | undefined): string | undefined =>
  model?.controllers.size === 1 ? [...model.controllers][0] : undefined;

/** One Juju model, known by its marks alone. */
export function jujuModel(target: ModelTarget, pinnedController?: string): Owner {
  const { modelUuid, controllerUuid, force } = target;

  function judge(resources: readonly Resource[]): Judgement {
    const model = modelsIn(resources).get(modelUuid);
    if (!model) return { findings: [], refusals: mistakenForModel(modelUuid, resources) };
    const controller = controllerUuid ?? pinnedController ?? onlyController(model);
    const findings = judgeModel(model, controller, controllerUuid !== undefined);
    const refuse = (refusal: string): Judgement => ({ findings, refusals: [refusal] });

    const ownServer = model.marked.find(({ resource }) => isControllerServer(resource));
    if (ownServer) {
      const uuid = ownServer.marks.controllers[0] ?? '<controller-uuid>';
      return refuse(
        `Model ${modelUuid} is a controller's own model: it has ${describe(ownServer.resource)}. ` +
          `To remove the controller and all its models, run: unmoor kill-controller ${uuid}`,
      );
    }
    if (!controllerUuid && model.controllers.size > 1) {
      return refuse(
        `It seems that ${migration(model)}. It may be alive under one of them. ` +
          'To remove only what names one controller, give --controller-uuid.',
      );
    }
    const running = resources.find(
      (resource) =>
        resource.kind === 'server' &&
        isControllerServer(resource) &&
        isRunning(resource) &&
        marksOf(resource)?.controllers[0] === controller,
    );
    if (controller && running && !force && findings.some(({ verdict }) => verdict !== 'theirs')) {
      return refuse(
        `The model's controller is running on ${describe(running)}, and this would go behind its back. ` +
          'Run juju destroy-model first, or give --force.',
      );
    }
    return { findings, refusals: [] };
  }

  return {
    type: 'model',
    id: modelUuid,
    stampFor: () => jujuStamp(modelUuid, controllerUuid ?? pinnedController),
    releaseMetadata: RELEASED,
    judge,
    disowns,
    // Without this, a model that finished migrating during the run would look like ours again.
    pinnedTo: (resources) => jujuModel(target, onlyController(modelsIn(resources).get(modelUuid))),
  };
}

/** "Nothing found" would mislead someone who has pasted the other UUID of a group's name. */
function mistakenForModel(uuid: string, resources: readonly Resource[]): string[] {
  const isController = resources.some((resource) => marksOf(resource)?.controllers.includes(uuid));
  return isController
    ? [`${uuid} is a controller, not a model. To remove it, run: unmoor kill-controller ${uuid}`]
    : [];
}
