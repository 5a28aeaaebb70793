import { randomUUID } from 'node:crypto';
import { defineTable, type Cloud } from '../core/cloud.js';
import { pageLimit, takePage } from '../core/paging.js';
import { fieldsOf, mayTouch, noContent, ok, Refusal, withDefaults } from '../core/service.js';
import type { Call, Reply, Service } from '../core/service.js';
import { find } from '../network/collection.js';
import { subnetKind } from '../network/networks.js';
import { portKind } from '../network/ports.js';
import { addAmphora, removeAmphora } from './amphora.js';
import { addOvnBalancer, removeOvnBalancer, removeOvnMember, type OvnRequest } from './ovn.js';

const CHOSEN = { name: '', description: '', provider: 'amphora', tags: [] as string[] };

type LoadBalancer = typeof CHOSEN &
  Record<'id' | 'project_id' | 'created_at' | 'provisioning_status' | 'vip_port_id' | 'vip_subnet_id', string> & {
    pools: Pool[];
  };

type Pool = { id: string; members: object[] };

const CREATE_SECONDS = 10;
const UPDATE_SECONDS = 1;

type Listener = { id: string; loadbalancers: { id: string }[] };

const listeners = defineTable<Listener>();
export const balancers = defineTable<LoadBalancer>();

const refuse = (status: number, faultstring: string) =>
  new Refusal({ status, body: { faultcode: 'Client', faultstring, debuginfo: null } });

function findBalancer({ cloud, caller }: Call, id = ''): LoadBalancer {
  const balancer = balancers(cloud).get(id);
  if (!balancer) throw refuse(404, `Load Balancer ${id} not found.`);
  if (!mayTouch(caller, balancer.project_id)) throw refuse(403, 'Policy does not allow this request to be performed.');
  return balancer;
}

/** Begins a change, which no other may overlap. */
function begin(cloud: Cloud, balancer: LoadBalancer, status: string, seconds: number, finish?: () => void): void {
  if (balancer.provisioning_status.startsWith('PENDING_')) {
    throw refuse(409, `Invalid state ${balancer.provisioning_status} of loadbalancer resource ${balancer.id}`);
  }
  balancer.provisioning_status = status;
  cloud.timeline.after(seconds, finish ?? (() => (balancer.provisioning_status = 'ACTIVE')));
}

const poolsIn = ({ cloud }: Call, { listeners = [] }: OvnRequest): Pool[] =>
  listeners.map(({ default_pool: pool }) => ({
    id: randomUUID(),
    members: (pool?.members ?? []).map((member) => ({ ...member, id: randomUUID(), created_at: cloud.timestamp })),
  }));

function listMembers(call: Call, poolId: string | undefined): Reply {
  for (const { id, pools } of balancers(call.cloud).walk('newer')) {
    const pool = pools.find((one) => one.id === poolId);
    if (pool && findBalancer(call, id))
      return ok({ members: pool.members.map((one) => ({ subnet_id: null, ...one })) });
  }
  throw refuse(404, `Pool ${poolId} not found.`);
}

function create(call: Call): Reply {
  const { cloud, caller } = call;
  const fields = fieldsOf<LoadBalancer & OvnRequest>(call, 'loadbalancer', refuse);
  const lent = fields.vip_port_id ? find(call, portKind, fields.vip_port_id) : undefined;
  const subnet = find(call, subnetKind, fields.vip_subnet_id ?? lent?.fixed_ips[0]?.subnet_id);
  const isOvn = fields.provider === 'ovn';
  if (isOvn && lent) throw refuse(500, `Provider 'ovn' reports error: IP address already allocated in subnet`);
  const id = randomUUID();
  const balancer = balancers(cloud).add({
    id,
    project_id: caller.projectId,
    ...withDefaults(CHOSEN, fields),
    created_at: cloud.timestamp.replace('Z', ''),
    provisioning_status: '',
    vip_subnet_id: subnet.id,
    pools: poolsIn(call, fields),
    ...(isOvn ? addOvnBalancer(call, id, fields) : addAmphora(call, id, subnet, lent)),
  });
  begin(cloud, balancer, 'PENDING_CREATE', CREATE_SECONDS);
  return { status: 201, body: { loadbalancer: balancer } };
}

/** Starts a deletion. Its provider's ports go at its end. */
function removeBalancer(cloud: Cloud, balancer: LoadBalancer): void {
  begin(cloud, balancer, 'PENDING_DELETE', cloud.deleteSeconds(), () => {
    if (balancer.provider === 'ovn') removeOvnBalancer(cloud, balancer.id);
    else removeAmphora(cloud, balancer.id, balancer.vip_port_id);
    balancers(cloud).remove(balancer);
  });
}

function list(call: Call): Reply {
  const { cloud, caller, query, url } = call;
  const project = cloud.options.ignoreFilters ? null : query.get('project_id');
  const marker = query.has('marker') ? balancers(cloud).get(query.get('marker')) : undefined;
  if (query.has('marker') && !marker) throw refuse(400, `Supplied pagination marker is not valid.`);
  const limit = pageLimit(call, 1000);
  const wanted = ({ project_id }: LoadBalancer) =>
    mayTouch(caller, project_id) && (project ?? project_id) === project_id;
  const page = takePage(balancers(cloud).walk('newer', marker), limit, wanted);
  // The next link drops the filters, as Octavia's does.
  const href = `${url.origin}${url.pathname}?limit=${limit}&marker=${page.at(-1)?.id}`;
  return ok({ loadbalancers: page, loadbalancers_links: page.length >= limit ? [{ rel: 'next', href }] : [] });
}

export const loadBalancer: Service = {
  name: 'load-balancer',
  type: 'load-balancer',
  product: 'octavia',
  base: '',
  refuse,
  open: { 'GET /': () => ok({ versions: ['v2.0', 'v2.5'].map((id) => ({ id, status: 'SUPPORTED' })) }) },
  routes: {
    'GET /v2/lbaas/loadbalancers': list,
    'GET /v2/lbaas/loadbalancers/:id': (call, id) => ok({ loadbalancer: findBalancer(call, id) }),
    'POST /v2/lbaas/loadbalancers': create,
    'PUT /v2/lbaas/loadbalancers/:id': (call, id) => {
      const balancer = findBalancer(call, id);
      begin(call.cloud, balancer, 'PENDING_UPDATE', UPDATE_SECONDS);
      return ok({ loadbalancer: Object.assign(balancer, fieldsOf(call, 'loadbalancer', refuse)) });
    },
    'DELETE /v2/lbaas/loadbalancers/:id': (call, id) => {
      removeBalancer(call.cloud, findBalancer(call, id));
      return noContent;
    },
    'GET /v2/lbaas/pools': () => ok({ pools: [] }),
    'GET /v2/lbaas/pools/:id/members': listMembers,
    'GET /v2/lbaas/listeners': ({ cloud, caller }) => {
      const isShown = ({ loadbalancers: [one] }: Listener) =>
        mayTouch(caller, balancers(cloud).get(one?.id)?.project_id ?? '') && balancers(cloud).get(one?.id);
      return ok({ listeners: [...listeners(cloud).walk('newer')].filter(isShown) });
    },
    'POST /v2/lbaas/listeners': (call) => {
      const fields = fieldsOf<{ loadbalancer_id: string }>(call, 'listener', refuse);
      const { id } = findBalancer(call, fields.loadbalancer_id);
      return {
        status: 201,
        body: { listener: listeners(call.cloud).add({ ...fields, id: randomUUID(), loadbalancers: [{ id }] }) },
      };
    },
    'DELETE /v2/lbaas/pools/:pool/members/:id': ({ cloud }, pool = '', id = '') => {
      if (!removeOvnMember(cloud, pool, id)) throw refuse(404, `Member ${id} not found.`);
      return noContent;
    },
  },
};
