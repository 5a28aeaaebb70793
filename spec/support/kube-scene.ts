const NAMESPACE = 'default';
const MACHINE_API = `/apis/machine.openshift.io/v1beta1/namespaces/${NAMESPACE}`;
export const PATHS = {
  node: '/api/v1/nodes',
  pod: `/api/v1/namespaces/${NAMESPACE}/pods`,
  budget: `/apis/policy/v1/namespaces/${NAMESPACE}/poddisruptionbudgets`,
  machine: `${MACHINE_API}/machines`,
  set: `${MACHINE_API}/machinesets`,
  host: `/apis/metal3.io/v1alpha1/namespaces/${NAMESPACE}/baremetalhosts`,
};
const TYPES = {
  machine: { apiVersion: 'machine.openshift.io/v1beta1', kind: 'Machine' },
  set: { apiVersion: 'machine.openshift.io/v1beta1', kind: 'MachineSet' },
  host: { apiVersion: 'metal3.io/v1alpha1', kind: 'BareMetalHost' },
};
export const FINALIZER = 'machine.machine.openshift.io';

/** Makes what the Machine API and kubelets would. */
export function kubeScene({ call }) {
  const create = (kind, name, { metadata = {}, ...fields } = {}) =>
    call('POST', PATHS[kind], { ...TYPES[kind], metadata: { name, ...metadata }, ...fields });
  const get = (kind, name) => call('GET', `${PATHS[kind]}/${name}`);
  const patch = (kind, name, fields) => call('PATCH', `${PATHS[kind]}/${name}`, fields);

  const addNode = (name, providerID, { ready = false, ...metadata } = {}) =>
    create('node', name, {
      metadata,
      spec: { providerID },
      status: { conditions: [{ type: 'Ready', status: ready ? 'True' : 'Unknown' }] },
    });

  /** A Machine with its Node. */
  async function addMachine(name, providerID, { set, deleting, hooks, node = {}, metadata = {} } = {}) {
    const { uid } = (
      await addNode(name, providerID, {
        annotations: { 'machine.openshift.io/machine': `${NAMESPACE}/${name}` },
        ...node,
      })
    ).metadata;
    const ownerReferences = set && [{ ...TYPES.set, name: set.metadata.name, uid: set.metadata.uid, controller: true }];
    await create('machine', name, {
      metadata: { finalizers: [FINALIZER], ownerReferences, ...metadata },
      spec: { providerID, lifecycleHooks: hooks },
      status: { phase: deleting ? 'Deleting' : 'Running', nodeRef: { name, uid } },
    });
    if (deleting) await call('DELETE', `${PATHS.machine}/${name}`);
  }

  return {
    create,
    get,
    patch,
    addNode,
    addMachine,

    /** A Machine on a host of the same name. `consumer` is the Machine that has the host, if any. */
    async addMetal(name, { consumer, state = consumer ? 'provisioned' : 'ready', ...options } = {}) {
      const taken = consumer && {
        online: true,
        image: { url: 'rhcos' },
        userData: { name: 'ignition' },
        consumerRef: { kind: 'Machine', name: consumer, namespace: NAMESPACE },
      };
      await create('host', name, {
        spec: { online: false, bootMACAddress: 'kept', ...taken },
        status: { provisioning: { state } },
      });
      await addMachine(name, `baremetalhost:///${NAMESPACE}/${name}`, options);
    },

    async addPod(name, nodeName, metadata = {}) {
      await create('pod', name, {
        metadata,
        spec: { nodeName, terminationGracePeriodSeconds: 1, containers: [{ name: 'main', image: 'none' }] },
      });
      await patch('pod', `${name}/status`, {
        status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
      });
    },

    /** Which of its Node, Machine and host exist. */
    has: async (name) =>
      (
        await Promise.all(['node', 'machine', 'host'].map(async (kind) => ((await get(kind, name)) ? [kind] : [])))
      ).flat(),

    /** Changes with any write to these types. */
    async versions() {
      const lists = await Promise.all(Object.values(PATHS).map((path) => call('GET', path)));
      return lists.flatMap(({ items }) => items.map(({ metadata }) => `${metadata.uid} ${metadata.resourceVersion}`));
    },
  };
}
