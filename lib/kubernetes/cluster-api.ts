// The objects of a Cluster API management cluster.
import { groupBy } from '../maps.js';
import type { Cloud } from '../openstack/cloud.js';
import { plural, shellCommand } from '../text.js';
import type { Access } from './access.js';
import type { BuilderNews } from './builder.js';
import { unlessGone, type Kubectl } from './kubectl.js';
import { placeKey, SEEN_IN, type KubeObject } from './objects.js';

const CORE = 'cluster.x-k8s.io';
const INFRASTRUCTURE = `infrastructure.${CORE}`;

/** Each comes before what waits for it. */
const GROUPS = {
  OpenStackServer: INFRASTRUCTURE,
  OpenStackMachine: INFRASTRUCTURE,
  Machine: CORE,
  MachineSet: CORE,
  MachineDeployment: CORE,
  KubeadmControlPlane: `controlplane.${CORE}`,
  OpenStackCluster: INFRASTRUCTURE,
  Cluster: CORE,
};
export type Type = keyof typeof GROUPS;
export const TYPES = Object.keys(GROUPS) as Type[];

export const CLUSTER_LABEL = `${CORE}/cluster-name`;
export const JANITOR = 'janitor.capi.stackhpc.com';
/** Those whose work is only to wait for the cloud, or for each other. Any other is its owner's to remove. */
const FINALIZERS = new Set([
  ...['openstackserver', 'openstackmachine', 'openstackcluster'].map((name) => `${name}.${INFRASTRUCTURE}`),
  ...['machine', 'cluster', 'kubeadm.controlplane', 'machineset.topology', 'machinedeployment.topology'].map(
    (name) => `${name}.${CORE}`,
  ),
  `${CORE}/machineset`,
  `${CORE}/machinedeployment`,
  JANITOR,
]);

type WithId = { id?: string };

export interface ApiObject extends KubeObject {
  kind: Type;
  spec?: {
    paused?: boolean;
    replicas?: number;
    providerID?: string;
    clusterName?: string;
    infrastructureRef?: { kind?: string; name?: string };
    apiServerFloatingIP?: string;
    apiServer?: { floatingIP?: string };
    bastion?: { floatingIP?: string };
    managedSubnets?: unknown[];
    topology?: { workers?: { machineDeployments?: { name: string; replicas?: number }[] } };
  };
  status?: {
    instanceID?: string;
    nodeRef?: { name: string };
    network?: WithId;
    workerSecurityGroup?: WithId;
    controlPlaneSecurityGroup?: WithId;
    conditions?: { type: string; status: string; message?: string }[];
  };
}

const pluralOf = (type: Type): string => `${type.toLowerCase()}s`;

export const accessTo = (type: Type, namespace: string | undefined, ...verbs: string[]): Access[] =>
  verbs.map((verb) => ({ verb, group: GROUPS[type], resource: pluralOf(type), namespace }));

export const isPaused = ({ spec, metadata }: ApiObject): boolean =>
  !!spec?.paused || Object.hasOwn(metadata.annotations ?? {}, `${CORE}/paused`);

/** The command by which a user vouches that this object's resources were in this project. */
export const confirmation = ({ kind, metadata }: ApiObject, project: { cloud: Cloud }, context: string): string =>
  shellCommand([
    ...['kubectl', '--context', context, '-n', metadata.namespace ?? '', 'annotate', '--overwrite'],
    ...[`${pluralOf(kind)}.${GROUPS[kind]}`, metadata.name, `${SEEN_IN}=${placeKey(project)}`],
  ]);

export class ManagementCluster {
  private constructor(
    readonly kubectl: Kubectl,
    /** The types that were served at first. From then on, a 404 for one is a failure and not an empty list. */
    private readonly bases: ReadonlyMap<Type, string>,
  ) {}

  /** Nothing if the cluster has no Cluster API. */
  static async find(kubectl: Kubectl): Promise<ManagementCluster | undefined> {
    const bases = new Map<Type, string>();
    for (const group of new Set([CORE, ...Object.values(GROUPS)])) {
      const found = await kubectl.get<{ versions: { groupVersion: string }[] }>(`/apis/${group}`);
      if (!found && group === CORE) return undefined;
      // The best version comes first, but need not have every type.
      for (const { groupVersion } of found?.versions ?? []) {
        const { resources = [] } =
          (await kubectl.get<{ resources: { name: string }[] }>(`/apis/${groupVersion}`)) ?? {};
        for (const type of TYPES.filter((one) => GROUPS[one] === group && !bases.has(one)))
          if (resources.some(({ name }) => name === pluralOf(type))) bases.set(type, `/apis/${groupVersion}`);
      }
    }
    return new ManagementCluster(kubectl, bases);
  }

  serves(type: Type): boolean {
    return this.bases.has(type);
  }

  /** In the order of `types`. With no namespace, those of all. */
  async list(types: readonly Type[], namespace?: string): Promise<ApiObject[]> {
    const lists = types.map(async (kind) => {
      const items = this.serves(kind) ? await this.kubectl.list<ApiObject>(this.pathOf(kind, namespace)) : [];
      return items.map((item) => ({ ...item, kind }));
    });
    return (await Promise.all(lists)).flat();
  }

  replace(object: ApiObject): Promise<ApiObject> {
    return this.kubectl.replace(this.pathTo(object), object);
  }

  async delete(objects: readonly ApiObject[]): Promise<void> {
    for (const object of objects.filter(({ metadata }) => !metadata.deletionTimestamp))
      await this.kubectl.delete(this.pathTo(object), object.metadata.uid);
  }

  /** Only from the first type that is left, so that the last object still leads a later run to the others. */
  async takeFinalizersOff(objects: readonly ApiObject[]): Promise<void> {
    for (const object of objects.filter(({ kind }) => kind === objects[0]!.kind)) {
      const { finalizers: all = [], deletionTimestamp } = object.metadata;
      const finalizers = all.filter((one) => !FINALIZERS.has(one));
      if (deletionTimestamp && finalizers.length < all.length)
        await unlessGone(this.replace({ ...object, metadata: { ...object.metadata, finalizers } }));
    }
  }

  private pathOf(type: Type, namespace: string | undefined): string {
    return `${this.bases.get(type)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${pluralOf(type)}`;
  }

  private pathTo({ kind, metadata: { name, namespace } }: ApiObject): string {
    return `${this.pathOf(kind, namespace)}/${encodeURIComponent(name)}`;
  }
}

function troublesOf({ kind, metadata, status }: ApiObject): string[] {
  const subject = `${kind} ${metadata.name}`;
  const login = status?.conditions?.find((one) => one.type === 'OpenStackAuthenticationSucceeded');
  const hooks = Object.keys(metadata.annotations ?? {}).filter((key) => key.includes(`.delete.hook.machine.${CORE}`));
  const finalizers = metadata.finalizers?.filter((one) => !FINALIZERS.has(one)) ?? [];
  const drain =
    kind === 'Machine' && status?.conditions?.find((one) => one.type === 'Deleting' && one.status === 'True');
  return [
    ...(login?.status === 'False' ? [`${subject} cannot log in to OpenStack: ${login.message}`] : []),
    ...(metadata.deletionTimestamp ? [...hooks, ...finalizers] : []).map((one) => `${subject} waits for ${one}`),
    ...(drain && drain.message ? [`${subject}: ${drain.message.replaceAll(/\s+/g, ' ')}`] : []),
  ];
}

const TROUBLES_SHOWN = 3;

export function newsOf(objects: readonly ApiObject[], isAsked: boolean): BuilderNews {
  const counts = [...groupBy(objects, ({ kind }) => kind)].map(([kind, { length }]) => plural(length, kind)).join(', ');
  const deleting = objects.filter(({ metadata }) => metadata.deletionTimestamp);
  return {
    is: objects.length === 0 ? 'gone' : isAsked ? 'working' : 'unasked',
    lines: [`Cluster API still has ${counts}`, ...objects.flatMap(troublesOf).slice(0, TROUBLES_SHOWN)],
    sign: `${counts} ${deleting.length}`,
  };
}
