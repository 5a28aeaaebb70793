import type { InspectionEvent, Observer } from 'xstate';
import type { Report } from '../../lib/engine/report.js';
import { canonicalServiceType, type ServiceType } from '../../lib/openstack/session/service-types.js';
import { isUuid } from '../../lib/uuid.js';

/** A chart has entered one of its top-level states, or begins to wait there. Other types may be added. */
export type Progress = {
  state: string;
  /** The model, stack or node whose chart it is. Absent for the run's own. */
  part?: string;
  label?: string;
} & ({ type: 'entered' } | { type: 'waiting'; wait: string; awaiting: string[]; left: number; idleMs: number });

/** The flags of every command that reads a cloud. See docs/library.md. */
export interface CloudOptions {
  /** An entry of clouds.yaml. */
  cloud?: string | undefined;
  region?: string | undefined;
  /** Either one replaces the project of that entry. */
  projectName?: string | undefined;
  projectId?: string | undefined;
  /** Where `OS_*`, the home directory and proxies are read from. Defaults to `process.env`. */
  env?: Record<string, string | undefined> | undefined;
  skipServices?: readonly string[] | undefined;
}

export interface SurveyOptions extends CloudOptions {
  /** Take the cloud from this controller's entry in Juju's client files. */
  controller?: string | undefined;
  allProjects?: boolean | undefined;
}

/** The flags of every teardown. */
export interface TeardownOptions extends CloudOptions {
  dryRun?: boolean | undefined;
  storage?: 'destroy' | 'release' | undefined;
  destroyFloatingIps?: boolean | undefined;
  /** Ids of resources to spare. */
  keep?: readonly string[] | undefined;
  unlock?: boolean | undefined;
  /** Give up after this long with no progress. Defaults to five minutes. */
  patienceMs?: number | undefined;
  deadlineMs?: number | undefined;
  /** The path of a saved dry run. Only the actions that it lists are taken. */
  plan?: string | undefined;
  /** Sees the plan before the first write. Anything but `true` aborts. */
  confirm?: ((plan: Report) => boolean | Promise<boolean>) | undefined;
  /** Ends the run with the report so far. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** An XState inspector, such as the `inspect` of Stately's `createInspector()`. */
  inspect?: Observer<InspectionEvent> | ((event: InspectionEvent) => void) | undefined;
}

interface Forcing {
  /** Go on without the owner's cooperation. */
  force?: boolean | undefined;
}

interface JujuTimeout {
  /** As `--timeout`, or `--model-timeout`. */
  timeoutMs?: number | undefined;
}

interface Kube {
  kubeconfig?: string | undefined;
  context?: string | undefined;
}

export interface KillControllerOptions extends TeardownOptions, Forcing, JujuTimeout {}

export interface DestroyModelOptions extends KillControllerOptions {
  /** Claim only what names this controller. */
  controllerUuid?: string | undefined;
  noWait?: boolean | undefined;
}

export interface DestroyControllerOptions extends KillControllerOptions {
  destroyAllModels?: boolean | undefined;
  noWait?: boolean | undefined;
}

export interface RemoveMachinesOptions extends Omit<DestroyModelOptions, 'storage' | 'timeoutMs'> {
  /** Its name or UUID. Defaults to Juju's current model. */
  model?: string | undefined;
  keepInstance?: boolean | undefined;
}

/** An OpenShift cluster's infra id or install directory, a Cluster API cluster, or a Magnum cluster. */
export type ClusterTarget = string | { dir: string } | { clusterApi: string } | { magnum: string };

export interface DestroyClusterOptions extends TeardownOptions, Forcing, Kube {
  providerName?: string | undefined;
}

export interface DestroyStackOptions extends TeardownOptions, Forcing {}

export interface RemoveNodesOptions extends Omit<TeardownOptions, 'storage'>, Forcing, Kube {
  stuck?: boolean | undefined;
  controlPlane?: boolean | undefined;
}

export interface DestroyTaggedOptions extends TeardownOptions {
  olderThanMs?: number | undefined;
}

export interface EmptyProjectOptions extends DestroyTaggedOptions, Forcing {
  only?: readonly string[] | undefined;
  except?: readonly string[] | undefined;
}

/** `olderThanMs` defaults to a day. */
export interface SweepOptions extends DestroyTaggedOptions, SurveyOptions {
  storage?: 'destroy' | undefined;
}

export const DEFAULT_PATIENCE = '5m';

export function checkedUuid(text: string): string {
  const uuid = String(text).toLowerCase();
  if (!isUuid(uuid)) throw new TypeError('Expected a whole UUID, such as 33333333-3333-4333-8333-333333abcdef.');
  return uuid;
}

export function skippableService(name: string): ServiceType {
  const service = canonicalServiceType(name);
  if (!service || service === 'identity') throw new TypeError('Expected a service type, such as block-storage.');
  if (service === 'compute' || service === 'network') {
    throw new TypeError('Nothing can be judged without compute and network, so they cannot be skipped.');
  }
  return service;
}
