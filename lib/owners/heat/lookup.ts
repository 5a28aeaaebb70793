import type { Inventory } from '../../kinds/inventory.js';
import { idInReference } from '../../kinds/key-manager/references.js';
import { leadsThrough } from '../../kinds/network/router.js';
import { copyKey } from '../../kinds/orchestration/heat.js';
import { interfacesByRouter, serversByVolume } from '../../kinds/relations.js';
import type { Port, Resource, ResourceOf, Volume } from '../../kinds/resources.js';
import { append } from '../../maps.js';
import { isOpaque, isServer, mayBe, nameOf, type Member, type StackContents } from './members.js';

/** How far Heat's clock may differ from another service's. */
const CLOCK_SKEW_MS = 60_000;
/** A rebuild or a resize moves Nova's launch time. */
const LONGEST_BOOT_MS = 3_600_000;

/** Whose a resource is, and whether Heat lists it. */
export interface Match {
  member: Member;
  /** Heat or Nova made it for that member, and Heat does not list it. */
  madeFor?: 'port' | 'disk' | 'router' | 'interface' | 'route';
  /** Only its name says so. */
  isGuess?: boolean;
}

export const predatesStack = ({ createdAt = Infinity }: Resource, stack: StackContents): boolean =>
  createdAt + CLOCK_SKEW_MS < (stack.createdAt ?? 0);

/** Finds the member that a resource is, or was made for. */
export function memberLookup(contents: StackContents): (resource: Resource, inventory: Inventory) => Match | undefined {
  const byId = new Map<string, Member[]>();
  const serversByName = new Map<string, Member>();
  // Heat deletes what one member owns, even if another has it as external.
  const certainty = ({ policy }: Member): number => ['retain', 'unknown', 'snapshot', 'delete'].indexOf(policy);
  for (const member of contents.members.toSorted((one, other) => certainty(other) - certainty(one))) {
    // Heat knows Barbican's resources by their URLs.
    const id = member.type.includes('::Barbican::') ? idInReference(member.physicalId) : member.physicalId;
    if (id) append(byId, id, member);
    if ((isServer(member) || isOpaque(member)) && member.policy !== 'retain') serversByName.set(nameOf(member), member);
  }

  function listedAs(resource: Resource | undefined): Member | undefined {
    if (!resource) return undefined;
    // Heat's id for an interface is made up of the router's and another.
    const ends =
      resource.kind === 'router-interface'
        ? [`port_id=${resource.id}`, ...resource.subnetIds.flatMap((id) => [`subnet_id=${id}`, id])].map(
            (end) => `${resource.routerId}:${end}`,
          )
        : [];
    return [...ends, resource.id].flatMap((id) => byId.get(id) ?? []).find((member) => mayBe(member, resource.kind));
  }

  /** For a server that names a subnet, Heat first makes a port. It outlives a server that Nova refuses or deletes. */
  function ofPort(port: Port, inventory: Inventory): Match | undefined {
    const name = /^(.+)-port-\d+$/.exec(port.name)?.[1];
    if (name === undefined || predatesStack(port, contents)) return undefined;
    const server = inventory.get('server', port.deviceId);
    const member = server ? listedAs(server) : serversByName.get(name);
    return member && nameOf(member) === name ? { member, madeFor: 'port', isGuess: !server } : undefined;
  }

  /** A disk of the template's block device mapping is made or attached during the boot, when no user can do that. */
  function ofVolume({ id, createdAt, attachments }: Volume, inventory: Inventory): Match | undefined {
    const [server] = inventory.where(serversByVolume, id);
    const member = listedAs(server);
    if (!server?.createdAt || !member?.mayHaveDisks || id === server.rootVolumeId) return undefined;
    const bootEnd = Math.min(server.launchedAt ?? Infinity, server.createdAt + LONGEST_BOOT_MS);
    const times = [createdAt, ...attachments.map(({ attachedAt }) => attachedAt)];
    const cameAtBoot = times.some((time = 0) => time >= server.createdAt! && time <= bootEnd);
    const goes = server.volumes.some((one) => one.id === id && one.goesWithServer);
    return cameAtBoot && goes ? { member, madeFor: 'disk' } : undefined;
  }

  const vpcs = contents.members.filter(({ type }) => type === 'AWS::EC2::VPC');

  /** A VPC is a network and a router. Heat finds the router by the network's name. */
  function ofRouter({ name }: Resource, inventory: Inventory): Match | undefined {
    const member = vpcs.find(({ physicalId }) => inventory.get('network', physicalId)?.name === name);
    return member && { member, madeFor: 'router' };
  }

  /** Heat joins a VPC's subnet to that router, or to a route table. */
  function ofInterface(item: ResourceOf<'router-interface'>, inventory: Inventory): Match | undefined {
    const [router, subnet] = [inventory.get('router', item.routerId), inventory.get('subnet', item.subnetIds[0])];
    const member = listedAs(subnet);
    if (!router || member?.type !== 'AWS::EC2::Subnet') return undefined;
    const isHeats =
      router.name === inventory.get('network', subnet!.networkId)?.name ||
      listedAs(router)?.type === 'AWS::EC2::RouteTable';
    return isHeats ? { member, madeFor: 'interface' } : undefined;
  }

  /** Heat does not list the routes of a set. So a route in its way is left to it until it has deleted the set. */
  function ofRoute(route: ResourceOf<'route'>, inventory: Inventory): Match | undefined {
    const { routerId } = route;
    const finished = inventory.get('stack', contents.id)?.activity?.finished;
    const isPending = (one: Member): boolean =>
      one.type === 'OS::Neutron::ExtraRouteSet' &&
      one.policy !== 'retain' &&
      !finished?.has(copyKey(nameOf(one), routerId));
    const member = byId.get(routerId)?.find(isPending);
    const isInTheWay = (one: ResourceOf<'router-interface'>) => listedAs(one) && leadsThrough(route, one, inventory);
    return member && inventory.where(interfacesByRouter, routerId).some(isInTheWay)
      ? { member, madeFor: 'route' }
      : undefined;
  }

  return (resource, inventory) => {
    const member = listedAs(resource);
    if (member) return { member };
    if (resource.kind === 'router') return ofRouter(resource, inventory);
    if (resource.kind === 'router-interface') return ofInterface(resource, inventory);
    if (resource.kind === 'route') return ofRoute(resource, inventory);
    if (resource.kind === 'port') return ofPort(resource, inventory);
    return resource.kind === 'volume' ? ofVolume(resource, inventory) : undefined;
  };
}
