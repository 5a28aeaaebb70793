import { enqueueActions, fromPromise, setup, type ActorRefFrom } from 'xstate';
import { countLeft, merge, type RoundResult } from '../lib/engine/round-result.js';
import type { Run } from '../lib/engine/run.js';
import type { Builder } from '../lib/kubernetes/builder.js';
import { KubeError } from '../lib/kubernetes/kubectl.js';
import { waitAfter, type ClusterClient, type NodeStep } from '../lib/owners/node/client.js';
import * as lettingGo from '../lib/owners/node/letting-go.js';
import * as removing from '../lib/owners/node/removing.js';
import { sharedCall } from '../lib/shared-call.js';
import { managedChart } from './managed.js';
import { isLettingGo, oneNode } from './one-node.js';
import { listingAgain, round, stamping, UNLESS_FAILED, working } from './round.js';
import type { Chart } from './run.js';
import { roundsOf, setting, spineSetup } from './spine-setup.js';
import { RECLAIMING, SPINE_ROOT, spineStates } from './spine.js';
import { advance, backoff, calling } from './waiting.js';

type NodeActor = ActorRefFrom<typeof oneNode>;

/** Removes nodes from a cluster: the instance first, and its Node and Machine last. Each node has a machine. */
export const nodeMachine = setup({
  ...spineSetup,
  actors: { ...spineSetup.actors, oneNode },
  actions: {
    ...spineSetup.actions,
    noteUnprotected: setting(({ result }) => {
      const reason = `the cluster was not asked, since it would delete what unmoor could not protect: ${result!.awaiting.join('; ')}`;
      return { result: { ...result!, halt: { outcome: 'stuck', reason } } };
    }),
    keepHalt: setting(({ result }) => ({ ownerHalt: result!.halt })),
  },
}).createMachine({
  id: 'node',
  ...SPINE_ROOT,
  entry: enqueueActions(({ context, enqueue }) => {
    for (const input of context.children ?? [])
      enqueue.spawnChild('oneNode', { id: input.id, systemId: input.id, input });
  }),
  states: {
    reclaiming: {
      ...RECLAIMING,
      description:
        "Until the nodes are drained, their sets lowered, and the cluster's controllers have had time to act.",
      states: {
        stamping: stamping([{ target: 'reclaimed', guard: 'hasNobodyToAsk' }, { target: 'securing' }]),
        securing: {
          ...round('secure', [
            { target: '#stuck', guard: { type: 'mustGiveUp', params: 'secure' }, actions: 'noteUnprotected' },
            { target: 'cleared', guard: { type: 'isFinished', params: 'secure' } },
          ]),
          description: 'Until nothing that must stay can be deleted along with what the cluster deletes.',
          onDone: 'asking-cluster',
        },
        'asking-cluster': {
          description: 'Until the cluster has let go of each node, or that node is withheld.',
          initial: 'working',
          states: {
            working: working('ask', 'Each node goes as far as it can.'),
            judging: {
              always: [
                UNLESS_FAILED,
                { target: 'cleared', guard: { type: 'isFinished', params: 'ask' }, actions: 'keepHalt' },
                'waiting-for-nodes',
              ],
            },
            'waiting-for-nodes': backoff('A node is still being drained or let go. Its own chart says why.', 'working'),
            cleared: { type: 'final' },
          },
          onDone: 'listing-again',
        },
        'listing-again': listingAgain('reclaimed'),
        reclaimed: { type: 'final' },
      },
    },
    ...spineStates(['deleting-nodes']),
  },
});

function oneNodeFor(cluster: ClusterClient): typeof oneNode {
  const { project, kubectl, nodes } = cluster;
  const secureAfresh = sharedCall(async () => {
    await project!.round({ phase: 'relist' });
    await project!.round({ phase: 'secure' });
    await project!.renewExpired();
  });
  const secure =
    (isSecured = false): NodeStep =>
    async ({ target, current }) => {
      if (!project || !target.server || !current.machine) return undefined;
      if (!isSecured || !project.isCurrent) await secureAfresh();
      return lettingGo.unsecuredIn(project);
    };
  return oneNode.provide({
    actors: {
      step: calling(kubectl, async ({ id, step, isSecured }) => {
        const node = nodes[Number(id)]!;
        const steps = { ...lettingGo, ...removing, secure: secure(isSecured) };
        const outcome = await steps[step](node, cluster).catch((error: unknown) => {
          if (!isLettingGo(step)) return waitAfter(error);
          if (error instanceof KubeError) return waitAfter(error, `Kubernetes: ${error.message}`);
          throw error;
        });
        if (typeof outcome === 'object') node.wait = outcome;
        return outcome;
      }),
    },
    actions: { keepInstance: ({ context }) => cluster.withhold(nodes[Number(context.id)]!, context.withheld!) },
  });
}

/** A round on the cloud, and then each node's steps, which build on what it has just seen. */
const roundsWithNodes = (run: Run, { nodes }: ClusterClient): ReturnType<typeof roundsOf> =>
  fromPromise(async ({ input: { phase }, signal, system }) => {
    const cloud = await run.round({ phase, signal });
    const actors = nodes.map((_, index) => system.get(String(index)) as NodeActor);
    const isTheirTurn = ['ask', 'remove', 'verify'].includes(phase) && !cloud.halt;
    // Even an eviction can let the cluster's controllers go on with a deletion.
    if (phase === 'ask') run.noteOwnerAsked();
    if (isTheirTurn) await advance(actors, phase, signal);
    const snapshots = actors.map((actor) => actor.getSnapshot());
    const results = snapshots.map((snapshot, index): RoundResult => {
      const left = countLeft([]);
      if (!snapshot.matches({ removing: 'gone' }))
        left[nodes[index]!.current.holdsHost ? 'deleting-instances' : 'deleting-nodes']++;
      return { ...(isTheirTurn ? snapshot.context.result! : merge([])), left };
    });
    const reason =
      phase === 'ask' && snapshots.every(({ context }) => context.withheld) && snapshots[0]!.context.withheld;
    const all = merge([cloud, ...results]);
    return {
      ...all,
      ...(phase === 'secure' && { awaiting: cloud.awaiting }),
      ...(reason && { halt: { outcome: 'stuck', reason } }),
    };
  });

const ownChart: Chart<ClusterClient> = (run, cluster) => ({
  machine: nodeMachine.provide({
    actors: cluster ? { round: roundsWithNodes(run, cluster), oneNode: oneNodeFor(cluster) } : { round: roundsOf(run) },
  }),
  input: {
    children: cluster?.nodes.map(({ target: { name, instance } }, index) => ({
      id: String(index),
      part: instance?.part ?? name,
      label: `node ${name}`,
      patienceMs: cluster.patienceMs,
    })),
  },
});

/** Cluster API drains and removes its own nodes, so its Machines go the way of its clusters. */
export const nodeChart: Chart<ClusterClient | Builder> = (run, client) =>
  client && 'records' in client ? managedChart(run, client) : ownChart(run, client);
