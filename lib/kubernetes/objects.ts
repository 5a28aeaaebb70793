import type { Cloud } from '../openstack/cloud.js';

export interface KubeObject {
  metadata: {
    name: string;
    namespace?: string;
    uid: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    finalizers?: string[];
    deletionTimestamp?: string;
    ownerReferences?: { kind: string; name: string; uid: string }[];
  };
}

export interface Node extends KubeObject {
  spec?: { providerID?: string; unschedulable?: boolean };
  status?: { conditions?: { type: string; status: string; lastHeartbeatTime?: string }[] };
}

export interface Hook {
  name: string;
  owner?: string;
}

export interface Machine extends KubeObject {
  spec?: { providerID?: string; lifecycleHooks?: { preDrain?: Hook[]; preTerminate?: Hook[] } };
  status?: {
    phase?: string;
    nodeRef?: { name: string; uid?: string };
    conditions?: { type: string; status: string }[];
  };
}

export interface MachineSet extends KubeObject {
  spec: { replicas?: number };
}

export interface Host extends KubeObject {
  spec?: { online?: boolean; image?: object; consumerRef?: { kind?: string; name?: string; namespace?: string } };
  status?: { poweredOn?: boolean; provisioning?: { state?: string } };
}

export interface Pod extends KubeObject {
  status?: { phase?: string };
}

const MACHINE_API = '/apis/machine.openshift.io/v1beta1';
const METAL3 = '/apis/metal3.io/v1alpha1';

type ObjectName = { name: string; namespace?: string };
const within =
  (base: string, plural: string) =>
  ({ name, namespace = '' }: ObjectName): string =>
    `${base}/namespaces/${encodeURIComponent(namespace)}/${plural}/${encodeURIComponent(name)}`;

export const LISTS = { nodes: '/api/v1/nodes', machines: `${MACHINE_API}/machines`, hosts: `${METAL3}/baremetalhosts` };
export const nodePath = ({ name }: ObjectName): string => `${LISTS.nodes}/${encodeURIComponent(name)}`;
export const machinePath = within(MACHINE_API, 'machines');
export const machineSetPath = within(MACHINE_API, 'machinesets');
export const hostPath = within(METAL3, 'baremetalhosts');
export const podPath = within('/api/v1', 'pods');

export const MACHINE_FINALIZER = 'machine.machine.openshift.io';
/** On a Node and a Machine: the project and region in which we saw their server. It makes a later 404 there a proof. */
export const SEEN_IN = 'unmoor.io/server-seen-in';
export const placeKey = ({ cloud }: { cloud: Cloud }): string => `${cloud.projectId}/${cloud.session.region ?? ''}`;
/** On a Node and a Machine with no providerID: the server that had their name, which is their only link to it. */
export const SERVER_ID = 'unmoor.io/server-id';
/** On a Machine: the volumes that its server had, so that a later run takes none that it detached for an orphan. */
export const SERVER_VOLUMES = 'unmoor.io/server-volumes';

export const fullName = ({ metadata: { name, namespace } }: KubeObject): string =>
  namespace ? `${namespace}/${name}` : name;
export const annotation = (object: KubeObject | undefined, key: string): string | undefined =>
  object?.metadata.annotations?.[key];

export const annotated = <T extends KubeObject>(object: T, annotations: Record<string, string>): T => ({
  ...object,
  metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...annotations } },
});

export const withoutFinalizer = <T extends KubeObject>(object: T, finalizer: string): T => ({
  ...object,
  metadata: { ...object.metadata, finalizers: object.metadata.finalizers?.filter((one) => one !== finalizer) ?? [] },
});

export const readiness = (node: Node | undefined) => node?.status?.conditions?.find(({ type }) => type === 'Ready');
export const isReady = (node: Node | undefined): boolean => readiness(node)?.status === 'True';

/** `openstack:///<id>`, with a region before the last slash in some clusters. */
export const serverIdOf = (
  object: (KubeObject & { spec?: { providerID?: string } }) | undefined,
): string | undefined =>
  object?.spec?.providerID
    ? /^openstack:\/\/[^/]*\/([^/]+)$/.exec(object.spec.providerID)?.[1]
    : annotation(object, SERVER_ID) || undefined;

export const notedVolumes = (machine: Machine | undefined): string[] =>
  annotation(machine, SERVER_VOLUMES)?.split(',').filter(Boolean) ?? [];

/** The `namespace/name` of its BareMetalHost. An empty annotation counts as none. */
export const hostNameOf = (object: Node | Machine | undefined): string | undefined =>
  annotation(object, 'metal3.io/BareMetalHost') ||
  /^baremetalhost:\/\/\/([^/]+\/[^/]+)/.exec(object?.spec?.providerID ?? '')?.[1];

export function isConsumedBy({ spec }: Host, machine: Machine | undefined): boolean {
  const { kind = 'Machine', name, namespace } = spec?.consumerRef ?? {};
  return !!machine && kind === 'Machine' && name === machine.metadata.name && namespace === machine.metadata.namespace;
}

export function isDeprovisioned({ spec, status }: Host): boolean {
  const state = status?.provisioning?.state;
  return (
    !spec?.image &&
    (state === 'ready' || state === 'available' || (state === 'externally provisioned' && status?.poweredOn === false))
  );
}
