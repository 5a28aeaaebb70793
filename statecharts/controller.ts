import { enqueueActions, fromPromise, setup } from 'xstate';
import { merge, type RoundResult } from '../lib/engine/round-result.js';
import type { ControllerClient } from '../lib/owners/juju/controller/client.js';
import { modelStates, type Stage } from '../lib/owners/juju/controller/model-states.js';
import { nameOf, titled } from '../lib/runs/titles.js';
import { askJuju, askJujuFor } from './ask-juju.js';
import { hostedModel } from './hosted-model.js';
import { ASKING_JUJU } from './model.js';
import { listingAgain, stamping, step } from './round.js';
import type { Chart } from './run.js';
import { roundsOf, setting, spineSetup, type ChartEvent, type Context } from './spine-setup.js';
import { RECLAIMING, SPINE_ROOT, spineStates } from './spine.js';
import { backoff, ofOutput, unprovided, withResult } from './waiting.js';

type HostedActor = { src: 'hostedModel'; logic: typeof hostedModel; id: string | undefined };

/** Gives each model an actor, and tells it how things stand. */
const tellingModels = (modelsAt: (stage: Stage) => ReturnType<typeof modelStates>) =>
  enqueueActions<Context, ChartEvent, Stage, ChartEvent, HostedActor, never, never, never>(
    ({ context, enqueue, system }, stage) => {
      const known = new Set(context.children?.map(({ id }) => id));
      // A mark can be any text, and XState gives some ids a meaning, such as `#_parent`.
      const models = modelsAt(stage)
        .map((model) => ({ ...model, id: `model ${model.uuid}` }))
        .filter(({ id }) => !known.has(id) || system.get(id));
      const added = models.flatMap(({ id, uuid, name }) =>
        known.has(id) ? [] : { id, part: uuid, label: `model ${titled(name, uuid)}` },
      );
      for (const input of added) enqueue.spawnChild('hostedModel', { id: input.id, systemId: input.id, input });
      for (const { id, state, countdown = [] } of models)
        enqueue.sendTo(id, { type: 'news', state, awaiting: state === 'waiting-for-juju' ? countdown : [] });
      const hosted = models.flatMap(({ id, state }) => (state === 'due' ? id : []));
      enqueue.assign({ children: [...(context.children ?? []), ...added], hosted });
    },
  );

const tellModels = (stage: Stage) => ({ type: 'tellModels', params: stage }) as const;

const IF_OTHERS_ARE_DONE = {
  target: 'reclaimed',
  guard: ofOutput('areDone'),
  actions: [{ type: 'hold', params: false }, 'forgetRound'],
} as const;

/** Removes a Juju controller: its hosted models side by side, and then whatever is left, its own servers included. */
export const controllerMachine = setup({
  ...spineSetup,
  actors: { ...spineSetup.actors, askJuju, hostedModel, verifyOthers: unprovided<RoundResult>() },
  actions: {
    ...spineSetup.actions,
    tellModels: tellingModels(() => []),
    forgetModel: setting(({ hosted }, _, event) => ({
      hosted: hosted.filter((id) => !('actorId' in event) || id !== event.actorId),
    })),
    forgetRound: setting(() => ({ result: undefined, phase: undefined })),
    noteCheck: setting((context, result: RoundResult) => ({ ...withResult(context, result), phase: 'verify' })),
    reportAbandonedModels: () => undefined,
    hold: (_, isHeld: boolean) => void isHeld,
  },
  guards: {
    ...spineSetup.guards,
    isAskable: ({ context }) => !!context.juju,
    isNeededElsewhere: ({ context }) => !!context.isNeededElsewhere,
    hostsNothing: ({ context }) => context.hosted.length === 0,
    areDone: (_, { proven }: RoundResult) => proven,
    areGivenUp: (_, { gaveUp }: RoundResult) => gaveUp,
  },
}).createMachine({
  id: 'controller',
  ...SPINE_ROOT,
  entry: tellModels('before'),
  states: {
    reclaiming: {
      ...RECLAIMING,
      description: 'Until the controller is powered off and its hosted models are done or stuck.',
      states: {
        stamping: stamping([{ target: 'asking-juju', guard: 'isAskable' }, { target: 'judging-controller' }]),
        'asking-juju': {
          ...ASKING_JUJU,
          invoke: { ...ASKING_JUJU.invoke, onSnapshot: { actions: tellModels('before') } },
        },
        'listing-again': listingAgain('judging-controller'),
        'judging-controller': { always: [{ target: 'hosted-models', guard: 'isNeededElsewhere' }, 'powering-off'] },
        'powering-off': step('stop', 'A running controller would start replacements.', 'hosted-models'),
        'hosted-models': {
          description: 'Each hosted model is removed by a chart of its own.',
          entry: ['reportAbandonedModels', tellModels('hosted')],
          on: { 'xstate.done.actor.*': { actions: 'forgetModel' } },
          always: { target: 'judging-models', guard: 'hostsNothing' },
        },
        'judging-models': { always: [{ target: 'checking-other-projects', guard: 'isNeededElsewhere' }, 'reclaimed'] },
        'checking-other-projects': {
          description: 'Check that its models in other projects are deleted.',
          invoke: { src: 'verifyOthers', onDone: [IF_OTHERS_ARE_DONE, { target: 'holding-controller' }] },
        },
        'holding-controller': {
          ...step(
            'remove',
            'It has the only credentials for an unfinished model, so all else is deleted first.',
            'checking-again',
          ),
          entry: [{ type: 'hold', params: true }, tellModels('after')],
        },
        'checking-again': {
          description: 'If its models elsewhere cannot be finished, it stays.',
          invoke: {
            src: 'verifyOthers',
            onDone: [
              IF_OTHERS_ARE_DONE,
              { target: 'reclaimed', guard: ofOutput('areGivenUp') },
              { target: 'waiting-for-other-projects', actions: ofOutput('noteCheck') },
            ],
          },
        },
        'waiting-for-other-projects': backoff(
          'The check has found more work elsewhere, or a listing there has failed.',
          'holding-controller',
        ),
        reclaimed: { type: 'final' },
      },
    },
    ...spineStates([], tellModels('after')),
  },
});

export const controllerChart: Chart<ControllerClient> = (run, client) => ({
  machine: controllerMachine.provide({
    actors: {
      round: roundsOf(run),
      askJuju: askJujuFor(run, client?.request),
      hostedModel: hostedModel.provide({ actors: { round: roundsOf(run) } }),
      verifyOthers: fromPromise(async ({ signal }) => {
        const results = await Promise.all(client!.otherProjects.map((one) => one.round({ phase: 'verify', signal })));
        const gaveUp = client!.hasAbandonedModels() || results.some((result) => result.gaveUp);
        const all = merge(results);
        return { ...all, proven: all.proven && !gaveUp, gaveUp };
      }),
    },
    actions: {
      tellModels: tellingModels((stage) =>
        modelStates(run.projects, client?.models() ?? [], stage).map((model) => ({
          ...model,
          name: model.name ?? nameOf(run.setup, model.uuid),
        })),
      ),
      reportAbandonedModels: () => client?.reportAbandonedModels(),
      hold: (_, isHeld) => client!.hold(isHeld),
    },
  }),
  input: { juju: client?.request?.terms, isNeededElsewhere: client?.isNeededElsewhere },
});
