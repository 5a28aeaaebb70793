// The survey's JSON. The library exports its type, so this file imports nothing of the engine but the report.
import type { Report } from '../../engine/report.js';

type Life = 'alive' | 'orphaned' | 'unknown';

export interface Identity {
  type: 'model' | 'cluster' | 'stack';
  id: string;
  name: string | null;
  state: string;
}

export interface Holdings {
  projectId: string;
  /** Of its oldest resource, by the cloud's clock. */
  createdAt: string | null;
  ageSeconds: number | null;
  /** Its resources, counted by kind. */
  holds: Record<string, number>;
  /** The command that removes it. It shows its plan and asks first. */
  command: string;
}

export interface Owners {
  owners: (Identity & Holdings)[];
  /** For each project, what no owner explains. */
  unexplained: Holdings[];
}

export interface SurveyedModel {
  uuid: string;
  name: string | null;
  life: Life;
  reason: string;
  /** Its marked and stamped resources, counted by kind. */
  holds: Record<string, number>;
}

/** The JSON survey. Fields may be added, but never renamed or removed. */
export interface Survey extends Pick<Report, 'cloud' | 'unchecked' | 'skipped'>, Owners {
  version: 1;
  /** A model is listed under each controller that it names, or under `null` if it names none. */
  controllers: { uuid: string | null; name: string | null; life: Life; reason: string; models: SurveyedModel[] }[];
  /** A limit is -1 for none, and null if the cloud will not say. */
  quotas: { kind: string; used: number; limit: number | null }[];
  /** With `--all-projects`, each that has a resource. */
  projects?: { id: string; name: string; state: 'enabled' | 'disabled' | 'deleted' }[];
  /** If a model is orphaned, the dry run that shows what a sweep would remove. */
  sweepCommand?: string;
  /** Other services that could not be listed. They do not change the exit code. */
  notListed: Report['skipped'];
}
