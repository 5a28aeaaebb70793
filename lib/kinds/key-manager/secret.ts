import { CloudError } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import { allOffsets } from '../../openstack/paging.js';
import { byId, deleting, isFound, unlessGone } from '../answers.js';
import { index } from '../inventory.js';
import type { Hold, Kind, View } from '../kind.js';
import { commonOf, type Resource, type ResourceOf } from '../resources.js';
import { idInReference, UNKNOWN_KEY } from './references.js';

declare module '../resources.js' {
  interface Shapes {
    secret: { mayBeDiskKey: boolean; isHidden: boolean };
    'secret-container': object;
  }
}

const service = 'key-manager';
const USERS = ['volume', 'backup', 'image', 'load-balancer', 'secret-container'] as const;
const INDEXES = USERS.map((kind) => index(kind, ({ secretIds = [] }) => secretIds));

/** Barbican deletes a secret whoever needs it. */
const holdsOfUsers = (id: string, how: string, { inventory }: View): Hold[] =>
  INDEXES.flatMap((users) => inventory.where(users, id)).map((by: Resource) => ({ by, how }));

/** Only a request for each secret shows `unmoor-keep`. A private secret refuses it. */
async function metadataOf(
  cloud: Cloud,
  id: string,
): Promise<Pick<ResourceOf<'secret'>, 'metadata' | 'isHidden'> | undefined> {
  try {
    const answer = await unlessGone(cloud.keyManager.GET('/v1/secrets/{id}/metadata', byId(id)));
    if (answer) return { metadata: answer.data!.metadata, isHidden: false };
    return (await secret.exists(cloud, { id } as never)) ? { metadata: {}, isHidden: true } : undefined;
  } catch (error) {
    if (error instanceof CloudError && error.details.status === 403) return { metadata: {}, isHidden: true };
    throw error;
  }
}

// Barbican lists only the token's project, and shows no project's id.
const inBarbican = { service, milestone: 'waiting-ports-release', data: true, reads: USERS } as const;

export const secret: Kind<'secret'> = {
  ...inBarbican,

  async list(cloud) {
    const items = await allOffsets(service, 'secrets', async (query) => {
      // Unless asked, Barbican cuts its pages from an unsorted list.
      const params = { query: { ...query, sort: 'created,name' } };
      const { data } = await cloud.keyManager.GET('/v1/secrets', { params });
      return { data: { secrets: data!.secrets.map((item) => ({ ...item, id: idInReference(item.secret_ref) })) } };
    });
    const reading = items.map(async (item): Promise<Resource[]> => {
      const marks = await metadataOf(cloud, item.id);
      const common = commonOf({ ...item, created_at: item.created }, cloud.projectId);
      const mayBeDiskKey = item.secret_type === 'symmetric' || item.secret_type === 'passphrase';
      return marks ? [{ kind: 'secret', ...common, ...marks, mayBeDiskKey }] : [];
    });
    return (await Promise.all(reading)).flat();
  },

  exists: (cloud, { id }) => isFound(cloud.keyManager.GET('/v1/secrets/{id}', byId(id))),
  reads: [...USERS, 'server'],

  heldBy({ id, name, mayBeDiskKey }, view) {
    const server = view.inventory.get('server', /^vTPM secret for instance (\S+)$/.exec(name)?.[1]);
    return [
      ...holdsOfUsers(id, 'used by', view),
      ...(mayBeDiskKey ? holdsOfUsers(UNKNOWN_KEY, 'may be the key of', view) : []),
      ...(server ? [{ by: server, how: 'used by' }] : []),
    ];
  },

  stamp: ({ id }, stamp) =>
    stamp.map(
      ([key, value]) =>
        (cloud) =>
          cloud.keyManager.POST('/v1/secrets/{id}/metadata', { ...byId(id), body: { key, value } }),
    ),

  unstamp: ({ id }, stamp) =>
    stamp.map(
      ([key]) =>
        (cloud) =>
          unlessGone(cloud.keyManager.DELETE('/v1/secrets/{id}/metadata/{key}', { params: { path: { id, key } } })),
    ),

  obstacle: ({ isHidden }) =>
    isHidden
      ? { why: 'Barbican does not show its metadata to this user. Only its creator can delete a private secret' }
      : undefined,

  remove: ({ id }) => [deleting((cloud) => cloud.keyManager.DELETE('/v1/secrets/{id}', byId(id)))],
};

export const secretContainer: Kind<'secret-container'> = {
  ...inBarbican,

  async list(cloud) {
    const items = await allOffsets(service, 'containers', async (query) => {
      const { data } = await cloud.keyManager.GET('/v1/containers', { params: { query } });
      return {
        data: { containers: data!.containers.map((item) => ({ ...item, id: idInReference(item.container_ref) })) },
      };
    });
    return items.map((item) => ({
      kind: 'secret-container',
      ...commonOf({ ...item, created_at: item.created }, cloud.projectId),
      secretIds: item.secret_refs.map(({ secret_ref: reference }) => idInReference(reference)),
    }));
  },

  exists: (cloud, { id }) => isFound(cloud.keyManager.GET('/v1/containers/{id}', byId(id))),
  heldBy: ({ id }, view) => holdsOfUsers(id, 'used by', view),
  remove: ({ id }) => [deleting((cloud) => cloud.keyManager.DELETE('/v1/containers/{id}', byId(id)))],
};
