import fc from 'fast-check';

const drop = (socket) => socket.terminate();

/** What can go wrong with a controller. Each begins after `at` calls, and a passing one `lasts` for that many. */
const PASSING = {
  none: () => {},
  leaks: (juju) => juju.leak(),
  drops: (juju, at, lasts) => juju.after(at, lasts, drop),
  'loses replies': (juju, at, lasts) => juju.after(at, lasts, (socket, carryOut) => (carryOut(), drop(socket))),
  hangs: (juju, at, lasts) => juju.after(at, lasts, () => {}),
  upgrades: (juju, at, lasts) =>
    juju.after(at, lasts, () => ({ error: 'upgrade in progress', 'error-code': 'upgrade in progress', response: {} })),
};
const LASTING = {
  unreachable: (juju) => juju.stop(),
  dies: (juju, at) => juju.after(at, 1, () => void juju.stop()),
  stalls: (juju, at) => juju.after(at, 1, (_, carryOut) => (juju.stall(), carryOut())),
};

export const controllers = fc.record({
  generation: fc.constantFrom('2.9', '3', '4'),
  trouble: fc.constantFrom(...Object.keys(PASSING), ...Object.keys(LASTING)),
  at: fc.nat(20),
  lasts: fc.integer({ min: 1, max: 4 }),
});

export const isLasting = ({ trouble }) => trouble in LASTING;
export const answersAll = ({ trouble }) => ['none', 'leaks', 'stalls'].includes(trouble);
export const afflict = (juju, { trouble, at, lasts }) => ({ ...PASSING, ...LASTING })[trouble](juju, at, lasts);
