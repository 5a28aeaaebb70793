import { signedDuration, toggle } from '../declare/flag.js';
import { teardown, type Prepared } from '../declare/teardown.js';
import { STORAGE_FLAGS } from '../flags.js';
import { IGNORED_FLAGS, nameOrUuid } from '../juju-flags.js';
import { checkedUuid, type TeardownOptions } from '../library/options.js';

const withDefaults = (given: TeardownOptions): TeardownOptions => ({ ...given, storage: given.storage ?? 'destroy' });

async function controllerByUuid(uuid: string, options: TeardownOptions): Promise<Prepared<never>> {
  const { byJujuMarks } = await import('../../lib/owners/juju/names.js');
  const { jujuController } = await import('../../lib/owners/juju/claims/controller.js');
  const id = checkedUuid(uuid);
  const planner = byJujuMarks((adviceFlags) => jujuController(id, { adviceFlags }), [killController.name, id]);
  return { planner, options: withDefaults(options) };
}

export const killController = teardown({
  name: 'kill-controller',
  description: 'remove a Juju controller, dead or alive, with its models and, unless told otherwise, their storage',
  example: 'kill-controller osa',
  argument: { usage: '<controller>', help: "its name, or its whole UUID to work from the cloud's marks alone" },
  flags: {
    ...IGNORED_FLAGS,
    ...STORAGE_FLAGS,
    // It is the default here.
    destroyStorage: { ...STORAGE_FLAGS.destroyStorage, help: undefined },
    force: toggle(
      '--force',
      "go on if the controller refuses the login, and remove it from Juju's client files even if a model could not be checked",
    ),
    timeoutMs: signedDuration(
      '-t, --timeout <duration>',
      'delete on the cloud directly once the controller has made no progress for this long',
      '5m',
    ),
  },
  chart: async () => (await import('../../statecharts/controller.js')).controllerChart,
  async prepare(controller: string, options) {
    const target = await nameOrUuid(controller, 'controller', options);
    if ('uuid' in target) return controllerByUuid(target.uuid, options);
    const { destroyNamedController } = await import('../../lib/owners/juju/controller/destroy-controller.js');
    const { force } = options;
    // For Juju, a negative timeout has already passed.
    const timeoutMs = options.timeoutMs && Math.max(0, options.timeoutMs);
    const planner = destroyNamedController(target.name, { kill: true, destroyAllModels: true, force, timeoutMs });
    return { planner, options: withDefaults(options) };
  },
});
