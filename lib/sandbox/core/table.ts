export interface Row {
  id: string;
}

/** For each index, the keys under which a row is found. Empty keys are left out. */
export type Indexes<T> = Record<string, (row: T) => string | null | string[]>;

interface Link<T> {
  row: T;
  older?: Link<T>;
  newer?: Link<T>;
}

/** Rows in order of creation. They are linked and indexed so that neither a page nor a look-up scans the rest. */
export class Table<T extends Row> {
  readonly #links = new Map<string, Link<T>>();
  readonly #found = new Map<string, Set<T>>();
  #oldest?: Link<T>;
  #newest?: Link<T>;

  constructor(readonly indexes: Indexes<T> = {}) {}

  get(id: string | null | undefined): T | undefined {
    return this.#links.get(id ?? '')?.row;
  }

  add(row: T): T {
    const link: Link<T> = { row, older: this.#newest };
    if (this.#newest) this.#newest.newer = link;
    this.#oldest ??= link;
    this.#newest = link;
    this.#links.set(row.id, link);
    this.#index(row);
    return row;
  }

  /** The way to change any field that an index reads. */
  update(row: T, change: Partial<T>): void {
    this.#unindex(row);
    Object.assign(row, change);
    this.#index(row);
  }

  remove(row: T): void {
    const link = this.#links.get(row.id);
    if (!link) return;
    if (link.older) link.older.newer = link.newer;
    else this.#oldest = link.newer;
    if (link.newer) link.newer.older = link.older;
    else this.#newest = link.older;
    this.#links.delete(row.id);
    this.#unindex(row);
  }

  where(index: string, key: string): T[] {
    return [...(this.#found.get(`${index} ${key}`) ?? [])];
  }

  first(index: string, key: string): T | undefined {
    return this.#found.get(`${index} ${key}`)?.values().next().value;
  }

  count(index: string, key: string): number {
    return this.#found.get(`${index} ${key}`)?.size ?? 0;
  }

  /** Every row, or those that come after `marker`. */
  *walk(toward: 'newer' | 'older', marker?: T): Generator<T> {
    const start = toward === 'newer' ? this.#oldest : this.#newest;
    for (let link = marker ? this.#links.get(marker.id)?.[toward] : start; link; link = link[toward]) yield link.row;
  }

  #keys(row: T): string[] {
    return Object.entries(this.indexes).flatMap(([index, keysOf]) =>
      [keysOf(row)].flat().flatMap((key) => (key ? [`${index} ${key}`] : [])),
    );
  }

  #index(row: T): void {
    for (const key of this.#keys(row)) this.#found.set(key, (this.#found.get(key) ?? new Set<T>()).add(row));
  }

  #unindex(row: T): void {
    for (const key of this.#keys(row)) {
      const rows = this.#found.get(key);
      rows?.delete(row);
      if (rows?.size === 0) this.#found.delete(key);
    }
  }
}
