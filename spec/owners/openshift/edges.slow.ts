import test from 'ava';
import { CLUSTER } from '../../support/cluster-scene.js';
import { advised, entryFor, outcomeFor } from '../../support/scene.js';
import { clusterInProcess } from './support.js';

test.serial('an unmarked server is not forgotten when its failing deletion frees the marked port', async (t) => {
  const { tenant, cluster, destroy, sandbox } = await clusterInProcess(t);
  const port = await cluster.port((await tenant.homeNetwork()).network, 'master-port-0');
  const server = await tenant.server({ name: `${CLUSTER}-master-0`, ports: [port] });
  const calm = sandbox.intercept(async ({ method, path }) => {
    if (method !== 'DELETE' || path !== `/servers/${server}`) return;
    if (await tenant.get('port', port)) await tenant.update('port', port, { device_id: '', device_owner: '' });
    return new Response(null, { status: 204 });
  });
  const report = await destroy({ patienceMs: 10_000 });
  t.deepEqual([report.outcome, outcomeFor(report, server)], ['stuck', 'delete left']);
  calm();
  t.is((await destroy()).outcome, 'done');
  t.deepEqual(await tenant.list('server'), []);
});

test.serial('an image that is shared with another project is left', async (t) => {
  const { tenant, cluster, destroy } = await clusterInProcess(t);
  const [lent] = [await cluster.image(), await cluster.image()];
  await tenant.must('image', 'POST', `/v2/images/${lent}/members`, { member: 'friend' });
  const report = await destroy();
  t.like(entryFor(report, lent), { result: 'left', freeWith: [advised(`image remove project ${lent} friend`)] });
  t.like((await tenant.must('image', 'GET', `/v2/images?owner=${tenant.projectId}`)).images, {
    0: { id: lent },
    length: 1,
  });
});

test.serial('a 404 for the members of an image that is still there does not mean that it has none', async (t) => {
  const { tenant, cluster, destroy, sandbox } = await clusterInProcess(t);
  const lent = await cluster.image();
  await tenant.must('image', 'POST', `/v2/images/${lent}/members`, { member: 'friend' });
  sandbox.intercept(({ path }) => (path.endsWith('/members') ? new Response('', { status: 404 }) : undefined));
  const report = await destroy({ patienceMs: 2000 });
  t.is((await tenant.call('image', 'GET', `/v2/images/${lent}`)).status, 200);
  t.is(report.outcome, 'stuck');
  t.regex(report.unchecked[0].reason, /does not say with whom image/);
});

test.serial('an image that goes between the list and its members is no failure', async (t) => {
  const { tenant, cluster, destroy, sandbox } = await clusterInProcess(t);
  const going = await cluster.image();
  sandbox.intercept(({ path }, proceed) =>
    path.endsWith('/members') ? tenant.call('image', 'DELETE', `/v2/images/${going}`).then(proceed) : undefined,
  );
  t.like(await destroy({ dryRun: true }), { unchecked: { length: 0 }, resources: { length: 0 } });
});

test.serial('an object named .. never turns into a request on the account', async (t) => {
  const { cluster, destroy, sandbox, writes } = await clusterInProcess(t, { without: ['bulk-delete'] });
  const name = await cluster.container();
  sandbox.intercept(({ method, path }) =>
    method === 'GET' && path === `/${name}` ? Response.json([{ name: '..' }]) : undefined,
  );
  t.is((await destroy({ storage: 'destroy', patienceMs: 2000 })).outcome, 'stuck');
  t.deepEqual(
    writes().filter(({ method }) => method === 'DELETE'),
    [],
  );
});
