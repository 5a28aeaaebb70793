import type { KindName } from '../../lib/kinds/resources.js';
import { UsageError } from '../declare/command.js';
import { repeatable, toggle } from '../declare/flag.js';
import { teardown } from '../declare/teardown.js';
import { olderThan, STORAGE_FLAGS } from '../flags.js';

export const emptyProject = teardown({
  name: 'empty-project',
  description: 'remove everything that a project owns in the region',
  example: 'empty-project alice --os-cloud admin --dry-run',
  argument: { usage: '<project>', help: 'its name or id' },
  flags: {
    ...STORAGE_FLAGS,
    destroyFloatingIps: toggle('--destroy-floating-ips'),
    olderThanMs: olderThan(),
    only: repeatable('--only <kind>', 'remove only this kind, such as server or floating-ip'),
    except: repeatable('--except <kind>', 'keep this kind, and what it needs'),
    force: toggle('--force', 'delete a stack that Heat is still creating or updating'),
  },
  chart: async () => (await import('../../statecharts/stack.js')).projectChart,
  async prepare(project: string, { only: chosen, except = [], force }) {
    if (project.trim() === '') throw new UsageError('the name of the project is empty');
    // A list that a program has computed must not come to mean everything.
    if (chosen?.length === 0) throw new UsageError('"only" names no kind');
    const only = chosen ?? [];
    const { KIND_NAMES } = await import('../../lib/kinds/index.js');
    const kinds = KIND_NAMES.filter((name) => name !== 'security-group-rule');
    const unknown = [...only, ...except].find((name) => !kinds.includes(name as never));
    if (unknown !== undefined)
      throw new UsageError(`there is no kind "${unknown}". The kinds are ${kinds.toSorted().join(', ')}`);
    const both = only.find((name) => except.includes(name));
    if (both) throw new UsageError(`${both} is given to both --only and --except`);
    const { emptyProject } = await import('../../lib/owners/project/empty-project.js');
    return { planner: emptyProject(project, { only: only as KindName[], except: except as KindName[], force }) };
  },
});
