import { UsageError } from '../declare/command.js';
import { text, toggle, wordsOf } from '../declare/flag.js';
import { teardown } from '../declare/teardown.js';
import * as juju from '../juju-flags.js';

const MACHINE_ID = /^(0|[1-9]\d*)(\/[a-z]+\/(0|[1-9]\d*))*$/;

function machineIds(id: string, earlier: string[] = []): string[] {
  if (!MACHINE_ID.test(id)) throw new TypeError('Expected a machine id, such as 3 or 3/lxd/0.');
  return [...new Set([...earlier, id])];
}

export const removeMachine = teardown({
  name: 'remove-machine',
  description: 'remove Juju machines, each with its server, ports and security group; data volumes are only detached',
  example: 'remove-machine 3 -m web',
  argument: { usage: '<id...>', help: 'such as 3 or 3/lxd/0', parse: machineIds },
  flags: {
    ...juju.IGNORED_FLAGS,
    model: text('-m, --model <model>', juju.MODEL_HELP),
    force: toggle('--force', "remove its units too, and go on without the controller's cooperation"),
    noWait: juju.noWait,
    keepInstance: toggle('--keep-instance', 'remove the machine from Juju, and leave the cloud as it is'),
    controllerUuid: juju.controllerUuid,
  },
  chart: async () => (await import('../../statecharts/model.js')).modelChart,
  async prepare(ids: string[], options) {
    const { model, force, noWait, keepInstance, controllerUuid } = options;
    juju.requireForce(force, { '--no-wait': noWait });
    const target = model === undefined ? { name: undefined } : await juju.nameOrUuid(model, 'model', options);
    const { removeMachinesByMarks, removeNamedMachines } = await import('../../lib/owners/juju/remove-machines.js');
    if ('name' in target) {
      juju.refuseControllerUuid(options);
      return { planner: removeNamedMachines(ids, target.name, { force, noWait, keep: keepInstance }) };
    }
    if (keepInstance || ids.some((id) => id.includes('/')))
      throw new UsageError("containers and --keep-instance need the controller, so give the model's name");
    const machines = { modelUuid: target.uuid, ids, controllerUuid, force };
    return { planner: removeMachinesByMarks(machines, wordsOf(juju.MODEL_OPTIONS, machines)) };
  },
});
