import test from 'ava';
import { printable } from '../../lib/text.js';
import { unmoor, untilItSays } from '../support/command.js';
import { nodeRun, stackRun, stalledJuju, whileIn } from './child-runs.js';
import { heldBy, HOSTILE, resource, stuckRun } from './page-runs.js';
import { ADDRESS, exported, newPage, withChromium } from './chromium.js';
import { eventsOf } from './story-runs.js';

const WAITS = [
  [stalledJuju, 'Juju controller osa', 'waiting-for-juju'],
  [nodeRun, 'node worker', 'drain-blocked'],
  [stackRun, 'stack shop', 'paused-at-hook'],
];
const eventsIn = {};
test.serial.before(async () => {
  for (const [run, , state] of WAITS) eventsIn[state] = whileIn(await eventsOf(run), state);
});
withChromium();

test.serial('the stuck demo reaches the backoff and names the holder, all on loopback', async (t) => {
  const { page, requests, faults } = await newPage(t);
  const running = unmoor(t, ['demo', '--stuck', '--inspect', '--no-open']);
  let said = '';
  running.stderr.on('data', (chunk) => (said += chunk));
  await untilItSays(running, ADDRESS);
  const url = new URL(said.match(ADDRESS)[0]);
  await page.goto(url.href);

  await page.locator('[data-state="backoff-in-use"][aria-current]', { hasText: /retry in \d/ }).waitFor();
  await page
    .locator('#answer', { hasText: /held by server "bastion".*openstack server remove security group/ })
    .waitFor();
  await page.locator('#holds .foreign', { hasText: 'bastion' }).waitFor();
  t.is(await page.getByRole('link', { name: 'Stately' }).getAttribute('href'), `stately${url.search}`);
  await page.locator('#outcome', { hasText: 'stuck' }).waitFor();

  t.is((await running).exitCode, 3);
  t.deepEqual([...new Set(requests.map((request) => new URL(request).origin))], [url.origin]);
  t.deepEqual(faults, []);
});

test.serial('hostile names stay text in an exported file', async (t) => {
  const run = stuckRun([resource(HOSTILE, { ...heldBy(HOSTILE), kind: HOSTILE, reason: HOSTILE })], HOSTILE);
  const { page, requests, faults } = await exported(t, run);
  for (const place of ['h1', '#answer', '#holds .foreign', 'tbody']) {
    t.true((await page.textContent(place)).includes(printable(HOSTILE)), place);
  }
  t.notRegex(await page.textContent('#page'), /[\p{Cc}\u202e]/u);
  t.is(await page.locator('img').count(), 0);
  t.is(await page.title(), 'stuck · unmoor');
  t.is(requests.length, 1);
  t.deepEqual(faults, []);
});

test.serial('a thousand resources are grouped and capped, and fit a narrow window', async (t) => {
  const resources = Array.from({ length: 1000 }, (_, n) => resource(`port-${n}`, heldBy(`holder-${n % 100}`)));
  const { page, faults } = await exported(t, stuckRun(resources), { viewport: { width: 360, height: 800 } });
  t.true((await page.locator('#page *').count()) < 1000);
  t.regex(await page.textContent('#holds'), /and 9 more like it.*more of 95/);
  t.true(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'));
  await page.getByRole('searchbox').fill('port-999');
  t.is(await page.locator('tbody tr').count(), 1);
  t.deepEqual(faults, []);
});

test.serial('the keyboard copies a command, chooses a model, opens a state and filters', async (t) => {
  const run = stuckRun([resource('eth0', heldBy('bastion')), resource('eth1'), resource('eth2', { part: 'two' })]);
  const { page } = await exported(t, run, { permissions: ['clipboard-read', 'clipboard-write'] });
  async function tabTo(selector: string) {
    for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      if (presses > 40) throw new Error(`Tab does not reach ${selector}`);
      await page.keyboard.press('Tab');
    }
  }

  await tabTo('#answer .copy');
  await page.keyboard.press('Enter');
  await page.locator('.copy:focus', { hasText: 'Copied' }).waitFor();
  t.is(await page.evaluate('navigator.clipboard.readText()'), 'openstack server delete bastion');

  await tabTo('#children [data-to="one"]');
  await page.keyboard.press('Enter');
  t.regex(await page.textContent('#answer h2'), /Stuck in deleting-secgroups/);
  t.is(await page.locator('tbody tr').count(), 2);

  await tabTo('[data-state="verifying"]');
  await page.keyboard.press('Space');
  t.regex(await page.textContent('figcaption'), /Inside verifying/);

  await tabTo('input');
  await page.keyboard.type('eth1');
  t.is(await page.locator('tbody tr').count(), 1);
});

for (const [, label, state] of WAITS) {
  test.serial(`${state} shows without a click, and a click on "${label}" shows its chart`, async (t) => {
    const { page, faults } = await exported(t, eventsIn[state]);
    t.regex(await page.textContent('#answer'), new RegExp(`${label} last waited in ${state}: \\w`));
    await page.locator('#children .tile', { hasText: label }).click();
    t.is(await page.locator(`[data-state="${state}"].last`).count(), 1);
    t.deepEqual(faults, []);
  });
}
