// Keystone's projects.
import { UserError } from '../errors.js';
import { byId, unlessGone } from '../kinds/answers.js';
import { orUserError } from '../openstack/cloud-error.js';
import { EVERY_PROJECT, type Cloud } from '../openstack/cloud.js';
import { shellCommand } from '../text.js';

export interface Project {
  id: string;
  name: string;
  state: 'enabled' | 'disabled' | 'deleted';
  /** It has the Keystone tag `unmoor-keep`. */
  isKept: boolean;
}

const looksLikeId = (text: string): boolean => /^(?!0+$)[0-9a-f]{32}$/.test(text);

const toProject = ({
  id,
  name,
  enabled,
  tags,
}: {
  id: string;
  name: string;
  enabled?: boolean;
  tags: string[];
}): Project => ({
  id,
  name,
  state: enabled === false ? 'disabled' : 'enabled',
  isKept: tags.some((tag) => /^unmoor-keep(=|$)/.test(tag)),
});

const asking = <T>(request: Promise<T>): Promise<T> =>
  orUserError('Cannot ask Keystone about the project, so nothing was changed', request);

export async function projectById(cloud: Cloud, id: string): Promise<Project> {
  const show = (one: string) => cloud.identity.GET('/projects/{id}', byId(one));
  const answer = await asking(id === cloud.home.id ? show(id) : unlessGone(show(id)));
  if (answer) return toProject(answer.data!.project);
  // A gateway that hides this API answers 404 too.
  await asking(show(cloud.home.id));
  return { id, name: id, state: 'deleted', isKept: false };
}

/** The project that the user has named. Only an administrator may name one that is not the login's. */
export async function findProject(cloud: Cloud, nameOrId: string): Promise<Project> {
  const { home, session } = cloud;
  if (nameOrId === home.id || (nameOrId === home.name && !session.isAdmin)) return projectById(cloud, home.id);
  if (!session.isAdmin) {
    const flag = shellCommand([looksLikeId(nameOrId) ? '--os-project-id' : '--os-project-name', nameOrId]);
    throw new UserError(
      `The login is for project ${home.name} (${home.id}), and has no admin role. If you are a member of "${nameOrId}", add: ${flag}`,
    );
  }
  const { data } = await asking(cloud.identity.GET('/projects', { params: { query: { name: nameOrId } } }));
  const named = data!.projects.filter(({ name }) => name === nameOrId);
  const byItsId = /^[\w-]+$/.test(nameOrId) ? await projectById(cloud, nameOrId) : undefined;
  const found = [...(byItsId && byItsId.state !== 'deleted' ? [byItsId] : []), ...named.map(toProject)];
  if (found.length > 1)
    throw new UserError(`"${nameOrId}" could be project ${found.map(({ id }) => id).join(' or ')}. Give the id.`);
  if (found[0]) return found[0];
  if (byItsId && looksLikeId(nameOrId)) return byItsId;
  throw new UserError(`Keystone has no project "${nameOrId}". For one that has been deleted, give its id.`);
}

/** The same login, at work on every project. */
export function everyProject(cloud: Cloud): Cloud {
  if (!cloud.session.isAdmin) throw new UserError('--all-projects needs a login with the admin role.');
  return cloud.at(EVERY_PROJECT);
}

/** What Keystone says of each of these. Its list may be cut short, so one that it leaves out is asked for by id. */
export async function projectsWithIds(cloud: Cloud, ids: Iterable<string>): Promise<Project[]> {
  const { data } = await asking(cloud.identity.GET('/projects'));
  const listed = new Map(data!.projects.map((one) => [one.id, toProject(one)]));
  // Designate files its own zones under an id of zeros.
  const real = [...ids].filter((id) => !/^[0-]+$/.test(id));
  return Promise.all(real.map(async (id) => listed.get(id) ?? projectById(cloud, id)));
}
