// Sorts a listing by owner, for show. Nothing is deleted on this evidence.
import type { Planning } from '../../engine/planning.js';
import { unless, UserError } from '../../errors.js';
import { KIND_NAMES } from '../../kinds/index.js';
import type { Inventory } from '../../kinds/inventory.js';
import { idInReference } from '../../kinds/key-manager/references.js';
import { keyOf, type Resource } from '../../kinds/resources.js';
import { valuesOf } from '../../kinds/stamps.js';
import { handleBehind, likelyName } from '../../kubernetes/capo-marks.js';
import { CLUSTER_KEY, clustersOn } from '../../kubernetes/marks.js';
import { groupBy } from '../../maps.js';
import { takeClaims } from '../../plan/claims.js';
import type { Owner } from '../../plan/owner.js';
import { shellCommand } from '../../text.js';
import { listMembers } from '../../kinds/orchestration/stack-members.js';
import type { takeCensus } from '../juju/census.js';
import type { Assessment } from '../juju/claims/life.js';
import { isNeutronsOwn } from '../project/owner.js';
import type { Holdings, Identity, Owners } from './result.js';

type Census = Awaited<ReturnType<typeof takeCensus>>;

export function countByKind(resources: readonly Resource[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { kind } of resources) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

/** By physical id, the stack that has each resource. A stack that cannot be read has only itself. */
async function stacksByMember({ project, resources }: Census): Promise<Map<string, Identity>> {
  const byMember = new Map<string, Identity>();
  const reading = resources.map(async (stack) => {
    if (stack.kind !== 'stack') return;
    const identity: Identity = { type: 'stack', id: stack.id, name: stack.name, state: stack.state };
    const members = await unless((error) => error instanceof UserError, listMembers(project.cloud, stack));
    for (const id of [stack.id, ...(members ?? []).map(({ physicalId }) => idInReference(physicalId))])
      byMember.set(`${stack.projectId} ${id}`, identity);
  });
  await Promise.all(reading);
  return byMember;
}

/** Other builders' clusters have the cloud provider's marks too, so only OpenShift's own make a cluster. */
function clustersIn(resources: readonly Resource[]): Map<string, Identity> {
  const clusters = new Map<string, Identity>();
  for (const resource of resources) {
    for (const id of valuesOf(resource, CLUSTER_KEY).filter((one) => clustersOn(resource).includes(one))) {
      const key = `${resource.projectId} ${id}`;
      if (!clusters.has(key)) clusters.set(key, { type: 'cluster', id, name: id, state: 'no servers' });
      if (resource.kind === 'server') clusters.get(key)!.state = 'has servers';
    }
  }
  return clusters;
}

/** For each resource that Cluster API made, its cluster. */
function clusterApisIn(resources: readonly Resource[], inventory: Inventory): Map<Resource, Identity> {
  const marked = resources.filter((one) => handleBehind(one, inventory) && valuesOf(one, CLUSTER_KEY).length === 0);
  const clusters = [...groupBy(marked, (one) => `${one.projectId} ${handleBehind(one, inventory)}`).values()];
  return new Map(
    clusters.flatMap((parts) => {
      const id = likelyName(handleBehind(parts[0]!, inventory)!, parts);
      const state = parts.some(({ kind }) => kind === 'server') ? 'has servers' : 'no servers';
      const identity: Identity = { type: 'cluster', id, name: id, state };
      return parts.map((one) => [one, identity] as const);
    }),
  );
}

const commandFor = ({ type, id }: Identity): string[] => [
  `destroy-${type}`,
  ...(type === 'cluster' && id.includes('/') ? ['--cluster-api'] : []),
  id,
];

/** For each resource, the owner whose mark, stack or link it has. */
async function attribute(census: Census, models: Assessment[]): Promise<(resource: Resource) => Identity | undefined> {
  const { project, resources, names } = census;
  const [stacks, clusters] = [await stacksByMember(census), clustersIn(resources)];
  const ofModels = new Map<Resource, Identity>();
  for (const { model, life: state } of models) {
    const identity: Identity = { type: 'model', id: model.uuid, name: names.get(model.uuid) ?? null, state };
    for (const resource of [...model.marked, ...model.stamped]) ofModels.set(resource, identity);
  }
  const clusterApis = clusterApisIn(resources, project.observer.inventory);
  const byPart = new Map<string, Identity>();
  const everyone: Owner = {
    ...project.owner,
    kinds: KIND_NAMES,
    disowns: () => undefined,
    judge: (all) => ({
      refusals: [],
      findings: all.flatMap((resource) => {
        const { id, projectId } = resource;
        const identity =
          stacks.get(`${projectId} ${id}`) ??
          ofModels.get(resource) ??
          clustersOn(resource).map((one) => clusters.get(`${projectId} ${one}`))[0] ??
          clusterApis.get(resource);
        const part = `${identity?.type} ${identity?.id}`;
        if (identity) byPart.set(part, identity);
        return identity ? [{ resource, part, verdict: 'marked' as const, reason: '' }] : [];
      }),
    }),
  };
  const { view } = project.plan;
  const choices = { ...view.choices, storage: 'destroy' as const, destroyFloatingIps: true };
  const { claims } = takeClaims({
    ...view,
    choices,
    owner: everyone,
    projectId: project.cloud.projectId,
    earlier: new Map(),
  });
  return (resource) => {
    const claim = claims.get(keyOf(resource));
    return claim?.action === 'delete' ? byPart.get(claim.part) : undefined;
  };
}

export async function ownersIn(planning: Planning, census: Census, models: Assessment[]): Promise<Owners> {
  const { cloud } = census.project;
  const identityOf = await attribute(census, models);
  const deleted = new Set(census.projects.flatMap(({ id, state }) => (state === 'enabled' ? [] : id)));

  function holdingsOf(resources: Resource[], words: string[] | undefined): Holdings {
    const { projectId } = resources[0]!;
    const oldest = resources.reduce((least, { createdAt = Infinity }) => Math.min(least, createdAt), Infinity);
    const now = cloud.session.openedAt;
    // Nobody can log in to a project that is disabled or deleted.
    const command =
      words && !deleted.has(projectId)
        ? [...words, ...planning.placeFlags(cloud, cloud.isAway ? projectId : undefined)]
        : ['empty-project', projectId, '--dry-run', ...planning.placeFlags(cloud)];
    return {
      projectId,
      createdAt: oldest < Infinity ? new Date(oldest).toISOString() : null,
      ageSeconds: oldest < Infinity && now !== undefined ? Math.max(0, Math.round((now - oldest) / 1000)) : null,
      holds: countByKind(resources),
      command: shellCommand(['unmoor', ...command]),
    };
  }

  const found: Owners = { owners: [], unexplained: [] };
  const shown = census.resources.filter((one) => !isNeutronsOwn(one) && !/^[0-]+$/.test(one.projectId));
  for (const inProject of groupBy(shown, ({ projectId }) => projectId).values()) {
    for (const [identity, resources] of groupBy(inProject, identityOf)) {
      if (identity) found.owners.push({ ...identity, ...holdingsOf(resources, commandFor(identity)) });
      else found.unexplained.push(holdingsOf(resources, undefined));
    }
  }
  return found;
}
