// The package's only entry point. Whatever it exports is promised for good. See docs/library.md.
import type { Report } from '../../lib/engine/report.js';
import type { Survey } from '../../lib/owners/survey/result.js';
import { withFields } from '../../lib/runs/older-reports.js';
import { printable } from '../../lib/text.js';
import { destroyCluster as clusterCommand } from '../commands/destroy-cluster.js';
import { destroyController as controllerCommand } from '../commands/destroy-controller.js';
import { destroyStack as stackCommand } from '../commands/destroy-stack.js';
import { destroyTagged as taggedCommand } from '../commands/destroy-tagged.js';
import { emptyProject as projectCommand } from '../commands/empty-project.js';
import { removeMachine } from '../commands/remove-machine.js';
import { removeNode } from '../commands/remove-node.js';
import { sweep as sweepCommand } from '../commands/sweep.js';
import { allProjects, CLOUD_OPTIONS } from '../flags.js';
import { controller } from '../juju-flags.js';
import { reportLines } from '../output/report.js';
import { checkedOptions } from './check-options.js';
import type * as Given from './options.js';
import { startPlanning } from './tear-down.js';
import { destroyModelWith, ENV, killControllerWith, libraryFunction } from './teardowns.js';

export type { DestroyModelOptions, Progress, TeardownOptions } from './options.js';
export type { Report, Survey };

type Names = string | readonly string[];

/**
 * Removes a Juju model: by its name through its controller, or by its UUID from the cloud's marks alone.
 *
 * Like every teardown here, it asks nothing unless `confirm` is given, and rejects with a TypeError for bad arguments.
 * Everything else, a refusal or a failed login too, is in the report.
 */
export const destroyModel = (model: string, options: Given.DestroyModelOptions = {}): Promise<Report> =>
  destroyModelWith(model, options, {});

/** Removes a Juju controller, dead or alive, by name or UUID, with its models. `storage` defaults to `destroy`. */
export const killController = (controller: string, options: Given.KillControllerOptions = {}): Promise<Report> =>
  killControllerWith(controller, options, {});

/** Has a Juju controller destroy its models, and then removes it. */
export const destroyController = (name: string, options: Given.DestroyControllerOptions = {}): Promise<Report> =>
  libraryFunction(controllerCommand)(name, options, {});

/** Removes Juju machines, such as `['3', '4/lxd/0']`. */
export const removeMachines = (ids: Names, options: Given.RemoveMachinesOptions = {}): Promise<Report> =>
  libraryFunction(removeMachine)(ids, options, {});

/** Removes an OpenShift, Cluster API or Magnum cluster. */
export const destroyCluster = (
  cluster: Given.ClusterTarget,
  options: Given.DestroyClusterOptions = {},
): Promise<Report> =>
  libraryFunction(clusterCommand, { targetFlags: ['dir', 'clusterApi', 'magnum'] })(cluster, options, {});

/** Removes Heat stacks, by name or id. */
export const destroyStack = (stacks: Names, options: Given.DestroyStackOptions = {}): Promise<Report> =>
  libraryFunction(stackCommand)(stacks, options, {});

/** Drains and removes cluster nodes. With `stuck`, give no names. */
export const removeNodes = (names: Names, options: Given.RemoveNodesOptions = {}): Promise<Report> =>
  libraryFunction(removeNode)(names, options, {});

/** Removes everything that a project owns in one region. */
export const emptyProject = (project: string, options: Given.EmptyProjectOptions = {}): Promise<Report> =>
  libraryFunction(projectCommand)(project, options, {});

/** Removes what has all of these tags, or the same pairs as metadata. */
export const destroyTagged = (tags: Names, options: Given.DestroyTaggedOptions = {}): Promise<Report> =>
  libraryFunction(taggedCommand)(tags, options, {});

/** Removes what Juju has leaked. */
export const sweep = (options: Given.SweepOptions = {}): Promise<Report> =>
  libraryFunction(sweepCommand)(undefined, options, {});

/** Lists who owns what, and changes nothing. It rejects if the cloud cannot be read. */
export async function survey(given: Given.SurveyOptions = {}): Promise<Survey> {
  const options = checkedOptions(given, { ...CLOUD_OPTIONS, ...ENV, controller, allProjects });
  const { takeSurvey } = await import('../../lib/owners/survey/survey.js');
  const planning = startPlanning(options, {});
  return takeSurvey(planning, options).finally(() => planning.close());
}

/** A report as the command would print it. The words are for people, and may change. */
export const explain = (report: Report, { verbose = false } = {}): string =>
  reportLines(withFields(report), verbose, 'This is a summary. The report has all of it.').map(printable).join('\n');
