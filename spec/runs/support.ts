import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { emptyReport } from '../../lib/engine/report.js';
import { Recorder } from '../../lib/runs/recorder.js';

export const FIXTURE = fileURLToPath(new URL('../../../spec/runs/fixtures/run-v1.jsonl', import.meta.url));

let now = Date.now();
const context = { part: null, left: null, awaiting: [], attempt: 0, delayMs: 0, idleMs: 0, lastError: null };

export const start = () => ({ type: 'start', at: ++now, report: emptyReport('planned') });
export const report = (note: string) => ({ type: 'report', at: ++now, report: emptyReport('interrupted', note) });
export const end = () => ({ type: 'end', at: ++now, report: emptyReport('done') });
export const actor = (id = 'root', more = {}) => ({
  type: 'actor',
  at: ++now,
  actor: id,
  name: id,
  parent: null,
  ...more,
});
export const snapshot = (value, id = 'root', more = {}) => ({
  type: 'snapshot',
  at: ++now,
  actor: id,
  event: 'next',
  value,
  status: 'active',
  context: { ...context, ...more },
});

export function stateDirectory(t) {
  const home = mkdtempSync(join(tmpdir(), 'unmoor-state-'));
  t.teardown(() => rmSync(home, { recursive: true, force: true }));
  return { home, env: { XDG_STATE_HOME: home }, runs: join(home, 'unmoor', 'runs') };
}

export async function record(env, events, mostBytes?: number) {
  const warnings = [];
  const recorder = new Recorder(env, (line) => warnings.push(line), mostBytes);
  async function add(...more) {
    for (const event of more) recorder.watch(event);
    await recorder.written();
  }
  await add(...events);
  return { id: recorder.id, add, warnings };
}
