import { compute } from '../compute/service.js';
import { findRoute } from '../core/router.js';
import { Refusal, type Call, type Service } from '../core/service.js';
import { loadBalancer } from '../load-balancer/service.js';
import { network } from '../network/service.js';
import { volume } from '../volume/service.js';
import type { Member, Stack } from './store.js';

/** About as long as Heat retries a conflict. */
const RETRY_SECONDS = 75;

/** The types that it deletes, in an order that stands in for a template's dependencies. */
const COLLECTIONS: Record<string, [Service, string]> = {
  'OS::Nova::Server': [compute, '/servers'],
  'OS::Cinder::Volume': [volume, '/volumes'],
  'OS::Neutron::FloatingIP': [network, '/v2.0/floatingips'],
  'OS::Octavia::LoadBalancer': [loadBalancer, '/v2/lbaas/loadbalancers'],
  'OS::Neutron::Trunk': [network, '/v2.0/trunks'],
  'OS::Neutron::RouterInterface': [network, '/v2.0/routers'],
  'OS::Neutron::Port': [network, '/v2.0/ports'],
  'OS::Neutron::SecurityGroup': [network, '/v2.0/security-groups'],
  'OS::Neutron::Router': [network, '/v2.0/routers'],
  'OS::Neutron::Subnet': [network, '/v2.0/subnets'],
  'OS::Neutron::Net': [network, '/v2.0/networks'],
  'OS::Neutron::SubnetPool': [network, '/v2.0/subnetpools'],
};

const unfinished = ({ members }: Stack): Member[] =>
  members
    .filter(({ status, retained }) => status !== 'DELETE_COMPLETE' && !retained)
    .flatMap((member) => (member.nested ? unfinished(member.nested) : [member]));

/** Asks for a member's deletion. Returns why it is still there, or nothing once it answers 404. */
function remove(call: Call, { type, physicalId }: Member): string | undefined {
  const [service, path] = COLLECTIONS[type]!;
  // An interface's id is `ROUTER:subnet_id=ID` or `ROUTER:port_id=ID`.
  const [id, key, value] = physicalId.split(/[:=]/);
  const route = key
    ? findRoute(service.routes, 'PUT', `${path}/${id}/remove_router_interface`)
    : findRoute(service.routes, 'DELETE', `${path}/${id}`);
  try {
    route!({ ...call, body: key && { [key]: value } });
    return 'Timed out';
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.reply.status === 404 ? undefined : JSON.stringify(error.reply.body);
  }
}

function complete(stack: Stack): void {
  stack.status = 'DELETE_COMPLETE';
  for (const member of stack.members) {
    member.status = 'DELETE_COMPLETE';
    if (member.nested && !member.retained) complete(member.nested);
  }
}

function advance(call: Call, stack: Stack, seconds: number): void {
  for (const type of Object.keys(COLLECTIONS)) {
    let failure: string | undefined;
    for (const member of unfinished(stack).filter((one) => one.type === type)) {
      const why = remove(call, member) && remove(call, member);
      member.status = !why ? 'DELETE_COMPLETE' : seconds < RETRY_SECONDS ? 'DELETE_IN_PROGRESS' : 'DELETE_FAILED';
      if (why) failure = `Resource DELETE failed: Conflict: resources.${member.name}: ${why}`;
    }
    if (!failure) continue;
    // Heat deletes ports beside an interface, not after it, and a port's address can be what holds the interface.
    if (type === 'OS::Neutron::RouterInterface') {
      for (const port of unfinished(stack).filter((one) => one.type === 'OS::Neutron::Port')) remove(call, port);
    }
    if (seconds < RETRY_SECONDS) call.cloud.timeline.after(1, () => advance(call, stack, seconds + 1));
    else Object.assign(stack, { status: 'DELETE_FAILED', reason: failure });
    return;
  }
  complete(stack);
}

export function deleteStack(call: Call, stack: Stack): void {
  if (stack.status === 'DELETE_IN_PROGRESS') return;
  Object.assign(stack, { status: 'DELETE_IN_PROGRESS', reason: 'Stack DELETE started' });
  call.cloud.timeline.after(1, () => advance(call, stack, 0));
}
