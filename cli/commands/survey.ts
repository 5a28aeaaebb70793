import { command } from '../declare/command.js';
import { exitCodeOfReading } from '../exit-code.js';
import { allProjects, CLOUD_FLAGS } from '../flags.js';
import { controller } from '../juju-flags.js';

export const survey = command({
  name: 'survey',
  description: 'list the models, clusters and stacks in a project, and what none of them explains',
  example: 'survey --os-cloud mycloud',
  flags: { ...CLOUD_FLAGS, controller, allProjects },
  async run(_, flags, invocation) {
    const { reading } = await import('../terminal.js');
    const { takeSurvey } = await import('../../lib/owners/survey/survey.js');
    const { printSurvey } = await import('../output/survey.js');
    const found = await reading(invocation, flags, (planning) => takeSurvey(planning, flags));
    await printSurvey(found, flags.format);
    invocation.exitCode = exitCodeOfReading(found);
  },
});
