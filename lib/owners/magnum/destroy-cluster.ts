import type { Planner, Planning } from '../../engine/planning.js';
import { UserError } from '../../errors.js';
import { leavingTo, refusalsBy, withRecords, type Builder } from '../../kubernetes/builder.js';
import { handleOn } from '../../kubernetes/capo-marks.js';
import { findRecord, listRecords, stackIdsOf } from '../../kubernetes/magnum.js';
import { orUserError } from '../../openstack/cloud-error.js';
import type { Cloud } from '../../openstack/cloud.js';
import { isUuid } from '../../uuid.js';
import { refusalsIn } from '../cluster-api/refusals.js';
import { listStacks, readStacks } from '../heat/destroy-stack.js';
import type { StackContents } from '../heat/members.js';
import { notesOn, refusalsFor } from '../heat/warnings.js';
import { isLeftToMagnum, magnumBuilder } from './builder.js';
import { clusterApiDriven, heatCluster } from './owner.js';
import { notesOnSimilar } from '../../near-matches.js';

export interface MagnumTeardown {
  /** The name of its Cluster API Cluster, for when Magnum has dropped its record. */
  providerName?: string | undefined;
  force?: boolean | undefined;
}

const NOTHING = { findings: [], refusals: [] };

async function stacksOf({ options }: Planning, cloud: Cloud, ids: string[]): Promise<StackContents[]> {
  if (ids.length > 0 && (options.settings.skip.includes('orchestration') || !cloud.has('orchestration')))
    throw new UserError('Heat built this cluster, so it cannot be removed without that service.');
  return ids.length > 0 ? readStacks(cloud, await listStacks(cloud), ids) : [];
}

/** `destroy-cluster --magnum`: Magnum's record leads to Heat's stacks, or to a Cluster API cluster. */
export const destroyMagnumCluster =
  (nameOrUuid: string, { providerName, force = false }: MagnumTeardown = {}): Planner<Builder> =>
  async (planning) => {
    const cloud = await planning.userCloud();
    if (!cloud.has('container-infra'))
      throw new UserError(`Cloud ${cloud.session.cloudName} has no Magnum in its catalog.`);
    const unreadable = "Cannot read Magnum's clusters, so nothing was changed";
    const record = await orUserError(unreadable, findRecord(cloud, nameOrUuid));
    if (!record && !isUuid(nameOrUuid)) {
      const names = (await orUserError(unreadable, listRecords(cloud))).flatMap(({ name }) => name ?? []);
      const [absence = `Magnum has no cluster "${nameOrUuid}".`] = notesOnSimilar('Magnum cluster', nameOrUuid, names);
      const note = `${absence} To finish an earlier run on one that no longer exists, give its UUID.`;
      const project = await planning.project(cloud, { ...heatCluster(nameOrUuid, []), judge: () => NOTHING });
      return { target: { type: 'cluster', id: nameOrUuid }, projects: [project], notes: [note] };
    }

    const uuid = record?.uuid ?? nameOrUuid;
    const built = record ? record.stack_id : providerName;
    if (record && providerName && providerName !== built)
      throw new UserError(`Magnum's record gives the name ${built}. Leave out --provider-name.`);
    if (!record && providerName && !/^kube-[a-z0-9]{5}$|-[a-z0-9]{12}$/.test(providerName))
      throw new UserError(
        `Magnum does not give its clusters names like ${providerName}. For that one, give --cluster-api.`,
      );
    const clusterName = built && !isUuid(built) ? built : undefined;
    const stackIds = record && !clusterName ? await orUserError(unreadable, stackIdsOf(cloud, record)) : [];
    const stacks = await stacksOf(planning, cloud, stackIds);

    let owner = clusterName ? clusterApiDriven(uuid, clusterName, undefined) : heatCluster(uuid, stacks);
    const project = await planning.project(cloud, owner);
    // The operator chooses the namespace, so only the marks can give it.
    const handles = [...new Set(project.ownResources().map(handleOn))].filter(
      (handle) => clusterName && handle?.endsWith(`-${clusterName}`) && (record || handle.startsWith('magnum-')),
    );
    if (handles.length > 1) throw new UserError(`The marks show two clusters, ${handles.join(' and ')}.`);
    if (clusterName) owner = clusterApiDriven(uuid, clusterName, handles[0]);
    await project.previewFor(record ? leavingTo('Magnum', owner, (one) => isLeftToMagnum(record, one)) : owner);

    const builder = record && magnumBuilder(record, { project, owner, force });
    const flags = [...(clusterName ? ['--provider-name', clusterName] : []), ...(force ? ['--force'] : [])];
    return {
      target: { type: 'cluster', id: uuid, name: record?.name ?? uuid },
      projects: [project],
      client: builder,
      refusals: [
        ...(await refusalsFor(stacks, project, force)),
        ...refusalsIn(project, undefined, record ? undefined : (clusterName ?? uuid), planning.adviceFlags(cloud)),
        ...(builder ? refusalsBy(builder) : []),
      ],
      notes: [
        ...(record
          ? []
          : [`Magnum has no cluster ${uuid} in this project, so only the cloud's marks were looked for.`]),
        ...stacks.flatMap((stack) => notesOn(stack, project)),
      ],
      resume: [planning.resume(project, ['destroy-cluster', '--magnum', uuid, ...flags])],
      amend: (report) => (builder ? withRecords(report, builder) : report),
    };
  };
