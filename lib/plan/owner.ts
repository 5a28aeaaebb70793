import type { Inventory } from '../kinds/inventory.js';
import type { Action, Obstacle, Stamp } from '../kinds/kind.js';
import type { KindName, LoadBalancer, Resource } from '../kinds/resources.js';

/** What an owner says of a resource, and the claim on it carries on. */
export interface Terms {
  resource: Resource;
  /** The share of the owner that it belongs to, such as one model of a controller. */
  part: string;
  /** The evidence, or why it stays. */
  reason: string;
  /** Only other resources tie it to the owner, so it is stamped before they go. */
  stamp?: boolean;
  /**
   * Those resources, of which any one is enough. If the stamp fails, one of them stays until this one has gone.
   * Without this list, all the rest of its part stays.
   */
  tiedBy?: readonly Resource[] | undefined;
  /** Another of our resources, of a kind that `cascades`, deletes it with itself. */
  whole?: Resource;
  /** We leave it to that resource, instead of deleting it first. */
  delegated?: boolean;
  /** We cannot tell whether that resource deletes it or keeps it. It is guarded, and nothing of it is touched. */
  mayStay?: boolean;
  /** Nothing is done to clear the way for its deletion. */
  handsOff?: boolean;
  /** What holds it does not stop us from asking, since the cloud itself refuses to delete it while it is held. */
  unguarded?: boolean;
  /** It is not touched until this one has gone. */
  after?: Resource | undefined;
  /** Nothing in this run deletes it: the user must have that done, once we have cleared the way. */
  leftTo?: Obstacle;
  /** A living builder is to delete it, so we only wait. */
  leftToBuilder?: string | undefined;
  /** Why the user, or its use by others, keeps it. All that it needs is kept too. */
  spared?: string | undefined;
  /** Why it cannot be deleted in this run, unless it is kept anyway. */
  blocked?: Obstacle | undefined;
  /** It makes new resources, so it is stopped first and its part goes last. */
  creator?: boolean;
}

/** What an owner says of a resource that carries one of its marks. */
export interface Finding extends Terms {
  /**
   * - `marked`: ours, by its own mark.
   * - `stamped`: ours, by the stamp of an earlier run.
   * - `doubtful`: it may be ours, so it is left and the run is unfinished.
   * - `unattributed`: the same, until the user says that it may stay.
   * - `theirs`: it is someone else's, and worth a line in the report.
   */
  verdict: 'marked' | 'stamped' | 'doubtful' | 'unattributed' | 'theirs';
  /** It was made to be the root volume of a server of ours, and has no stamp that says so. */
  rootDisk?: boolean;
  /** It was only borrowed: this tag comes off, and it stays. */
  untag?: string;
  /** Why its stamp no longer counts, and comes off. */
  lapsed?: string;
  /** It needs the choice about data, though its kind does not. */
  isData?: boolean;
  /** Data that simply stays unless the user asks, instead of forcing a choice. */
  optional?: boolean;
}

export interface Judgement {
  findings: Finding[];
  /** Reasons not to start. They count only before the first write. */
  refusals: string[];
  /** While one of these kinds cannot be listed, one of the resources in `tiedBy` stays. */
  untied?: {
    kinds: readonly KindName[];
    tiedBy: readonly Resource[];
    /** Reads "<because> load balancers, which cannot be listed". */
    because: string;
  }[];
}

/** The previous round's claim on a resource. It is all the memory that an owner has. */
export type Earlier = (resource: Resource) => (Terms & { action: Action; unfinished?: boolean }) | undefined;

/** Who owns what. Pure: it is given only our project's resources of its own kinds, and can claim no other. */
export interface Owner {
  /** What kind of thing it is, as messages say it. */
  type: string;
  id: string;
  /** The kinds that it judges and may claim. The engine also lists whatever those read. */
  kinds: readonly KindName[];
  /** The keys and values that tie a resource to one of its parts, in the order that they are written. */
  stampFor(part: string): Stamp;
  /** Whether it judges this load balancer by its members. */
  needsMembers?: (balancer: LoadBalancer) => boolean;
  /** Its mark is no metadata, so a restored volume has it in its own right. */
  ownsCopies?: boolean;
  /** What to write over the owner's marks to release data. Without it, released data keeps its marks. */
  releaseMetadata?: Record<string, string>;
  judge(resources: readonly Resource[], inventory: Inventory, earlier: Earlier): Judgement;
  /** Why a resource that is linked to one of `part`'s is nevertheless someone else's. */
  disowns(resource: Resource, part: string): string | undefined;
  /** Resources that the kinds would let do without it, and that this owner does not. Keeping one of them keeps it. */
  neededBy?(resource: Resource, inventory: Inventory): readonly Resource[];
  /** For a foreign resource: the other owner that it is known to belong to. */
  belongsTo?(resource: Resource): { kind: string; id: string; name: string } | undefined;
  /** The same owner, bound for the rest of the run to what the first listing showed. */
  pinnedTo?(resources: readonly Resource[]): this;
}
