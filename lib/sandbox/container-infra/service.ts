import { defineTable } from '../core/cloud.js';
import { mayTouch, noContent, ok, Refusal, type Call, type Service } from '../core/service.js';
import { deleteStack } from '../orchestration/deletion.js';
import { stacks } from '../orchestration/store.js';

type Cluster = Record<'id' | 'uuid' | 'name' | 'project_id' | 'status' | 'stack_id', string> & {
  status_reason: string | null;
};

const clusters = defineTable<Cluster>();
/** How often Magnum looks at its stacks. */
const SYNC_SECONDS = 10;

const refuse = (status: number, detail: string) => new Refusal({ status, body: { errors: [{ status, detail }] } });

function find({ cloud, caller }: Call, uuid: string | undefined): Cluster {
  const cluster = clusters(cloud).get(uuid);
  if (!cluster || !mayTouch(caller, cluster.project_id)) throw refuse(404, `Cluster ${uuid} could not be found.`);
  return cluster;
}

/** A cluster that names no stack is a Cluster API driver's. Nothing here deletes that, so it stays in progress. */
function remove(call: Call, cluster: Cluster): void {
  const { cloud } = call;
  const stack = stacks(cloud).get(cluster.stack_id);
  Object.assign(cluster, { status: 'DELETE_IN_PROGRESS', status_reason: null });
  if (!stack) return;
  if (stack.status !== 'DELETE_COMPLETE') deleteStack(call, stack);
  function sync(): void {
    if (!clusters(cloud).get(cluster.id)) return;
    if (stack!.status === 'DELETE_COMPLETE') clusters(cloud).remove(cluster);
    else if (stack!.status === 'DELETE_FAILED')
      Object.assign(cluster, { status: stack!.status, status_reason: stack!.reason });
    else cloud.timeline.after(SYNC_SECONDS, sync);
  }
  cloud.timeline.after(SYNC_SECONDS, sync);
}

/** Magnum's records. It builds nothing: a new cluster names a stack that exists. */
export const containerInfra: Service = {
  name: 'container-infra',
  type: 'container-infra',
  product: 'magnum',
  base: '/v1',
  refuse,
  routes: {
    'POST /clusters': (call) => {
      const fields = { status: 'CREATE_COMPLETE', status_reason: null, ...(call.body as object) } as Cluster;
      const { uuid } = clusters(call.cloud).add({ ...fields, id: fields.uuid, project_id: call.caller.projectId });
      return { status: 202, body: { uuid } };
    },
    'GET /clusters/detail': ({ cloud, caller }) =>
      ok({ clusters: [...clusters(cloud).walk('newer')].filter((one) => mayTouch(caller, one.project_id)) }),
    'GET /clusters/:id': (call, id) => ok(find(call, id)),
    'GET /clusters/:id/nodegroups': (call, id) => ok({ nodegroups: [{ uuid: find(call, id).id }] }),
    'GET /clusters/:id/nodegroups/:group': (call, id) => ok({ stack_id: find(call, id).stack_id }),
    'DELETE /clusters/:id': (call, id) => (remove(call, find(call, id)), noContent),
  },
};
