import { BlockList, isIPv6 } from 'node:net';
import { byId, step, unlessGone } from '../answers.js';
import type { Inventory } from '../inventory.js';
import type { Hold, Kind, Link, View } from '../kind.js';
import { basicsOf, deletion, inCollection, listNeutron, unchangedSince } from './neutron.js';
import { PORT_USERS, usersOfSubnets } from './port-users.js';
import { interfacesByRouter, routesByRouter } from '../relations.js';
import { vpnHoldsOn } from './vpn.js';
import { describe, type Resource, type ResourceOf } from '../resources.js';

declare module '../resources.js' {
  interface Shapes {
    router: object;
    /** A port that joins a router to a subnet. */
    'router-interface': { routerId: string; subnetIds: readonly string[] };
    route: { routerId: string; destination: string; nexthop: string };
  }
}

type RouterInterface = ResourceOf<'router-interface'>;
type Route = ResourceOf<'route'>;

export function contains(cidr: string | undefined, address: string): boolean {
  if (!cidr) return false;
  const [first = '', prefix] = cidr.split('/');
  const family = isIPv6(first) ? 'ipv6' : 'ipv4';
  const range = new BlockList();
  range.addSubnet(first, Number(prefix), family);
  return range.check(address, family);
}

export const leadsThrough = (route: Route, { subnetIds }: RouterInterface, inventory: Inventory): boolean =>
  subnetIds.some((id) => {
    const subnet = inventory.get('subnet', id);
    return subnet && contains(subnet.cidr, route.nexthop);
  });

const routesThrough = (item: RouterInterface, inventory: Inventory): Route[] =>
  inventory.where(routesByRouter, item.routerId).filter((route) => leadsThrough(route, item, inventory));

/** Neutron would let us cut off whatever is still on the subnet. What a stack deletes later needs no way out. */
const dependantsOf = ({ subnetIds }: RouterInterface, view: View): Hold[] =>
  usersOfSubnets(subnetIds, view.inventory)
    .filter(({ by }) => !view.isDelegated(by))
    .map((hold) => ({ ...hold, how: 'the router connection of' }));

const interfaceRemoval = ({ routerId, id }: RouterInterface): string[] => ['router', 'remove', 'port', routerId, id];

function routeRemoval({ routerId, destination, nexthop }: Route): string[] {
  return ['router', 'remove', 'route', '--route', `destination=${destination},gateway=${nexthop}`, routerId];
}

export const router: Kind<'router'> = {
  ...inCollection('routers'),
  milestone: 'deleting-networks',

  async list(cloud) {
    const items = await listNeutron(cloud, 'routers', (item): Resource[] => {
      const basics = basicsOf(item);
      const inRouter = { ...basics, description: '', tags: [], routerId: item.id };
      const routes = (item.routes ?? []).map(({ destination, nexthop }): Route => {
        const [id, name] = [`${item.id}:${destination}:${nexthop}`, `${destination} via ${nexthop}`];
        return { ...inRouter, kind: 'route', id, name, destination, nexthop };
      });
      const qosPolicyId = item.external_gateway_info?.qos_policy_id ?? basics.qosPolicyId;
      return [{ kind: 'router', ...basics, qosPolicyId }, ...routes];
    });
    return items.flat();
  },

  // Its gateway goes with it. Neutron would remove that before it looked at `If-Match`, so none is sent.
  checksRevision: false,
  remove: ({ id }) => [deletion('routers', { id })],
};

export const routerInterface: Kind<'router-interface'> = {
  ...inCollection('ports'),
  milestone: 'deleting-networks',
  list: 'port',
  checksRevision: false,
  reads: ['port', 'subnet', 'route', 'vpn-service', 'vpn-connection', 'vpn-endpoint-group', ...PORT_USERS],
  canDoWithout: () => PORT_USERS,

  heldBy: (item, view) => [
    ...dependantsOf(item, view),
    ...vpnHoldsOn(item.routerId, item.subnetIds, view.inventory),
    ...routesThrough(item, view.inventory).map((by) => ({ by, how: 'used by', freeWith: routeRemoval(by) })),
  ],

  holds: [
    {
      kind: 'subnet',
      ids: ({ subnetIds }) => subnetIds,
      how: 'routed by',
      freeWith: (item, subnetId) =>
        item.subnetIds.length > 1 ? ['router', 'remove', 'subnet', item.routerId, subnetId] : interfaceRemoval(item),
    },
    { kind: 'router', ids: ({ routerId }) => [routerId], how: 'has', freeWith: interfaceRemoval },
  ],

  neededBy: ({ subnetIds }, { inventory }) =>
    subnetIds.length > 1 ? subnetIds.flatMap((id) => inventory.get('subnet', id) ?? []) : [],

  links: (item, { inventory }) =>
    routesThrough(item, inventory).map((to): Link => ({
      to,
      action: 'delete',
      reason: `its next hop is behind ${describe(item)}`,
    })),

  remove({ id, routerId }) {
    const request = { params: { path: { id: routerId } }, body: { port_id: id } };
    return [step('remove it', (cloud) => cloud.network.PUT('/v2.0/routers/{id}/remove_router_interface', request))];
  },
};

export const route: Kind<'route'> = {
  service: 'network',
  milestone: 'deleting-networks',
  list: 'router',
  reads: ['port', 'subnet', 'router-interface', ...PORT_USERS],
  canDoWithout: () => PORT_USERS,

  async exists(cloud, { routerId: id, destination, nexthop }) {
    const answer = await unlessGone(cloud.network.GET('/v2.0/routers/{id}', byId(id)));
    return !!answer?.data!.router.routes?.some((one) => one.destination === destination && one.nexthop === nexthop);
  },

  heldBy: (item, view) =>
    view.inventory
      .where(interfacesByRouter, item.routerId)
      .filter((one) => leadsThrough(item, one, view.inventory))
      .flatMap((one) => dependantsOf(one, view)),

  remove: ({ routerId: id, destination, nexthop }) => [
    {
      does: 'remove it',
      async send(cloud) {
        if ((await cloud.networkExtensions()).has('extraroute-atomic')) {
          const body = { router: { routes: [{ destination, nexthop }] } };
          return unlessGone(cloud.network.PUT('/v2.0/routers/{id}/remove_extraroutes', { ...byId(id), body }));
        }
        // The whole table is rewritten, so it is read afresh and must not have changed meanwhile.
        const now = (await cloud.network.GET('/v2.0/routers/{id}', byId(id))).data!.router;
        const routes = (now.routes ?? []).filter((one) => one.destination !== destination || one.nexthop !== nexthop);
        const params = { path: { id }, header: unchangedSince(now.revision_number) };
        return cloud.network.PUT('/v2.0/routers/{id}', { params, body: { router: { routes } } });
      },
    },
  ],
};
