import { signedDuration, wordsOf } from '../declare/flag.js';
import { teardown, type Prepared } from '../declare/teardown.js';
import { STORAGE_FLAGS } from '../flags.js';
import * as juju from '../juju-flags.js';
import { checkedUuid, type DestroyModelOptions } from '../library/options.js';

async function modelByUuid(uuid: string, options: DestroyModelOptions): Promise<Prepared<never>> {
  const controllerUuid = options.controllerUuid === undefined ? undefined : checkedUuid(options.controllerUuid);
  const target = { modelUuid: checkedUuid(uuid), controllerUuid, force: options.force };
  const { byJujuMarks } = await import('../../lib/owners/juju/names.js');
  const { jujuModel } = await import('../../lib/owners/juju/claims/model.js');
  const words = [destroyModel.name, target.modelUuid, ...wordsOf(juju.MODEL_OPTIONS, target)];
  return { planner: byJujuMarks((adviceFlags) => jujuModel({ ...target, adviceFlags }), words) };
}

export const destroyModel = teardown({
  name: 'destroy-model',
  description: 'remove a Juju model, with its servers, ports, volumes and security groups',
  example: 'destroy-model web --destroy-storage',
  argument: { usage: '<model>', help: juju.MODEL_HELP },
  flags: {
    ...juju.IGNORED_FLAGS,
    ...STORAGE_FLAGS,
    force: juju.force,
    noWait: juju.noWait,
    timeoutMs: signedDuration(
      '-t, --timeout <duration>',
      "with --force: Juju's timeout for each step, and how long unmoor waits for Juju; without: the same as --deadline",
    ),
    controllerUuid: juju.controllerUuid,
  },
  chart: async () => (await import('../../statecharts/model.js')).modelChart,
  async prepare(model: string, given) {
    const options = { ...given, ...juju.modelTimeout(given) };
    const { force, noWait, timeoutMs } = options;
    juju.requireForce(force, { '--no-wait': noWait });
    const target = await juju.nameOrUuid(model, 'model', options);
    if ('uuid' in target) return { ...(await modelByUuid(target.uuid, options)), options };
    juju.refuseControllerUuid(options);
    const { destroyNamedModel } = await import('../../lib/owners/juju/destroy-model.js');
    return { planner: destroyNamedModel(target.name, { force, noWait, timeoutMs }), options };
  },
});
