import { BlockList } from 'node:net';
import { fieldsOf, ok, type Call, type Routes } from '../core/service.js';
import { find, type Collection } from './collection.js';
import { forget, refuseIfNeeded } from './extras.js';
import { networkKind, subnetKind } from './networks.js';
import { addPort, portKind } from './ports.js';
import { floatingIps, httpError, neutronError, newRow, ports, revise, routers, subnets } from './store.js';
import { ROUTER, ROUTER_INTERFACE, type Port, type Router } from './store.js';

const GATEWAY = 'network:router_gateway';

const portsOf = ({ cloud }: Call, router: Router, owner: string) =>
  ports(cloud)
    .where('device_id', router.id)
    .filter(({ device_owner }) => device_owner === owner);

const subnetOf = (port: Port | undefined) => port?.fixed_ips[0]?.subnet_id;

function setGateway(call: Call, router: Router, gateway: Router['external_gateway_info']) {
  const { cloud } = call;
  const old = router.external_gateway_info?.network_id;
  if (old === gateway?.network_id) return router.external_gateway_info;
  if (floatingIps(cloud).first('router_id', router.id)) {
    const reason = `since a gateway to external network ${old} is required by one or more floating IPs.`;
    const message = `Gateway cannot be updated for router ${router.id}, ${reason}`;
    throw neutronError(409, 'RouterExternalGatewayInUseByFloatingIp', message);
  }
  const network = gateway?.network_id ? find(call, networkKind, gateway.network_id) : undefined;
  for (const port of portsOf(call, router, GATEWAY)) ports(cloud).remove(port);
  if (!network) return null;
  // The gateway port belongs to no project, so only an administrator sees it.
  addPort(cloud, '', network, { device_id: router.id, device_owner: GATEWAY });
  return { network_id: network.id };
}

export const routerKind: Collection<Router> = {
  key: 'router',
  table: routers,
  extension: 'router',
  notFound: (id) => ['RouterNotFound', `Router ${id} could not be found`],
  filters: ['name', 'status'],
  mutable: ['name', 'external_gateway_info', 'routes'],
  create(call, projectId, { external_gateway_info = null, ...fields }) {
    const router = newRow(call.cloud, projectId, ROUTER, fields);
    router.external_gateway_info = setGateway(call, router, external_gateway_info);
    return routers(call.cloud).add(router);
  },
  change: (call, router, fields) =>
    fields.external_gateway_info === undefined
      ? fields
      : { ...fields, external_gateway_info: setGateway(call, router, fields.external_gateway_info) },
  remove(call, router) {
    const attached = portsOf(call, router, ROUTER_INTERFACE).map(({ id }) => id);
    if (attached.length > 0) {
      throw neutronError(409, 'RouterInUse', `Router ${router.id} has ports still attached: ${attached.join(', ')}`);
    }
    refuseIfNeeded(call.cloud, router.id, 'RouterInUse');
    setGateway(call, router, null);
    routers(call.cloud).remove(router);
  },
};

const interfaceIn = ({ body }: Call) => (body ?? {}) as { subnet_id?: string; port_id?: string };

function interfaceReply({ cloud }: Call, router: Router, port: Port) {
  revise(cloud, routers, router);
  return ok({ id: router.id, port_id: port.id, network_id: port.network_id, subnet_id: subnetOf(port) });
}

function isBehind({ cloud }: Call, port: Port, address: string): boolean {
  const [first = '', prefix] = subnets(cloud).get(subnetOf(port))!.cidr.split('/');
  const range = new BlockList();
  range.addSubnet(first, Number(prefix));
  return range.check(address);
}

export const routerRoutes: Routes = {
  'PUT /v2.0/routers/:id/remove_extraroutes': (call, id) => {
    if (!call.cloud.has('extraroute-atomic')) throw httpError(404, 'The resource could not be found.');
    const router = find(call, routerKind, id);
    const { routes: unwanted = [] } = fieldsOf<Router>(call, 'router', httpError);
    const routes = router.routes.filter(
      ({ destination, nexthop }) => !unwanted.some((one) => one.destination === destination && one.nexthop === nexthop),
    );
    revise(call.cloud, routers, router, { routes });
    return ok({ router });
  },
  'PUT /v2.0/routers/:id/add_router_interface': (call, id) => {
    const router = find(call, routerKind, id);
    if (interfaceIn(call).port_id) {
      const given = find(call, portKind, interfaceIn(call).port_id);
      revise(call.cloud, ports, given, { device_id: id, device_owner: ROUTER_INTERFACE });
      return interfaceReply(call, router, given);
    }
    const subnet = find(call, subnetKind, interfaceIn(call).subnet_id);
    const port = addPort(call.cloud, router.project_id, find(call, networkKind, subnet.network_id), {
      device_id: id,
      device_owner: ROUTER_INTERFACE,
      fixed_ips: [{ subnet_id: subnet.id, ip_address: '' }],
    });
    return interfaceReply(call, router, port);
  },
  'PUT /v2.0/routers/:id/remove_router_interface': (call, id) => {
    const { cloud } = call;
    const router = find(call, routerKind, id);
    const { subnet_id, port_id } = interfaceIn(call);
    const port = portsOf(call, router, ROUTER_INTERFACE).find((one) =>
      port_id ? one.id === port_id : subnetOf(one) === subnet_id,
    );
    if (!port) {
      throw port_id
        ? neutronError(404, 'RouterInterfaceNotFound', `Router ${id} does not have an interface with id ${port_id}`)
        : neutronError(404, 'RouterInterfaceNotFoundForSubnet', `Router ${id} has no interface on subnet ${subnet_id}`);
    }
    const what = `Router interface for subnet ${subnetOf(port)} on router ${id}`;
    const inUse = (type: string, users: string) =>
      neutronError(409, type, `${what} cannot be deleted, as it is required by one or more ${users}.`);
    const addresses = floatingIps(cloud).where('router_id', id);
    if (addresses.some((address) => subnetOf(ports(cloud).get(address.port_id)) === subnetOf(port))) {
      throw inUse('RouterInterfaceInUseByFloatingIP', 'floating IPs');
    }
    if (router.routes.some(({ nexthop }) => isBehind(call, port, nexthop))) {
      throw inUse('RouterInterfaceInUseByRoute', 'routes');
    }
    forget(cloud, port.id);
    ports(cloud).remove(port);
    return interfaceReply(call, router, port);
  },
};
