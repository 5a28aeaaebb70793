import test from 'ava';
import { resultLines } from '../../cli/output/report.js';
import { recordLines } from '../../cli/output/why.js';
import { emptyReport } from '../../lib/engine/report.js';
import { heldBy, resource } from '../inspector/page-runs.js';

const stuck = (why: object, left: object, vanished = {}) => ({
  ...emptyReport('stuck'),
  target: { type: 'model', id: 'web' },
  clouds: [],
  states: ['reclaiming', 'stuck'],
  resources: [resource('locked', { result: 'left', ...left }), resource('precious', { result: 'done', ...vanished })],
  ...why,
});
const textOf = (report) => resultLines(report).join('\n');

const PATIENCE = { reason: 'reworded', stoppedBy: 'patience' };
const POINTLESS = { reason: 'reworded', reasonCode: 'pointless-to-wait' };
const swift = { unchecked: [{ service: 'object-store', reason: '403', accepted: false }], resources: [] };

for (const [situation, report, advice] of [
  ['something foreign holds it', stuck(PATIENCE, heldBy('bastion')), /^Once that is dealt with, run/m],
  ['a command lifts its obstacle', stuck(POINTLESS, { cause: 'blocked', freeWith: ['openstack x'] }), /^Once that/m],
  ['the cloud is still at work', stuck(PATIENCE, { cause: 'unfinished' }), /^The cloud may yet finish/m],
  ['the deadline has passed', stuck({ stoppedBy: 'deadline' }, { cause: 'unreached' }), /^To go on from here/m],
  ['a service is failing', stuck({ ...PATIENCE, ...swift }, {}), /^Once every service can be listed/m],
]) {
  test(`another run is advised when ${situation}`, (t) => t.regex(textOf(report), advice));
}

for (const [situation, report] of [
  ['it is migrated, or outside the saved plan', stuck(POINTLESS, { cause: 'blocked' })],
  ['the patience was spent on other work', stuck(PATIENCE, { cause: 'blocked' })],
  ['Juju has refused', stuck({ outcome: 'failed', reason: 'blocked', stoppedBy: 'owner' }, { cause: 'unreached' })],
  ['something is lost', stuck({ outcome: 'failed', stoppedBy: 'loss' }, { cause: 'unreached' }, { lost: true })],
  ['a service refuses the user', stuck({ ...POINTLESS, ...swift }, {})],
]) {
  test(`no other run is advised when ${situation}`, (t) => t.notRegex(textOf(report), /again/));
}

test('a service that refuses the user comes with the flag that accepts that', (t) => {
  t.regex(textOf(stuck({ ...POINTLESS, ...swift }, {})), /add --skip-service object-store\./);
});

test('of what is deleted, only what something else has deleted is named', (t) => {
  t.notRegex(textOf(stuck(POINTLESS, {})), /precious/);
  t.regex(textOf(stuck(POINTLESS, {}, { vanished: true })), /precious/);
});

test('a record that has only the words is shown as one that has the fields', (t) => {
  const shown = (report) =>
    recordLines({ id: 'old', events: ['start', 'end'].map((type) => ({ type, at: 0, report })), running: false }).join(
      '\n',
    );
  const reason = 'it has gone, though not at our request; the plan was to keep it';
  const pointless = shown(stuck({ reason: 'waiting would not help' }, {}, { reason }));
  t.notRegex(pointless, /same command again/);
  t.regex(pointless, /precious/);
  const stalled = stuck({ reason: 'controller osa has made no progress' }, { reason: 'its turn had not come' });
  t.regex(
    shown(stalled),
    /removed\.\n\nController osa has made no progress\.\n {2}Not deleted for this reason: 1 port\./,
  );
});
