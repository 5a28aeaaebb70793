import type { Planner } from '../../../engine/planning.js';
import { UserError } from '../../../errors.js';
import { hasTrace, mayForget } from '../location-checks.js';
import { namesIn } from '../names.js';
import { openStore } from '../store/index.js';
import { controllerClient, type ControllerClient } from './client.js';
import { destroyRequest, hasFinished } from './destroy-request.js';
import { discoverController, isOwnModel, killWords, type ControllerDestruction } from './discovery.js';
import { refusalsOf } from './refusals.js';

/** `destroy-controller NAME` and `kill-controller NAME`. */
export const destroyNamedController =
  (name: string, destruction: ControllerDestruction): Planner<ControllerClient> =>
  async (planning) => {
    const { env, warn, cloud: chosenCloud } = planning.options;
    const { force } = destruction;
    const store = await openStore(env, warn);
    const controller = store.controller(name);
    if (controller.isJaas) {
      throw new UserError(
        `${name} is JAAS, which only stands in front of other controllers. Use destroy-model for each of your models, or name the controller that hosts them.`,
      );
    }
    const discovery = await discoverController(planning, store, controller, destruction);
    const { live, others, projects, notes, unchecked } = discovery;
    const refusals = await refusalsOf(discovery, destruction, chosenCloud !== undefined);
    const request = live && destroyRequest(discovery, live, destruction);
    for (const model of others.elsewhere)
      notes.push(
        `Model ${model.name} is not on OpenStack: unmoor cannot check it, and relies on what the controller says.`,
      );

    const resume = killWords(planning, controller);
    const hadTrace = controller.models.filter(
      (model) => !isOwnModel(controller, model) && projects.some((project) => hasTrace(project, model.uuid)),
    );
    return {
      target: { type: 'controller', id: controller.uuid, name },
      names: namesIn(projects, [controller, ...(live?.hosted ?? []), ...controller.models], discovery.asked),
      projects,
      client: controllerClient(discovery, request, !!force),
      refusals,
      notes,
      unchecked,
      resume: projects.map((project) => planning.resume(project, resume, `controller ${name}`)),
      async conclude(report) {
        if (mayForget(report, force)) return store.forgetController(controller.uuid);
        // A model that is verified gone would otherwise count as "no trace" in the next run.
        const verified = report.outcome === 'stuck' && projects.every((project) => project.hasProof());
        const gone = hadTrace.filter(({ uuid }) => verified && projects.every((project) => !hasTrace(project, uuid)));
        if (gone.length > 0 && (!live || hasFinished(request)))
          await store.forgetModels(
            name,
            gone.map(({ uuid }) => uuid),
          );
      },
    };
  };
