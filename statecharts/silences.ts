// A chart hears nothing while a request hangs, so those who watch are told of that apart.
import type { Run } from '../lib/engine/run.js';
import type { RunEvent, Unanswered } from '../lib/runs/events.js';

const SLOW_MS = 5000;
const LOOK_EVERY_MS = 1000;

export function unansweredIn({ projects }: Run): Unanswered[] {
  const all = projects
    .flatMap(({ cloud }) => [...cloud.session.unanswered()])
    .sort(([, one], [, other]) => other - one);
  return [...new Map(all)].flatMap(([service, since]) => (Date.now() - since >= SLOW_MS ? { service, since } : []));
}

/** Tells of each change, until the returned function is called. */
export function watchSilences(run: Run, emit: (event: RunEvent) => void): () => void {
  let told = '[]';
  let timer = setTimeout(function look() {
    const services = unansweredIn(run);
    if (told !== JSON.stringify(services)) emit({ type: 'unanswered', at: Date.now(), services });
    told = JSON.stringify(services);
    timer = setTimeout(look, LOOK_EVERY_MS);
  }, LOOK_EVERY_MS);
  return () => clearTimeout(timer);
}
