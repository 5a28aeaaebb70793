import type { Resource } from '../../../kinds/resources.js';
import { assessModels, type Assessment, type KnownControllers } from './life.js';
import { JUJU_OWNER, jujuStamp, machineOf, marksOf } from './marks.js';
import { onlyController } from './model.js';
import { judgeModel, linksToController } from './models.js';
import type { Finding, Owner } from '../../../plan/owner.js';

function ofDeadModel({ model, reason, word }: Assessment, destroyStorage: boolean): Finding[] {
  const [controller] = model.controllers;
  const tiedBy = linksToController(model, controller);
  return judgeModel(model, controller, false).map((finding): Finding => {
    const { resource, verdict } = finding;
    const spared = (why: string): Finding => ({ ...finding, verdict: 'theirs', reason: why });
    if (verdict === 'theirs' || verdict === 'doubtful') return spared(finding.reason);
    if (resource.kind === 'port' && resource.deviceId) return spared(`it is bound to ${resource.deviceId}`);
    if (marksOf(resource)?.source === 'description')
      return spared('a Kubernetes Service made it, and may still use it. destroy-model removes it');
    const isData = resource.kind === 'volume' || resource.kind === 'snapshot';
    if (isData && word?.is !== 'gone')
      return spared(
        'it is data, and no controller confirmed that the model is gone. To delete it, use destroy-model with --destroy-storage',
      );
    // The engine takes a stamped volume without a choice, as the rest of its server's removal.
    if (isData && verdict === 'stamped' && !destroyStorage)
      return spared('it is data, which is deleted only with --destroy-storage');
    const stamp = model.controllers.size === 1 && !marksOf(resource)?.controllers.length;
    return { ...finding, stamp, tiedBy, optional: isData, reason: `model ${model.uuid} is dead: ${reason}` };
  });
}

/** Removing units and applications leaves their machines' groups behind. */
function ofLiveModel({ model, word }: Assessment, usedGroups: ReadonlySet<string>): Finding[] {
  const listed = word?.is === 'alive' ? word.machines : new Set<string>();
  if (model.controllers.size !== 1 || !listed) return [];
  const running = new Set(model.marked.filter(({ kind }) => kind === 'server').map(machineOf));
  return judgeModel(model, [...model.controllers][0], false).flatMap((finding) => {
    const { resource, verdict } = finding;
    const machine = verdict === 'marked' && resource.kind === 'security-group' ? machineOf(resource) : undefined;
    if (machine === undefined || running.has(machine) || listed.has(machine) || usedGroups.has(resource.id)) return [];
    return [
      { ...finding, reason: `model ${model.uuid} has no machine ${machine}, and no port uses its security group` },
    ];
  });
}

/**
 * What Juju has leaked in a project, or in every project. Never a server.
 *
 * @param keptIds The projects that have the Keystone tag `unmoor-keep`.
 */
export function jujuLeaks(
  projectId: string,
  known: KnownControllers,
  destroyStorage = false,
  keptIds: ReadonlySet<string> = new Set(),
): Owner {
  // Once its groups have gone, nothing of a model may name its controller, and the rest would count as anyone's.
  const controllers = new Map<string, string>();
  return {
    ...JUJU_OWNER,
    type: 'sweep',
    id: projectId,
    stampFor: (part) => jujuStamp(part, controllers.get(part)),
    judge(resources: readonly Resource[]) {
      const usedGroups = new Set(resources.flatMap((one) => (one.kind === 'port' ? one.groupIds : [])));
      const assessments = assessModels(resources, known, controllers);
      for (const { model } of assessments) {
        const controller = onlyController(model);
        if (controller) controllers.set(model.uuid, controller);
      }
      const findings = assessments.flatMap((one) => {
        if (one.life === 'orphaned') return ofDeadModel(one, destroyStorage);
        return one.life === 'alive' ? ofLiveModel(one, usedGroups) : [];
      });
      const unlessKept = (one: Finding): Finding =>
        keptIds.has(one.resource.projectId) ? { ...one, spared: 'its project has the Keystone tag unmoor-keep' } : one;
      return { findings: findings.map(unlessKept), refusals: [] };
    },
  };
}
