import { append } from '../maps.js';
import type { KindName, Resource, ResourceOf } from './resources.js';

/** Finds the items of one kind by the ids that they refer to. */
export interface Index<Name extends KindName> {
  kind: Name;
  keys(item: ResourceOf<Name>): readonly (string | undefined)[];
}

export const index = <Name extends KindName>(kind: Name, keys: Index<Name>['keys']): Index<Name> => ({ kind, keys });

/** Why a kind's latest listing is missing. */
export interface ListFailure {
  reason: string;
  /** Whether asking again could help. */
  transient: boolean;
  /** The user chose to skip its service. */
  accepted?: boolean;
}

/** The items of one kind. Its indexes are built on first use and last as long as the listing does. */
class Shelf {
  readonly byId: ReadonlyMap<string, Resource>;
  readonly indexes = new Map<object, Map<string, Resource[]>>();

  constructor(readonly items: readonly Resource[]) {
    this.byId = new Map(items.map((item) => [item.id, item]));
  }
}

const EMPTY = new Shelf([]);

/** What the cloud last showed. Immutable. A kind that cannot be listed keeps its last items and is marked unread. */
export class Inventory {
  /** @param scope The kinds that the run lists. To ask for another is a fault, since it would read as empty. */
  constructor(
    readonly scope: ReadonlySet<KindName>,
    private readonly shelves: ReadonlyMap<KindName, Shelf> = new Map(),
    readonly listFailures: ReadonlyMap<KindName, ListFailure> = new Map(),
  ) {}

  withListing(kind: KindName, items: readonly Resource[]): Inventory {
    const listFailures = new Map(this.listFailures);
    listFailures.delete(kind);
    return new Inventory(this.scope, new Map(this.shelves).set(kind, new Shelf(items)), listFailures);
  }

  withFailure(kind: KindName, why: ListFailure): Inventory {
    return new Inventory(this.scope, this.shelves, new Map(this.listFailures).set(kind, why));
  }

  without(kind: KindName): Inventory {
    return new Inventory(this.scope, new Map([...this.shelves].filter(([name]) => name !== kind)), this.listFailures);
  }

  *everything(): Iterable<Resource> {
    for (const shelf of this.shelves.values()) yield* shelf.items;
  }

  all<Name extends KindName>(kind: Name): readonly ResourceOf<Name>[] {
    return this.shelf(kind).items as ResourceOf<Name>[];
  }

  /** Nothing if the kind has never been listed. */
  count(kind: KindName): number | undefined {
    return this.shelves.get(kind)?.items.length;
  }

  /** Whether its latest listing has succeeded. */
  isListed(kind: KindName): boolean {
    return this.shelves.has(kind) && !this.listFailures.has(kind);
  }

  get<Name extends KindName>(kind: Name, id: string | undefined): ResourceOf<Name> | undefined {
    return this.shelf(kind).byId.get(id ?? '') as ResourceOf<Name> | undefined;
  }

  /** Whether a resource of an earlier listing is still listed. */
  shows(resource: Resource | undefined): boolean {
    return !!resource && !!this.get(resource.kind, resource.id);
  }

  where<Name extends KindName>(index: Index<Name>, key: string): readonly ResourceOf<Name>[] {
    const shelf = this.shelf(index.kind);
    let table = shelf.indexes.get(index);
    if (!table) {
      table = new Map();
      for (const item of this.all(index.kind)) {
        for (const itemKey of index.keys(item)) if (itemKey) append(table, itemKey, item as Resource);
      }
      shelf.indexes.set(index, table);
    }
    return (table.get(key) ?? []) as ResourceOf<Name>[];
  }

  private shelf(kind: KindName): Shelf {
    if (!this.scope.has(kind)) throw new Error(`${kind} is read, but neither the owner nor a kind has it listed`);
    return this.shelves.get(kind) ?? EMPTY;
  }
}
