// For each machine, all that can happen to it.
import { assign } from 'xstate';
import { merge } from '../../lib/engine/round-result.js';
import { MILESTONES } from '../../lib/kinds/kind.js';
import { JujuError } from '../../lib/owners/juju/api/errors.js';

const HALTS = [{ halt: { outcome: 'failed' } }, { halt: { outcome: 'stuck' } }];

/** What a round can answer: every verdict, with none, some or all of the milestones cleared. */
const RESULTS = Array.from({ length: MILESTONES.length + 1 }, (_, cleared) =>
  Object.fromEntries(MILESTONES.map((milestone, index) => [milestone, index < cleared ? 0 : 1])),
).flatMap((left) =>
  [
    { cause: 'deleting' },
    { cause: 'in-use' },
    { cause: 'api' },
    { pending: 0 },
    { pending: 0, proven: true },
    { gaveUp: true },
    { gaveUp: true, hasLoss: true },
    ...HALTS,
  ].map((verdict) => ({ ...merge([]), left, pending: 1, proven: false, ...verdict })),
);

const juju = { controllerName: 'osa', mode: 'cooperative', patienceMs: 60_000 };

const SPINE = {
  inputs: [{ deadlineMs: 60_000 }],
  outputs: { round: RESULTS, askJuju: [{}, ...HALTS], verifyOthers: RESULTS.slice(0, 6) },
  // A round replaces the result before it is judged. Only states without a round carry one over.
  keyOf: ({ value, context: { ownerHalt, result } }) => [
    ownerHalt,
    /^(hosted-models|checking-)/.test(value.reclaiming) && [result?.left, result?.gaveUp, result?.hasLoss],
  ],
  isDone: ({ value }) => value === 'done',
  // The run ends with the listing that is under way.
  isEnding: ({ context }) => !!context.ownerHalt,
};
const withOrWithout = (...extras: object[]) => [{}, ...extras].map((extra) => ({ deadlineMs: 60_000, ...extra }));

const MODEL_STATES = ['waiting-for-controller', 'waiting-for-juju', 'waiting-for-hosted-models', 'held']
  .concat('removing-with-controller', 'due', 'migrated', 'unchecked', 'stuck', 'done')
  .map((state) => ({ state, awaiting: [] }));

const NODE_WAITS = ['hooks', 'pods', 'budget', 'protection', 'server', 'host', 'deletion', 'api']
  .map((on) => ({ on, why: 'so', cause: 'deleting' }))
  .concat({ on: 'nothing', why: 'so' }, { on: 'machine-api', why: 'so', cause: 'deleting', graceMs: 60_000 });

export const SURROUNDINGS = {
  model: { ...SPINE, inputs: withOrWithout({ juju }) },
  cluster: SPINE,
  managed: { ...SPINE, outputs: { ...SPINE.outputs, askBuilder: [{}, HALTS[1]] } },
  stack: SPINE,
  project: SPINE,
  node: { ...SPINE, inputs: withOrWithout({ children: [{ id: '0' }] }) },
  'hosted-model': { ...SPINE, events: { news: MODEL_STATES } },
  controller: {
    ...SPINE,
    inputs: withOrWithout({ juju }, { isNeededElsewhere: true }),
    provide: { actions: { tellModels: assign((_, stage) => ({ hosted: stage === 'hosted' ? ['hosted'] : [] })) } },
    events: { 'xstate.done.actor.*': [{ type: 'xstate.done.actor.hosted', actorId: 'hosted' }] },
  },
  'ask-juju': {
    inputs: ['cooperative', 'forced'].flatMap((mode) =>
      [0, 60_000].map((patienceMs) => ({ ...juju, mode, patienceMs })),
    ),
    outputs: {
      secure: RESULTS.slice(0, 8),
      check: [undefined, ...['outdated', 'objection', 'doubtful', 'unreleased'].map((is) => ({ is, lines: ['so'] }))],
      poll: [[], ['a machine']],
    },
    errors: ['unreachable', 'migrated', 'blocked'].map((meaning) => new JujuError('no', '', meaning)),
    keyOf: ({ context: { request, looks, silentCalls, patience } }) => [
      request,
      looks,
      Math.min(silentCalls, 3),
      !patience,
    ],
    isDone: ({ value }) => value === 'released',
  },
  'ask-builder': {
    inputs: [{}, { force: true }, { isProven: true }, { clearsFirst: true }].flatMap((terms) =>
      [0, 60_000].map((patienceMs) => ({ name: 'Magnum', patienceMs, ...terms })),
    ),
    outputs: {
      secure: RESULTS.slice(6, 8),
      clear: RESULTS.slice(6, 8),
      look: ['gone', 'unasked', 'working', 'hindered'].map((is) => ({ is, lines: ['so'], sign: is })),
    },
    keyOf: ({ context: { hasBeenAsked, halt, wokenAt } }) => [hasBeenAsked, !halt, wokenAt],
    isDone: ({ value }) => value === 'released',
    isEnding: ({ value, context }) => !!context.halt || value === 'stopping-rebuilds',
  },
  'ask-heat': {
    inputs: [{ id: 'stack/one' }],
    outputs: {
      look: ['deleted', 'requesting', 'waiting-for-heat', 'paused-at-hook', 'left', 'clearing-the-way'].map(
        (state) => ({ state }),
      ),
    },
    isDone: ({ value }) => value === 'deleted',
  },
  'one-node': {
    inputs: [0, 60_000].map((patienceMs) => ({ id: '0', patienceMs })),
    outputs: { step: [undefined, 'gone', 'has-pre-drain-hooks', ...NODE_WAITS] },
    keyOf: ({ context: { isDrained, patience } }) => [isDrained, patience.seen],
    isDone: ({ value }) => value.removing === 'gone',
  },
};
