import test from 'ava';
import { clusterInProcess } from '../owners/openshift/support.js';

/** A cluster with a Service, on a cloud whose catalog has this in place of its entry for load balancers. */
async function cloudWith(t, rewrite: (entry) => object[]) {
  const world = await clusterInProcess(t);
  const { tenant, cluster, sandbox } = world;
  const { id: balancer } = await cluster.serviceBalancer((await tenant.homeNetwork()).subnet);
  sandbox.intercept(async ({ service }, proceed) => {
    if (service !== 'identity') return undefined;
    const response = await proceed();
    const { token } = await response.json();
    token.catalog = token.catalog.flatMap((entry) => (entry.type === 'load-balancer' ? rewrite(entry) : entry));
    return Response.json({ token }, response);
  });
  return { ...world, balancer, group: await cluster.group() };
}

for (const type of ['elb', 'elbv3', 'octavia', 'loadbalancer', 'rax:load-balancer']) {
  test.serial(`load balancers under the service type ${type} leave the run unchecked, and the rest goes`, async (t) => {
    const { tenant, destroy, sandbox, group } = await cloudWith(t, (entry) => [{ ...entry, type }]);
    const report = await destroy();
    t.not(report.outcome, 'done');
    t.deepEqual(report.skipped, []);
    t.like(report.unchecked, [{ service: 'load-balancer', accepted: false }]);
    t.is(
      report.unchecked[0].reason,
      `load-balancer: the catalog lists it only as ${type}, which may have another API. If it has OpenStack's, set load_balancer_endpoint_override to its URL. To go on without it, give --skip-service load-balancer`,
    );
    t.is(await tenant.get('security-group', group), undefined);
    t.false(sandbox.requests.some(({ service }) => service === 'load-balancer'));
  });
}

test.serial('both ways out that the message gives do work', async (t) => {
  const { tenant, destroy, env, balancer } = await cloudWith(t, (entry) => [{ ...entry, type: 'elb' }]);
  t.is((await destroy({ skipServices: ['load-balancer'] })).outcome, 'done');
  const OS_LOAD_BALANCER_ENDPOINT_OVERRIDE = tenant.endpoint('load-balancer');
  t.is((await destroy({ env: { ...env, OS_LOAD_BALANCER_ENDPOINT_OVERRIDE } })).outcome, 'done');
  t.is(await tenant.get('load-balancer', balancer), undefined);
});

const USABLE = {
  'spelt load_balancer': (entry) => [{ ...entry, type: 'load_balancer' }],
  'beside elb': (entry) => [{ type: 'elb', endpoints: [{ ...entry.endpoints[0], url: 'http://127.0.0.1:1' }] }, entry],
};

for (const [how, rewrite] of Object.entries(USABLE)) {
  test.serial(`Octavia's own service type is used when it is ${how}`, async (t) => {
    const { tenant, destroy, balancer } = await cloudWith(t, rewrite);
    t.is((await destroy()).outcome, 'done');
    t.is(await tenant.get('load-balancer', balancer), undefined);
  });
}

test.serial('another service type in another region is no reason for doubt', async (t) => {
  const { destroy } = await cloudWith(t, ({ endpoints: [one] }) => [
    { type: 'elb', endpoints: [{ ...one, region: 'far', region_id: 'far' }] },
  ]);
  t.like(await destroy(), { outcome: 'done', skipped: [{ service: 'load-balancer' }] });
});
