/** Small templates, and stacks that may be brought to any state. */
import { heat, stacksIn } from '../../../support/stack-scene.js';

export const ref = (name: string) => ({ get_resource: name });
export const hot = (resources: object, more = {}) => ({ heat_template_version: '2018-08-31', resources, ...more });
export const plain = (resources: object) => ({ template: hot(resources) });
export const of = (type: string, properties = {}, more = {}) => ({ type: `OS::${type}`, properties, ...more });
export const external = (type: string, external_id: string) => ({ type: `OS::${type}`, external_id });
export const RETAIN = { deletion_policy: 'Retain' };

/** It has no port unless `networks` is given, since a port doubles its cost. */
export const server = (name: string, properties = {}, more = {}) =>
  of(
    'Nova::Server',
    { name, image: 'lab-image', flavor: 'm1.tiny', networks: [{ allocate_network: 'none' }], ...properties },
    more,
  );
export const group = (name: string, more = {}) => of('Neutron::SecurityGroup', { name }, more);
export const volume = (name: string, properties = {}, more = {}) =>
  of('Cinder::Volume', { name, size: 1, ...properties }, more);
export const NETWORK = {
  net: of('Neutron::Net', { name: 'net' }),
  subnet: of('Neutron::Subnet', { name: 'subnet', network: ref('net'), cidr: '10.0.0.0/24' }),
};

/** A resource that makes nothing. With `fail`, its creation or update fails. */
export const step = ({ fail = false } = {}, more = {}) => of('Heat::TestResource', { value: `${fail}`, fail }, more);

/** A server of the user's own, with no port. */
export async function bareServer(tenant, name: string): Promise<string> {
  const { images } = await tenant.must('image', 'GET', '/v2/images?name=lab-image');
  const fields = { name, flavorRef: '1', imageRef: images[0].id, networks: 'none' };
  const id = await tenant.create('server', fields, { 'OpenStack-API-Version': 'compute 2.37' });
  await tenant.untilStatus('server', id, 'ACTIVE');
  return id;
}

// So that a scene that breaks leaves Heat no endless wait.
const timeout_mins = 10;

/** Asks for a stack, and does not wait. `body` adds to Heat's request. */
export async function beginStack(tenant, name: string, template: object, body = {}) {
  const { id } = (await heat(tenant, 'POST', '/stacks', { stack_name: name, template, timeout_mins, ...body })).stack;
  const path = `/stacks/${name}/${id}`;
  const show = async () =>
    (await stacksIn(tenant)).find((one) => one.id === id) ??
    (await heat(tenant, 'GET', `${path}?resolve_outputs=false`)).stack;
  const resources = async () => (await heat(tenant, 'GET', `${path}/resources`)).resources;
  const resource = async (wanted: string) => (await resources()).find((one) => one.resource_name === wanted);

  /** Waits for the end of an action, and returns the stack. */
  const ended = (action: string) =>
    tenant.until(`stack ${name} ends its ${action}`, async () => {
      const stack = await show();
      return new RegExp(`^${action}_(COMPLETE|FAILED)$`).test(stack.stack_status) && stack;
    });

  return {
    id,
    name,
    path,
    show,
    resources,
    resource,
    ended,
    idOf: async (wanted: string) => (await resource(wanted)).physical_resource_id,
    update: (next: object, more = {}) => heat(tenant, 'PUT', path, { template: next, timeout_mins, ...more }),
    act: (action: string) => heat(tenant, 'POST', `${path}/actions`, { [action]: null }),
    delete: () => heat(tenant, 'DELETE', path),
    signal: (to: string, details: object) => heat(tenant, 'POST', `${path}/resources/${to}/signal`, details),

    /** Throws if the action ends otherwise, since the scene would then not show its case. */
    async reaches(status: string) {
      const { stack_status, stack_status_reason } = await ended(status.split('_')[0]);
      if (stack_status !== status) throw new Error(`Stack ${name} is ${stack_status}: ${stack_status_reason}`);
    },

    untilResource: (wanted: string, status: string) =>
      tenant.until(`${wanted} is ${status}`, async () => (await resource(wanted))?.resource_status === status),

    untilEvent: (reason: RegExp) =>
      tenant.until(`an event says ${reason}`, async () =>
        (await heat(tenant, 'GET', `${path}/events?nested_depth=1`)).events.some((one) =>
          reason.test(one.resource_status_reason),
        ),
      ),
  };
}

export type Stack = Awaited<ReturnType<typeof beginStack>>;

export async function completeStack(tenant, name: string, template: object, body = {}) {
  const stack = await beginStack(tenant, name, template, body);
  await stack.reaches('CREATE_COMPLETE');
  return stack;
}
