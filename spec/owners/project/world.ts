import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startPlanning, tearDown } from '../../../cli/library/tear-down.js';
import { parseDuration } from '../../../lib/duration.js';
import { byMarks } from '../../../lib/engine/planning.js';
import { jujuModel } from '../../../lib/owners/juju/claims/model.js';
import { sweepLeaks } from '../../../lib/owners/juju/sweep.js';
import { destroyCluster } from '../../../lib/owners/openshift/destroy-cluster.js';
import { emptyProject } from '../../../lib/owners/project/empty-project.js';
import { takeSurvey } from '../../../lib/owners/survey/survey.js';
import { destroyTagged } from '../../../lib/owners/tagged/destroy-tagged.js';
import { clusterChart } from '../../../statecharts/cluster.js';
import { modelChart } from '../../../statecharts/model.js';
import { projectChart } from '../../../statecharts/stack.js';
import { inProcess } from '../../support/in-process.js';
import { createStack } from '../../support/stack-scene.js';
import { adopted } from '../heat/world.js';

export const saver = (t) => (plan: object) => {
  const directory = mkdtempSync(join(tmpdir(), 'unmoor-plan-'));
  t.teardown(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, 'plan.json'), JSON.stringify(plan));
  return join(directory, 'plan.json');
};

const many = { type: 'string', multiple: true };
const OPTIONS = {
  ...Object.fromEntries(
    ['destroy-storage', 'release-storage', 'dry-run', 'all-projects'].map((name) => [name, { type: 'boolean' }]),
  ),
  ...Object.fromEntries(['patience', 'older-than', 'plan'].map((name) => [name, { type: 'string' }])),
  ...{ only: many, except: many, keep: many, 'skip-service': many },
};

/** A project on the sandbox, where a command line runs on fake time. */
export async function projectWorld(t, sandboxOptions = {}) {
  const world = await inProcess(t, { deleteSeconds: 0.2, ...sandboxOptions });

  function run(args: string[], env = world.env, more = {}) {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const [command, ...targets] = positionals;
    const start = {
      'empty-project': (...rest) => tearDown(emptyProject(targets[0], values), projectChart, ...rest),
      'destroy-tagged': (...rest) => tearDown(destroyTagged(targets), clusterChart, ...rest),
      'destroy-cluster': (...rest) => tearDown(destroyCluster(targets[0]), clusterChart, ...rest),
      'destroy-model': (...rest) => tearDown(byMarks(jujuModel({ modelUuid: targets[0] }), []), modelChart, ...rest),
      sweep: (...rest) => tearDown(sweepLeaks(undefined, values['all-projects']), modelChart, ...rest),
      survey(...rest) {
        const planning = startPlanning(...rest);
        return takeSurvey(planning, { allProjects: values['all-projects'] }).finally(() => planning.close());
      },
    }[command];
    return world.drive((_, options, hooks) => start(options, hooks), '', {
      env: { ...env, HOME: '/nonexistent' },
      storage: values['destroy-storage'] ? 'destroy' : values['release-storage'] ? 'release' : undefined,
      dryRun: values['dry-run'],
      keep: values.keep,
      plan: values.plan,
      skipServices: values['skip-service'],
      patienceMs: parseDuration(values.patience ?? '1m'),
      olderThanMs: parseDuration(values['older-than'] ?? ''),
      ...more,
    });
  }

  async function addStack(tenant, more = {}) {
    const resources = {
      net: adopted('Neutron::Net', await tenant.create('network', { name: 'stacked' })),
      group: adopted('Neutron::SecurityGroup', await tenant.group({ name: 'stacked' })),
      ...more,
    };
    return createStack(tenant, 'web', { template: { resources } });
  }

  return { ...world, run, addStack, save: saver(t), firewall: true };
}
