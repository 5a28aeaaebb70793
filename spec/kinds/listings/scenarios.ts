// Teardowns against lists that answer 200 and are incomplete, and against answers of the wrong shape.
import { CLUSTER, clusterBuilder } from '../../support/cluster-scene.js';
import { edited, loginPage, withField, withoutNextLink } from '../../support/damage.js';
import { addModel, CONTROLLER, marks, MODEL } from '../../support/scene.js';
import { createStack } from '../../support/stack-scene.js';

const template = { heat_template_version: '2016-10-14' };

/**
 * Each gets a fresh project, the `intercept` of the sandbox or the gateway, and `run(command, target, options)`, which
 * gives the report. The options are `patience`, in seconds, and `as`, another user.
 */
export const scenarios = {
  async 'a cell that is down stops the run, which does not say "nothing found"'(t, world) {
    // Nova does not even show a stub of a server that it has been asked to delete.
    const metadata = { ...marks(), 'lab-delete-fails': '1', 'lab-delete-seconds': '0' };
    const server = await world.tenant.server({ metadata });
    await world.tenant.delete('server', server);
    await world.tenant.untilStatus('server', server, 'ERROR');
    const mend = await world.suffer('cell');
    t.teardown(mend);
    const { outcome, reason } = await world.run('destroy-model', MODEL);
    t.is(outcome, 'failed');
    t.regex(reason, /nothing was changed: .*Nova cannot read one of its cells.*usage report.*Try again later/);
    await mend();
    t.is((await world.run('destroy-model', MODEL)).outcome, 'done');
    t.falsy(await world.tenant.get('server', server));
  },

  async 'without usage reports, a stub shows the cell that is down, and a healthy cloud still works'(t, world) {
    const server = await world.tenant.server({ metadata: marks() });
    world.intercept(({ path }) => (path.includes('tenant-usage') ? Response.json({}, { status: 403 }) : undefined));
    const mend = await world.suffer('cell');
    t.teardown(mend);
    t.regex(
      (await world.run('destroy-model', MODEL)).reason,
      new RegExp(`cells \\(server ${server} is listed as UNKNOWN`),
    );
    await mend();
    t.is((await world.run('destroy-model', MODEL)).outcome, 'done');
  },

  async 'a cell that fails after the deletion was accepted leaves the run unproven'(t, world) {
    const metadata = { ...marks(), 'lab-delete-fails': '9', 'lab-delete-seconds': '0' };
    await world.tenant.server({ metadata, ports: [await world.tenant.port({ name: 'mine' })] });
    world.intercept(async ({ service, method }, proceed) => {
      const response = await proceed();
      if (service === 'compute' && method === 'DELETE') t.teardown(await world.suffer('cell'));
      return response;
    });
    const { outcome, unchecked } = await world.run('destroy-model', MODEL, { patience: 5 });
    t.is(outcome, 'stuck');
    t.regex(JSON.stringify(unchecked), /Nova cannot read one of its cells/);
  },

  async 'a user without the reader role is told so, and not that there is nothing'(t, world) {
    await addModel(world.tenant, []);
    const as = await world.asNonReader();
    t.teardown(await world.suffer('policy'));
    const { outcome, reason } = await world.run('destroy-model', MODEL, { as });
    t.is(outcome, 'failed');
    // 2025.1's Nova refuses such a user outright.
    t.regex(reason, /nothing was changed: .*(default security group.*reader role|403 .*servers:detail)/);
  },

  async "a page that Neutron's policy has shortened is not taken for the last, whoever set the limit"(t, world) {
    const { tenant } = world;
    const groups = [];
    for (let made = 0; made < 6; made++) groups.push(await tenant.group({ name: `spare-${made}` }));
    // Neutron pages by id, and the sandbox by age. The first of these is hidden, and the last becomes the model's.
    const listed = (await tenant.must('network', 'GET', '/v2.0/security-groups?limit=100')).security_groups;
    const [hidden, ...others] = listed.map(({ id }) => id).filter((id) => groups.includes(id));
    const ours = others.at(-1);
    const change = (id: string, fields: object) =>
      tenant.must('network', 'PUT', `/v2.0/security-groups/${id}`, { security_group: fields });
    await change(hidden, { description: 'lab-hidden' });
    await change(ours, { name: `juju-${CONTROLLER}-${MODEL}` });
    await tenant.port({ name: 'mine', groups: [ours] });
    t.teardown(await world.suffer('policy'));
    // As `pagination_max_limit = 3` does.
    world.intercept(({ method, path, query }) => {
      if (method === 'GET' && path.endsWith('/security-groups')) query.set('limit', '3');
    });
    const { outcome, resources } = await world.run('destroy-model', MODEL, { patience: 2 });
    t.deepEqual([outcome, resources.find(({ id }) => id === ours).result], ['stuck', 'left']);
  },

  async "Nova's and Glance's lists are read past a page that has lost its next link"(t, world) {
    const { tenant } = world;
    const cluster = clusterBuilder(tenant);
    // Whichever end a list begins at, the cluster's is not on the first page.
    const add = async (isOurs: boolean) => [
      await tenant.server({ state: 'ERROR', metadata: isOurs ? { openshiftClusterID: CLUSTER } : {} }),
      await cluster.image(isOurs ? {} : { name: 'mine', tags: [] }),
    ];
    const [, ours] = [await add(false), await add(true), await add(false)];
    world.intercept(async ({ method, path, query }, proceed) => {
      if (method !== 'GET' || !/\/(servers\/detail|images)$/.test(path)) return undefined;
      query.set('limit', '1');
      return withoutNextLink(await proceed());
    });
    const { outcome, resources } = await world.run('destroy-cluster', CLUSTER);
    t.is(outcome, 'done');
    t.deepEqual(
      resources.filter(({ result }) => result === 'done').map(({ id }) => id),
      ours,
    );
  },

  async "Heat's list is read past such a page too, and with its hidden stacks"(t, world) {
    const stack = await createStack(world.tenant, 'hidden', { template, tags: 'data-processing-cluster' });
    // Heat sorts by whole seconds and then by id, so the gateway sets the order.
    await createStack(world.tenant, 'other', { template });
    world.intercept(async ({ method, path, query }, proceed) => {
      if (method !== 'GET' || !path.endsWith('/stacks')) return undefined;
      const isFirstPage = !query.has('marker');
      query.delete('marker');
      return edited(await proceed(), (body) => {
        body.stacks = body.stacks.filter(({ id }) => (id === stack.id) !== isFirstPage);
      });
    });
    t.is((await world.run('destroy-stack', 'hidden')).outcome, 'done');
    t.is((await stack.show()).stack_status, 'DELETE_COMPLETE');
  },

  async "an administrator does not take another project's stack for this one's when Heat names no project"(t, world) {
    const name = `twin-${world.projectId}`;
    const theirs = await createStack((await world.neighbour()).tenant, name, { template });
    const as = await world.asAdmin();
    world.intercept(async ({ path }, proceed) =>
      path.endsWith('/stacks') ? withField(await proceed(), 'stacks.*.project') : undefined,
    );
    const { outcome, resources } = await world.run('destroy-stack', name, { as });
    t.deepEqual([outcome, resources, (await theirs.show()).stack_status], ['done', [], 'CREATE_COMPLETE']);
  },

  async "a container that leaves the account's list is still asked for"(t, world) {
    const { tenant } = world;
    const name = await clusterBuilder(tenant).container();
    let lags = false;
    world.intercept(({ service, method, path }) => {
      if (service !== 'object-store') return undefined;
      lags ||= method === 'POST';
      return lags && method === 'GET' && !path.endsWith(name) ? Response.json([]) : undefined;
    });
    t.is((await world.run('destroy-cluster', CLUSTER)).outcome, 'done');
    t.is((await tenant.call('object-store', 'HEAD', `/${name}`)).status, 404);
  },

  async "a page in place of a container's headers, or `{}` for an image's members, is a failed listing"(t, world) {
    const cluster = clusterBuilder(world.tenant);
    await Promise.all([cluster.container(), cluster.image()]);
    world.intercept(({ method, path }) =>
      method === 'HEAD' ? loginPage(method) : path.endsWith('/members') ? Response.json({}) : undefined,
    );
    const { outcome, unchecked } = await world.run('destroy-cluster', CLUSTER, { patience: 2 });
    const reasons = unchecked.map(({ reason }) => reason).join('\n');
    t.is(outcome, 'stuck');
    t.regex(reasons, /HEAD \/\{container\} is unusable: the header x-container-object-count is missing/);
    t.regex(reasons, /members is unusable: the field members is missing/);
  },

  async "`{}` for a stack's resources stops the run with a report"(t, world) {
    await createStack(world.tenant, 'web', { template });
    world.intercept(({ path }) => (path.endsWith('/resources') ? Response.json({}) : undefined));
    const { outcome, reason } = await world.run('destroy-stack', 'web');
    t.is(outcome, 'failed');
    t.regex(reason, /nothing was changed: .*the field resources is missing\. Try again/);
  },
};
