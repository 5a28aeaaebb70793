// Sorts what a run has left by why it is left, so that each cause is told once.
import type { ReportedHolder, ReportedResource, ResourceName } from '../engine/report.js';
import { describe } from '../kinds/resources.js';
import { groupBy } from '../maps.js';
import { Reach } from '../plan/reach.js';
import { capitalised, gistOf } from '../text.js';
import { Chains, reportKey } from './chains.js';
import { named, tally } from './titles.js';

export type Leftover = ResourceName &
  Pick<ReportedResource, 'holders' | 'freeWith' | 'cautions' | 'cause' | 'reason'> &
  Partial<Pick<ReportedResource, 'part' | 'error'>>;

export interface Cause<One extends Leftover = Leftover> {
  type: NonNullable<Leftover['cause']> | 'owner';
  sentence: string;
  /** What is left for this very cause. */
  resources: One[];
  /** What is left only because it waits for those. */
  dependants: One[];
  /** Says what the sentence leaves uncounted. */
  footnote: string | undefined;
  /** To be run in this order. */
  commands: string[];
  /** What to know before that, or to do instead. */
  cautions: string[];
}

export interface Setting {
  /** What the teardown is of, as in "not part of this model". Absent outside a teardown. */
  scope?: string | undefined;
  /** What the run keeps on purpose. */
  kept?: readonly ResourceName[];
  /** Why a living owner has ended the run. */
  halt?: string | undefined;
}

const ORDER: Cause['type'][] = ['owner', 'held', 'blocked', 'failing', 'unfinished', 'unreached'];
/** Up to this many holders of one sort are each a cause of their own. */
const TOLD_APART = 3;

const distinct = <Item extends ResourceName>(items: Item[]): Item[] => [
  ...new Map(items.map((one) => [reportKey(one), one])).values(),
];
const some = (all: readonly ResourceName[]): string => (all.length === 1 ? named(all[0]!) : tally(all));
const ownersIn = (holders: readonly ReportedHolder[]): ResourceName[] =>
  holders.flatMap(({ belongsTo, holders: further }) => belongsTo ?? ownersIn(further));

function heldSentence(resources: Leftover[], holders: ReportedHolder[], isKept: boolean, scope?: string): string {
  const owners = distinct(resources.flatMap((one) => ownersIn(one.holders)));
  const [is, belongs] = holders.length === 1 ? ['is', 'belongs'] : ['are', 'belong'];
  const whose =
    owners.length > 0 && holders.every(({ belongsTo }) => belongsTo)
      ? `, which ${belongs} to ${some(owners)}`
      : isKept
        ? `, which ${is} kept`
        : scope && `, which ${is} not part of this ${scope}`;
  return `${capitalised(some(resources))} ${resources.length === 1 ? 'is' : 'are'} held by ${some(holders)}${whose ?? ''}.`;
}

function ownSentence(resources: Leftover[]): string {
  const [first] = resources as [Leftover];
  if (resources.length === 1) return `${capitalised(describe(first))}: ${first.reason}`;
  if (resources.every(({ reason }) => reason === first.reason)) return `${tally(resources)} are left: ${first.reason}`;
  return `${tally(resources)} are left for one reason. For ${named(first)}: ${first.reason}`;
}

/** The causes, the most pressing first. Every leftover is in exactly one. */
export function causesOf<One extends Leftover>(leftovers: readonly One[], setting: Setting = {}): Cause<One>[] {
  const { scope, halt } = setting;
  const chains = new Chains(leftovers);
  const byKey = new Map(leftovers.map((one) => [reportKey(one), one]));
  const kept = new Set(setting.kept?.map(reportKey));
  const isKept = (holder: ResourceName): boolean => kept.has(reportKey(holder));
  const strangersOf = ({ holders }: One) => chains.strangersIn(holders).filter((one) => !byKey.has(reportKey(one)));
  const leftoversUnder = ({ holders }: Pick<One, 'holders'>): One[] =>
    holders.flatMap((holder) => byKey.get(reportKey(holder)) ?? leftoversUnder(holder));

  const causes: Cause<One>[] = [];
  function add(type: Cause['type'], resources: One[], sentence: string): void {
    causes.push({ type, sentence, resources, dependants: [], footnote: undefined, commands: [], cautions: [] });
  }

  const held = leftovers.map((one) => ({ one, by: strangersOf(one) })).filter(({ by }) => by.length > 0);
  const setOf = (words: string[]): string => [...new Set(words)].sort().join();
  const sorts = groupBy(held, ({ by }) => setOf(by.map((one) => `${one.kind} ${!!one.belongsTo} ${isKept(one)}`)));
  for (const sort of sorts.values()) {
    const apart = [...groupBy(sort, ({ by }) => setOf(by.map(reportKey))).values()];
    for (const group of apart.length > TOLD_APART ? [sort] : apart) {
      const [resources, holders] = [group.map(({ one }) => one), distinct(group.flatMap(({ by }) => by))];
      add('held', resources, heldSentence(resources, holders, holders.every(isKept), scope));
    }
  }

  const unheld = groupBy(
    leftovers.filter(({ holders }) => holders.length === 0),
    ({ cause = 'unreached', reason }) => (reason === halt ? 'unreached' : cause),
  );
  const unreached = unheld.get('unreached') ?? [];
  if (halt) add('owner', unreached, `${capitalised(halt)}.`);
  else if (unreached.length > 0) add('unreached', unreached, `The run has not begun to delete ${tally(unreached)}.`);
  for (const [type, all] of unheld) {
    const alike = type === 'unreached' ? [] : groupBy(all, ({ reason }) => gistOf(reason)).values();
    for (const resources of alike) add(type, resources, ownSentence(resources));
  }
  causes.sort(
    (one, other) =>
      ORDER.indexOf(one.type) - ORDER.indexOf(other.type) || other.resources.length - one.resources.length,
  );

  const causeOf = new Map(causes.flatMap((cause) => cause.resources.map((one) => [one, cause] as const)));
  const nearest = new Reach(leftovers, leftoversUnder).nearest((one) => [causeOf.get(one) ?? []].flat(), TOLD_APART);
  const inCircles: One[] = [];
  for (const one of leftovers.filter((one) => !causeOf.has(one))) {
    const [cause] = (nearest.get(one) ?? []).sort((one, other) => ORDER.indexOf(one.type) - ORDER.indexOf(other.type));
    (cause?.dependants ?? inCircles).push(one);
  }
  if (inCircles.length > 0)
    add('unfinished', inCircles, `Waiting for other resources of the teardown: ${tally(inCircles)}.`);

  advise(causes);
  for (const cause of causes) {
    const uncounted = cause.type === 'owner' ? [...cause.resources, ...cause.dependants] : cause.dependants;
    if (uncounted.length > 0)
      cause.footnote = `${cause.type === 'owner' ? 'Not' : 'Also not'} deleted for this reason: ${tally(uncounted)}.`;
  }
  return causes;
}

/** An entry repeats commands of the entries that it waits for, so each command goes to the first cause that has it. */
function advise(causes: Cause[]): void {
  const given = new Set<string>();
  for (const members of ['resources', 'dependants'] as const) {
    for (const cause of causes) {
      const cautions = new Set(cause.cautions);
      for (const { freeWith, cautions: own = [], holders } of cause[members]) {
        const fresh = freeWith.filter((command) => !given.has(command));
        for (const command of fresh) {
          given.add(command);
          cause.commands.push(command);
        }
        for (const caution of fresh.length > 0 ? own : []) cautions.add(caution);
        for (const owner of ownersIn(holders))
          cautions.add(`Update or delete ${describe(owner)}, so that its resources are no longer in the way.`);
      }
      cause.cautions = [...cautions];
    }
  }
}

/** Resources that are held in the very same way, together. */
export const heldAlike = <One extends Leftover>(resources: readonly One[]): One[][] => [
  ...groupBy(resources, ({ holders }) => JSON.stringify(holders)).values(),
];
