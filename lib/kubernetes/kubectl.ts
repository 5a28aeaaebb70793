import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import * as v from 'valibot';
import { $, type ProcessOutput } from 'zx/core';
import { unless, UserError } from '../errors.js';
import { MIB, parseJson } from '../files/index.js';

export interface KubeChoice {
  kubeconfig?: string;
  context?: string;
  env: NodeJS.ProcessEnv;
  debug?: (line: string) => void;
}

type Output = Pick<ProcessOutput, 'ok' | 'exitCode' | 'stdout' | 'stderr'>;

/** A call that failed. `reason` is the API's own, such as `NotFound`, and absent if the API did not answer. */
export class KubeError extends Error {
  override name = 'KubeError';

  constructor(
    message: string,
    readonly reason: string | undefined,
  ) {
    super(message);
  }

  get hopeless(): boolean {
    return ['Forbidden', 'Invalid', 'BadRequest', 'MethodNotAllowed'].includes(this.reason ?? '');
  }
}

export const unlessGone = <T>(call: Promise<T>): Promise<T | undefined> =>
  unless((error) => error instanceof KubeError && error.reason === 'NotFound', call);

export const isForbidden = (error: unknown): boolean => error instanceof KubeError && error.reason === 'Forbidden';

const MISSING_PROGRAM = 127;
const PROCESSES = 4;
const LARGEST_OUTPUT_MIB = 256;

const Config = v.object({
  contexts: v.nullish(v.array(v.object({ name: v.optional(v.string()) }))),
  clusters: v.nullish(v.array(v.object({ cluster: v.object({ server: v.optional(v.string()) }) }))),
});

/** zx keeps all that a program prints, so one that prints too much is ended. */
const spawnGuarded = (onFlood: () => void) =>
  ((...args: Parameters<typeof spawn>) => {
    const child = spawn(...args);
    // A program that ends before it reads its input breaks the pipe. Its exit code says why, so that is no crash.
    child.stdin?.on('error', () => undefined);
    let size = 0;
    for (const output of [child.stdout, child.stderr]) {
      output?.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size <= LARGEST_OUTPUT_MIB * MIB) return;
        onFlood();
        output.destroy();
        child.kill('SIGKILL');
      });
    }
    return child;
  }) as typeof spawn;

export const hasKubeconfig = ({ kubeconfig, context, env }: KubeChoice): boolean =>
  kubeconfig !== undefined ||
  context !== undefined ||
  !!env.KUBECONFIG ||
  existsSync(join(env.HOME ?? homedir(), '.kube', 'config'));

/** The Kubernetes API, through the user's own `kubectl` or `oc`, so that every login that they have works. */
export class Kubectl {
  /** What to show before asking. Set by `connect`. */
  place!: { context: string; server: string };
  private program = 'kubectl';
  private readonly limit = pLimit(PROCESSES);
  private readonly closed = new AbortController();

  private constructor(private readonly choice: KubeChoice) {}

  static async connect(choice: KubeChoice): Promise<Kubectl> {
    if (choice.kubeconfig === '' || choice.context === '') throw new UserError('--kubeconfig or --context is empty.');
    const kubectl = new Kubectl(choice);
    const view = ['config', 'view', '--minify', '-o', 'json'];
    let result = await kubectl.spawn(view);
    if (result.exitCode === MISSING_PROGRAM) {
      kubectl.program = 'oc';
      result = await kubectl.spawn(view);
    }
    if (result.exitCode === MISSING_PROGRAM)
      throw new UserError('There is a kubeconfig, but neither kubectl nor oc is on the PATH.');
    if (!result.ok) throw new UserError(`${kubectl.program} cannot read its configuration: ${lastLine(result.stderr)}`);
    const notAConfig = (cause: string): UserError =>
      new UserError(`Cannot use what "${kubectl.program} config view" printed: ${cause}.`);
    const config = parseJson(result.stdout, notAConfig);
    if (!v.is(Config, config)) throw notAConfig('it is not a kubeconfig');
    const [context, server] = [config.contexts?.[0]?.name, config.clusters?.[0]?.cluster.server];
    if (!context || !server) throw new UserError('The kubeconfig has no current context. Give --context.');
    // From here on the context is fixed, whatever another terminal switches to.
    kubectl.place = { context, server: server.replace(/\/\/[^/]*@/, '//') };
    return kubectl;
  }

  /** The object, or nothing if the API says that there is none. */
  async get<T>(path: string): Promise<T | undefined> {
    return unlessGone(this.call<T>('get', path));
  }

  /** An empty list is a 200, so a 404 is a failure like any other. */
  async list<T>(path: string): Promise<T[]> {
    const { items } = await this.call<{ items?: T[] }>('get', path);
    if (!Array.isArray(items)) throw new KubeError(`${path} is not a list`, undefined);
    return items;
  }

  /** For a type that a cluster may lack. */
  async listIfServed<T>(path: string): Promise<T[]> {
    return (await unlessGone(this.list<T>(path))) ?? [];
  }

  /** The object carries its resourceVersion, so the API refuses if anyone has changed it since. */
  replace<T>(path: string, object: T): Promise<T> {
    return this.call('replace', path, object);
  }

  create<T>(path: string, object: object): Promise<T> {
    return this.call('create', path, object);
  }

  /** Deletes this very object, and never a newer one of the same name. */
  async delete(path: string, uid: string): Promise<void> {
    await unlessGone(this.call('delete', path, { apiVersion: 'v1', kind: 'DeleteOptions', preconditions: { uid } }));
  }

  close(): void {
    this.closed.abort();
  }

  private async call<T>(verb: string, path: string, body?: unknown): Promise<T> {
    const args = [
      verb,
      '--raw',
      path,
      '--request-timeout=20s',
      ...(body ? ['-f', '-'] : []),
      ...(verb === 'replace' ? ['--validate=false'] : []),
    ];
    const { ok, stdout, stderr } = await this.spawn(args, body ? JSON.stringify(body) : '');
    const [, reason, message] = /^Error from server \((\w+)\): (.*)$/m.exec(stderr) ?? [];
    this.choice.debug?.(`${this.program} ${verb} ${path} ${ok ? 'ok' : (reason ?? 'failed')}`);
    if (!ok) throw new KubeError(message ?? lastLine(stderr), reason);
    const unusable = (cause: string): KubeError =>
      new KubeError(`the answer for ${path} is unusable: ${cause}`, undefined);
    const answer = parseJson(stdout, unusable);
    if (typeof answer !== 'object' || answer === null) throw unusable('it is not an object');
    return answer as T;
  }

  private spawn(args: string[], input = ''): Promise<Output> {
    const { kubeconfig, env } = this.choice;
    const context = (this.place as Kubectl['place'] | undefined)?.context ?? this.choice.context;
    const flags = [...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []), ...(context ? [`--context=${context}`] : [])];
    return this.limit(async () => {
      if (this.closed.signal.aborted) throw new KubeError('the run has ended', undefined);
      const options = {
        env,
        input: Buffer.from(input),
        quiet: true,
        nothrow: true,
        signal: this.closed.signal,
        prefix: 'exec ',
      };
      let flood: Output | undefined;
      const guarded = spawnGuarded(() => {
        const stderr = `${this.program} printed more than ${LARGEST_OUTPUT_MIB} MiB`;
        flood = { ok: false, exitCode: null, stdout: '', stderr };
      });
      const output = await $({ ...options, timeout: '60s', spawn: guarded })`${this.program} ${flags} ${args}`;
      return flood ?? output;
    });
  }
}

const lastLine = (text: string): string => text.trim().split('\n').at(-1) || 'no answer';
