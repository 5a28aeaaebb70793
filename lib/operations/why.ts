import type { Place, Report, ReportedResource } from '../engine/report.js';
import { placeOf, reportHolders, reportOn } from '../engine/reporting.js';
import { UserError } from '../errors.js';
import { MACHINE_KINDS, NETWORK_KINDS } from '../kinds/index.js';
import { describe } from '../kinds/resources.js';
import type { Owner } from '../owners/owner.js';
import { holdersOf } from '../plan/holders.js';
import type { Planning } from './planning.js';

export interface Explanation extends Pick<Report, 'version' | 'unchecked' | 'skipped'> {
  cloud: Place;
  resources: Pick<ReportedResource, 'kind' | 'id' | 'name' | 'heldBy' | 'holders' | 'freeWith'>[];
}

const nobody: Owner = {
  type: 'nobody',
  id: '',
  kinds: [...MACHINE_KINDS, ...NETWORK_KINDS, 'load-balancer'],
  stampFor: () => [],
  judge: () => ({ findings: [], refusals: [] }),
  disowns: () => undefined,
};

/** What holds a resource now, whoever made it. Every resource of that name is explained. It writes nothing. */
export async function explain(planning: Planning, idOrName: string): Promise<Explanation> {
  const site = await planning.site(await planning.userCloud(), nobody);
  const all = [...site.observer.inventory.everything()];
  const byId = all.filter(({ id }) => id === idOrName);
  const found = byId.length > 0 ? byId : all.filter(({ name }) => name !== '' && name === idOrName);
  const { unchecked, skipped } = reportOn(site, true);
  const cloud = placeOf(site);
  if (found.length === 0) {
    const blind = unchecked.map(({ service, reason }) => ` ${service} was not checked: ${reason}`).join('');
    const similar = idOrName.length < 4 ? undefined : all.find(({ id }) => id.startsWith(idOrName));
    const hint = similar ? ` Did you mean ${describe(similar)}?` : '';
    throw new UserError(
      `Project ${cloud.project.name}, region ${cloud.region}, has nothing with the id or name "${idOrName}".${hint}${blind}`,
    );
  }
  const resources = found.map((one) => ({
    kind: one.kind,
    id: one.id,
    name: one.name,
    ...reportHolders(holdersOf(one, site.plan)),
  }));
  return { version: 1, cloud, resources, unchecked, skipped };
}
