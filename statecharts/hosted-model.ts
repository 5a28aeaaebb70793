import { setup } from 'xstate';
import { merge } from '../lib/engine/round-result.js';
import type { ModelState } from '../lib/owners/juju/controller/model-states.js';
import { STAMPING_ONLY } from './cluster.js';
import { setting, spineSetup, type ChartEvent } from './spine-setup.js';
import { ending, SPINE_ROOT, spineStates } from './spine.js';
import { waiting } from './waiting.js';

const FOLLOWING = {
  'waiting-for-controller': waiting('The controller is asked, or powered off, first.'),
  'waiting-for-juju': waiting('Juju is destroying the model.'),
  'waiting-for-hosted-models': waiting("The controller's own model is removed after the others."),
  held: waiting(
    "The controller's own model stays, since the controller is still needed, or is not part of the teardown.",
  ),
  'removing-with-controller': waiting("The controller's own chart is removing this model."),
};

const onNews = (state: ModelState, target: string) =>
  ({ guard: { type: 'isNow', params: state }, target, actions: 'noteNews' }) as const;

/** One model of a controller. It follows what the controller's chart tells it, until its own turn comes. */
export const hostedModel = setup({
  ...spineSetup,
  actions: {
    ...spineSetup.actions,
    noteNews: setting((_, __, event) => ({
      result:
        event.type === 'news' && event.awaiting.length > 0 ? { ...merge([]), awaiting: event.awaiting } : undefined,
    })),
  },
  guards: {
    ...spineSetup.guards,
    isNow: ({ event }: { event: ChartEvent }, state: ModelState) => event.type === 'news' && event.state === state,
  },
}).createMachine({
  id: 'hosted-model',
  ...SPINE_ROOT,
  initial: 'following',
  states: {
    following: {
      description: "Until the controller's chart hands the model over, if it does.",
      initial: 'waiting-for-controller',
      states: FOLLOWING,
      on: {
        news: [
          ...(Object.keys(FOLLOWING) as ModelState[]).map((state) => onNews(state, `.${state}`)),
          onNews('due', 'reclaiming'),
          ...(['migrated', 'unchecked', 'stuck', 'done'] as const).map((state) => onNews(state, state)),
        ],
      },
    },
    reclaiming: STAMPING_ONLY,
    ...spineStates(),
    migrated: ending('migrated', 'It has moved to another controller, and is left whole.'),
    unchecked: ending('unchecked', 'Its project could not be listed.'),
  },
});
