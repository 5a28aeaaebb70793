import { someOf } from '../../text.js';
import { deleting, unlessGone } from '../answers.js';
import type { Kind, Obstacle, View } from '../kind.js';
import { describe, type Resource, type Stack } from '../resources.js';
import { byAddress, type StackActivity } from './heat.js';
import { listStacks } from './stack-listing.js';
import { keptBecause } from '../stamps.js';

declare module '../resources.js' {
  interface Shapes {
    stack: {
      /** Heat's status alone; `status` adds its latest event. */
      state: string;
      statusReason: string;
      updatedAt: string | undefined;
      /** Only for a stack of ours, once its deletion has begun. */
      activity?: StackActivity;
      /** Until then, the project's stacks and nested stacks: one of those can be updated without its parent. */
      withNested?: readonly Pick<Common & Shapes['stack'], 'id' | 'name' | 'state' | 'updatedAt'>[];
    };
  }
}

/** If one of these cannot be listed, only a member that depends on it holds the stack. */
const JUDGED_ONE_BY_ONE = ['load-balancer', 'volume', 'snapshot', 'security-group'] as const;

const DATA = ['volume', 'container', 'share'];
const SHOWN = 3;
/** Failures that another try may not meet. */
const MAY_PASS =
  /Conflict|ResourceInError|time[d ]*out|Unable to establish|Connection|Unavailable|aborted|\b(409|429|50[0234])\b/i;

export const hookCommand = (hook: string, stackId: string, resource: string): string[] => [
  'stack',
  'hook',
  'clear',
  `--${hook}`,
  stackId,
  resource,
];

function underWay({ state, activity }: Stack): string | undefined {
  if (state !== 'DELETE_IN_PROGRESS') return undefined;
  const { paused: [pause] = [], deleting = [] } = activity ?? {};
  if (pause) return `Heat has paused at the ${pause.hook} hook of the resource ${pause.resource}`;
  return deleting.length > 0 ? `Heat is deleting its resource ${someOf(deleting, SHOWN)}` : 'Heat is deleting it';
}

const fault = ({ state, statusReason }: Stack): string | undefined =>
  state === 'DELETE_FAILED' ? `Heat failed: ${statusReason}` : undefined;

/** Heat cannot be told to spare a resource, except by its template. */
function refusalOver(kept: Resource[], { state }: Stack, view: View): string {
  const marked = kept.filter((member) => keptBecause(member, view));
  const data = view.choices.storage === 'destroy' ? [] : kept.filter(({ kind }) => DATA.includes(kind));
  const named = [marked, data, kept].find(({ length }) => length > 0)!;
  const what = `${someOf(named.map(describe), SHOWN)} with it`;
  const is = named.length > 1 ? 'are' : 'is';
  const cause =
    named === data
      ? `${is} data; give --destroy-storage`
      : `${is} to stay (${keptBecause(named[0]!, view) ?? 'for what needs it, or by --plan'}); stop keeping that`;
  return /^DELETE_|^(UPDATE|ROLLBACK)_(FAILED|IN_PROGRESS)/.test(state)
    ? `it is ${state}, so Heat does not show each deletion_policy and may delete ${what}, which ${cause}`
    : `Heat would delete ${what}, which ${cause}, or update the stack to keep it, as with deletion_policy: Retain`;
}

function obstacle(item: Stack, view: View): Obstacle | undefined {
  const kept = view.delegatedTo(item).filter((member) => view.actionOn(member) !== 'delete');
  if (kept.length > 0) return { why: refusalOver(kept, item, view), refuses: true };
  const failure = fault(item);
  const isFinal = failure && view.timesAskedInVain(item) >= (MAY_PASS.test(item.statusReason) ? 2 : 1);
  return isFinal ? { why: failure } : undefined;
}

export const stack: Kind<'stack'> = {
  service: 'orchestration',
  milestone: 'deleting-networks',

  list: listStacks,

  async exists(cloud, item) {
    const answer = await unlessGone(cloud.orchestration.GET('/stacks/{name}/{id}', byAddress(item)));
    return !!answer && answer.data!.stack.stack_status !== 'DELETE_COMPLETE';
  },

  cascades: true,
  reads: ['server', 'port', 'trunk', 'floating-ip', 'subnet', 'router', ...JUDGED_ONE_BY_ONE],
  canDoWithout: () => JUDGED_ONE_BY_ONE,

  underWay,
  fault,
  obstacle,

  resumeWith({ activity }) {
    const [pause] = activity?.paused ?? [];
    return pause && hookCommand(pause.hook, pause.stackId, pause.resource);
  },

  remove: (item) => [deleting((cloud) => cloud.orchestration.DELETE('/stacks/{name}/{id}', byAddress(item)))],
};
