import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { $ } from 'zx/core';

export const MAIN = fileURLToPath(new URL('../../cli/main.js', import.meta.url));
export const JUJU = fileURLToPath(new URL('juju-algorithm.js', import.meta.url));
export const RUNS = Number(process.env.RUNS ?? 3);

// Loaded into the measured process, which alone knows its CPU time and peak memory.
const PROBE = `import{writeFileSync}from'node:fs';process.on('exit',()=>writeFileSync(process.env.USAGE,JSON.stringify(process.resourceUsage())))`;

/** Runs one whole process with an empty home. It must succeed, and any question is answered with yes. */
export async function measure(argv: string[], env = {}) {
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
    const { stderr } = await $({ ...options, quiet: true })`${command}`;
    const seconds = (performance.now() - began) / 1000;
    const requests = stderr.match(/^debug: [A-Z]+ http/gm)?.length;
    if (!isNode) return { seconds };
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(USAGE, 'utf8'));
    const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
    return { seconds, cpuSeconds, megabytes: maxRSS / 1024, ...(requests && { requests }) };
  } finally {
    rmSync(home, { recursive: true });
  }
}

const median = (numbers: number[]) => [...numbers].sort((one, other) => one - other)[numbers.length >> 1];
const rounded = (number: number) => Number(number.toPrecision(number < 1000 ? 3 : 9));

/** The median of each figure over runs that take turns, and the first contender's time as a multiple of each one's. */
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
