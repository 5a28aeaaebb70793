import { formatDuration } from '../duration.js';
import type { Liaison, Reclaiming } from '../engine/liaison.js';
import type { Halt } from '../engine/outlook.js';
import type { Teardown } from '../engine/teardown.js';
import { JujuError, type ModelStatus } from '../juju/api/index.js';
import { plural } from '../text.js';
import { isUnreachable, orJujuError } from './juju-contact.js';

export interface Errand {
  controllerName: string;
  /** Where the objections come from. */
  sites: readonly Teardown[];
  /** Asks for the destruction. It is repeated if its answer is lost. */
  request(): Promise<void>;
  /** What the controller still holds, in words. It throws rather than guess. */
  poll(): Promise<string[]>;
  /** What must stay and Juju would delete, as things now stand. */
  objections(): string[] | Promise<string[]>;
  /**
   * - `essential`: only the controller can do it;
   * - `cooperative`: stop unless it helps;
   * - `forced`: go on alone, but honour its refusals;
   * - `kill`: go on whatever it says.
   */
  manner: 'essential' | 'cooperative' | 'forced' | 'kill';
  patienceMs: number;
  notes: string[];
}

/** After this many calls in a row with no answer, a controller that we can do without counts as dead. */
const SILENT_CALLS = 3;

/** One of its listings has failed, and may succeed next time. */
export const isBlind = ({ plan }: Teardown): boolean =>
  [...plan.view.inventory.unread.values()].some(({ transient }) => transient);

export class JujuLiaison implements Liaison {
  /** Whether the controller itself has said that all is gone. */
  finished = false;
  private asked = false;
  private lookedAgain = false;
  private silentCalls = 0;
  private readonly seen = new Set<string>();
  private progressAt: number | undefined;

  constructor(private readonly errand: Errand) {}

  abandon(why: string): Halt | undefined {
    return this.giveUp(
      'stuck',
      `the controller was not asked, since it would delete what we could not protect: ${why}`,
      true,
    );
  }

  async round(): Promise<Reclaiming> {
    const { errand } = this;
    this.progressAt ??= performance.now();
    const securing = this.lookedAgain && !this.asked && (await this.secure());
    if (securing) return securing;
    const objections = this.asked ? [] : await orJujuError(Promise.resolve(errand.objections()));
    if (objections instanceof JujuError) return this.afterError(objections);
    if (objections.length > 0) return this.afterObjections(objections);

    const answer = await orJujuError(this.askAndPoll());
    if (answer instanceof JujuError) return this.afterError(answer);
    this.silentCalls = 0;
    this.finished = answer.length === 0;
    for (const line of answer.filter((one) => !this.seen.has(one))) {
      this.seen.add(line);
      this.progressAt = performance.now();
    }
    if (this.finished || !this.impatient) return this.standing(answer);
    const idle = `controller ${errand.controllerName} has made no progress for ${formatDuration(errand.patienceMs)}`;
    return this.standing([], this.giveUp('stuck', `${idle} (${answer.join('; ')})`));
  }

  /** An objection may rest only on a listing that has just failed, so that one is tried again first. */
  private async afterObjections(objections: string[]): Promise<Reclaiming> {
    const blind = this.errand.sites.filter(isBlind);
    if (blind.length === 0 || this.impatient) return this.standing([], this.abandon(objections.join('; ')));
    await Promise.all(blind.map((site) => site.lookAgain()));
    this.lookedAgain = true;
    return { ...this.standing([`Juju is not asked yet, since it would delete ${objections[0]}`]), cause: 'api' };
  }

  /** What a failed listing hid has missed its stamps and protections. Gives nothing once they all hold. */
  private async secure(): Promise<Reclaiming | undefined> {
    const { sites } = this.errand;
    const outlooks = await Promise.all(sites.map((site) => site.round({ phase: 'secure' })));
    if (outlooks.every(({ pending }) => pending === 0)) return undefined;
    const unsecured = sites.flatMap((site) => site.unsecured());
    return outlooks.some(({ exhausted }) => exhausted)
      ? this.standing([], this.abandon(unsecured.join('; ')))
      : this.standing(unsecured);
  }

  private async askAndPoll(): Promise<string[]> {
    if (!this.asked) await this.errand.request();
    this.asked = true;
    return this.errand.poll();
  }

  private afterError(error: JujuError): Reclaiming {
    const { controllerName, manner } = this.errand;
    const why = `controller ${controllerName}: ${error.message}`;
    if (error.meaning === 'migrated') {
      return this.standing([], {
        outcome: 'failed',
        reason: `the model has been migrated, so nothing more is touched (${why})`,
      });
    }
    const passing = isUnreachable(error) || error.meaning === 'try-again';
    if (!this.asked && (!passing || manner === 'kill')) {
      const refusal = ['blocked', 'has-storage', 'has-models'].includes(error.meaning);
      return this.standing([], this.giveUp('failed', why, refusal));
    }
    this.silentCalls = isUnreachable(error) ? this.silentCalls + 1 : 0;
    const dead = (manner === 'forced' || manner === 'kill') && this.silentCalls >= SILENT_CALLS;
    if (dead || this.impatient) return this.standing([], this.giveUp('failed', why));
    return { ...this.standing([why]), cause: 'api' };
  }

  /** @param binding Whether it stops a forced run too. */
  private giveUp(outcome: Halt['outcome'], why: string, binding = false): Halt | undefined {
    const { manner, notes } = this.errand;
    if (manner === 'cooperative' && !binding) return { outcome, reason: `${why}; to go on without it, give --force` };
    if (manner === 'essential' || (manner !== 'kill' && binding)) return { outcome, reason: why };
    notes.push(`Went on without the controller: ${why}.`);
    return undefined;
  }

  private get impatient(): boolean {
    return performance.now() - this.progressAt! >= this.errand.patienceMs;
  }

  private standing(awaiting: string[], halt?: Halt): Reclaiming {
    const idleMs = performance.now() - this.progressAt!;
    return { awaiting, cause: 'deleting', progress: this.seen.size, idleMs, patienceMs: this.errand.patienceMs, halt };
  }
}

/** A model's countdown, or nothing once the controller has let go of it. */
export function countdown(name: string, status: ModelStatus | JujuError): string[] {
  if (status instanceof JujuError) {
    if (status.meaning === 'not-found') return [];
    throw status;
  }
  const { life, machines, applications, volumes } = status;
  if (life === 'dead' && machines === 0) return [];
  const counts = [plural(machines, 'machine'), plural(applications, 'application'), plural(volumes, 'volume')];
  return [`Juju is removing ${name}: ${counts.join(', ')}`];
}

export const blockRefusal = (name: string, blocks: readonly string[]): string =>
  `Model ${name} is protected by a block (${blocks.join(', ')}), which --force does not lift. See: juju disabled-commands --all`;
