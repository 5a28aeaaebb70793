import type { CloudError } from '../openstack/cloud-error.js';
import type { Cloud } from '../openstack/cloud.js';
import type { ServiceType } from '../openstack/session/index.js';
import type { Inventory } from './inventory.js';
import type { KindName, Resource, ResourceOf } from './resources.js';

export const MILESTONES = [
  'deleting-instances',
  'waiting-ports-release',
  'deleting-secgroups',
  'deleting-networks',
  'deleting-nodes',
] as const;
export type Milestone = (typeof MILESTONES)[number];

export type Action = 'delete' | 'release' | 'unbind' | 'keep';

/** What the user decided. */
export interface Choices {
  storage: 'destroy' | 'release' | undefined;
  destroyFloatingIps: boolean;
  unlock: boolean;
  keep: ReadonlySet<string>;
  /** Spare whatever is not known to be this old. */
  olderThanMs?: number;
  /** From a saved plan: the only action allowed on each resource, by its key. */
  allowed?: ReadonlyMap<string, Action>;
}

/** All that a kind may consult when it judges an item. */
export interface View {
  inventory: Inventory;
  choices: Choices;
  /** When the run began, by the cloud's clock. Absent if the cloud did not say. */
  beganAt: number | undefined;
  /** What this teardown means to do with a resource; nothing for a foreign one. */
  actionOn(resource: Resource): Action | undefined;
  /** Whether it is ours by a mark of its own, even if it is then spared. */
  isMarked(resource: Resource): boolean;
  /** Whether another of our resources, such as a stack, deletes it for us. */
  isDelegated(resource: Resource): boolean;
  /** What this resource deletes for us, or would if it were not kept. */
  delegatedTo(resource: Resource): readonly Resource[];
  holdsOn(resource: Resource): Hold[];
  /** How often in a row the cloud has accepted our write for it, with no other write between, and then listed it again. */
  timesAskedInVain(resource: Resource): number;
  /** Whether the cloud has accepted our deletion of it, and then listed it again. */
  hasOutlivedDeletion(resource: Resource): boolean;
  /** How the cloud answered our latest write for this resource, if that failed. */
  failureOf(resource: Resource): CloudError | undefined;
}

/** The keys and values that tie a resource to its owner. */
export type Stamp = readonly (readonly [key: string, value: string])[];

export type Write = (cloud: Cloud) => Promise<unknown>;

/** One write, with its name. */
export interface Step {
  /** Completes "could not …". */
  does: string;
  send: Write;
}

/** What a person can do about a hold or an obstacle. */
export interface Remedy {
  /** The arguments of the `openstack` command that would end it. `side-effects.ts` says what else that does. */
  freeWith?: string[] | undefined;
  /** Commands that must come before it, and the harm that they prevent. */
  precaution?: { commands: string[][]; why: string } | undefined;
}

/** Another resource that must go, or let go, first. */
export interface Hold extends Remedy {
  by: Resource;
  /** Reads "<item> <how> <by>", as in "attached to". */
  how: string;
  /** The cloud itself refuses to delete the item meanwhile, whoever asks. */
  enforced?: boolean;
  /** We only leave the item to be deleted with the holder. Anyone may delete it sooner. */
  incidental?: boolean;
}

/** How the items of one kind keep those of another from being deleted. They never stop a release. */
export interface Holding<Item> {
  kind: KindName;
  /** Of the items that this one holds. */
  ids(item: Item): readonly (string | undefined)[];
  how: Hold['how'];
  freeWith?(item: Item, heldId: string): string[];
}

/** What deleting an item means for another resource. */
export interface Link {
  to: Resource;
  action: Exclude<Action, 'release'>;
  reason: string;
  /** The cloud does it when the item goes, so we send nothing. */
  implicit?: boolean;
  /** Deleting the item cuts the link, so the other resource is stamped first. */
  stamp?: boolean;
  /** The cloud has the last word on it, so nothing beyond it is stamped in advance. */
  tentative?: boolean;
  /** Whether the link is still evidence, within this run, once the item has gone. */
  survives?(linked: Resource): boolean;
}

/** A reason to leave an item that no waiting will change. */
export interface Obstacle extends Remedy {
  why: string;
  /** Seen before the first write, it refuses the whole run. */
  refuses?: boolean;
}

/** How an owner's mark is undone. */
export interface Release {
  /** Written over the mark. */
  metadata?: Record<string, string>;
  /** Removed. */
  tag?: string;
}

export interface ListContext {
  previous: Inventory;
  /** The kinds that this run lists. */
  scope: ReadonlySet<KindName>;
  /** Whether the run means to delete it, and so needs more than a list tells. */
  isClaimed?: (resource: Resource) => boolean;
  /** Set if the run judges some load balancers by their members, and so needs the addresses of ports too. */
  needsMembers?: ((balancer: ResourceOf<'load-balancer'>) => boolean) | undefined;
  /** The listing is to be a proof, so it leaves out no request. */
  thorough: boolean;
}

/**
 * Asks cheaply how many of these items differ from their listing. It only tells when to list again, and decides
 * nothing. It gives no number if that would take more than `mostRequests`.
 */
export type Peek<Item> = (cloud: Cloud, items: readonly Item[], mostRequests: number) => Promise<number | undefined>;

/** Everything that the engine knows about one kind of resource. Only `list` and the steps touch the cloud. */
export interface Kind<Name extends KindName = KindName, Item = ResourceOf<Name>> {
  service: ServiceType;
  milestone: Milestone;
  /** Holds the user's data, and so goes only by an explicit choice. */
  data?: boolean;
  /** The whole listing, or another kind whose listing includes this one's items. */
  list: ((cloud: Cloud, context: ListContext) => Promise<Resource[]>) | KindName;
  /**
   * Set for a kind that is no business of an owner that does not name it. Such a run lists it only once this says that
   * it may hold one of the run's resources, only to name it, and goes on if that fails.
   */
  mayHold?(resource: Resource, inventory: Inventory): boolean;
  /** Without it, each poll lists the kind. */
  peek?(...given: Parameters<Peek<Item>>): ReturnType<Peek<Item>>;
  /** Its service refuses our deletion if the item has changed since its listing. */
  checksRevision?: boolean;
  /** Asks for this one item, where its absence from a list is not enough. */
  exists(cloud: Cloud, item: Item): Promise<boolean>;
  /** Every other kind that this declaration consults. A run that lists this kind lists those too. */
  reads?: readonly KindName[];
  /** Those of `reads`, or of the kinds that hold it, that may fail to be listed without holding this item up. */
  canDoWithout?(item: Item, view: View): readonly KindName[];
  /** Why the item stays, whatever an owner says. */
  never?(item: Item): string | undefined;
  /** Why the marks and stamps on the item are no evidence. */
  marksAreCopied?(item: Item, view: View): string | undefined;
  /** Why its own listing cannot be believed yet. */
  doubt?(item: Item, view: View): string | undefined;
  /** Whether this data can have been a server's root disk, which needs no choice. */
  mayBeRootDisk?(item: Item): boolean;
  /** While it is held, its service refuses with a 400, on which a whole gives up at once. One waits out a 409. */
  refusesForGood?: boolean;
  /** It is a whole: its service deletes other resources with it, by rules of its own. */
  cascades?: boolean;
  /** It runs the user's work, so whatever it holds is in use. */
  isWorkload?: boolean;
  /** What holds the item, apart from the kinds that say so themselves. */
  heldBy?(item: Item, view: View): Hold[];
  /** What its items hold. A run that lists a held kind lists this one too, and deletes none of those while it cannot. */
  holds?: readonly Holding<Item>[];
  links?(item: Item, view: View): Link[];
  /** Resources that would be damaged, though they do not object. Keeping one of them keeps the item. */
  neededBy?(item: Item, view: View): Resource[];
  /** Says what the cloud is busy doing, when the only thing to do is wait. */
  underWay?(item: Item): string | undefined;
  /** The arguments of the `openstack` command that would let that go on, if it waits for a person. */
  resumeWith?(item: Item): string[] | undefined;
  obstacle?(item: Item, view: View): Obstacle | undefined;
  /** The cloud's own account of a deletion that it accepted and then failed. */
  fault?(item: Item): string | undefined;
  /** Writes that save other resources from going with the item. */
  protect?(item: Item, view: View): Step[];
  /** Writes without which its owner could not remove it. */
  handOver?(item: Item): Step[];
  /** Writes that stop the item running: none if it is stopping, and nothing if it has stopped. */
  stop?(item: Item): Step[] | undefined;
  /** Absent where the service has nowhere to put one. */
  stamp?(item: Item, stamp: Stamp): Write[];
  unstamp?(item: Item, stamp: Stamp): Write[];
  /** Why an earlier run's stamp no longer condemns the item. */
  stampLapsed?(item: Item, view: View): string | undefined;
  /** Writes that let whoever else is to delete the item succeed. */
  clear?(item: Item, view: View): Step[];
  release?(item: Item, marks: Release, view: View): Step[];
  remove(item: Item, view: View): Step[];
}
