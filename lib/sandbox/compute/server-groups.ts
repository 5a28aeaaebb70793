import { randomUUID } from 'node:crypto';
import { defineTable } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { offsetPage } from '../core/paging.js';
import { fieldsOf, mayTouch, noContent, ok, type Call, type Routes } from '../core/service.js';
import { servers } from './store.js';

interface ServerGroup {
  id: string;
  name: string;
  project_id: string;
  members: string[];
}

const serverGroups = defineTable<ServerGroup>({ project: (row) => row.project_id });

export function findServerGroup({ cloud, caller }: Call, id: string): ServerGroup {
  const group = serverGroups(cloud).get(id);
  if (!group || !mayTouch(caller, group.project_id)) throw fault(404, `Instance group ${id} could not be found.`);
  return group;
}

const show = ({ cloud }: Call, group: ServerGroup) => ({
  ...group,
  members: group.members.filter((id) => !servers(cloud).get(id)?.gone),
});

export const serverGroupRoutes: Routes = {
  'GET /os-server-groups': (call) => {
    const table = serverGroups(call.cloud);
    const isAll = call.caller.admin && call.query.has('all_projects');
    const page = offsetPage(call, isAll ? [...table.walk('newer')] : table.where('project', call.caller.projectId));
    return ok({ server_groups: page.map((group) => show(call, group)) });
  },
  'GET /os-server-groups/:id': (call, id) => ok({ server_group: show(call, findServerGroup(call, id)) }),
  'POST /os-server-groups': (call) => {
    const { name = '' } = fieldsOf<ServerGroup>(call, 'server_group', fault);
    const group = { id: randomUUID(), name, project_id: call.caller.projectId, members: [] };
    return ok({ server_group: serverGroups(call.cloud).add(group) });
  },
  // Members do not hold it.
  'DELETE /os-server-groups/:id': (call, id) => {
    serverGroups(call.cloud).remove(findServerGroup(call, id));
    return noContent;
  },
};
