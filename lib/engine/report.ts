import { UserError } from '../errors.js';

/** The JSON report. Fields may be added, but never renamed or removed. */
export interface Report {
  version: 1;
  outcome: 'done' | 'planned' | 'stuck' | 'interrupted' | 'failed';
  /** The top-level states entered, in order, including those that had no work. */
  states: string[];
  resources: ReportedResource[];
  /** Services that could not be listed. `accepted` marks one that the user chose to skip. */
  unchecked: { service: string; reason: string; accepted: boolean }[];
  /** Services that the cloud does not have. */
  skipped: { service: string; reason: string }[];
  /** For a whole project: the types of the services that unmoor does not know, and the other regions. */
  unlisted?: { services: string[]; regions: string[] };
  /** Why the run refused to start, or would. */
  refusals: string[];
  /** What the user should know, though it does not change the outcome. */
  notes: string[];
  /** Why the run ended without being done. */
  reason?: string;
  /** For the reasons that a program may want to tell apart. */
  reasonCode?: 'aborted' | 'pointless-to-wait' | undefined;
  /**
   * What ended a run that is stuck or has failed: a living owner such as Juju, the end of `--patience`, `--deadline`,
   * the loss of something that was to stay, or a fault in unmoor.
   */
  stoppedBy?: 'owner' | 'patience' | 'deadline' | 'loss' | 'fault' | undefined;
  target?: { type: string; id: string; name?: string };
  /** What the Juju models and controllers in `target` and `part` are called, where that is known. Never evidence. */
  names?: Named[];
  /** What the target may have meant, if it was not clear enough to act on. */
  matches?: Match[];
  cloud?: Place | undefined;
  /** Every project and region of the run, `cloud` first. */
  clouds?: Place[];
  kubernetes?: { context: string; server: string } | undefined;
  /** Commands that finish the job from any host, with no local state. */
  resume?: string[];
}

export interface Named {
  id: string;
  name: string;
}

export interface Match {
  id: string;
  name: string | null;
  about: string;
  /** The whole command for it, quoted for a POSIX shell. */
  command: string;
}

export class UnclearTarget extends UserError {
  constructor(
    message: string,
    readonly matches: Match[],
  ) {
    super(message);
  }
}

export interface Place {
  name: string;
  authUrl: string;
  region: string | null;
  project: { id: string; name: string };
}

export interface ResourceName {
  kind: string;
  id: string;
  name: string;
}

export interface ReportedResource extends ResourceName {
  action: 'delete' | 'release' | 'unbind' | 'keep';
  /** A resource that is kept on purpose is `done`. One that is `left` makes the run unfinished. */
  result: 'planned' | 'done' | 'left';
  /** The evidence, or why it stays. */
  reason: string;
  /**
   * Why it is left, or will be: it is `held` by another resource, `blocked` by something that no waiting changes,
   * `failing` with an error of the cloud, `unfinished` by the cloud, or `unreached` by the run.
   */
  cause?: 'held' | 'blocked' | 'failing' | 'unfinished' | 'unreached';
  /** The share of the target that it belongs to, such as a model's UUID. */
  part: string;
  projectId: string;
  /** Absent for what is not on OpenStack. */
  region?: Place['region'];
  /** Everything in `holders`, nearest first. */
  heldBy: ResourceName[];
  /** What stands in its way, other than work of ours that is yet to come. It may stop at a resource with an entry. */
  holders: ReportedHolder[];
  /** Commands, quoted for a POSIX shell, that would free it if run in this order. Of those in the entries where `holders` stops, only a few. */
  freeWith: string[];
  /** What else those commands do, to be read before they are run. */
  cautions?: string[];
  /** It was to stay but no longer exists, and this run may be the cause. The run has then failed. */
  lost?: true;
  /** The plan was not to delete it, but it no longer exists, and this run is not the cause. */
  vanished?: true;
  /** The cloud's answer to our latest write, if that failed. */
  error?: { message: string; status: number | null; requestId: string | null };
}

export interface ReportedHolder extends ResourceName {
  /** Reads "<held> <how> <holder>", as in "attached to". */
  how: string;
  /** Whether the teardown means to delete it too. */
  ours: boolean;
  /** The other owner that it is known to belong to. No command in `freeWith` changes it. */
  belongsTo?: ResourceName;
  holders: ReportedHolder[];
}

export const ABORTED = { reason: 'aborted', reasonCode: 'aborted' } as const;
export const UNREACHED = { reason: 'the run has not begun to delete it', cause: 'unreached' } as const;
export const POINTLESS_TO_WAIT = { reason: 'waiting would not help', reasonCode: 'pointless-to-wait' } as const;

export const emptyReport = (outcome: Report['outcome'], reason?: string): Report => ({
  version: 1,
  outcome,
  states: [],
  resources: [],
  unchecked: [],
  skipped: [],
  refusals: [],
  notes: [],
  ...(reason && { reason }),
});
