import { UserError } from '../../errors.js';
import { JujuError, type Force } from './api/index.js';
import { jujuModel } from './claims/model.js';
import { STORAGE_REFUSAL } from '../../plan/plan.js';
import { orJujuError } from './contact.js';
import { checkLocation, mayForget } from './location-checks.js';
import { blockRefusal, countdown, type DestroyRequest } from './destroy-request.js';
import { findModel } from './model-lookup.js';
import { inSentence, objectionsToDestroying, refusalOver } from './collateral-deletions.js';
import type { Planner } from '../../engine/planning.js';
import { shellCommand } from '../../text.js';

const wordsFor = (uuid: string): string[] => ['destroy-model', uuid];

/** `destroy-model NAME`: the controller destroys the model, and we remove what it leaves. */
export const destroyNamedModel =
  (argument: string, force: Force): Planner<DestroyRequest> =>
  async (planning) => {
    const { choices, patienceMs } = planning.options.settings;
    const model = await findModel(planning, argument, force.force, wordsFor);
    const { store, controller, name, uuid, live, blocks, notes } = model;
    if (model.isControllerModel) {
      throw new UserError(
        `${name} is the controller's own model. To remove the controller, use kill-controller, or run: ${shellCommand(['unmoor', 'destroy-controller', controller.name, ...planning.adviceFlags()])}`,
      );
    }
    const project = await planning.project(model.cloud, jujuModel({ modelUuid: uuid, force: true }, model.hostUuid));
    const projects = [project];
    const { refusals, unchecked } = checkLocation(model, project);
    if (blocks.length > 0) refusals.push(blockRefusal(name, blocks));
    const byUuid = [...wordsFor(uuid), '--force'];
    let client: DestroyRequest | undefined;

    if (live) {
      const { api, status, version } = live;
      const objections = (): string[] => objectionsToDestroying(projects, [{ uuid, name, status }], version);
      if (project.plan.refusals.length === 0) {
        if (status.detachableStorage > 0 && !choices.storage)
          refusals.push(`Model ${name} has storage. ${STORAGE_REFUSAL}`);
        refusals.push(
          ...refusalOver(objections(), inSentence('leave Juju out of it', planning.resume(project, byUuid))),
        );
      }
      notes.push(
        `Controller ${controller.name} is asked to destroy the model first. unmoor then removes what it leaves.`,
      );
      client = {
        terms: {
          controllerName: controller.name,
          mode: force.force ? 'forced' : 'cooperative',
          patienceMs: force.timeoutMs ?? patienceMs,
        },
        close: () => api.close(),
        connect: () => api.connect(),
        objections,
        async send() {
          const error = await orJujuError(api.destroyModel(uuid, { ...force, storage: choices.storage }));
          if (error instanceof JujuError && error.meaning !== 'not-found') throw error;
        },
        poll: async () => countdown(name, (await api.modelStatus([uuid])).get(uuid)!, version),
      };
    }

    return {
      target: { type: 'model', id: uuid, name },
      names: [{ id: uuid, name }],
      projects,
      client,
      refusals,
      notes,
      unchecked,
      resume: [planning.resume(project, byUuid, `controller ${controller.name}`)],
      async conclude(report) {
        if (mayForget(report, force.force)) await store.forgetModels(controller.name, [uuid]);
      },
    };
  };
