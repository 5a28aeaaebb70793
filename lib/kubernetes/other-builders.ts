// A provider's name can be given by mistake for another cluster's, which is then found only by its data and Services.
import type { ProjectRun } from '../engine/project-run.js';
import { describe, type Resource } from '../kinds/resources.js';
import { keptBecause } from '../kinds/stamps.js';
import { providerNameOf } from './marks.js';
import { linksOf } from './provider-links.js';

/** What the plan takes by this name alone, unless the user has named it to be kept. */
export const namedFor = (name: string, { plan }: ProjectRun): Resource[] =>
  [...plan.entries.values()]
    .map(({ resource }) => resource)
    .filter((resource) => providerNameOf(resource) === name && !keptBecause(resource, plan.view));

/** A server that is not the cluster's, or another cluster's subnet, that one of those serves. */
export function foreignUseOf(name: string, project: ProjectRun): { user: Resource; what: string } | undefined {
  const { view } = project.plan;
  const { inventory } = view;
  for (const resource of namedFor(name, project)) {
    const servers = linksOf(resource, inventory).flatMap((link) =>
      link.kind === 'server' ? link : link.kind === 'port' ? (inventory.get('server', link.deviceId) ?? []) : [],
    );
    const user = servers.find((server) => !view.actionOn(server));
    if (user) return { user, what: `${describe(resource)} is marked for "${name}", and serves ${describe(user)}` };
  }
  return undefined;
}
