import type { Cloud } from '../core/cloud.js';
import { fault } from '../core/faults.js';
import { ok, type Service } from '../core/service.js';
import { actionRoutes } from './actions.js';
import { attachmentRoutes } from './attachments.js';
import { backupRoutes } from './backups.js';
import { groupRoutes } from './groups.js';
import { metadataRoutes } from './metadata.js';
import { snapshotRoutes } from './snapshots.js';
import { findSnapshot, findVolume } from './store.js';
import { transferRoutes } from './transfers.js';
import { volumeRoutes } from './volumes.js';

const MAX = 70;

function versions(cloud: Cloud) {
  const links = [{ rel: 'self', href: `${cloud.origin}/volume/v3/` }];
  return { versions: [{ id: 'v3.0', status: 'CURRENT', version: `3.${MAX}`, min_version: '3.0', links }] };
}

export const volume: Service = {
  name: 'volume',
  type: 'volumev3',
  product: 'cinder',
  base: '/v3/:project',
  refuse: fault,
  microversions: () => ({ major: 3, min: 0, max: MAX }),
  open: { 'GET /': ({ cloud }) => ({ status: 300, body: versions(cloud) }) },
  outer: {
    'GET /v3': ({ url }) => ({ status: 302, headers: { Location: `${url.origin}/volume/v3/` } }),
    'GET /v3/': ({ cloud }) => ok(versions(cloud)),
  },
  routes: {
    ...volumeRoutes,
    ...snapshotRoutes,
    ...attachmentRoutes,
    ...backupRoutes,
    ...groupRoutes,
    ...transferRoutes,
    ...actionRoutes,
    ...metadataRoutes('Volume', findVolume),
    ...metadataRoutes('Snapshot', findSnapshot),
  },
};
