import { JujuError, type MachineRemoval } from './api/index.js';
import { jujuMachines, type MachinesTarget } from './claims/machines.js';
import { isControllerServer } from './claims/marks.js';
import { orJujuError } from './contact.js';
import { checkLocation } from './location-checks.js';
import { blockRefusal, type DestroyRequest } from './destroy-request.js';
import { findModel } from './model-lookup.js';
import { inSentence, objectionsToRemoving, refusalOver } from './collateral-deletions.js';
import { byJujuMarks } from './names.js';
import type { Planner } from '../../engine/planning.js';

export const removeMachinesByMarks = (target: MachinesTarget, flags: string[]): Planner<never> =>
  byJujuMarks(
    jujuMachines(target),
    ['remove-machine', ...target.ids, '-m', target.modelUuid, ...flags],
    target.modelUuid,
  );

/** `remove-machine` in a named model: the controller removes the machines, and we remove what it leaves of them. */
export const removeNamedMachines =
  (ids: string[], argument: string | undefined, removal: MachineRemoval): Planner<DestroyRequest> =>
  async (planning) => {
    const onCloud = ids.filter((id) => !id.includes('/'));
    const wordsFor =
      onCloud.length > 0 && !removal.keep ? (uuid: string) => ['remove-machine', ...onCloud, '-m', uuid] : undefined;
    const model = await findModel(planning, argument, removal.force, wordsFor);
    const { controller, name, uuid, hostUuid, live, notes } = model;
    const machines = live && (await orJujuError(live.api.machines(uuid)));
    const known = ids.filter((id) => !(machines instanceof Map) || machines.has(id));
    const withheld = new Map<string, string>();
    const target: MachinesTarget = {
      modelUuid: uuid,
      ids,
      force: true,
      keepInstance: removal.keep,
      byController: !!live,
      instanceIds: new Map(machines instanceof Map ? [...machines].map(([id, one]) => [id, one.instanceId]) : []),
    };
    const project = await planning.project(model.cloud, jujuMachines(target, hostUuid));
    const { refusals, unchecked } = checkLocation(model, project);
    let client: DestroyRequest | undefined;

    const byUuid = wordsFor && [...wordsFor(uuid), '--force'];
    const hasContainer = ids.some((id) => id.includes('/'));
    const hasControllerMachine = project.entriesOf().some(({ resource }) => isControllerServer(resource));
    const needsController = hasContainer || hasControllerMachine || removal.keep;
    if (!live && hasContainer) refusals.push('Only the controller can remove a container.');
    if (!live && removal.keep) refusals.push('With --keep-instance, only the controller has anything to remove.');
    const binding = model.blocks.filter((block) => block !== 'destroy-model');
    if (binding.length > 0) refusals.push(blockRefusal(name, binding));
    for (const id of ids.filter((one) => !known.includes(one))) notes.push(`Model ${name} has no machine ${id}.`);
    if (live && known.length > 0) {
      const { api } = live;
      const preview = await orJujuError(api.previewMachines(uuid, known, removal));
      for (const [id, answer] of preview instanceof Map ? preview : []) {
        if (answer instanceof JujuError) refusals.push(`Juju will not remove machine ${id}: ${answer.message}`);
        else if (answer.units.length > 0 && !removal.force) {
          refusals.push(
            `Juju will not remove machine ${id}: it has ${answer.units.join(', ')}. To remove them too, give --force.`,
          );
        } else if (answer.units.length + answer.destroyedStorage.length > 0) {
          notes.push(`With machine ${id}, Juju removes ${[...answer.units, ...answer.destroyedStorage].join(', ')}.`);
        }
      }
      const objections = (): string[] => objectionsToRemoving(project, model, live.version);
      // Juju touches no port for a server that no longer exists.
      const lead = 'delete the servers without Juju and then run this again with --force. To delete them';
      const wayOn = byUuid && !hasControllerMachine ? inSentence(lead, planning.resume(project, byUuid)) : undefined;
      if (project.plan.refusals.length === 0) refusals.push(...refusalOver(objections(), wayOn));
      notes.push(
        `Controller ${controller.name} is asked to remove the machines first. unmoor then removes what it leaves.`,
      );
      client = {
        terms: {
          controllerName: controller.name,
          mode: needsController ? 'essential' : removal.force ? 'forced' : 'cooperative',
          patienceMs: planning.options.settings.patienceMs,
        },
        close: () => api.close(),
        connect: () => api.connect(uuid),
        objections,
        async send() {
          for (const [id, error] of await api.destroyMachines(uuid, known, removal)) {
            if (error?.meaning === 'blocked' || error?.meaning === 'migrated') throw error;
            if (error && error.meaning !== 'not-found')
              withheld.set(id, `Juju will not remove machine ${id}: ${error.message}`);
          }
          if (withheld.size > 0) project.setOwner(jujuMachines({ ...target, withheld: new Map(withheld) }, hostUuid));
        },
        async poll() {
          const now = await api.machines(uuid);
          return known.filter((id) => now.has(id) && !withheld.has(id)).map((id) => `Juju is removing machine ${id}`);
        },
      };
    }

    return {
      target: { type: project.owner.type, id: project.owner.id, name: `${ids.join(', ')} of ${name}` },
      names: [{ id: uuid, name }],
      projects: [project],
      client,
      refusals,
      notes,
      unchecked,
      resume: byUuid ? [planning.resume(project, byUuid, `controller ${controller.name}`)] : [],
      conclude(report) {
        const failed = withheld.size > 0 && report.outcome !== 'interrupted';
        const reason = [...withheld.values()].join('; ');
        if (failed) Object.assign(report, { outcome: 'failed', reason, reasonCode: undefined });
        return Promise.resolve();
      },
    };
  };
