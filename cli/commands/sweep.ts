import { toggle } from '../declare/flag.js';
import { teardown } from '../declare/teardown.js';
import { allProjects, olderThan, STORAGE_FLAGS } from '../flags.js';
import { controller } from '../juju-flags.js';

export const sweep = teardown({
  name: 'sweep',
  description: 'remove the security groups and ports that Juju has leaked; never a server',
  example: 'sweep --os-cloud mycloud --older-than 7d',
  flags: {
    controller,
    destroyStorage: STORAGE_FLAGS.destroyStorage,
    olderThanMs: olderThan('24h'),
    allProjects,
    // It deletes no server. The flag is still taken, for scripts that give it.
    unlock: toggle('--unlock'),
  },
  chart: async () => (await import('../../statecharts/model.js')).modelChart,
  async prepare(_, options) {
    const { sweepLeaks } = await import('../../lib/owners/juju/sweep.js');
    return { planner: sweepLeaks(options.controller, options.allProjects) };
  },
});
