import { createSandbox } from '../../lib/sandbox/index.js';
import { unmoorJson } from './command.js';
import { writeJujuStore } from './juju-store.js';
import { isWrite } from './requests.js';
import { sandboxTenant } from './sandbox-tenant.js';
import { addController, addModel, CONTROLLER, CONTROLLER_MODEL, idsIn, MODEL } from './scene.js';
import { startStandIn } from './stand-in/index.js';

/** A project on a sandbox that a child process can reach. */
export async function listeningProject(t, options = {}) {
  const sandbox = createSandbox({ deleteSeconds: 0, ...options });
  await sandbox.listen();
  t.teardown(() => sandbox.close());
  const writes = () => sandbox.requests.filter(isWrite);
  return { ...(await sandboxTenant(sandbox)), writes };
}

/** Controller "osa" with these models, as a stand-in and in Juju's client files. `env` is for its own project. */
export async function jujuFor(
  t,
  models,
  env,
  { generation = '3', version = undefined, jaasUuid = undefined, store: storeOptions = {} } = {},
) {
  const identity = { uuid: CONTROLLER, controllerModelUuid: CONTROLLER_MODEL, models };
  const juju = await startStandIn(t, { generation, version, jaasUuid, ...identity });
  const { endpoints, caCert, password, agentVersion } = juju;
  const store = writeJujuStore(t, {
    ...identity,
    endpoints,
    caCert,
    password,
    agentVersion,
    openstack: env,
    currentModel: 'admin/web',
    ...storeOptions,
  });
  return {
    juju,
    store,
    run: (...args: string[]) => unmoorJson(t, args, store.env),
    destroyCalls: () => juju.calls.filter(({ method, params }) => method.startsWith('Destroy') && !params['dry-run']),
    cachedModels: () => Object.keys(store.read('models.yaml').controllers?.osa?.models ?? {}),
    knowsController: () => !!store.read('controllers.yaml').controllers?.osa,
  };
}

/** Controller "osa" with the model "web": on the cloud, as a stand-in, and in Juju's client files. */
export async function jujuWorld(t, project, { machines = [{}], web = {}, more = [], config = {}, ...options } = {}) {
  const { tenant, env } = project;
  const empty = await idsIn(tenant);
  const own = await addController(tenant);
  const withController = await idsIn(tenant);
  const scene = await addModel(tenant, machines);
  const models = [
    { name: 'admin/controller', uuid: CONTROLLER_MODEL, tenant, env, scene: own, config },
    { name: 'admin/web', uuid: MODEL, tenant, env, scene, config, ...web },
    ...more,
  ];
  return { ...project, ...(await jujuFor(t, models, env, options)), own, scene, empty, withController };
}
