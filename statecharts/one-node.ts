import { assign, setup } from 'xstate';
import { formatDuration } from '../lib/duration.js';
import { freshPatience, noting, type Patience } from '../lib/engine/patience.js';
import { merge, waitResult } from '../lib/engine/round-result.js';
import type { NodeOutcome, NodeWait } from '../lib/owners/node/client.js';
import { NO_WAIT_YET, ofOutput, unprovided, waiting, type Subject, type WaitContext } from './waiting.js';

const LETTING_GO = ['read', 'annotate', 'cordon', 'evict', 'secure', 'retireMachine'] as const;
type Removing = 'check' | 'verify' | 'releaseHost' | 'proveGone' | 'deleteNode' | 'deleteMachine';
export type StepName = (typeof LETTING_GO)[number] | Removing;
export const isLettingGo = (step: StepName): boolean => (LETTING_GO as readonly string[]).includes(step);

export interface NodeContext extends WaitContext {
  id: string;
  patience: Patience;
  wait?: NodeWait | undefined;
  isDrained?: boolean;
  /** The cloud has been listed and stamped since the drain. */
  isSecured?: boolean;
  /** Why the cluster has not let go of it. */
  withheld?: string;
}

export type StepInput = Pick<NodeContext, 'id' | 'isSecured'> & { step: StepName };

const ON_WAIT = { target: 'judging', guard: ofOutput('mustWait'), actions: ofOutput('noteWait') } as const;

const doing = <const Next extends readonly unknown[]>(step: StepName, description: string, ...next: Next) =>
  ({
    description,
    invoke: {
      src: 'step',
      input: ({ context: { id, isSecured } }: { context: NodeContext }) => ({ id, isSecured, step }),
      onDone: [ON_WAIT, ...next],
    },
  }) as const;

const when = (on: NodeWait['on'], target: string) => ({ guard: { type: 'waitsOn', params: on }, target }) as const;
const API_FAILS = waiting('The Kubernetes API, or Nova, is failing.');
const IF_GONE = { target: 'gone', guard: ofOutput('isGone') } as const;

/** Removes one node. Each round of the node chart starts it on its steps again, and it goes as far as it can. */
export const oneNode = setup({
  types: {
    context: {} as NodeContext,
    input: {} as Subject & { id: string; patienceMs?: number },
    events: {} as { type: 'ask' | 'remove' | 'verify' },
  },
  actors: { step: unprovided<NodeOutcome, StepInput>() },
  actions: {
    noteWait: assign(({ context }, outcome: NodeOutcome) => {
      const wait = outcome as NodeWait;
      const patience = noting(context.patience, [wait.sign ?? wait.why]);
      const result = waitResult(patience, [`${context.label}: ${wait.why}`], wait.cause ?? 'deleting', wait.graceMs);
      // What has just moved is looked at once more, however short the patience.
      const gaveUp = !wait.cause || (result.gaveUp && patience === context.patience);
      return { wait, patience, result: { ...result, gaveUp, ...(!wait.cause && { spentPatienceMs: undefined }) } };
    }),
    noteDrained: assign({ isDrained: true }),
    noteSecured: assign({ isSecured: true }),
    endWait: assign(({ context: { patience } }) => ({
      wait: undefined,
      result: { ...merge([]), progress: patience.seen.length },
    })),
    noteWithheld: assign(({ context: { wait, patience, label } }) => {
      const waited = wait!.cause ? `no progress for ${formatDuration(patience.limitMs)}: ` : '';
      const hint = wait!.blockers?.length ? '; --force skips the drain and the hooks' : '';
      return { withheld: `${waited}${label} ${wait!.why}${hint}` };
    }),
    keepInstance: () => undefined,
  },
  guards: {
    mustWait: (_, outcome: NodeOutcome) => typeof outcome === 'object',
    hasPreDrainHooks: (_, outcome: NodeOutcome) => outcome === 'has-pre-drain-hooks',
    isGone: (_, outcome: NodeOutcome) => outcome === 'gone',
    isDrained: ({ context }) => !!context.isDrained,
    hasHadItsGrace: ({ context }) => context.result!.gaveUp && context.wait!.graceMs !== undefined,
    mustGiveUp: ({ context }) => context.result!.gaveUp,
    waitsOn: ({ context }, on: NodeWait['on']) => context.wait!.on === on,
  },
}).createMachine({
  id: 'one-node',
  context: ({ input }) => ({ ...input, ...NO_WAIT_YET, patience: freshPatience(input.patienceMs ?? 0) }),
  initial: 'letting-go',
  states: {
    'letting-go': {
      description: 'Until the node is drained and the cluster has let go of it.',
      initial: 'waiting-for-protection',
      on: { ask: '.reading' },
      states: {
        reading: doing('read', 'Read its Node, Machine and host.', { target: 'annotating' }),
        annotating: doing(
          'annotate',
          'Note on its Machine what a later run needs to find its server.',
          // A hook's owner starts its work when it sees the Machine being deleted.
          { target: 'securing', guard: ofOutput('hasPreDrainHooks') },
          { target: 'cordoning' },
        ),
        cordoning: doing(
          'cordon',
          'Keep new pods off it.',
          { target: 'securing', guard: 'isDrained' },
          { target: 'draining' },
        ),
        draining: doing('evict', 'Evict its pods.', { target: 'securing', actions: 'noteDrained' }),
        securing: doing('secure', 'The Machine API may soon delete its server, so list and stamp the cloud again.', {
          target: 'retiring',
          actions: 'noteSecured',
        }),
        retiring: doing('retireMachine', 'Lower its MachineSet, and ask for its Machine to be deleted.', {
          target: '#let-go',
        }),
        judging: {
          always: [
            { target: '#let-go', guard: 'hasHadItsGrace' },
            { target: '#withheld', guard: 'mustGiveUp' },
            when('hooks', 'waiting-for-hooks'),
            when('pods', 'waiting-for-pods'),
            when('budget', 'drain-blocked'),
            when('protection', 'waiting-for-protection'),
            when('machine-api', 'waiting-for-machine-api'),
            { target: 'waiting-for-api' },
          ],
        },
        'waiting-for-hooks': waiting('Its Machine has a lifecycle hook, which only the owner of the hook removes.'),
        'waiting-for-pods': waiting('Its pods are shutting down.'),
        'drain-blocked': waiting('A disruption budget forbids the eviction of a pod.'),
        'waiting-for-protection': waiting(
          'The cluster is not asked until all that must stay on the cloud is protected.',
        ),
        'waiting-for-machine-api': waiting("The cluster's own controllers have up to 40 s to make their next move."),
        'waiting-for-api': API_FAILS,
      },
    },
    'let-go': {
      ...waiting('The cluster has let go of it. The other nodes are not that far yet.'),
      id: 'let-go',
      entry: 'endWait',
      on: { remove: 'removing.checking', verify: 'removing.verifying' },
    },
    withheld: {
      ...waiting('The cluster has not let go of it, so it stays with its instance.'),
      id: 'withheld',
      entry: ['noteWithheld', 'keepInstance', 'endWait'],
      on: { remove: 'removing.checking', verify: 'removing.verifying' },
    },
    removing: {
      description: 'Until its instance, its Node and last of all its Machine are deleted.',
      initial: 'checking',
      on: { remove: '.checking', verify: '.verifying' },
      states: {
        checking: doing('check', 'See what is left of it.', IF_GONE, { target: 'releasing-host' }),
        'releasing-host': doing('releaseHost', 'Have its bare-metal host, if it has one, deprovisioned.', {
          target: 'proving',
        }),
        proving: doing('proveGone', 'Make sure that its instance no longer exists.', { target: 'deleting-node' }),
        'deleting-node': doing('deleteNode', 'Delete its Node.', { target: 'deleting-machine' }),
        'deleting-machine': doing('deleteMachine', 'Delete its Machine, and take off its finalizer.', {
          target: 'gone',
        }),
        verifying: doing('verify', 'Check that nothing is left of it.', { target: 'gone' }),
        judging: {
          always: [
            when('server', 'waiting-for-cloud'),
            when('host', 'waiting-for-host'),
            when('deletion', 'waiting-for-deletion'),
            when('api', 'waiting-for-api'),
            { target: 'left' },
          ],
        },
        'waiting-for-cloud': waiting('Its server, or something else of it on the cloud, still exists.'),
        'waiting-for-host': waiting('Its bare-metal host is not deprovisioned yet.'),
        'waiting-for-deletion': waiting('Its Node or Machine is being deleted, or waits for a finalizer.'),
        'waiting-for-api': API_FAILS,
        left: waiting('Waiting would not help.'),
        gone: {
          ...waiting('Nothing is left of it. The final check looks once more.'),
          entry: 'endWait',
          on: { remove: {} },
        },
      },
    },
  },
});
