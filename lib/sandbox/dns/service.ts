import { randomUUID } from 'node:crypto';
import { defineTable, perCloud } from '../core/cloud.js';
import { linkWith, pageLimit, takePage } from '../core/paging.js';
import { accepted, ok, Refusal, type Call, type Service } from '../core/service.js';
import { REGION } from '../identity/accounts.js';
import { floatingIps } from '../network/store.js';

type Zone = Record<'id' | 'name' | 'project_id' | 'status' | 'action' | 'created_at' | 'pool_id', string>;

const zones = defineTable<Zone>();
/** By floating IP. A name outlives its floating IP, and nothing can then reach it. */
const reverseNames = perCloud(() => new Map<string, string>());

const refuse = (code: number, message: string) => new Refusal({ status: code, body: { code, message } });

/** The project that a request is for, or nothing for all. */
function projectOf({ caller, headers }: Call): string | undefined {
  const [other, isAll] = [headers.get('X-Auth-Sudo-Project-ID'), headers.has('X-Auth-All-Projects')];
  if ((other || isAll) && !caller.admin) throw refuse(403, 'Forbidden');
  return isAll ? undefined : (other ?? caller.projectId);
}

const canSee = (call: Call, { project_id: id }: { project_id: string }) => id === (projectOf(call) ?? id);

function findZone(call: Call, id: string | null, status = 404): Zone {
  const zone = zones(call.cloud).get(id);
  if (!zone || !canSee(call, zone)) throw refuse(status, 'Could not find Zone');
  return zone;
}

const records = (call: Call) =>
  [...floatingIps(call.cloud).walk('newer')]
    .filter((address) => canSee(call, address))
    .map(({ id, floating_ip_address: address }) => ({
      id: `${REGION}:${id}`,
      address,
      ptrdname: reverseNames(call.cloud).get(`${REGION}:${id}`) ?? null,
      action: 'NONE',
    }));

function findRecord(call: Call, id: string) {
  const record = records(call).find((one) => one.id === id);
  if (!record) throw refuse(404, `No such FloatingIP ${id}`);
  return record;
}

export const dns: Service = {
  name: 'dns',
  type: 'dns',
  product: 'designate',
  base: '',
  refuse,
  routes: {
    'GET /v2/zones': (call) => {
      const limit = pageLimit(call, 20);
      const marker = call.query.has('marker') ? findZone(call, call.query.get('marker'), 400) : undefined;
      const page = takePage(zones(call.cloud).walk('newer', marker), limit, (zone) => canSee(call, zone));
      const next = page.length >= limit ? linkWith(call, 'next', { marker: page.at(-1)!.id }).href : undefined;
      return ok({ zones: page, links: { self: call.url.href, next } });
    },
    'GET /v2/zones/:id': (call, id) => ok(findZone(call, id)),
    'POST /v2/zones': ({ cloud, caller, body }) => {
      const made = {
        id: randomUUID(),
        project_id: caller.projectId,
        created_at: cloud.naiveTimestamp,
        pool_id: 'default',
      };
      return {
        status: 202,
        body: zones(cloud).add({ ...made, name: (body as Zone).name, status: 'ACTIVE', action: 'NONE' }),
      };
    },
    'DELETE /v2/zones/:id': (call, id) => {
      const zone = findZone(call, id);
      if ([...zones(call.cloud).walk('newer')].some(({ name }) => name.endsWith(`.${zone.name}`)))
        throw refuse(400, 'Please delete any subzones before deleting this zone');
      Object.assign(zone, { status: 'PENDING', action: 'DELETE' });
      call.cloud.timeline.after(call.cloud.deleteSeconds() / 10, () => zones(call.cloud).remove(zone));
      return accepted;
    },
    'GET /v2/reverse/floatingips': (call) => ok({ floatingips: records(call), links: { self: call.url.href } }),
    'GET /v2/reverse/floatingips/:id': (call, id) => ok(findRecord(call, id)),
    'PATCH /v2/reverse/floatingips/:id': (call, id) => {
      const { ptrdname } = call.body as { ptrdname: string | null };
      if (ptrdname) reverseNames(call.cloud).set(findRecord(call, id).id, ptrdname);
      else reverseNames(call.cloud).delete(findRecord(call, id).id);
      return accepted;
    },
  },
};
