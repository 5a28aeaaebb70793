import type { Command } from '@commander-js/extra-typings';
import { withCloudFlags } from '../flags.js';
import type { Invocation } from '../invocation.js';

export function addSurvey(program: Command, invocation: Invocation): void {
  const command = program
    .command('survey')
    .description('list the Juju controllers and models in a project, and its quota use; writes nothing');

  withCloudFlags(command)
    .option('-c, --controller <name>', "take the cloud from this controller's entry in Juju's client files")
    .action(async (flags) => {
      const { reading } = await import('../engine.js');
      const { surveyProject } = await import('../../lib/operations/juju-survey.js');
      const { printSurvey } = await import('../output/survey.js');
      const survey = await reading(invocation, flags, (planning) => surveyProject(planning, flags.controller));
      await printSurvey(survey, flags.format);
      if (survey.unchecked.some(({ accepted }) => !accepted)) invocation.exitCode = 3;
    });
}
