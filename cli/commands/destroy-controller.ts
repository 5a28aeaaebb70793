import { signedDuration, toggle } from '../declare/flag.js';
import { teardown } from '../declare/teardown.js';
import { STORAGE_FLAGS } from '../flags.js';
import * as juju from '../juju-flags.js';

export const destroyController = teardown({
  name: 'destroy-controller',
  description: 'have a Juju controller destroy its models, and then remove it and all that it leaves',
  example: 'destroy-controller osa --destroy-all-models --destroy-storage',
  argument: { usage: '<controller>', help: "its name in Juju's client files" },
  flags: {
    ...juju.IGNORED_FLAGS,
    destroyAllModels: toggle('--destroy-all-models', 'destroy its hosted models too'),
    ...STORAGE_FLAGS,
    force: juju.force,
    noWait: juju.noWait,
    timeoutMs: signedDuration(
      '--model-timeout <duration>',
      "with --force: Juju's timeout for each model, and how long unmoor waits for Juju",
    ),
  },
  chart: async () => (await import('../../statecharts/controller.js')).controllerChart,
  async prepare(name: string, { force, noWait, timeoutMs: given = -1, destroyAllModels = false }) {
    // For Juju, a negative timeout is none.
    const timeoutMs = given < 0 ? undefined : given;
    // Juju 2.9 ignores --no-wait without --force here, so scripts may have it.
    juju.requireForce(force, { '--model-timeout': timeoutMs !== undefined });
    const { destroyNamedController } = await import('../../lib/owners/juju/controller/destroy-controller.js');
    return { planner: destroyNamedController(name, { kill: false, destroyAllModels, force, noWait, timeoutMs }) };
  },
});
