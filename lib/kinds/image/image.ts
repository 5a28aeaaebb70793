import type { components } from '../../openstack/api/image.generated.js';
import { CloudError } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import { allPages } from '../../openstack/paging.js';
import { byId, deleting, isFound, unlessGone } from '../answers.js';
import { keyLinks } from '../key-manager/references.js';
import type { Kind, ListContext, Stamp, Write } from '../kind.js';
import { volumesBySource } from '../relations.js';
import { commonOf, type ResourceOf } from '../resources.js';
import { asTags } from '../stamps.js';

declare module '../resources.js' {
  interface Shapes {
    image: {
      isProtected: boolean;
      visibility: string;
      /** The other projects that it is shared with. Absent if Glance was not asked. */
      memberIds: readonly string[] | undefined;
      /** The Cinder snapshots that have its data, if it was made from a server that boots from a volume. */
      snapshotIds: readonly string[];
    };
  }
}

type Image = ResourceOf<'image'>;

/** Nothing, if the image has gone since it was listed. */
async function membersOf(cloud: Cloud, id: string): Promise<string[] | undefined> {
  const answer = await unlessGone(cloud.image.GET('/v2/images/{id}/members', byId(id)));
  if (answer) return answer.data!.members.map(({ member_id: member }) => member);
  // A gateway or a policy that hides the members answers 404 too.
  if (!(await isFound(cloud.image.GET('/v2/images/{id}', byId(id))))) return undefined;
  throw new CloudError(`it does not say with whom image ${id} is shared`, { service: 'image', status: 404 });
}

const STANDARD_FIELDS =
  /^(id|name|owner|status|visibility|self|file|schema|checksum|(created|updated)_at|(disk|container)_format)$/;
const SECRET_PROPERTIES = ['cinder_encryption_key_id', 'os_encrypt_key_id', 'img_signature_certificate_uuid'];

async function toImage(
  cloud: Cloud,
  item: components['schemas']['Image'],
  context: ListContext,
): Promise<Image | undefined> {
  const { id, owner, tags, visibility } = item;
  const known = context.previous.get('image', id);
  // `shared` is Glance's default, and no list shows the members. So only an image that may be claimed is asked about.
  const mayBeClaimed = known ? !!known.memberIds?.length || context.isClaimed?.(known) : false;
  const isAsked = visibility === 'shared' && owner === cloud.projectId && (!!tags?.length || mayBeClaimed);
  const memberIds = isAsked ? await membersOf(cloud, id) : visibility === 'shared' ? undefined : [];
  if (isAsked && !memberIds) return undefined;
  const properties = Object.entries(item).filter(
    ([key, value]) => typeof value === 'string' && !STANDARD_FIELDS.test(key),
  );
  const metadata = Object.fromEntries(properties) as Record<string, string>;
  return {
    kind: 'image',
    ...commonOf(item, owner ?? ''),
    tags: tags ?? [],
    metadata,
    isProtected: item.protected,
    visibility,
    isPublic: visibility === 'public' || visibility === 'community',
    memberIds,
    secretIds: SECRET_PROPERTIES.flatMap((key) => metadata[key] ?? []),
    snapshotIds: [...(metadata.block_device_mapping ?? '').matchAll(/"snapshot_id":\s*"([^"]+)"/g)].map(
      ([, one]) => one!,
    ),
  };
}

const tagging = (method: 'put' | 'delete', { id }: Image, stamp: Stamp): Write[] =>
  asTags(stamp).map(
    (tag) => (cloud) => cloud.image.request(method, '/v2/images/{id}/tags/{tag}', { params: { path: { id, tag } } }),
  );

export const image: Kind<'image'> = {
  service: 'image',
  milestone: 'waiting-ports-release',

  async list(cloud, context) {
    // By default an administrator is not shown other projects' community images.
    const filter = { owner: cloud.projectFilter.project_id, ...(cloud.isAway && { visibility: 'all' }) };
    const list = (hidden: { os_hidden?: boolean }) =>
      allPages(
        'image',
        'images',
        (page) => cloud.image.GET('/v2/images', { params: { query: { ...filter, ...hidden, ...page } } }),
        { limit: 1000 },
      );
    const items = (await Promise.all([list({}), list({ os_hidden: true })])).flat();
    const distinct = [...new Map(items.map((item) => [item.id, item])).values()];
    return (await Promise.all(distinct.map((item) => toImage(cloud, item, context)))).filter(
      (one) => one !== undefined,
    );
  },

  exists: (cloud, { id }) => isFound(cloud.image.GET('/v2/images/{id}', byId(id))),
  stamp: (item, stamp) => tagging('put', item, stamp),
  unstamp: (item, stamp) => tagging('delete', item, stamp),

  // Cinder deletes a snapshot whether or not an image needs it.
  mayHold: () => false,
  holds: [{ kind: 'snapshot', ids: ({ snapshotIds }) => snapshotIds, how: 'has the data of' }],
  links: keyLinks,

  reads: ['volume'],
  canDoWithout: () => ['volume'],
  doubt: ({ memberIds }) => (memberIds ? undefined : 'Glance has not yet said with whom it is shared'),

  // Where a volume is a clone of the image's data, the store refuses.
  heldBy: (item, view) =>
    view.failureOf(item)?.details.status === 409
      ? view.inventory.where(volumesBySource, item.id).map((by) => ({ by, how: 'the source of' }))
      : [],

  obstacle({ id, isProtected, visibility, isPublic, memberIds: [member] = [] }) {
    if (isProtected) return { why: 'it is protected', freeWith: ['image', 'set', '--unprotected', id] };
    if (member)
      return { why: `it is shared with project ${member}`, freeWith: ['image', 'remove', 'project', id, member] };
    if (!isPublic) return undefined;
    return { why: `it is ${visibility}, so other projects may use it`, freeWith: ['image', 'set', '--private', id] };
  },

  remove: ({ id }) => [deleting((cloud) => cloud.image.DELETE('/v2/images/{id}', byId(id)))],
};
