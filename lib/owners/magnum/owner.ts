import { CLUSTER_KINDS, kubernetesCluster } from '../../kubernetes/cluster-owner.js';
import { ANY_CLUSTER, serviceClusterOf } from '../../kubernetes/marks.js';
import type { Owner } from '../../plan/owner.js';
import { clusterApiCluster } from '../cluster-api/owner.js';
import type { StackContents } from '../heat/members.js';
import { heatStacks } from '../heat/owner.js';

const stampOf = (uuid: string): string => `magnum:${uuid}`;

/** The Heat driver's cloud provider goes by the cluster's UUID, and its CSI driver by `kubernetes`. */
export function heatCluster(uuid: string, stacks: readonly StackContents[]): Owner {
  const heat = heatStacks(stacks);
  return kubernetesCluster({
    ...heat,
    id: uuid,
    stamp: stampOf(uuid),
    kinds: [...new Set([...heat.kinds, ...CLUSTER_KINDS, 'secret' as const])],
    names: () => ({
      whole: [uuid],
      mayBe: (name) => name === ANY_CLUSTER || name === '',
      unlinked: (_, { kind }) => (/volume|snapshot|backup|share/.test(kind) ? 'unattributed' : undefined),
    }),
    judge(...given) {
      const { findings, ...judgement } = heat.judge(...given);
      // The cluster's Services are judged by its own name. All is one part, so that everything waits for their stamps.
      const own = findings.filter(({ resource }) => serviceClusterOf(resource) === undefined);
      return { ...judgement, findings: own.map((finding) => ({ ...finding, part: uuid })) };
    },
  });
}

/** One driver calls its Cluster `kube-` and five characters, and the other after a Helm release. Both are random. */
export const clusterApiDriven = (uuid: string, clusterName: string, handle: string | undefined): Owner =>
  clusterApiCluster({
    id: uuid,
    stamp: stampOf(uuid),
    name: clusterName,
    isNameWhole: true,
    handle,
    providerNames: [uuid, clusterName],
    ...(/^kube-[a-z0-9]{5}$/.test(clusterName) && {
      hasServerGroup: (name: string) => `${name}-`.startsWith(`${clusterName}-`),
    }),
  });
