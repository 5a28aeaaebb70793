import type { components } from '../../openstack/api/orchestration.generated.js';
import { CloudError, unlessFailed } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import { allPages, type PageQuery } from '../../openstack/paging.js';
import { byId, unlessGone } from '../answers.js';
import { byAddress, copyKey, DEEPEST, stackIn, type HeatEvent, type StackActivity } from './heat.js';
import type { ListContext } from '../kind.js';
import { commonOf, type Stack } from '../resources.js';

type HeatStack = components['schemas']['Stack'];

/** Events cost Heat more than the list does. */
const EVENTS_EVERY_MS = 3000;

/** Heat lists every project's stacks to an administrator. Only then is there a field for the project, but the link always has it. */
function projectOf({ id, project, links }: HeatStack): string {
  const self = links.find(({ rel }) => rel === 'self')?.href ?? '';
  const projectId = project ?? /([^/]+)\/stacks\/[^/]+\/[^/]+$/.exec(self)?.[1];
  if (!projectId) throw new CloudError(`stack ${id} is listed with no project`, { service: 'orchestration' });
  return projectId;
}

export const toStack = (item: HeatStack): Stack => ({
  kind: 'stack',
  ...commonOf({ id: item.id, name: item.stack_name, created_at: item.creation_time }, projectOf(item)),
  status: item.stack_status,
  state: item.stack_status,
  statusReason: item.stack_status_reason ?? '',
  updatedAt: item.updated_time ?? undefined,
  tags: item.tags ?? [],
});

/** Every stack that Heat has not deleted, those that a tag hides too. */
export async function allStacks(
  cloud: Cloud,
  filter: { show_nested?: boolean; tenant?: string } = {},
): Promise<Stack[]> {
  const getPage = (page: PageQuery) =>
    cloud.orchestration.GET('/stacks', { params: { query: { show_hidden: true, ...filter, ...page } } });
  const stacks = await allPages('orchestration', 'stacks', getPage, { limit: 1000, keep: toStack });
  return stacks.filter(({ state }) => state !== 'DELETE_COMPLETE');
}

/** A stack by its name or id alone, which may be nested, deleted or another project's. */
export async function lookUpStack(cloud: Cloud, nameOrId: string) {
  const heat = cloud.orchestration;
  const asking = heat.GET('/stacks/{id}', byId(nameOrId)).catch((error: unknown) => {
    // Heat redirects to the whole address. Behind a gateway it may give its own host, where our token must not go.
    const path = error instanceof CloudError && /\/stacks\/[^/]+\/[^/]+$/.exec(error.details.redirectPath ?? '')?.[0];
    if (!path) throw error;
    return heat.GET('/stacks/{name}/{id}', byAddress(stackIn([{ rel: 'stack', href: path }], 'stack')!));
  });
  return (await unlessGone(asking))?.data!.stack;
}

function activityIn(newestFirst: HeatEvent[]): StackActivity {
  const activity: StackActivity = {
    readAt: performance.now(),
    latestEvent: newestFirst[0]?.id,
    deleting: [],
    paused: [],
    failed: new Set(),
    finished: new Set(),
  };
  const seen = new Set<string>();
  const stackIds = new Set(newestFirst.map(({ links }) => stackIn(links, 'stack')?.id));
  for (const event of newestFirst) {
    const { resource_name: resource, physical_resource_id: physicalId, resource_status: status } = event;
    if (status === 'DELETE_FAILED') activity.failed.add(copyKey(resource, physicalId));
    if (status === 'DELETE_COMPLETE') activity.finished.add(copyKey(resource, physicalId));
    const stackId = stackIn(event.links, 'stack')?.id ?? '';
    if (seen.has(`${stackId} ${resource}`)) continue;
    seen.add(`${stackId} ${resource}`);
    const hook = /^DELETE paused until Hook (\S+) is cleared/.exec(event.resource_status_reason ?? '')?.[1];
    if (hook) activity.paused.push({ hook, resource, stackId });
    // A nested stack only waits for its own resources.
    else if (status === 'DELETE_IN_PROGRESS' && !stackIds.has(physicalId ?? '')) activity.deleting.push(resource);
  }
  return activity;
}

/** The events only explain, so a failure to read them fails nothing. */
async function withActivity(cloud: Cloud, stack: Stack, known: Stack | undefined, thorough: boolean): Promise<Stack> {
  let activity = known?.activity;
  const isRecent = activity && known!.state === stack.state && performance.now() - activity.readAt < EVENTS_EVERY_MS;
  if (thorough || !isRecent) {
    const params = {
      path: { name: stack.name, id: stack.id },
      query: { nested_depth: DEEPEST, sort_dir: 'desc', limit: '1000' },
    };
    const answer = await unlessFailed(cloud.orchestration.GET('/stacks/{name}/{id}/events', { params }));
    if (answer) activity = activityIn(answer.data!.events);
  }
  return { ...stack, activity, status: `${stack.state} ${activity?.latestEvent ?? ''}` };
}

export async function listStacks(cloud: Cloud, { previous, thorough, isClaimed }: ListContext): Promise<Stack[]> {
  let withNested: Promise<Stack[]> | undefined;
  const listed = (await allStacks(cloud)).map(async (stack) => {
    if (!isClaimed?.(stack)) return stack;
    if (stack.state.startsWith('DELETE_')) return withActivity(cloud, stack, previous.get('stack', stack.id), thorough);
    withNested ??= allStacks(cloud, { show_nested: true, tenant: cloud.projectId });
    return { ...stack, withNested: await withNested };
  });
  return Promise.all(listed);
}
