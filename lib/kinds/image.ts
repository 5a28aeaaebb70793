import { allPages } from '../openstack/paging.js';
import { unlessGone } from './answers.js';
import type { Kind } from './kind.js';
import { serversByImage } from './relations.js';
import { parseTime, type Image } from './resources.js';

export const image: Kind<Image> = {
  service: 'image',
  milestone: 'waiting-ports-release',

  async list(cloud) {
    const list = (hidden: { os_hidden?: boolean }) =>
      allPages('image', 'images', (page) =>
        cloud.image.GET('/v2/images', {
          params: { query: { owner: cloud.projectId, limit: '1000', ...hidden, ...page } },
        }),
      );
    const items = (await Promise.all([list({}), list({ os_hidden: true })])).flat();
    return [...new Map(items.map((item) => [item.id, item])).values()].map((item) => ({
      kind: 'image',
      id: item.id,
      name: item.name ?? '',
      projectId: item.owner ?? '',
      status: item.status,
      createdAt: parseTime(item.created_at),
      tags: item.tags ?? [],
      metadata: {},
      isProtected: item.protected ?? false,
      visibility: item.visibility ?? '',
    }));
  },

  reads: () => ['server'],
  holds: ({ id }, { inventory }) => inventory.where(serversByImage, id).map((by) => ({ by, how: 'booted by' })),

  obstacle({ id, isProtected, visibility }) {
    if (isProtected) return { why: 'it is protected', freeWith: ['image', 'set', '--unprotected', id] };
    if (visibility !== 'public' && visibility !== 'community') return undefined;
    return { why: `it is ${visibility}, so other projects may use it`, freeWith: ['image', 'set', '--private', id] };
  },

  remove: ({ id }) => [
    {
      does: 'delete it',
      send: (cloud) => unlessGone(cloud.image.DELETE('/v2/images/{id}', { params: { path: { id } } })),
    },
  ],
};
