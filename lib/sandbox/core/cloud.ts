import { Table, type Indexes, type Row } from './table.js';
import { Timeline } from './timeline.js';

export interface SandboxOptions {
  /** How long a server or a volume lingers after a delete. Default 2. */
  deleteSeconds?: number;
  /** The most items in a page. By default 1000, and no limit in Neutron. */
  pageSize?: number;
  /** `ovs`, the default, refuses to create or delete a trunk on a bound port; `ovn` allows both. */
  trunks?: 'ovs' | 'ovn';
  /** Services (by type or name: `volume`, `volumev3`, `cinder`) and Neutron extensions that the cloud lacks. */
  without?: string[];
  /** Services that it has only on request. */
  with?: 'magnum'[];
  /** Lists ignore every filter that would narrow them, `project_id` included. */
  ignoreFilters?: boolean;
  /** Default `2.93`. */
  novaMaxVersion?: string;
  /** Default 3600. */
  tokenSeconds?: number;
}

/** What a service hides behind a 200, as the lab's `break` has it: a cell that is down, or Neutron's policy. */
export type Fault = 'cell' | 'policy';

/** One sandbox's settings and time. Each service keeps its own state beside it, through `perCloud`. */
export class Cloud {
  readonly timeline = new Timeline();
  /** Until it listens: a port that `fetch` refuses to dial, so a stray request goes nowhere. */
  origin = 'http://127.0.0.1:1';

  /** Each is a fault and a project's id. */
  readonly faults = new Set<`${Fault} ${string}`>();

  constructor(readonly options: SandboxOptions) {}

  suffers(fault: Fault, { projectId }: { projectId: string }): boolean {
    return this.faults.has(`${fault} ${projectId}`);
  }

  has(feature: string): boolean {
    return !this.options.without?.includes(feature);
  }

  /** The present, to the second, as Nova and Neutron write it. */
  get timestamp(): string {
    return `${new Date(this.timeline.now).toISOString().slice(0, 19)}Z`;
  }

  /** The present as Cinder writes it, with no zone. */
  get naiveTimestamp(): string {
    return this.timestamp.replace('Z', '.000000');
  }

  deleteSeconds(metadata: Metadata = {}): number {
    return knob(metadata, 'delete-seconds', this.options.deleteSeconds ?? 2);
  }
}

export type Metadata = Record<string, string>;

/** The number under the metadata key `lab-NAME`, which steers one resource as it does on the lab. */
export function knob(metadata: Metadata, name: string, otherwise = 0): number {
  const value = Number.parseFloat(metadata[`lab-${name}`] ?? '');
  return Number.isNaN(value) ? otherwise : Math.min(Math.max(value, 0), 3600);
}

/** State that each cloud gets its own copy of, on first use. */
export function perCloud<State>(create: (cloud: Cloud) => State): (cloud: Cloud) => State {
  const states = new WeakMap<Cloud, State>();
  return (cloud) => {
    if (!states.has(cloud)) states.set(cloud, create(cloud));
    return states.get(cloud)!;
  };
}

export const defineTable = <T extends Row>(indexes?: Indexes<T>) => perCloud(() => new Table(indexes));
