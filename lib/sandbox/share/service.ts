import { defineTable, type Cloud } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { offsetPage } from '../core/paging.js';
import { accepted, fieldsOf, mayTouch, ok, type Call, type Routes, type Service } from '../core/service.js';
import { addPort } from '../network/ports.js';
import { networks, ports } from '../network/store.js';
import { newStored, type VolumeOrSnapshot } from '../volume/store.js';

type Row = Omit<VolumeOrSnapshot, 'projectId'> & {
  key: string;
  project_id: string;
  share_id?: string;
  share_network_id?: string | null;
  neutron_net_id?: string;
  neutron_subnet_id?: string;
  is_soft_deleted?: boolean;
};

const rows = defineTable<Row>({ key: (row) => row.key, uses: (row) => row.share_id ?? row.share_network_id ?? null });

function find({ cloud, caller }: Call, id = ''): Row {
  const found = rows(cloud).get(id);
  if (!found || !mayTouch(caller, found.project_id)) throw fault(404, `${id} could not be found.`);
  return found;
}

const view = ({ key, ...row }: Row) =>
  key === 'share_network'
    ? { ...row, share_network_subnets: [{ id: row.id, neutron_subnet_id: row.neutron_subnet_id ?? null }] }
    : row;

/** The first share on a share network gets it a share server, whose port is the project's. */
function startShareServer(cloud: Cloud, { id, project_id, neutron_net_id }: Row): void {
  const network = networks(cloud).get(neutron_net_id);
  if (network && !ports(cloud).first('device_id', id))
    addPort(cloud, project_id, network, { device_id: id, device_owner: 'manila:share' });
}

function routesOf(key: string, defaults: object, refusal: [number, string]): Routes {
  const path = `/${key.replace('_', '-')}s`;
  return {
    [`GET ${path}/detail`]: (call) => {
      const { cloud, caller, query } = call;
      const wanted = caller.admin && query.has('all_tenants') ? query.get('project_id') : caller.projectId;
      const isShown = (row: Row) =>
        row.project_id === (wanted ?? row.project_id) && !!row.is_soft_deleted === query.has('is_soft_deleted');
      return ok({ [`${key}s`]: offsetPage(call, rows(cloud).where('key', key).filter(isShown)).map(view) });
    },
    [`GET ${path}/:id`]: (call, id) => ok({ [key]: view(find(call, id)) }),
    [`POST ${path}`]: (call) => {
      const fields = fieldsOf<Row>(call, key, fault);
      const { projectId, ...made } = newStored(call, fields);
      if (fields.share_network_id) startShareServer(call.cloud, find(call, fields.share_network_id));
      return ok({ [key]: view(rows(call.cloud).add({ ...defaults, ...fields, ...made, key, project_id: projectId })) });
    },
    [`DELETE ${path}/:id`]: (call, id) => {
      const { cloud } = call;
      const row = find(call, id);
      if (rows(cloud).first('uses', id)) throw fault(...refusal);
      row.status = 'deleting';
      if (key === 'share_network') rows(cloud).remove(row);
      cloud.timeline.after(cloud.deleteSeconds() / 2, () => {
        rows(cloud).remove(row);
        for (const port of ports(cloud).where('device_id', id)) ports(cloud).remove(port);
      });
      return accepted;
    },
  };
}

export const share: Service = {
  name: 'share',
  type: 'sharev2',
  product: 'manila',
  base: '/v2/:project',
  refuse: fault,
  outer: { 'GET /v2/': () => ok({ versions: [{ id: 'v2.0', version: '2.73' }] }) },
  routes: {
    ...routesOf('share', { share_network_id: null, is_public: false }, [
      403,
      'Invalid share: Share still has dependent snapshots.',
    ]),
    ...routesOf('snapshot', {}, [403, '']),
    ...routesOf('share_network', {}, [409, 'Can not delete share network, it has shares.']),
    'POST /shares/:id/action': (call, id) => ((find(call, id).is_soft_deleted = true), accepted),
    'POST /shares/:id/metadata': (call, id) =>
      ok({ metadata: Object.assign(find(call, id).metadata, fieldsOf(call, 'metadata', fault)) }),
    'DELETE /shares/:id/metadata/:key': (call, id, key) => (delete find(call, id).metadata[key], { status: 200 }),
  },
};
