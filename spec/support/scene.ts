import { jujuModel, type MachineOptions } from '../../lib/sandbox/juju-scene.js';

export const CONTROLLER = '11111111-1111-4111-8111-111111111111';
export const OTHER_CONTROLLER = '99999999-9999-4999-8999-999999999999';
export const CONTROLLER_MODEL = '22222222-2222-4222-8222-222222222222';
export const MODEL = '33333333-3333-4333-8333-333333abcdef';
/** Differs from MODEL in one digit, and not in the six that Juju puts in names. */
export const LOOK_ALIKE = '33333333-3333-4333-8333-333334abcdef';

export const marks = (model = MODEL, controller = CONTROLLER) => ({
  'juju-model-uuid': model,
  'juju-controller-uuid': controller,
});

export const addModel = (tenant, machines: MachineOptions[] = [{}], options = {}) =>
  jujuModel(tenant, { controllerUuid: CONTROLLER, modelUuid: MODEL, name: 'web', machines, ...options });

export const addController = (tenant, machines: MachineOptions[] = [{}]) =>
  addModel(tenant, machines, { modelUuid: CONTROLLER_MODEL, name: 'controller', isController: true });

/** What Kubernetes makes for a Service in the model. It is still pending on return. */
export const addServiceBalancer = async (tenant) =>
  tenant.balancer((await tenant.homeNetwork()).subnet, {
    description: `Kubernetes external service shop/web from cluster juju-${MODEL}`,
  });

/** The ids of all that the project holds. Its own network and `default` group are made first. */
export async function idsIn(tenant): Promise<string[]> {
  await tenant.homeNetwork();
  return (Object.values(await tenant.everything()).flat() as string[]).sort();
}

export const sorted = (...ids: (string | string[])[]) => ids.flat().sort();

export const entryFor = (report, id: string) => report.resources.find((resource) => resource.id === id);
export const outcomeFor = (report, id: string) => `${entryFor(report, id)?.action} ${entryFor(report, id)?.result}`;

/** A suggested command, for a login that comes from the environment. */
export const advised = (words: string) => `openstack ${words} --os-region-name RegionOne`;
