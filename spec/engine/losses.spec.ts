import test from 'ava';
import { resultLines } from '../../cli/output/report.js';
import { inProcess } from '../support/in-process.js';
import { addModel, addServiceBalancer, entryFor, marks, MODEL } from '../support/scene.js';

const isServerDeletion = ({ method, path }) => method === 'DELETE' && path.startsWith('/servers/');

test.serial('after a loss nothing more is deleted, and the text begins with the loss', async (t) => {
  const { tenant, sandbox, destroyModel } = await inProcess(t, { deleteSeconds: 0 });
  const { servers, machines } = await addModel(tenant, [{}, { metadata: { 'lab-delete-seconds': '30' } }]);
  const volume = await tenant.volume({ name: 'precious' });
  await tenant.attach(servers[0], volume, { deleteOnTermination: true });
  // Nova accepts the change to delete_on_termination, and does not make it.
  sandbox.intercept(({ method }) => (method === 'PUT' ? new Response(null, { status: 202 }) : undefined));
  const report = await destroyModel();
  t.is(report.states.at(-1), 'failed');
  t.truthy(await tenant.get('security-group', machines[1].group));
  t.regex(resultLines(report).slice(0, 2).join('\n'), /^LOST: 1 volume .*\n {2}volume "precious"/);
});

test.serial('a kept volume that someone else deletes, out of reach of our writes, is no loss', async (t) => {
  const { tenant, sandbox, destroyModel } = await inProcess(t);
  await addModel(tenant);
  const volume = await tenant.volume({ metadata: { ...marks(), 'unmoor-keep': '', 'lab-delete-seconds': '0' } });
  sandbox.intercept(async (request) => void (isServerDeletion(request) && (await tenant.delete('volume', volume))));
  const report = await destroyModel();
  t.is(report.outcome, 'done');
  t.regex(entryFor(report, volume).reason, /unmoor did not delete it/);
});

test.serial('a kept volume that one list leaves out is no loss', async (t) => {
  const { tenant, sandbox, destroyModel } = await inProcess(t);
  const volume = await tenant.volume();
  await tenant.attach((await addModel(tenant)).servers[0], volume);
  let lists = 0;
  sandbox.intercept(({ path }) =>
    path === '/volumes/detail' && ++lists === 2 ? Response.json({ volumes: [] }) : undefined,
  );
  const report = await destroyModel();
  t.true(lists > 2);
  t.like(report, { outcome: 'done' });
  t.like(entryFor(report, volume), { action: 'keep' });
});

test.serial('a volume that its user deletes long after we detached it is no loss', async (t) => {
  const { tenant, sandbox, destroyModel, clock } = await inProcess(t);
  const { servers, baseGroup } = await addModel(tenant);
  const [volume, holder] = [await tenant.volume(), await tenant.port({ groups: [baseGroup] })];
  await tenant.attach(servers[0], volume);
  const at = clock.now + 60_000;
  sandbox.intercept(async () => {
    if (clock.now > at) await Promise.all([tenant.delete('volume', volume), tenant.delete('port', holder)]);
  });
  t.is((await destroyModel()).outcome, 'done');
  await tenant.untilGone('volume', volume);
});

test.serial('a root volume that never became bootable is deleted, and is no loss', async (t) => {
  const { tenant, destroyModel, asAdmin } = await inProcess(t);
  const volume = await tenant.volume({ metadata: { 'unmoor-claim': MODEL } });
  await (await asAdmin()).tenant.act('volume', volume, 'os-reset_status', { status: 'error' });
  t.is((await destroyModel()).outcome, 'done');
  t.falsy(await tenant.get('volume', volume));
});

test.serial("the port that Octavia's OVN provider makes for a load balancer is no loss", async (t) => {
  const { tenant, sandbox, destroyModel } = await inProcess(t);
  const { id, port } = await addServiceBalancer(tenant);
  const asOvn = (one) =>
    one.id === port ? { ...one, name: `ovn-lb-vip-${id}`, device_owner: '', device_id: '' } : one;
  sandbox.intercept(async ({ path }, proceed) =>
    path === '/v2.0/ports' ? Response.json({ ports: (await (await proceed()).json()).ports.map(asOvn) }) : undefined,
  );
  const report = await destroyModel();
  t.deepEqual([report.outcome, entryFor(report, port).action], ['done', 'delete']);
});
