import type { FeedEvent } from '../../../../lib/runs/events.js';
import { follow, type Run } from '../../../../lib/runs/replay.js';
import { standing } from '../../../../lib/runs/standings.js';
import { printable } from '../../../../lib/text.js';
import { choices, lengths, type Choice } from './choices.js';
import { draw } from './draw.js';
import { sceneOf, type PageSource } from './run.js';
import { pageView } from './view.js';
import { browser, type PageElement } from './window.js';

const [TICK_MS, COPIED_MS] = [100, 1500];

const root = browser.document.getElementById('page')!;
const source = JSON.parse(browser.document.getElementById('source')!.textContent!) as PageSource;
const bridge = 'live' in source ? { stately: `stately${browser.location.search}`, connected: true } : undefined;
let current: Run | undefined;
let stale = false;

function render(): void {
  // A killed process has no last word. The stream reconnects by itself if it was only the way there that broke.
  const isCutOff = current?.status === 'running' && bridge && !bridge.connected;
  const run: Run | undefined = isCutOff ? { ...current!, status: 'cut-off' } : current;
  const scene = run && sceneOf(run, choices.actor, Date.now());
  draw(root, pageView(scene, bridge));
  browser.document.title = run ? `${standing(run)} · unmoor` : 'unmoor';
  stale = false;
}

function choose(changes: Partial<typeof choices>): void {
  Object.assign(choices, changes);
  render();
}

async function copy(commands: string): Promise<void> {
  try {
    await browser.navigator.clipboard!.writeText((JSON.parse(commands) as string[]).map(printable).join('\n'));
    choose({ copied: commands });
  } catch {
    choose({ uncopied: commands });
  }
  setTimeout(() => choose({ copied: '', uncopied: '' }), COPIED_MS);
}

function press(target: PageElement): void {
  const commands = target.closest('[data-copy]')?.getAttribute('data-copy');
  if (commands) return void copy(commands);
  const more = target.closest('[data-list]');
  if (more) {
    lengths.set(more.getAttribute('data-list')!, Number(more.getAttribute('data-to')));
    return render();
  }
  const control = target.closest('[data-set]');
  if (!control) return;
  const choice = control.getAttribute('data-set') as Choice;
  // Another chart may have no such state or kind.
  choose({
    ...(choice === 'actor' && { opened: '', kind: '', result: '' }),
    [choice]: control.getAttribute('data-to'),
  });
}

function listen(link: { connected: boolean }): void {
  const stream = new browser.EventSource(`events${browser.location.search}`);
  const connect = (connected: boolean) => () => void ([link.connected, stale] = [connected, true]);
  stream.onopen = connect(true);
  stream.onerror = connect(false);
  stream.onmessage = ({ data }) => {
    current = follow(current, JSON.parse(data) as FeedEvent);
    stale = true;
  };
  setInterval(() => (stale || (link.connected && current?.status === 'running')) && render(), TICK_MS);
}

root.addEventListener('click', ({ target }) => press(target));
root.addEventListener('input', ({ target }) => choose({ search: target.value ?? '' }));
// SVG has no buttons of its own.
root.addEventListener('keydown', (event) => {
  if (event.target.getAttribute('role') !== 'button' || (event.key !== 'Enter' && event.key !== ' ')) return;
  event.preventDefault();
  press(event.target);
});

if (bridge) listen(bridge);
if ('events' in source) {
  current = source.events.reduce(follow, undefined);
  if (current?.status === 'running') current.status = 'recorded';
}
render();
