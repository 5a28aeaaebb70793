import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { $ } from 'zx/core';

const MAIN = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

/** Runs a program with an empty home, and no environment but `env`. */
export function runProgram(t, argv: string[], env = {}, input = '') {
  const home = mkdtempSync(join(tmpdir(), 'unmoor-home-'));
  t.teardown(() => rmSync(home, { recursive: true, force: true }));
  const options = {
    env: { PATH: process.env.PATH, HOME: home, ...env },
    cwd: home,
    input: Buffer.from(input),
    nothrow: true,
    quiet: true,
  };
  return $({ ...options, prefix: 'exec ' })`${argv}`;
}

export const PLUGIN = MAIN.replace(/main\.js$/, 'juju-unmoor.js');

/** The built command, as a user runs it. */
export const unmoor = (t, args: string[], env = {}, input = '') =>
  runProgram(t, [process.execPath, MAIN, ...args], env, input);

/** The same with `--format json --yes`, and the report parsed. */
export async function unmoorJson(t, args: string[], env) {
  const { exitCode, stdout, stderr } = await unmoor(
    t,
    [...args, ...(args[0] === 'survey' ? [] : ['--yes']), '--format', 'json'],
    env,
  );
  if (exitCode !== 0) t.log(stderr.split('\n').slice(-8).join('\n'));
  return { exitCode, stderr, report: JSON.parse(stdout) };
}

/** Resolves when the running command has written this to standard error. */
export const untilItSays = (running, pattern: RegExp) =>
  new Promise<void>((resolve, reject) => {
    let said = '';
    running.stderr.on('data', (chunk) => pattern.test((said += chunk)) && resolve());
    running.then(() => reject(new Error(`it ended without saying ${pattern}:\n${said}`)));
  });
