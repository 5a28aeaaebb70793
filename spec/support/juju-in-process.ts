import { startPlanning, tearDown } from '../../cli/library/tear-down.js';
import { destroyNamedController } from '../../lib/owners/juju/controller/destroy-controller.js';
import { destroyNamedModel } from '../../lib/owners/juju/destroy-model.js';
import { removeNamedMachines } from '../../lib/owners/juju/remove-machines.js';
import { takeSurvey } from '../../lib/owners/survey/survey.js';
import { sweepLeaks } from '../../lib/owners/juju/sweep.js';
import { controllerChart } from '../../statecharts/controller.js';
import { modelChart } from '../../statecharts/model.js';
import { jujuWorld, listeningProject } from './juju-world.js';

/** The commands that take names, without the cost of a process for each. */
export async function namedWorld(t, options = {}, project = undefined) {
  const world = await jujuWorld(t, project ?? (await listeningProject(t)), options);
  const run = (planner, chart, { hooks = {}, ...settings }) =>
    tearDown(planner, chart, { env: world.store.env, ...settings }, hooks);
  return {
    ...world,
    destroyModel: (force = {}, settings = {}, name = 'web') =>
      run(destroyNamedModel(name, force), modelChart, settings),
    removeMachines: (ids, removal = {}, settings = {}) =>
      run(removeNamedMachines(ids, undefined, removal), modelChart, settings),
    destroyController: (how = {}, settings = {}) =>
      run(destroyNamedController('osa', { kill: false, destroyAllModels: true, ...how }), controllerChart, settings),
    killController: (how = {}, settings = {}) =>
      run(destroyNamedController('osa', { kill: true, destroyAllModels: true, ...how }), controllerChart, {
        storage: 'destroy',
        ...settings,
      }),
    async survey(env = { ...world.store.env, ...world.env }) {
      const planning = startPlanning({ env }, {});
      return takeSurvey(planning, {}).finally(() => planning.close());
    },
    sweep: (settings = {}) => run(sweepLeaks('osa'), modelChart, { olderThanMs: 0, ...settings }),
  };
}
