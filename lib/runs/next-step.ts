import type { Report } from '../engine/report.js';
import type { Cause } from './causes.js';
import type { Run } from './replay.js';

export interface Step {
  text: string;
  /** For someone who no longer has "the same command" at hand. */
  commands: string[];
}

const JUJU_TARGETS = ['model', 'machine', 'machines', 'controller'];

/**
 * The commands that do what this run did. A Juju target that was given by name has none: its `resume` leaves the
 * controller out, which the user has not chosen, so the way on is their own command.
 */
const rerunCommands = ({ target, resume = [] }: Report): string[] =>
  target?.name !== undefined && JUJU_TARGETS.includes(target.type) ? [] : resume;

const AGAIN = 'run the same command again';

/** Nothing where another run would end in the same way, whatever the user does about what is shown. */
function whenToRunAgain(report: Report, causes: readonly Cause[]): string | undefined {
  const { outcome, stoppedBy, reasonCode, unchecked } = report;
  if (outcome === 'interrupted' || stoppedBy === 'deadline') return `To go on from here, ${AGAIN}.`;
  if (outcome !== 'stuck') return undefined;
  const canBeDealtWith = ({ type, commands }: Cause): boolean =>
    commands.length > 0 || ['owner', 'held', 'failing'].includes(type);
  if (causes.some(canBeDealtWith)) return `Once that is dealt with, ${AGAIN}.`;
  if (causes.some(({ type }) => type === 'unfinished')) return `The cloud may yet finish, so ${AGAIN} later.`;
  if (causes.some(({ type }) => type === 'unreached')) return `To go on from here, ${AGAIN}.`;
  const isPassing = reasonCode !== 'pointless-to-wait' && unchecked.some(({ accepted }) => !accepted);
  return isPassing ? `Once every service can be listed, ${AGAIN}.` : undefined;
}

function acceptance({ outcome, unchecked }: Report): string | undefined {
  const services = unchecked.filter(
    ({ service, accepted }) => !accepted && !['juju', 'compute', 'network'].includes(service),
  );
  const flags = [...new Set(services.map(({ service }) => `--skip-service ${service}`))];
  return outcome === 'stuck' && flags.length > 0 ? `To accept what is not checked, add ${flags.join(' ')}.` : undefined;
}

export function nextStep(
  report: Report,
  causes: readonly Cause[],
  { status, id }: Pick<Run, 'status' | 'id'>,
): Step | undefined {
  const commands = rerunCommands(report);
  if (status === 'planned') return undefined;
  if (status === 'running')
    return causes.some(({ type }) => type === 'held')
      ? { text: 'The run notices by itself when a resource is freed.', commands: [] }
      : undefined;
  if (status === 'lost') return { text: `To finish the job, ${AGAIN}.`, commands };
  if (status !== 'ended') {
    const check = `"unmoor why${id ? ` --run ${id}` : ''}" on its host says whether it still runs.`;
    return { text: `${check} If it does not, ${AGAIN}.`, commands };
  }
  const again = whenToRunAgain(report, causes);
  const text = [again, acceptance(report)].filter(Boolean).join(' ');
  return text ? { text, commands: again ? commands : [] } : undefined;
}
