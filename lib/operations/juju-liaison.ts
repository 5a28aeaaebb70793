import { formatDuration } from '../duration.js';
import type { Liaison, Reclaiming } from '../engine/liaison.js';
import type { Halt } from '../engine/outlook.js';
import type { Teardown } from '../engine/teardown.js';
import { JujuError, type ModelStatus } from '../juju/api/index.js';
import { kindOf } from '../kinds/index.js';
import { describe } from '../kinds/resources.js';
import type { Entry, Plan } from '../plan/plan.js';
import { plural } from '../text.js';
import { isUnreachable, orJujuError } from './juju-contact.js';

export interface Errand {
  controllerName: string;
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

export class JujuLiaison implements Liaison {
  /** Whether the controller itself has said that all is gone. */
  finished = false;
  private asked = false;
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
    const objections = this.asked ? [] : await orJujuError(Promise.resolve(errand.objections()));
    if (objections instanceof JujuError) return this.afterError(objections);
    if (objections.length > 0) return this.standing([], this.abandon(objections.join('; ')));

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

function whyItMustStay(entry: Entry, { view }: Plan): string | undefined {
  const { resource, standing, action } = entry;
  const foreign = kindOf(resource)
    .holds(resource, view)
    .find(({ by }) => view.actionOn(by) === undefined);
  // Neutron protects a group that is in use, even from Juju. Nothing protects a port or a volume.
  if (resource.kind === 'security-group' && foreign?.by.kind === 'port') return undefined;
  if (action === 'keep') return entry.needsChoice ? undefined : entry.reason;
  if (standing.is === 'left' || standing.is === 'unread') return standing.why;
  return action === 'delete' && foreign?.by.kind === 'server' ? `${describe(foreign.by)} uses it` : undefined;
}

/** What Juju would delete for these models, by its marks, and we would not. */
export function wouldTake(sites: readonly Teardown[], isAsked: (part: string) => boolean = () => true): string[] {
  return sites.flatMap(({ plan }) =>
    [...plan.entries.values()].flatMap((entry) => {
      const why = (entry.marked || entry.unfinished) && isAsked(entry.part) && whyItMustStay(entry, plan);
      return why ? [`${describe(entry.resource)}, although ${why.replace(/^(named|marked|needed)/, 'it is $1')}`] : [];
    }),
  );
}

export const refusalOver = (objections: string[]): string[] =>
  objections.slice(0, 1).map((first) => {
    const more = objections.length > 1 ? `, and ${objections.length - 1} more` : '';
    return `Juju would delete ${first}${more}. Settle that first, or give the UUID and --force to leave Juju out of it.`;
  });

export const blockRefusal = (name: string, blocks: readonly string[]): string =>
  `Model ${name} is protected by a block (${blocks.join(', ')}), which --force does not lift. See: juju disabled-commands --all`;
