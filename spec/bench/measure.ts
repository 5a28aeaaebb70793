import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { $ } from 'zx/core';

export const MAIN = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

// Loaded into the measured process, which alone knows its CPU time and peak memory.
const PROBE = `import{writeFileSync}from'node:fs';process.on('exit',()=>writeFileSync(process.env.USAGE,JSON.stringify(process.resourceUsage())))`;

export const median = (numbers: number[]) => [...numbers].sort((one, other) => one - other)[numbers.length >> 1];

/** Runs one whole Node process, which must succeed. */
export async function measure(args: string[], env = {}) {
  const home = mkdtempSync(join(tmpdir(), 'unmoor-bench-'));
  const USAGE = join(home, 'usage.json');
  try {
    const began = performance.now();
    const probe = `--import=data:text/javascript,${encodeURIComponent(PROBE)}`;
    await $({
      env: { PATH: process.env.PATH, HOME: home, USAGE, ...env },
      quiet: true,
    })`${process.execPath} ${probe} ${args}`;
    const seconds = (performance.now() - began) / 1000;
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(USAGE, 'utf8'));
    return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
  } finally {
    rmSync(home, { recursive: true });
  }
}

/** The median of each figure, over runs that take turns. */
export async function alternate(runs: number, contenders: Record<string, () => Promise<Record<string, number>>>) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const [name, once] of Object.entries(contenders)) results[name].push(await once());
  }
  const medians = (all) =>
    Object.fromEntries(Object.keys(all[0]).map((key) => [key, Number(median(all.map((one) => one[key])).toFixed(3))]));
  return Object.fromEntries(Object.entries(results).map(([name, all]) => [name, medians(all)]));
}
