// Runs the real-cloud specs, on the lab in LAB_DIR or else on a temporary one. Arguments go to ava.
import { mkdtemp, rm } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { $, type ProcessPromise } from 'zx/core';
import { labDirectory } from './directory.js';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const lab = join(root, 'spec/lab/lab');

const SECOND_HALF = '**/owners/{heat,juju,node,openshift}/**/*.real.js';

let interrupted: number | undefined;
let current: ProcessPromise | undefined;

// Each child has a process group of its own, so that a signal stops all of it, and never reaches `lab down`.
const shell = (env: object) =>
  $({
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'inherit', 'inherit'],
    detached: true,
    nothrow: true,
  });

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    interrupted ??= 128 + constants.signals[signal];
    try {
      if (current?.child?.pid) process.kill(-current.child.pid, 'SIGTERM');
    } catch {
      // It has just ended by itself.
    }
  });
}

/** Runs one interruptible step, and gives its exit code. */
async function step(env: object, ...command: string[]): Promise<number> {
  if (interrupted) return interrupted;
  current = shell(env)`exec ${command}`;
  const { exitCode } = await current;
  current = undefined;
  return interrupted ?? exitCode ?? 1;
}

async function runSpecs(LAB_DIR: string): Promise<number> {
  const ava = (...args: string[]) => step({ LAB_DIR, UNMOOR_REAL: '1' }, join(root, 'node_modules/.bin/ava'), ...args);
  if (process.argv.length > 2) return ava(...process.argv.slice(2));
  const exitCode = await ava('**/*.real.js', `!${SECOND_HALF}`);
  if (exitCode) return exitCode;
  if (process.uptime() > Number(process.env.UNMOOR_FIRST_HALF_SECONDS ?? Infinity)) {
    console.log(`NOT RUN, for lack of time: ${SECOND_HALF} and **/*.alone.js`);
    return 0;
  }
  return (await ava(SECOND_HALF)) || ava('**/*.alone.js');
}

async function onTemporaryLab(): Promise<number> {
  const LAB_DIR = await mkdtemp(join(tmpdir(), 'unmoor-lab-'));
  const env = { LAB_DIR, LAB_EXTRAS: 'cinder octavia heat swift designate barbican manila' };
  try {
    return (await step(env, lab, 'install')) || (await step(env, lab, 'up')) || (await runSpecs(LAB_DIR));
  } finally {
    await shell(env)`${lab} down`;
    await rm(LAB_DIR, { recursive: true, force: true });
  }
}

const LAB_DIR = labDirectory();
const isRunning = (await shell({ LAB_DIR })`${lab} running`).ok;
process.exitCode = await (isRunning ? runSpecs(LAB_DIR) : onTemporaryLab());
