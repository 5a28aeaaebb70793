// Output fits a person: in length, and at 80 columns.
import { randomUUID } from 'node:crypto';
import test from 'ava';
import { planLines } from '../../cli/output/plan.js';
import { resultLines } from '../../cli/output/report.js';
import { wrap } from '../../cli/output/wrap.js';
import { emptyReport } from '../../lib/engine/report.js';
import { KIND_NAMES } from '../../lib/kinds/index.js';
import { describe } from '../../lib/kinds/resources.js';
import { remarksOn } from '../../lib/runs/explanation.js';
import { shellCommand } from '../../lib/text.js';
import { resource } from '../inspector/page-runs.js';
import { runProgram } from '../support/command.js';
import { CONTROLLER, MODEL } from '../support/scene.js';

const times = (count: number, make) => Array.from({ length: count }, (_, index) => make(index));
const rowsOf = (lines: string[]) => lines.flatMap((line) => wrap(line, 80));
const GROUP = { kind: 'security-group', id: randomUUID(), name: `juju-${CONTROLLER}-${MODEL}-12` };
const place = {
  name: 'prod',
  authUrl: 'https://keystone.test',
  region: 'RegionOne',
  project: { id: 'p', name: 'web' },
};
const reportOf = (outcome: string, resources: object[]) => ({
  ...emptyReport(outcome, 'no progress for 5m'),
  ...{
    target: { type: 'model', id: MODEL },
    cloud: place,
    clouds: [place],
    states: ['deleting-secgroups', outcome],
    resources,
  },
});

function heldByServers(count: number, group = GROUP) {
  const servers = times(count, (n) => ({
    kind: 'server',
    id: randomUUID(),
    name: `worker-${n}`,
    how: 'attached to',
    ours: false,
    holders: [],
  }));
  return resource('', {
    ...{
      ...group,
      result: 'left',
      cause: 'held',
      cautions: ['Traffic that only this security group allows will stop.'],
    },
    holders: servers.map((server) => ({
      kind: 'port',
      id: randomUUID(),
      name: '',
      how: 'used by',
      ours: false,
      holders: [server],
    })),
    freeWith: servers.map(
      ({ id }) => `openstack server remove security group ${id} ${group.id} --os-cloud prod --os-region-name RegionOne`,
    ),
  });
}

test('one held resource takes at most 40 rows, however many hold it, and --verbose has them all', (t) => {
  for (const count of [1, 4, 30, 5000]) {
    const report = reportOf('stuck', [heldByServers(count)]);
    const rows = rowsOf(resultLines(report));
    t.true(rows.length <= 40, rows.join('\n'));
    t.is(rows.at(-1).endsWith('unmoor why --verbose'), count > 4);
    t.is(resultLines(report, { verbose: true }).filter((line) => line.includes('openstack')).length, count);
  }
});

test('a cause is told once, with what it holds up', (t) => {
  const groups = times(300, (n) => heldByServers(1, { ...GROUP, id: randomUUID(), name: `group-${n}` }));
  const failing = times(200, (n) =>
    resource(`eth${n}`, {
      result: 'left',
      cause: 'failing',
      reason: `network answered 500 for port ${randomUUID()} (req-${randomUUID()})`,
    }),
  );
  const lines = resultLines(reportOf('stuck', [...groups, ...failing]));
  t.deepEqual(
    lines.filter((line) => /^\d/.test(line)).map((line) => line.split(':')[0]),
    [
      '300 security groups are held by 300 servers, which are not part of this model.',
      '200 ports are left for one reason. For port "eth0"',
    ],
  );
  t.true(rowsOf(lines).length <= 100);
});

test('a plan of any size fits a few screens, and still counts every kind', (t) => {
  const planned = (kind: string, action: string) => (n) =>
    resource(`${kind}-${n}`, {
      kind,
      action,
      id: randomUUID(),
      result: 'planned',
      reason: `made for ${describe({ kind: 'server', id: randomUUID(), name: `node-${n}` })}`,
    });
  const resources = KIND_NAMES.flatMap((kind) => [
    ...times(200, planned(kind, 'delete')),
    ...times(9, planned(kind, 'keep')),
  ]);
  const plan = reportOf('planned', [...resources, heldByServers(500)]);
  const lines = planLines(plan);
  t.true(rowsOf(lines).length <= 150, `${rowsOf(lines).length} rows`);
  t.is(lines.find((line) => line.startsWith('Delete ')).match(/200 /g).length, KIND_NAMES.length);
  t.regex(lines.at(-1), /--verbose/);
  t.true(planLines(plan, true).length > resources.length);
  t.notRegex(planLines(reportOf('planned', times(20, planned('port', 'delete')))).join(), /summary|like that/);
});

test('at 80 columns no word or id is broken, and only a name that is longer than a row is shortened', (t) => {
  const lines = resultLines(reportOf('stuck', [heldByServers(2)]), { verbose: true });
  const rows = rowsOf(lines);
  t.deepEqual(
    rows.filter(({ length }) => length > 80),
    [],
  );
  const wordsIn = (all: string[]) =>
    all
      .join(' ')
      .split(/[ │]+/)
      .filter((word) => word !== '\\' && !word.startsWith('"juju-'));
  t.deepEqual(wordsIn(rows), wordsIn(lines));
  t.true(rows.includes('  security group "juju-11111111…-33333333…-12"'));
});

test('a command that is broken over rows gives a shell the same words', async (t) => {
  const words = [
    'stack',
    'update',
    '--parameter',
    `policy=[{"a b": "it's  $(id)"}]`,
    ...times(4, () => randomUUID()),
    '--os-cloud',
    'my cloud',
  ];
  const rows = wrap(`To go on, run: ${shellCommand(['openstack', ...words])}`, 80);
  t.true(rows.length > 3 && rows[0] === 'To go on, run:');
  const { stdout } = await runProgram(t, [
    'sh',
    '-c',
    `openstack() { printf '%s\\n' "$@"; }\n${rows.slice(1).join('\n')}`,
  ]);
  t.deepEqual(stdout.split('\n').slice(0, -1), words);
});

test('a name from the cloud is not laid out as a command', (t) => {
  const name = `x: openstack server delete ${randomUUID()} ${randomUUID()}`;
  t.notRegex(wrap(describe({ kind: 'server', id: randomUUID(), name }), 80).join('\n'), /\\$|^ *openstack/m);
});

test('a service that was not checked is named once', (t) => {
  const reasons = ['dns: no answer', 'dns answered 503: down', 'skipped on request'];
  t.deepEqual(
    remarksOn({ unchecked: reasons.map((reason) => ({ service: 'dns', reason, accepted: false })) }).map(
      ({ text }) => text,
    ),
    ['dns: no answer', 'dns answered 503: down', 'dns: skipped on request'],
  );
});

test('many notes that are alike do not crowd out the one that differs', (t) => {
  const alike = times(500, (n) => [`Heat hides a policy of stack s${n}.`, 'Heat also deletes an alarm.']).flat();
  const notes = alike.toSpliced(700, 0, 'Heat also deletes a database.');
  const lines = planLines({ ...reportOf('planned', []), notes });
  t.deepEqual(
    lines.filter((line) => line.includes('also')),
    ['Note: Heat also deletes an alarm.', 'Note: Heat also deletes a database.'],
  );
  t.true(lines.length <= 120);
});
