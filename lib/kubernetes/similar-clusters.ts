import type { ProjectRun } from '../engine/project-run.js';
import { valuesOf } from '../kinds/stamps.js';
import { groupBy } from '../maps.js';
import { notesOnSimilar } from '../near-matches.js';
import { handleBehind, likelyName } from './capo-marks.js';
import { CLUSTER_KEY } from './marks.js';

/** If a run has found nothing, the OpenShift and Cluster API clusters whose name is near the one given. */
export function notesOnSimilarClusters(typed: string, project: ProjectRun): string[] {
  if (project.entriesOf().some(({ action }) => action !== 'keep')) return [];
  const resources = project.ownResources();
  const handles = groupBy(resources, (one) => handleBehind(one, project.observer.inventory));
  const names = [
    ...resources.flatMap((one) => valuesOf(one, CLUSTER_KEY)),
    ...[...handles].flatMap(([handle, parts]) => (handle ? likelyName(handle, parts) : [])),
  ];
  return names.includes(typed) ? [] : notesOnSimilar('cluster', typed, names);
}
