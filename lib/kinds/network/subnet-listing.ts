import { chunks } from '../../maps.js';
import type { components } from '../../openstack/api/network.generated.js';
import type { Cloud } from '../../openstack/cloud.js';
import type { ListContext } from '../kind.js';
import { commonOf, type ResourceOf } from '../resources.js';
import { basicsOf, IDS_A_REQUEST, listNeutron, NETWORK_FIELDS } from './neutron.js';

type Subnet = ResourceOf<'subnet'>;

const toSubnet = (item: components['schemas']['Subnet']): Subnet => ({
  kind: 'subnet',
  ...basicsOf(item),
  networkId: item.network_id,
  cidr: item.cidr,
  poolId: item.subnetpool_id ?? undefined,
});

/** A network names all its subnets, even those that the login may not read. These have nothing but their ids. */
async function namedByNetworks(cloud: Cloud, filter?: { id: string[] }): Promise<Subnet[]> {
  const named = ({ id: networkId, subnets }: components['schemas']['Network']): Subnet[] =>
    subnets.map((id) => ({ kind: 'subnet', ...commonOf({ id }, ''), networkId, poolId: undefined }));
  return (await listNeutron(cloud, 'networks', named, { filter, fields: NETWORK_FIELDS })).flat();
}

function without(subnets: Subnet[], known: Subnet[]): Subnet[] {
  const ids = new Set(known.map(({ id }) => id));
  return subnets.filter(({ id }) => !ids.has(id));
}

/** The project's subnets and, where networks may go, other projects' on its networks. An administrator can make those. */
export async function listSubnets(cloud: Cloud, { scope }: ListContext): Promise<Subnet[]> {
  const list = (filter?: { id: string[] }) => listNeutron(cloud, 'subnets', toSubnet, { filter });
  if (!scope.has('network') || cloud.isEverywhere) return list();

  async function guests(named: Subnet[]): Promise<Subnet[]> {
    const shown = await list({ id: named.map(({ id }) => id) });
    const rest = without(named, shown);
    if (rest.length === 0) return shown;
    // Each of the rest is hidden, or has just been deleted.
    const stillNamed = await namedByNetworks(cloud, { id: [...new Set(rest.map(({ networkId }) => networkId))] });
    const hidden = new Set(stillNamed.map(({ id }) => id));
    return [...shown, ...rest.filter(({ id }) => hidden.has(id))];
  }

  const [own, named] = await Promise.all([list(), namedByNetworks(cloud)]);
  return [...own, ...(await Promise.all(chunks(without(named, own), IDS_A_REQUEST).map(guests))).flat()];
}
