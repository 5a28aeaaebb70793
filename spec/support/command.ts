import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { $ } from 'zx/core';
import { shellCommand } from '../../lib/text.js';

const MAIN = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

/** Runs a program with an empty home, and no environment but `env`. */
export function runProgram(t, argv: string[], env = {}, input = '') {
  const home = mkdtempSync(join(tmpdir(), 'unmoor-home-'));
  t.teardown(() => rmSync(home, { recursive: true, force: true }));
  const options = {
    env: { PATH: process.env.PATH, HOME: home, ...env },
    cwd: home,
    // Even an empty write fails with EPIPE if the program has ended by then.
    ...(input ? { input } : { stdio: ['ignore', 'pipe', 'pipe'] }),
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

/** The command at a terminal of 80 columns. `type` waits for a question, and answers it. */
export function atTerminal(t, args: string[], env = {}) {
  const home = mkdtempSync(join(tmpdir(), 'unmoor-home-'));
  const line = `stty cols 80 rows 24; exec ${shellCommand([process.execPath, MAIN, ...args])}`;
  const child = spawn('script', ['-qec', line, '/dev/null'], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, TERM: 'dumb', ...env },
  });
  t.teardown(() => (child.kill(), rmSync(home, { recursive: true, force: true })));
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (screen += chunk.replaceAll('\r', '')));
  const ended = once(child, 'close').then(([exitCode]) => ({ exitCode, screen }));
  const shows = (pattern: RegExp) =>
    new Promise<string>((resolve, reject) => {
      const look = () => pattern.test(screen) && resolve(pattern.exec(screen)[0]);
      child.stdout.on('data', look);
      look();
      ended.then(() => reject(new Error(`it ended without showing ${pattern}:\n${screen}`)));
    });
  return {
    ended,
    shows,
    type: (question: RegExp, keys: string) => shows(question).then(() => child.stdin.write(keys)),
  };
}

/** The same login as an entry of clouds.yaml, called "prod", with no `OS_*` variable but the file's. */
export function asCloud(t, env) {
  const directory = mkdtempSync(join(tmpdir(), 'unmoor-clouds-'));
  t.teardown(() => rmSync(directory, { recursive: true }));
  const keys = ['auth_url', 'username', 'password', 'project_name', 'user_domain_name', 'project_domain_name'];
  const auth = Object.fromEntries(keys.map((key) => [key, env[`OS_${key.toUpperCase()}`]]));
  const other = { auth: { ...auth, password: 'wrong' } };
  writeFileSync(join(directory, 'clouds.yaml'), JSON.stringify({ clouds: { prod: { auth }, other } }));
  return { OS_CLIENT_CONFIG_FILE: join(directory, 'clouds.yaml') };
}
