// Nova and Neutron can answer 200 and leave things out. These requests show when they do; see docs/listings.md.
import { CloudError } from '../openstack/cloud-error.js';
import type { Cloud } from '../openstack/cloud.js';
import { allPages } from '../openstack/paging.js';
import { isNotFound } from './answers.js';

/** Older than any server, so that the report is empty and cheap. */
const LONG_AGO = { start: '2000-01-01T00:00:00', end: '2000-01-01T00:00:01' };

export const cellIsDown = (sign: string, requestId?: string): CloudError =>
  new CloudError(
    `Nova cannot read one of its cells (${sign}), so its list of servers may be incomplete. Try again later, or tell the cloud's operator`,
    { service: 'compute', requestId },
  );

/** A usage report reads every cell, and unlike a list fails if one is down. */
export async function confirmCellsAnswer(cloud: Cloud): Promise<void> {
  const params = { path: { id: cloud.home.id }, query: LONG_AGO };
  try {
    await cloud.unversionedCompute.GET('/os-simple-tenant-usage/{id}', { params });
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    const { status, requestId } = error.details;
    if (status === 500) throw cellIsDown("the project's usage report fails with 500", requestId);
    // Some clouds do not offer the report.
    if (error.transient || (status !== 403 && status !== 404)) throw error;
  }
}

/** Nothing, if this cloud has no such collection. A 404 means that only if Neutron confirms that it lacks the extension. */
export async function unlessAbsent<T>(
  cloud: Cloud,
  extension: string | undefined,
  request: Promise<T>,
): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (extension && isNotFound(error) && !(await cloud.networkExtensions()).has(extension)) return undefined;
    throw error;
  }
}

/** Neutron gives anyone else an empty list of another project's resources, but refuses to show its quotas. */
async function confirmNeutronsAdmin(cloud: Cloud): Promise<void> {
  const id = cloud.isEverywhere ? 'unmoor' : cloud.projectId;
  await unlessAbsent(cloud, 'quotas', cloud.network.GET('/v2.0/quotas/{id}', { params: { path: { id } } }));
}

/** Listing security groups makes Neutron create `default`, so only its policy can keep that one out of the list. */
async function findDefaultGroup(cloud: Cloud): Promise<void> {
  if (cloud.isAway) await confirmNeutronsAdmin(cloud);
  const query = { project_id: [cloud.home.id], name: 'default' };
  const listing = allPages('network', 'security_groups', (page) =>
    cloud.network.GET('/v2.0/security-groups', { params: { query: { ...query, ...page } } }),
  );
  const groups = await unlessAbsent(cloud, 'security-group', listing);
  if (!groups || groups.some(({ name }) => name === 'default')) return;
  throw new CloudError(
    "Neutron does not show this user even the default security group, so its lists are incomplete. Ask the cloud's operator to give the user the reader role in this project",
    { service: 'network' },
  );
}

const justAsked = new WeakMap<Cloud, Promise<void>>();

/** Lists that begin together share one request. A later list gets its own. */
export function confirmNeutronShows(cloud: Cloud): Promise<void> {
  if (!justAsked.has(cloud)) {
    justAsked.set(cloud, findDefaultGroup(cloud));
    queueMicrotask(() => justAsked.delete(cloud));
  }
  return justAsked.get(cloud)!;
}
