import { randomUUID } from 'node:crypto';
import { KubeError } from '../../../lib/kubernetes/kubectl.js';
import { kubeScene } from '../kube-scene.js';

const typeOf = (path: string) => path.split('?')[0].split('/').at(-1);

/** Kubernetes objects in memory, so that a spec can act between two calls and run on fake time. */
export function memoryCluster() {
  const objects = new Map();
  const cluster = {
    unserved: [] as string[],
    forbidden: [] as string[],
    writes: [] as string[],
    /** Plays the cluster's controllers, after each of the product's writes. */
    afterWrite: (async () => undefined) as (write: string) => unknown,
    beforeList: (async () => undefined) as (type: string) => unknown,
  };

  function store(path: string, object) {
    const { deletionTimestamp, finalizers = [] } = object.metadata;
    if (deletionTimestamp && finalizers.length === 0) objects.delete(path);
    else objects.set(path, structuredClone(object));
    return object;
  }
  const change = (path: string, { metadata, ...fields }) => {
    const old = objects.get(path);
    return old && store(path, { ...old, ...fields, metadata: { ...old.metadata, ...metadata } });
  };
  function call(method: string, path: string, body?) {
    if (method === 'GET') return structuredClone(objects.get(path));
    if (method === 'PATCH') return change(path.replace(/\/status$/, ''), body);
    if (method === 'DELETE') return change(path, { metadata: { deletionTimestamp: new Date().toISOString() } });
    const metadata = { ...body.metadata, uid: randomUUID(), namespace: /namespaces\/([^/]+)/.exec(path)?.[1] };
    return store(`${path}/${metadata.name}`, { ...body, metadata });
  }
  async function write(verb: string, path: string, result) {
    cluster.writes.push(`${verb} ${path}`);
    await cluster.afterWrite(`${verb} ${path}`);
    return result;
  }

  const kubectl = {
    place: { context: 'memory', server: 'memory' },
    close: () => undefined,
    get: async (path) => call('GET', path),
    async list(path) {
      await cluster.beforeList(typeOf(path));
      if (cluster.unserved.includes(typeOf(path))) throw new KubeError('not served', 'NotFound');
      const namespace = /\/namespaces\/[^/]+\//.exec(path)?.[0] ?? '';
      const isListed = (key: string) => key.split('/').at(-2) === typeOf(path) && key.includes(namespace);
      return [...objects].flatMap(([key, one]) => (isListed(key) ? structuredClone(one) : []));
    },
    listIfServed: (path) => kubectl.list(path).catch(() => []),
    replace: (path, object) => write('replace', path, store(path, object)),
    delete: (path) => write('delete', path, call('DELETE', path)),
    async create(path, { spec }) {
      if (typeOf(path) === 'eviction') return write('evict', path, call('DELETE', path.replace(/\/eviction$/, '')));
      const { verb, resource } = spec.resourceAttributes;
      return { status: { allowed: !cluster.forbidden.includes(`${verb} ${resource}`) } };
    },
  };
  return { cluster, kubectl, objects, call, kube: kubeScene({ call: async (...args) => call(...args) }) };
}
