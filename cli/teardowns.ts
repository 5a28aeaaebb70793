import type { AnyStateMachine } from 'xstate';
import { formatDuration, LONGEST_TIMER_MS } from '../lib/duration.js';
import { emptyReport, type Report } from '../lib/engine/report.js';
import { Teardown } from '../lib/engine/teardown.js';
import { UserError } from '../lib/errors.js';
import { Cloud } from '../lib/openstack/cloud.js';
import { loadCloudConfig } from '../lib/openstack/config/index.js';
import { openSession, type SessionOptions } from '../lib/openstack/session/index.js';
import { jujuController } from '../lib/owners/juju-controller.js';
import { jujuModel } from '../lib/owners/juju-model.js';
import type { Owner } from '../lib/owners/owner.js';
import { controllerChart } from '../statecharts/controller.js';
import { modelChart } from '../statecharts/model.js';
import type { Progress, Work } from '../statecharts/parts.js';
import { runTeardown } from '../statecharts/run.js';
import {
  checkedUuid,
  checkOptions,
  DEFAULT_PATIENCE_MS,
  skippableService,
  type DestroyModelOptions,
  type TeardownOptions,
} from './teardown-options.js';

/** What the command and the specs hook into, and the library does not promise. */
export interface Hooks extends Omit<SessionOptions, 'signal'> {
  notify?: (progress: Progress) => void;
}

export async function destroyModelWith(uuid: string, options: DestroyModelOptions, hooks: Hooks): Promise<Report> {
  checkOptions(options);
  const controllerUuid = options.controllerUuid === undefined ? undefined : checkedUuid(options.controllerUuid);
  const owner = jujuModel({ modelUuid: checkedUuid(uuid), controllerUuid, force: options.force });
  return tearDown(owner, modelChart, options, hooks);
}

export async function killControllerWith(uuid: string, options: TeardownOptions, hooks: Hooks): Promise<Report> {
  checkOptions(options);
  const withStorage = { ...options, storage: options.storage ?? 'destroy' };
  return tearDown(jujuController(checkedUuid(uuid)), controllerChart, withStorage, hooks);
}

async function tearDown(
  owner: Owner,
  chart: (work: Work) => AnyStateMachine,
  options: TeardownOptions,
  hooks: Hooks,
): Promise<Report> {
  const { cloud, region, env, deadlineMs, signal = new AbortController().signal } = options;
  const settings = {
    choices: {
      storage: options.storage,
      destroyFloatingIps: options.destroyFloatingIps ?? false,
      unlock: options.unlock ?? false,
      keep: new Set(options.keep),
    },
    skip: (options.skipServices ?? []).map(skippableService),
    patienceMs: options.patienceMs ?? DEFAULT_PATIENCE_MS,
    warn: (line: string) => hooks.warn?.(line),
  };
  const target = { type: owner.type, id: owner.id };
  const began = performance.now();

  // Until there is a plan, an interruption or the deadline simply ends the requests. After that the chart sees to it.
  const planning = new AbortController();
  const interrupt = (): void => planning.abort();
  const overdue = (): void => {
    planning.abort(new UserError(`The deadline of ${formatDuration(deadlineMs!)} passed before anything was changed.`));
  };
  const timer = setTimeout(overdue, Math.min(deadlineMs ?? Infinity, LONGEST_TIMER_MS));
  signal.addEventListener('abort', interrupt);
  let teardown: Teardown | undefined;
  try {
    signal.throwIfAborted();
    const config = await loadCloudConfig({ cloud, region, env });
    const session = await openSession(config, { ...hooks, signal: planning.signal });
    try {
      teardown = new Teardown(new Cloud(session), owner, settings);
      await teardown.preview();
      planning.signal.throwIfAborted();
    } catch (error) {
      await session.close();
      throw error;
    }
  } catch (thrown) {
    if (signal.aborted) return { ...emptyReport('interrupted', 'interrupted'), target };
    const error: unknown = planning.signal.aborted ? planning.signal.reason : thrown;
    if (error instanceof UserError) return { ...emptyReport('failed', error.message), target };
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', interrupt);
  }

  try {
    return await runTeardown(teardown, chart, {
      dryRun: options.dryRun ?? false,
      deadlineMs,
      spentMs: performance.now() - began,
      signal,
      confirm: async (plan) => !options.confirm || (await options.confirm(plan)) === true,
      notify: (progress) => hooks.notify?.(progress),
    });
  } finally {
    await teardown.cloud.session.close();
  }
}
