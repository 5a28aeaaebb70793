// What the page tells of real runs, in Chromium, and that the terminal tells the same.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { resultLines } from '../../cli/output/report.js';
import { recordLines } from '../../cli/output/why.js';
import { record, stateDirectory } from '../runs/support.js';
import { atTerminal, unmoor, untilItSays } from '../support/command.js';
import { listeningProject } from '../support/juju-world.js';
import { addController, addModel, CONTROLLER, MODEL } from '../support/scene.js';
import { ADDRESS, exported, newPage, withChromium } from './chromium.js';
import { eventsOf, STORIES } from './story-runs.js';

const runs = {};
test.serial.before(async () => {
  for (const [name, story] of Object.entries(STORIES)) runs[name] = await eventsOf(story);
});
withChromium();

async function showAll(page, within: string) {
  const more = page.locator(`${within} .more`);
  while ((await more.count()) > 0) await more.first().click();
}

const tilesOf = (page) =>
  page
    .locator('#children .tile')
    .evaluateAll((tiles) =>
      tiles.map(
        (tile) =>
          `${tile.querySelector('b').textContent.replace(/ \(.*/, '')}: ${tile.querySelector('.badge').textContent}`,
      ),
    );

async function addressOf(running) {
  let said = '';
  for (const stream of [running.stdout, running.stderr]) stream.on('data', (chunk) => (said += chunk));
  await untilItSays(running, /Inspector: \S+\s|Serving/);
  return said.match(ADDRESS)[0];
}

for (const name of Object.keys(STORIES)) {
  test.serial(`the terminal, why and the page give the same facts: ${name}`, async (t) => {
    const events = runs[name];
    const terminal = resultLines(events.at(-1).report, { verbose: true }).map((line) => line.trim());
    const why = recordLines({ id: 'id', events, running: false }, true).map((line) => line.trim());
    t.deepEqual(
      terminal.filter((line) => !why.includes(line)),
      [],
    );

    const { page, faults } = await exported(t, events);
    await showAll(page, '#answer');
    const texts = (selector: string) => page.locator(selector).allTextContents();
    t.is(`${await texts('#answer h2')}: ${await texts('#answer > .note')}.`, terminal[0]);
    const remarks = await page
      .locator('#answer dl')
      .evaluateAll((rows) =>
        rows.flatMap((row) =>
          [...row.querySelectorAll('dd > p')].map((line) => `${row.firstChild.textContent}: ${line.textContent}`),
        ),
      );
    const onPage = [
      ...(await texts('.cause > p:not(.rest), .caution p, .cause .command code')),
      ...remarks
        .filter((line) => /^(Note|Not checked|Skipped|What to do):/.test(line))
        .map((line) => line.replace('What to do: ', ''))
        .filter((line) => !/^\(|Copy all/.test(line.trim())),
    ];
    // The rest of the terminal's lines list single resources, which the page has in its tree and its table.
    const isFact = (line: string) =>
      /^(openstack |[A-Z\d])/.test(line) && !/^(Deleted|Released|Unbound|Kept|Models:) /.test(line);
    t.deepEqual(onPage.toSorted(), terminal.slice(1).filter(isFact).sort());

    const counted = (word: string) =>
      terminal
        .find((line) => line.startsWith(`${word} `))
        ?.match(/\d+/g)
        .reduce((sum, n) => sum + +n, 0);
    const filters = await texts('.filters button');
    for (const word of ['Deleted', 'Kept'].filter(counted))
      t.true(filters.includes(`${word.toLowerCase()} ${counted(word)}`), word);
    t.deepEqual(faults, []);
  });
}

test.serial('when a run is killed, the page says that contact is lost, and how to go on', async (t) => {
  const { tenant, env } = await listeningProject(t);
  await tenant.port({ groups: [(await addModel(tenant, [])).baseGroup] });
  const running = unmoor(t, ['destroy-model', MODEL, '-y', '--inspect', '--no-open'], env);
  const url = await addressOf(running);
  const { page } = await newPage(t);
  await page.goto(url);
  await page.locator('#answer', { hasText: /Running in deleting-secgroups.*is held by/ }).waitFor();
  const [, id] = /run (\d{8}-\S+)/.exec(await page.textContent('header'));
  running.child.kill('SIGKILL');

  await page.locator('#outcome', { hasText: 'contact lost' }).waitFor();
  t.is(await page.title(), 'contact lost · unmoor');
  const answer = await page.textContent('#answer');
  t.regex(
    answer,
    new RegExp(
      `^Contact lost in deleting-secgroups.*unmoor why --run ${id}.*same command again\\.unmoor destroy-model ${MODEL}`,
    ),
  );
  t.notRegex(await page.textContent('#page'), /running|still at work|next try/i);
});

test.serial('every model has a tile with its name and state, and every unchecked one can be read', async (t) => {
  const { page } = await exported(t, runs.migratedAndUnchecked);
  const unchecked = page.locator('#answer dl', { hasText: 'Not checked' }).locator('p');
  t.deepEqual([await unchecked.count(), await page.locator('#answer .more').textContent()], [8, 'Show 3 more']);
  await showAll(page, 'main');
  t.is(await unchecked.count(), 11);
  const far = Array.from({ length: 11 }, (_, n) => `model admin/far-${n}: unchecked`);
  t.deepEqual(
    (await tilesOf(page)).slice(1).sort(),
    ['model admin/controller: done', ...far, 'model admin/moved: migrated', 'model admin/web: done'].sort(),
  );
});

test.serial('a model that was stuck, and is then freed, is done', async (t) => {
  t.true(runs.freed.some(({ actor, value }) => actor === MODEL && value === 'stuck'));
  const { page } = await exported(t, runs.freed);
  t.deepEqual(await tilesOf(page), ['The whole controller: done', 'model web: done', 'model controller: done']);
  await page.locator('#children .tile', { hasText: 'model web' }).click();
  t.deepEqual(
    [await page.textContent('#answer h2'), await page.getAttribute('[aria-current]', 'data-state')],
    ['Done', 'done'],
  );
});

test.serial('all of four holders can be reached', async (t) => {
  const { page } = await exported(t, runs.fourHolders);
  const servers = page.locator('#holds .foreign', { hasText: 'bastion' });
  t.is(await servers.count(), 2);
  await page.getByRole('button', { name: 'Show 2 more' }).click();
  t.is(await servers.count(), 4);
});

test.serial('while Nova hangs, the page gives the true time, and the service', async (t) => {
  const events = runs.novaHangs.slice(0, runs.novaHangs.findIndex(({ type }) => type === 'unanswered') + 1);
  const { env } = stateDirectory(t);
  // As if it had begun 53 s ago, and were still running.
  const shift = Date.now() - events[0].at - 53_000;
  const moved = (one) => ({
    ...one,
    at: one.at + shift,
    services: one.services?.map((slow) => ({ ...slow, since: slow.since + shift })),
  });
  await record(env, events.map(moved));
  const serving = unmoor(t, ['inspect', '--no-open'], env);
  t.teardown(() => serving.child.kill());
  const url = await addressOf(serving);
  const { page } = await newPage(t);
  await page.goto(url);
  await page.locator('#answer', { hasText: 'has not answered' }).waitFor();
  t.regex(
    await page.textContent('#answer'),
    /no progress for (5\d\.\ds|1m).*Nova \(compute\) has not answered for (4\ds|5\ds|1m)/,
  );
  t.regex(runs.novaHangs.at(-1).report.notes[0], /^Nova \(compute\) has not answered for 5\ds\.$/);
});

for (const [name, cause] of Object.entries({
  stalledJuju: /^Controller osa has made no progress/,
  jujuRefuses: /^Controller osa: .*blocked/,
})) {
  test.serial(`Juju is the first cause, for the run and for each resource: ${name}`, async (t) => {
    const { page } = await exported(t, runs[name]);
    t.regex(await page.locator('.cause b').first().textContent(), cause);
    t.regex(await page.locator('tbody tr').first().textContent(), /not deleted, because controller osa/);
  });
}

test.serial('what is kept is no part of the totals, looks different, and has a filter', async (t) => {
  const { page } = await exported(t, runs.kept);
  t.regex(await page.textContent('#resources .tiles'), /^server1\/1, 1 kept/);
  const colourOf = (word: string) =>
    page
      .locator('tbody .badge', { hasText: word })
      .first()
      .evaluate((badge) => globalThis.getComputedStyle(badge).color);
  t.not(await colourOf('kept'), await colourOf('deleted'));
  await page.getByRole('button', { name: /^kept \d/ }).click();
  t.deepEqual(new Set(await page.locator('tbody .badge').allTextContents()), new Set(['kept']));
});

test.serial('skipped services and the Kubernetes context are shown', async (t) => {
  t.regex(
    await (await exported(t, runs.lockedAndRefused)).page.textContent('#answer'),
    /Skippedload-balancer: the catalog/,
  );
  t.regex(await (await exported(t, runs.nodeRun)).page.textContent('header'), /context memory/);
});

test.serial('a model of an interrupted run says where it stopped', async (t) => {
  const { page } = await exported(t, runs.interrupted);
  await page.locator('#children .tile', { hasText: 'model web' }).click();
  t.is(await page.textContent('#answer h2'), 'Interrupted in deleting-instances > backoff-deleting');
});

test.serial('a plan is shown by a dry run, at the question, and from its file', async (t) => {
  const { tenant, env, writes } = await listeningProject(t);
  await addController(tenant);
  const { servers, baseGroup } = await addModel(tenant, [{ volume: true }, {}]);
  await tenant.server({ name: 'bastion', groups: [baseGroup] });
  const words = ['kill-controller', CONTROLLER, '--keep', servers[1]];
  const file = join(stateDirectory(t).home, 'plan.json');
  const { stdout } = await unmoor(t, [...words, '--dry-run', '--inspect', '-f', 'json'], env);
  // As PowerShell saves it.
  writeFileSync(file, `\ufeff${stdout.replaceAll('\n', '\r\n')}`, 'utf16le');

  for (const [args, exitCode] of [
    [[...words, '--dry-run', '--inspect', '--no-open'], 0],
    [[...words, '--inspect', '--no-open'], 130],
    [['inspect', file, '--no-open'], 0],
  ]) {
    const terminal = atTerminal(t, args, env);
    const { page, faults } = await newPage(t);
    await page.goto(await terminal.shows(ADDRESS));
    await page.locator('#outcome', { hasText: 'planned' }).waitFor();
    t.regex(await page.textContent('#plan'), /servers2 to delete, 1 kept.*volumes1 to delete/);
    await page.locator('#children .tile', { hasText: MODEL }).click();
    await page.locator('#plan .share', { hasText: 'servers' }).click();
    t.deepEqual(await page.locator('tbody .badge').allTextContents(), ['to delete', 'kept']);
    await terminal.type(ADDRESS, '\u0003');
    t.deepEqual([(await terminal.ended).exitCode, faults], [exitCode, []]);
  }
  t.deepEqual(writes(), []);
});
