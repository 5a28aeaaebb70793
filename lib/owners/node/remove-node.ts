import pLimit from 'p-limit';
import type { ProjectRun } from '../../engine/project-run.js';
import { UserError } from '../../errors.js';
import type { Builder } from '../../kubernetes/builder.js';
import { hasKubeconfig, unlessGone, type Kubectl } from '../../kubernetes/kubectl.js';
import { withKubectl } from '../../kubernetes/planning.js';
import {
  annotation,
  fullName,
  isConsumedBy,
  isDeprovisioned,
  LISTS,
  notedVolumes,
  type Host,
  type Machine,
  type Node,
} from '../../kubernetes/objects.js';
import { isStampedFor, nodes, stampedParts, type Instance } from './owner.js';
import { isUuid } from '../../uuid.js';
import { wouldTake } from '../../engine/collateral-deletions.js';
import type { Planner, Planning } from '../../engine/planning.js';
import type { ClusterClient, NodeRemoval, TrackedNode } from './client.js';
import { planForClusterApi } from './cluster-api/remove-machines.js';
import { objectReader } from './current-objects.js';
import { latecomerFinder } from './latecomers.js';
import { findStacks } from './stack-membership.js';
import { reportNode } from './report.js';
import { forbidden, rivalForDeletion, unprovable, unserved } from './refusals.js';
import { findInCluster, isControlPlane, targetOf, withServer, type ClusterObjects, type Target } from './targets.js';

const NO_CLUSTER: ClusterObjects = { nodes: [], machines: [], hosts: [], unserved: [] };

async function readCluster(kubectl: Kubectl): Promise<ClusterObjects> {
  const [nodeList, machines, hosts] = await Promise.all([
    kubectl.list<Node>(LISTS.nodes),
    unlessGone(kubectl.list<Machine>(LISTS.machines)),
    unlessGone(kubectl.list<Host>(LISTS.hosts)),
  ]);
  const lacking = [...(machines ? [] : ['Machines']), ...(hosts ? [] : ['BareMetalHosts'])];
  return { nodes: nodeList, machines: machines ?? [], hosts: hosts ?? [], unserved: lacking };
}

function instanceOf({ name, server, serverId, machine, node }: Target): Instance {
  const named = machine?.spec?.providerID
    ? `Machine ${fullName(machine)}`
    : node?.spec?.providerID && `Node ${fullName(node)}`;
  const evidence = named ? `the providerID of ${named} names it` : 'it has the whole name or id that was given';
  const clusterId = machine?.metadata.labels?.['machine.openshift.io/cluster-api-cluster'];
  const volumeIds = [...new Set([...notedVolumes(machine), ...(server?.volumes.map(({ id }) => id) ?? [])])];
  return { part: serverId ?? name, serverId, name: server?.name ?? name, evidence, clusterId, volumeIds };
}

/** With no server and no cluster object, only an earlier run's stamps can still be found. */
function leftoversOf(name: string, project: ProjectRun): Instance[] {
  const stamped = [...project.observer.inventory.everything()].filter((resource) => isStampedFor(resource, name));
  const parts = new Set([...stamped.flatMap(stampedParts), ...(isUuid(name) ? [name] : [])]);
  const gone = [...parts].filter((part) => !project.observer.inventory.get('server', part));
  return gone.map((part) => ({ part, serverId: undefined, name, evidence: '' }));
}

const instanceHasGone = ({ bareMetal, host, machine, server }: Target): boolean =>
  bareMetal ? !host || isDeprovisioned(host) || (!!host.spec?.consumerRef && !isConsumedBy(host, machine)) : !server;

async function plan(
  planning: Planning,
  kubectl: Kubectl | undefined,
  removal: NodeRemoval,
): ReturnType<Planner<ClusterClient>> {
  const { names, force, controlPlane } = removal;
  const { patienceMs, skip, choices } = planning.options.settings;
  const cluster = kubectl ? await readCluster(kubectl) : NO_CLUSTER;
  const deleting = cluster.machines.filter(({ metadata }) => metadata.deletionTimestamp);
  const wanted: [string, Target | undefined][] =
    names.length > 0
      ? names.map((name) => [name, findInCluster(name, cluster)])
      : deleting.map((machine) => [fullName(machine), targetOf({ machine }, cluster)]);

  const id = names.length > 0 ? [...names].sort().join(',') : 'stuck';
  const instances: Instance[] = [];
  const notes: string[] = kubectl
    ? []
    : ['There is no kubeconfig, so nothing is drained, and any Node or Machine stays.'];
  const needsCloud = wanted.some(([, known]) => !known?.bareMetal);
  const cloud = needsCloud ? await planning.userCloud().catch(unlessBareMetal) : undefined;
  /** Asking again for a bare-metal node that has gone must not need a cloud. */
  function unlessBareMetal(error: unknown): undefined {
    const { cloud: chosen, env } = planning.options;
    const noCloudNamed = chosen === undefined && !env.OS_CLOUD && !env.OS_AUTH_URL;
    if (!noCloudNamed || cluster.hosts.length === 0 || wanted.some(([, known]) => known && !known.bareMetal))
      throw error;
    return undefined;
  }
  const project = cloud && (await planning.project(cloud, nodes(id, [])));
  const servers =
    project?.observer.inventory.all('server').filter(({ projectId }) => projectId === cloud!.projectId) ?? [];

  const found = new Map<unknown, Target>();
  for (const [name, known] of wanted) {
    const target = known?.bareMetal ? known : withServer(name, known, servers, cluster);
    if (!target) {
      notes.push(`No ${kubectl ? 'Node, Machine or ' : ''}server is called "${name}".`);
      if (project) instances.push(...leftoversOf(name, project));
    } else if (names.length === 0 && !instanceHasGone(target)) {
      notes.push(`Machine ${name} is being deleted, but its instance is still there. To remove it, give its name.`);
    } else found.set(target.machine ?? target.node ?? target.server, target);
  }
  const targets = [...found.values()];
  for (const target of targets.filter(({ bareMetal }) => !bareMetal))
    instances.push((target.instance = instanceOf(target)));
  const mayBeHeats = targets.some(({ server, serverId, machine }) => server ?? (serverId && !machine));
  if (project && !skip.includes('orchestration') && mayBeHeats) await findStacks(project.cloud, instances);
  await project?.previewFor(nodes(id, instances));

  for (const { name, node } of targets) {
    if (annotation(node, 'cluster.x-k8s.io/machine'))
      notes.push(
        `${name} has a Cluster API Machine, which stays and may be replaced. To remove that, give the management cluster's context.`,
      );
  }

  const inCluster = targets.filter(({ node, machine }) => node ?? machine);
  const tracked = inCluster.map((target): TrackedNode => {
    const holdsHost = !!target.host && isConsumedBy(target.host, target.machine);
    return { target, current: { ...target, holdsHost } };
  });
  const objectsOf = (planned: boolean) => tracked.flatMap((node) => reportNode(node, planned));
  const client: ClusterClient | undefined = kubectl && {
    ...{ kubectl, project, force, patienceMs, nodes: tracked },
    read: objectReader(kubectl, tracked.length),
    findLatecomer: latecomerFinder(kubectl, project, !cluster.unserved.includes('BareMetalHosts')),
    oneAtATime: pLimit(1),
    withhold(node, why) {
      node.withheld = { why, blockers: node.wait?.blockers ?? [] };
      const asItStands = (instance: Instance): Instance => {
        const { target, withheld } = tracked.find((one) => one.target.instance === instance) ?? {};
        return withheld
          ? { ...instance, withheld: `node ${target!.name} has not been drained and released by the cluster` }
          : instance;
      };
      project?.setOwner(nodes(id, instances.map(asItStands)));
    },
  };
  const doomed = (part: string): boolean =>
    inCluster.some(({ instance, machine }) => machine && instance?.part === part);
  const objects = objectsOf(true).filter(({ action }) => action !== 'keep');
  const refusals = [
    ...targets
      .filter((target) => isControlPlane(target) && !controlPlane)
      .map(({ name }) => `${name} is a control-plane node. To remove it, give --control-plane.`),
    ...targets.flatMap(
      (target) =>
        unserved(target, cluster) ??
        (project && unprovable(target, cluster, project)) ??
        rivalForDeletion(target, targets, cluster) ??
        [],
    ),
    ...(project ? wouldTake([project], doomed) : []).map((objection) => `The cluster would delete ${objection}.`),
    ...objects
      .filter(({ kind, id: uid, action }) => choices.allowed && choices.allowed.get(`${kind}/${uid}`) !== action)
      .map(({ kind, name, action }) => `--plan does not say to ${action} ${kind} ${name}.`),
    ...(kubectl ? await forbidden(kubectl, inCluster, force) : []),
  ];

  const flags = [...(force ? ['--force'] : []), ...(controlPlane ? ['--control-plane'] : [])];
  const handles = targets.map(({ serverId, machine, name }) => serverId ?? (machine ? fullName(machine) : name));
  const command = ['remove-node', ...(handles.length > 0 ? handles : names), ...flags];
  return {
    target: {
      type: 'node',
      id,
      name: targets.map(({ name }) => name).join(', ') || names.join(', ') || 'stuck in Deleting',
    },
    projects: project ? [project] : [],
    client: tracked.length > 0 ? client : undefined,
    amend: (report) => ({
      ...report,
      resources: [...report.resources, ...objectsOf(report.outcome === 'planned')],
      ...(kubectl && { kubernetes: kubectl.place }),
    }),
    refusals,
    notes,
    resume: [planning.resume(project, command)],
  };
}

/** `remove-node`: drain, the instance, and then with proof its Node and Machine. */
export const removeNodes =
  (removal: NodeRemoval): Planner<ClusterClient | Builder> =>
  async (planning) => {
    const choice = { ...removal, env: planning.options.env };
    if (removal.names.length === 0 && !hasKubeconfig(choice)) throw new UserError('--stuck needs a kubeconfig.');
    if (!hasKubeconfig(choice)) return plan(planning, undefined, removal);
    return withKubectl(
      planning,
      removal,
      async (kubectl) => (await planForClusterApi(planning, kubectl, removal)) ?? plan(planning, kubectl, removal),
    );
  };
