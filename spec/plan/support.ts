import { KIND_NAMES } from '../../lib/kinds/index.js';
import { Inventory } from '../../lib/kinds/inventory.js';
import type { Resource } from '../../lib/kinds/resources.js';
import type { Finding } from '../../lib/plan/owner.js';
import { makePlan, type Plan, type PlanInput } from '../../lib/plan/plan.js';

const SHAPES = {
  server: { state: 'ACTIVE', volumes: [], canSpareVolumes: true },
  port: { networkId: '', subnetIds: [], deviceId: '', deviceOwner: '', groupIds: [] },
  volume: { attachments: [], bootable: false, sourceIds: [] },
  stack: { state: 'CREATE_COMPLETE', statusReason: '' },
};

/** A resource of our project. Its name is its id. */
export const item = (kind: string, id: string, more = {}): Resource => ({
  ...{ kind, id, name: id, projectId: 'ours', status: '', createdAt: 0, tags: [], metadata: {} },
  ...SHAPES[kind],
  ...more,
});

/** A server, and the nameless port that Nova made for it. */
export const serverWithPort = (id: string, port = {}): Resource[] => [
  item('server', id),
  item('port', `${id}-port`, { name: '', deviceId: id, deviceOwner: 'compute:nova', ...port }),
];

/** @param findings By id, what the owner says of each resource that it marks. */
export function inputOf(
  resources: Resource[],
  findings: Record<string, Partial<Finding>>,
  { choices = {}, owner = {}, failures = {}, ...rest } = {},
): PlanInput {
  let inventory = new Inventory(new Set(KIND_NAMES));
  for (const name of KIND_NAMES)
    inventory = inventory.withListing(
      name,
      resources.filter(({ kind }) => kind === name),
    );
  for (const [name, failure] of Object.entries(failures)) inventory = inventory.withFailure(name, failure);
  const marked = resources.filter(({ id }) => findings[id]);
  return {
    inventory,
    projectId: 'ours',
    owner: {
      type: 'toy',
      id: 'toy',
      kinds: KIND_NAMES,
      stampFor: () => [['unmoor-claim', 'toy']],
      disowns: () => undefined,
      judge: () => ({
        refusals: [],
        findings: marked.map((resource) => ({
          resource,
          part: 'toy',
          verdict: 'marked',
          reason: 'marked',
          ...findings[resource.id],
        })),
      }),
      ...owner,
    },
    choices: { storage: 'destroy', destroyFloatingIps: false, unlock: false, keep: new Set(), ...choices },
    beganAt: 0,
    earlier: new Map(),
    failureOf: () => undefined,
    timesAskedInVain: () => 0,
    refusedFor: () => undefined,
    stampFailureOf: () => undefined,
    ...rest,
  };
}

export const planOf = (...input: Parameters<typeof inputOf>): Plan => makePlan(inputOf(...input));

export const actionsIn = (claims): Record<string, string> =>
  Object.fromEntries([...claims.values()].map(({ resource, action }) => [resource.id, action]));

/** By id, such as `free` or `held by web`. */
export const standingsIn = ({ entries }: Plan): Record<string, string> =>
  Object.fromEntries(
    [...entries.values()].map(({ resource, standing }) => [
      resource.id,
      standing.is === 'held' ? `held by ${standing.holds.map(({ by }) => by.id).join(', ')}` : standing.is,
    ]),
  );
