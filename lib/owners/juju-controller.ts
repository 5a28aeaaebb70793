import type { Resource } from '../kinds/resources.js';
import { stampsOn } from '../kinds/stamps.js';
import { disowns, isControllerServer, jujuStamp, marksOf, RELEASED, stampedControllers } from './juju-marks.js';
import { judgeModel, modelsIn, stampFinding } from './juju-models.js';
import type { Finding, Judgement, Owner } from './owner.js';

/** A Juju controller with every model that names it, known by their marks alone. Each model is a part. */
export function jujuController(controllerUuid: string, knownModels: ReadonlySet<string> = new Set()): Owner {
  const namesController = (resource: Resource): boolean => !!marksOf(resource)?.controllers.includes(controllerUuid);

  function judge(resources: readonly Resource[]): Judgement {
    const models = modelsIn(resources);
    const findings: Finding[] = [];

    for (const model of models.values()) {
      // A stamp keeps a model in sight when nothing that names the controller is left of it.
      const stamped = [...model.marked.map(({ resource }) => resource), ...model.stamped].some((resource) =>
        [...stampedControllers(resource), ...stampsOn(resource)].includes(controllerUuid),
      );
      if (model.uuid === controllerUuid && model.marked.length === 0) continue;
      if (!model.controllers.has(controllerUuid) && !stamped && !knownModels.has(model.uuid)) continue;
      for (const finding of judgeModel(model, controllerUuid, false)) {
        const { resource } = finding;
        findings.push({ ...finding, stamp: !namesController(resource), creator: isControllerServer(resource) });
      }
    }
    for (const resource of models.get(controllerUuid)?.stamped ?? []) {
      findings.push(stampFinding(resource, controllerUuid, controllerUuid));
    }
    for (const resource of resources) {
      if (!namesController(resource) || marksOf(resource)!.models.length > 0) continue;
      const reason = `it names controller ${controllerUuid} but no model, and a claim needs both`;
      findings.push({ resource, part: controllerUuid, verdict: 'doubtful', reason });
    }

    const isModel = findings.length === 0 && !!models.get(controllerUuid)?.marked.length;
    const refusal = `${controllerUuid} is a model, not a controller. To remove it, run: unmoor destroy-model ${controllerUuid}`;
    return { findings, refusals: isModel ? [refusal] : [] };
  }

  return {
    type: 'controller',
    id: controllerUuid,
    stampFor: (part) => jujuStamp(part, controllerUuid),
    releaseMetadata: RELEASED,
    judge,
    disowns,
    pinnedTo(resources) {
      const parts = judge(resources).findings.map(({ part }) => part);
      return jujuController(controllerUuid, new Set(parts.filter((part) => part !== controllerUuid)));
    },
  };
}
