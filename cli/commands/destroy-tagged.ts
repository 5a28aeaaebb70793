import { UsageError } from '../declare/command.js';
import { teardown } from '../declare/teardown.js';
import { olderThan, STORAGE_FLAGS } from '../flags.js';

export const destroyTagged = teardown({
  name: 'destroy-tagged',
  description: 'remove what has all of these tags, or the same pairs as metadata',
  example: 'destroy-tagged job=4711 --os-cloud ci --older-than 1d',
  argument: { usage: '<tag...>', help: 'a whole tag, or KEY=VALUE' },
  flags: { ...STORAGE_FLAGS, olderThanMs: olderThan() },
  chart: async () => (await import('../../statecharts/cluster.js')).clusterChart,
  async prepare(terms: string[]) {
    // An unset shell variable must match nothing.
    const empty = terms.find((term) => /^\s*(=|$)|^[^=]*=\s*$/.test(term));
    if (empty !== undefined) throw new UsageError(`"${empty}" is empty, or has an empty key or value`);
    const { destroyTagged } = await import('../../lib/owners/tagged/destroy-tagged.js');
    return { planner: destroyTagged(terms) };
  },
});
