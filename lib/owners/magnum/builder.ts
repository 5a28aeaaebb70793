import type { ProjectRun } from '../../engine/project-run.js';
import { UserError } from '../../errors.js';
import { byId, unlessGone } from '../../kinds/answers.js';
import { JANITOR_KEEP } from '../../kinds/stamps.js';
import { describe, type Resource } from '../../kinds/resources.js';
import type { Builder } from '../../kubernetes/builder.js';
import { takesAddress } from '../../kubernetes/capo-addresses.js';
import { machineOfDisk } from '../../kubernetes/capo-marks.js';
import { recordOf, type MagnumRecord } from '../../kubernetes/magnum.js';
import { providerNameOf } from '../../kubernetes/marks.js';
import { holderGraph } from '../../plan/holders.js';
import type { Owner } from '../../plan/owner.js';
import type { Entry } from '../../plan/plan.js';
import { isUuid } from '../../uuid.js';

const usesHeat = ({ stack_id: id }: MagnumRecord): boolean => !id || isUuid(id);

export const isLeftToMagnum = (record: MagnumRecord, resource: Resource): boolean =>
  usesHeat(record) ? resource.kind === 'stack' : providerNameOf(resource) === undefined;

/** Magnum hands its stacks to Heat at once, so it is asked only when `destroy-stack` would ask Heat. */
const inHeatsWay = (project: ProjectRun): string[] =>
  project.entriesOf().flatMap(({ resource, standing, delegated }) => {
    if (resource.kind !== 'stack' || delegated || standing.is === 'going') return [];
    if (standing.is !== 'held') return `${describe(resource)}: ${'why' in standing ? standing.why : 'it is kept'}`;
    const hold = standing.holds.find(({ by }) => by.kind !== 'stack');
    const cause = hold && (holderGraph(project.plan).causeOf(resource) ?? hold.by);
    return cause ? `${describe(resource)} is held by ${describe(cause)}` : [];
  });

export function magnumBuilder(
  record: MagnumRecord,
  terms: { project: ProjectRun; owner: Owner; force: boolean },
): Builder {
  const { uuid, stack_id: clusterName } = record;
  const { project } = terms;
  const { cloud } = project;
  const isHelm = !usesHeat(record) && !/^kube-[a-z0-9]{5}$/.test(clusterName!);

  /** Each driver deletes the Services' load balancers. With Helm, the janitor does, and the volumes too. */
  function takes({ resource, marked, action }: Entry): boolean {
    // We cannot read which addresses its spec names.
    if (action === 'unbind') return takesAddress(resource, [], project.observer.inventory);
    const name = providerNameOf(resource);
    if (name === undefined) return !usesHeat(record) && (!!marked || !!machineOfDisk(resource));
    const kinds = ['load-balancer', 'floating-ip', ...(isHelm ? ['security-group', 'volume', 'snapshot'] : [])];
    const janitorKeeps = isHelm && resource.metadata[JANITOR_KEEP] === 'true';
    return [uuid, clusterName].includes(name) && kinds.includes(resource.kind) && !janitorKeeps;
  }

  const ask = async (): Promise<void> => void (await unlessGone(cloud.magnum.DELETE('/v1/clusters/{id}', byId(uuid))));
  const reason = 'Magnum deletes what it built, and then this record';
  return {
    ...terms,
    name: 'Magnum',
    records: [{ kind: 'magnum-cluster', id: uuid, name: record.name ?? '', part: uuid, reason }],
    takes,
    inTheWay: usesHeat(record) ? () => inHeatsWay(project) : undefined,
    ask,

    async look() {
      const now = await recordOf(cloud, uuid);
      const line = `Magnum shows it as ${now?.status}${now?.status_reason ? `: ${now.status_reason}` : ''}`;
      const isWorking = now?.status === 'DELETE_IN_PROGRESS' || now?.status === 'DELETE_COMPLETE';
      return { is: !now ? 'gone' : isWorking ? 'working' : 'unasked', lines: [line], sign: now?.status ?? '' };
    },

    // Magnum has no more to offer than that it has been asked.
    async stopRebuilding() {
      const now = await recordOf(cloud, uuid);
      if (now && !usesHeat(record) && !now.status?.startsWith('DELETE_'))
        throw new UserError(`Magnum shows it as ${now.status}, so it would be rebuilt`);
    },

    async release() {
      if ((await recordOf(cloud, uuid))?.status !== 'DELETE_IN_PROGRESS') await ask();
    },

    close: () => undefined,
  };
}
