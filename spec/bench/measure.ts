import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { $ } from 'zx/core';

export const MAIN = fileURLToPath(new URL('../../cli/main.js', import.meta.url));
export const JUJU = fileURLToPath(new URL('juju-algorithm.js', import.meta.url));
export const RUNS = Number(process.env.RUNS ?? 5);

// Loaded into the measured process, which alone knows its CPU time and peak memory.
const PROBE = `
  import { writeFileSync } from 'node:fs';
  let [last, blockedMs] = [performance.now(), 0];
  const tick = () => ([last, blockedMs] = [performance.now(), Math.max(blockedMs, performance.now() - last)]);
  setInterval(tick, 20).unref();
  process.on('exit', () => writeFileSync(process.env.USAGE, JSON.stringify({ ...process.resourceUsage(), blockedMs: tick()[1] })));
`;

const recordBytesIn = (home: string) =>
  readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.jsonl'))
    .reduce((sum, path) => sum + statSync(join(home, path)).size, 0);

/** Runs one whole process with an empty home, and answers any question with yes. */
export async function capture(argv: string[], env = {}, { mayFail = false, onStart = undefined } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'unmoor-bench-'));
  const USAGE = join(home, 'usage.json');
  const isNode = argv[0] === 'node';
  const command = isNode
    ? [process.execPath, `--import=data:text/javascript,${encodeURIComponent(PROBE)}`, ...argv.slice(1)]
    : argv;
  // Detached, it has no terminal to ask instead.
  const options = { env: { PATH: process.env.PATH, HOME: home, USAGE, ...env }, input: 'y\n', detached: true };
  try {
    const began = performance.now();
    const running = $({ ...options, quiet: true, nothrow: mayFail })`${command}`;
    onStart?.(running);
    const { stdout, stderr, exitCode } = await running;
    const endedAt = performance.now();
    const figures: Record<string, number> = { seconds: (endedAt - began) / 1000 };
    if (isNode) {
      const { userCPUTime, systemCPUTime, maxRSS, blockedMs } = JSON.parse(readFileSync(USAGE, 'utf8'));
      const requests = stderr.match(/^debug: [A-Z]+ http/gm)?.length;
      const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
      Object.assign(figures, {
        cpuSeconds,
        megabytes: maxRSS / 1024,
        longestBlock: blockedMs / 1000,
        ...(requests && { requests }),
      });
    }
    return { figures, stdout, exitCode, endedAt, recordKilobytes: recordBytesIn(home) / 1024 };
  } finally {
    rmSync(home, { recursive: true });
  }
}

/** The figures of a process that must succeed. */
export const measure = async (argv: string[], env = {}) => (await capture(argv, env)).figures;

/** How long a process takes to answer, and to end, after Ctrl-C, which it gets when `due` resolves. */
export async function interrupt(argv: string[], env: object, due: Promise<void>) {
  let [sentAt, answeredAt] = [NaN, NaN];
  const onStart = (running) =>
    void due.then(() => {
      sentAt = performance.now();
      running.stderr.on('data', (text) => /Stopping\.|Interrupted\./.test(text) && (answeredAt ||= performance.now()));
      running.child.kill('SIGINT');
    });
  const { exitCode, endedAt } = await capture(argv, env, { mayFail: true, onStart });
  assert.equal(exitCode, 130);
  return { seconds: (endedAt - sentAt) / 1000, answered: (answeredAt - sentAt) / 1000 };
}

const median = (numbers: number[]) => [...numbers].sort((one, other) => one - other)[numbers.length >> 1];
const rounded = (number: number) => (number < 1000 ? Number(number.toPrecision(3)) : Math.round(number));

/** The median of each figure over runs that take turns, the range of the times, and the first contender's time as a multiple of each one's. */
export async function alternate(runs: number, contenders: Record<string, () => Promise<Record<string, number>>>) {
  const results = Object.keys(contenders).map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [at, once] of Object.values(contenders).entries()) results[at].push(await once());
  }
  const of = (all, figure: string) => all.map((one) => one[figure]);
  const summary = (all) => ({
    ...Object.fromEntries(Object.keys(all[0]).map((figure) => [figure, rounded(median(of(all, figure)))])),
    range: [Math.min, Math.max].map((pick) => rounded(pick(...of(all, 'seconds')))).join(' to '),
    'first / this': rounded(median(of(results[0], 'seconds')) / median(of(all, 'seconds'))),
  });
  return Object.fromEntries(Object.keys(contenders).map((name, at) => [name, summary(results[at])]));
}
