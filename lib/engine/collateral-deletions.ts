import type { ProjectRun } from './project-run.js';
import { kindOf } from '../kinds/index.js';
import { describe } from '../kinds/resources.js';
import type { Entry, Plan } from '../plan/plan.js';

function whyItMustStay(entry: Entry, { view }: Plan): string | undefined {
  const { resource, standing, action } = entry;
  const foreign = view.holdsOn(resource).find(({ by }) => view.actionOn(by) === undefined);
  // The cloud protects it, even from its owner.
  if (foreign?.enforced) return undefined;
  if (action === 'keep')
    return entry.needsChoice ? 'neither --destroy-storage nor --release-storage was given' : entry.reason;
  if (standing.is === 'left' || standing.is === 'uncertain') return standing.why;
  return action === 'delete' && foreign && kindOf(foreign.by).isWorkload
    ? `${describe(foreign.by)} uses it`
    : undefined;
}

const hasItsMarks = ({ marked, unfinished }: Entry): boolean => !!(marked || unfinished);

/** What a living owner would delete for these parts, and we would not. */
export function wouldTake(
  projects: readonly ProjectRun[],
  isAsked: (part: string) => boolean = () => true,
  takes = hasItsMarks,
): string[] {
  return projects.flatMap(({ plan }) =>
    [...plan.entries.values()].flatMap((entry) => {
      const why = takes(entry) && isAsked(entry.part) && whyItMustStay(entry, plan);
      return why ? [`${describe(entry.resource)}, although ${why.replace(/^(named|marked|needed)/, 'it is $1')}`] : [];
    }),
  );
}
