// Cluster API's objects in memory. Its controllers take one step whenever they are listed, in the order that
// spec/lab/OBSERVED.md records.
import { DEMO } from '../cluster-api-scene.js';
import { memoryCluster } from './memory-cluster.js';

const CORE = 'cluster.x-k8s.io';
const INFRASTRUCTURE = `infrastructure.${CORE}`;
const SERVED = {
  [`${CORE}/v1beta2`]: ['Cluster', 'Machine', 'MachineSet', 'MachineDeployment'],
  [`${INFRASTRUCTURE}/v1beta2`]: ['OpenStackCluster', 'OpenStackMachine'],
  [`${INFRASTRUCTURE}/v1alpha1`]: ['OpenStackServer'],
};
const FINALIZERS = {
  Cluster: [`cluster.${CORE}`],
  Machine: [`machine.${CORE}`],
  OpenStackCluster: [`openstackcluster.${INFRASTRUCTURE}`],
  OpenStackMachine: [`openstackmachine.${INFRASTRUCTURE}`],
};
const pluralOf = (kind: string) => `${kind.toLowerCase()}s`;

export function managementCluster(tenant) {
  const { cluster: api, kubectl, objects, call, kube } = memoryCluster();
  for (const [groupVersion, kinds] of Object.entries(SERVED)) {
    const path = `/apis/${groupVersion.split('/')[0]}`;
    objects.set(path, { versions: [...(objects.get(path)?.versions ?? []), { groupVersion }] });
    objects.set(`/apis/${groupVersion}`, { resources: kinds.map((kind) => ({ name: pluralOf(kind) })) });
  }
  const listPath = (kind: string, namespace = DEMO.namespace) =>
    `/apis/${Object.keys(SERVED).find((one) => SERVED[one].includes(kind))}/namespaces/${namespace}/${pluralOf(kind)}`;
  const pathOf = ({ kind, metadata }) => `${listPath(kind, metadata.namespace)}/${metadata.name}`;
  const all = (kind?: string) => [...objects.values()].filter((one) => one.kind && one.kind === (kind ?? one.kind));
  const patch = (object, fields) => call('PATCH', pathOf(object), fields);
  const isDeleting = ({ metadata }) => !!metadata.deletionTimestamp;
  const start = (object) => isDeleting(object) || call('DELETE', pathOf(object));
  const finish = (object) => {
    start(object);
    const finalizers = object.metadata.finalizers?.filter((one) => !FINALIZERS[object.kind]?.includes(one));
    patch(object, { metadata: { finalizers } });
  };

  function add(kind: string, name: string, { owner = undefined, metadata = {}, ...fields } = {}) {
    const ownerReferences = owner && [{ kind: owner.kind, name: owner.metadata.name, uid: owner.metadata.uid }];
    const own = {
      name,
      labels: { [`${CORE}/cluster-name`]: DEMO.name },
      finalizers: FINALIZERS[kind],
      ownerReferences,
    };
    return call('POST', listPath(kind, metadata.namespace), { kind, metadata: { ...own, ...metadata }, ...fields });
  }

  const isGone = async (kind: string, id: string) => {
    if (await tenant.get(kind, id)) await tenant.delete(kind, id).catch(() => undefined);
    return !(await tenant.get(kind, id));
  };

  let wokenAt;
  const isWoken = ({ metadata }) => wokenAt !== (wokenAt = metadata.annotations?.['unmoor.io/woken-at']);

  async function reconcile() {
    const [cluster] = all('Cluster');
    if (cluster && isDeleting(cluster)) all('Machine').forEach(start);
    const marked = all('Machine').filter((one) => one.metadata.annotations?.[`${CORE}/delete-machine`]);
    const running = all('Machine').filter((one) => !isDeleting(one));
    if (running.length > (all('MachineDeployment')[0]?.spec.replicas ?? Infinity)) start(marked[0] ?? running[0]);
    if (!management.canLogIn) return;
    for (const machine of all('Machine').filter(isDeleting)) {
      const { server, port } = machine.made;
      if (!(await isGone('server', server)) || !(await isGone('port', port))) continue;
      all('OpenStackMachine')
        .filter(({ metadata }) => metadata.name === machine.metadata.name)
        .forEach(finish);
      finish(machine);
    }
    const [infrastructure] = all('OpenStackCluster');
    if (!cluster || !isDeleting(cluster) || all('Machine').length > 0) return;
    if (infrastructure) {
      start(infrastructure);
      if (management.isBackingOff && !isWoken(infrastructure)) return;
      const { router, subnet, network, group } = infrastructure.made;
      if (router)
        await tenant.call('network', 'PUT', `/v2.0/routers/${router}/remove_router_interface`, { subnet_id: subnet });
      if (router && !((await isGone('router', router)) && (await isGone('network', network)))) return;
      if (!(await isGone('security-group', group))) return;
    }
    for (const object of all().reverse()) finish(object);
  }
  api.beforeList = (type) => type === 'openstackservers' && management.isAlive && reconcile();

  const management = {
    kubectl,
    api,
    all,
    add,
    patch,
    isAlive: true,
    canLogIn: true,
    /** It has failed so often that it tries again only when its object changes. */
    isBackingOff: false,

    addNode: (server: string) => kube.addNode('host', `openstack:///${server}`),

    addMachine(name: string, { server, port }, more = {}) {
      add('OpenStackMachine', name);
      const infrastructureRef = { kind: 'OpenStackMachine', name };
      const spec = { clusterName: DEMO.name, providerID: `openstack:///${server}`, infrastructureRef };
      return add('Machine', name, { spec, made: { server, port }, ...more });
    },

    /** The objects for what `capoBuilder().whole()` has made. */
    adopt(made, spec = {}) {
      add('Cluster', DEMO.name, { spec: { infrastructureRef: { kind: 'OpenStackCluster', name: DEMO.name } } });
      const status = { network: { id: made.network }, workerSecurityGroup: { id: made.group } };
      add('OpenStackCluster', DEMO.name, { spec: { managedSubnets: made.router && [{}], ...spec }, status, made });
      const deployment = add('MachineDeployment', 'demo-md-0', { spec: { replicas: 1 } });
      const set = add('MachineSet', 'demo-md-0-a', { owner: deployment });
      return { deployment, set, machine: management.addMachine('demo-md-0-x7k2p', made, { owner: set }) };
    },
  };
  return management;
}
