import { perCloud } from '../core/cloud.js';
import { fieldsOf, mayTouch, noContent, ok, type Call, type Routes } from '../core/service.js';
import { keystoneError, projects, type Project } from './accounts.js';

const settings = perCloud(() => new Map<string, { enabled?: boolean; tags?: string[] }>());

const forbidden = () => keystoneError(403, 'You are not authorized to perform the requested action.');
const view = ({ cloud }: Call, project: Project) => ({
  ...project,
  ...{ domain_id: 'default', enabled: true, tags: [] },
  ...settings(cloud).get(project.id),
});

function find({ cloud, caller }: Call, id: string, toWrite = false): Project {
  if (toWrite ? !caller.admin : !mayTouch(caller, id)) throw forbidden();
  const project = projects(cloud).get(id);
  if (!project) throw keystoneError(404, `Could not find project: ${id}.`);
  return project;
}

export const projectRoutes: Routes = {
  'GET /projects': (call) => {
    if (!call.caller.admin) throw forbidden();
    const all = [...projects(call.cloud).walk('newer')].filter(({ name }) => name === (call.query.get('name') ?? name));
    return ok({ projects: all.map((one) => view(call, one)) });
  },
  'GET /projects/:id': (call, id) => ok({ project: view(call, find(call, id)) }),
  'PATCH /projects/:id': (call, id) => {
    const project = find(call, id, true);
    settings(call.cloud).set(id, { ...settings(call.cloud).get(id), ...fieldsOf(call, 'project', keystoneError) });
    return ok({ project: view(call, project) });
  },
  // The other services never hear of it.
  'DELETE /projects/:id': (call, id) => {
    projects(call.cloud).remove(find(call, id, true));
    return noContent;
  },
};
