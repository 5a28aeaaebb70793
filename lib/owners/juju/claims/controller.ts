import type { Resource } from '../../../kinds/resources.js';
import { stampsOn } from '../../../kinds/stamps.js';
import { isControllerServer, JUJU_OWNER, jujuStamp, marksOf, stampedControllers } from './marks.js';
import { judgeModel, linksToController, modelsIn, stampFinding } from './models.js';
import type { Finding, Judgement, Owner } from '../../../plan/owner.js';
import { shellCommand } from '../../../text.js';

/** What is known beyond the marks. */
export interface ControllerFacts {
  /** For the command that a refusal suggests. */
  adviceFlags?: string[];
  /** The models that the controller says it hosts. */
  hosted?: ReadonlySet<string>;
  /** The models that the client files list under it, which may be out of date. */
  cached?: ReadonlySet<string>;
  /** The models that the controller says have moved to another. */
  migrated?: ReadonlySet<string>;
  /** The models that the first listing showed to be its own. */
  pinned?: ReadonlySet<string>;
  /** What the controller holds the only credentials for, if that means that it must stay. */
  neededFor?: string;
}

export interface ControllerOwner extends Owner {
  facts: ControllerFacts;
}

/** A Juju controller with every model that names it. Each model is a part. */
export function jujuController(controllerUuid: string, facts: ControllerFacts = {}): ControllerOwner {
  const namesController = (resource: Resource): boolean => !!marksOf(resource)?.controllers.includes(controllerUuid);

  function judge(resources: readonly Resource[]): Judgement {
    const models = modelsIn(resources);
    const findings: Finding[] = [];
    const untied: Judgement['untied'] = [];

    for (const model of models.values()) {
      // A stamp keeps a model in sight when nothing that names the controller is left of it.
      const stamped = [...model.marked, ...model.stamped].some((resource) =>
        [...stampedControllers(resource), ...stampsOn(resource)].includes(controllerUuid),
      );
      if (model.uuid === controllerUuid && model.marked.length === 0) continue;
      const cached = facts.cached?.has(model.uuid) && model.controllers.size === 0;
      const known = cached || facts.pinned?.has(model.uuid) || facts.hosted?.has(model.uuid);
      if (!model.controllers.has(controllerUuid) && !stamped && !known) continue;
      const staysBecause = facts.migrated?.has(model.uuid)
        ? `model ${model.uuid} has been migrated, as its old controller says`
        : facts.neededFor && model.marked.some(isControllerServer)
          ? `the controller holds the only credentials for ${facts.neededFor}; --force removes it all the same`
          : undefined;
      const tiedBy = linksToController(model, controllerUuid);
      untied.push({ kinds: ['load-balancer'], tiedBy, because: 'a later run needs it to find any' });
      for (const finding of judgeModel(model, controllerUuid, false)) {
        const [stamp, creator] = [!namesController(finding.resource), isControllerServer(finding.resource)];
        if (staysBecause) findings.push({ ...finding, verdict: 'doubtful', reason: staysBecause });
        else findings.push({ ...finding, stamp, tiedBy, creator });
      }
    }
    for (const resource of models.get(controllerUuid)?.stamped ?? []) {
      findings.push(stampFinding(resource, controllerUuid));
    }
    for (const resource of resources) {
      if (!namesController(resource) || marksOf(resource)!.models.length > 0) continue;
      const reason = `it names controller ${controllerUuid} but no model, and unmoor deletes only what names both`;
      findings.push({ resource, part: controllerUuid, verdict: 'doubtful', reason });
    }

    const isModel = findings.length === 0 && !!models.get(controllerUuid)?.marked.length;
    const command = shellCommand(['unmoor', 'destroy-model', controllerUuid, ...(facts.adviceFlags ?? [])]);
    const refusal = `${controllerUuid} is a model, not a controller. To remove it, run: ${command}`;
    return { findings, untied, refusals: isModel ? [refusal] : [] };
  }

  return {
    ...JUJU_OWNER,
    type: 'controller',
    id: controllerUuid,
    facts,
    stampFor: (part) => jujuStamp(part, controllerUuid),
    judge,
    pinnedTo(resources) {
      const parts = judge(resources).findings.flatMap(({ part }) => (part === controllerUuid ? [] : part));
      return jujuController(controllerUuid, { ...facts, pinned: new Set(parts) });
    },
  };
}
