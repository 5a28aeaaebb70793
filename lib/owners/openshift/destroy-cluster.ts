import { join } from 'node:path';
import * as v from 'valibot';
import { UserError } from '../../errors.js';
import { parseJson, readTextFile } from '../../files/index.js';
import { isInfraId, openshiftCluster } from './owner.js';
import { byMarks, type Planner } from '../../engine/planning.js';
import { otherBuilder } from './other-builders.js';
import { notesOnSimilarClusters } from '../../kubernetes/similar-clusters.js';

const Metadata = v.object({
  infraID: v.pipe(v.string(), v.check(isInfraId)),
  openstack: v.object({
    cloud: v.optional(v.string()),
    identifier: v.optional(v.object({ openshiftClusterID: v.optional(v.string()) })),
  }),
});

/** The cluster and the clouds.yaml entry that an install directory's metadata.json names. */
export async function readInstallDirectory(directory: string): Promise<{ infraId: string; cloud: string | undefined }> {
  const path = join(directory, 'metadata.json');
  const json = parseJson(
    await readTextFile(path, 1),
    (cause) => new UserError(`Cannot use ${path}: ${cause}. Give the infra id instead.`),
  );
  const parsed = v.safeParse(Metadata, json, { abortEarly: true });
  if (!parsed.success) {
    const key = v.getDotPath(parsed.issues[0]) ?? 'content';
    throw new UserError(
      key === 'openstack' ? `${path} is not of a cluster on OpenStack.` : `${path} has no usable ${key}.`,
    );
  }
  const { infraID: infraId, openstack } = parsed.output;
  const tagged = openstack.identifier?.openshiftClusterID ?? infraId;
  if (tagged !== infraId)
    throw new UserError(`${path} gives two ids, ${infraId} and ${tagged}. Give the right one instead of --dir.`);
  return { infraId, cloud: openstack.cloud || undefined };
}

export const destroyCluster =
  (infraId: string): Planner<never> =>
  async (planning) => {
    const setup = await byMarks(openshiftCluster(infraId), ['destroy-cluster', infraId])(planning);
    const project = setup.projects[0]!;
    const notes = notesOnSimilarClusters(infraId, project);
    return { ...setup, notes, ...(await otherBuilder(infraId, project, planning.adviceFlags(project.cloud))) };
  };
