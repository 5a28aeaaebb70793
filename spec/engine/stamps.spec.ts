import test from 'ava';
import { microversion } from '../../lib/sandbox/tenant.js';
import { answer, inProcess } from '../support/in-process.js';
import { addModel, addServiceBalancer, idsIn, MODEL, OTHER_CONTROLLER, outcomeFor } from '../support/scene.js';

/** A model whose root volume and address a run has stamped, though it could delete nothing. */
async function stamped(t) {
  const project = await inProcess(t);
  const { tenant, sandbox, destroyModel } = project;
  const [{ server, rootVolume }] = (await addModel(tenant, [{ rootVolume: true }])).machines;
  const address = await tenant.floatingIp({ port: (await tenant.portsOf(server))[0] });
  const stop = sandbox.intercept(({ method }) => (method === 'DELETE' ? answer(403) : undefined));
  await destroyModel({ destroyFloatingIps: true });
  stop();
  t.truthy((await tenant.get('volume', rootVolume)).metadata['unmoor-claim']);
  return { ...project, server, rootVolume, address };
}

test.serial('a stamped address is only unbound by a run without --destroy-floating-ips', async (t) => {
  const { tenant, destroyModel, address } = await stamped(t);
  t.is(outcomeFor(await destroyModel(), address), 'unbind done');
  t.deepEqual((await tenant.get('floating-ip', address)).tags, []);
});

test.serial('a stamped root volume survives once delete_on_termination has been cleared', async (t) => {
  const { tenant, destroyModel, server, rootVolume } = await stamped(t);
  const body = { volumeAttachment: { volumeId: rootVolume, delete_on_termination: false } };
  await tenant.must(
    'compute',
    'PUT',
    `/servers/${server}/os-volume_attachments/${rootVolume}`,
    body,
    microversion('compute', '2.85'),
  );
  t.is(outcomeFor(await destroyModel(), rootVolume), 'keep done');
  t.deepEqual((await tenant.get('volume', rootVolume)).metadata, {});
});

test.serial('what one run has kept, a later one does not delete for an older stamp', async (t) => {
  const { tenant, destroyModel, rootVolume } = await stamped(t);
  await destroyModel({ keep: [rootVolume] });
  await destroyModel({ storage: 'destroy' });
  t.truthy(await tenant.get('volume', rootVolume));
});

/** A run that waits for the user's snapshot of a stamped root volume. Once it does, the stamp vanishes from `count` listings. */
async function withVanishingStamp(t, count: number) {
  const { tenant, destroyModel, sandbox, rootVolume } = await stamped(t);
  const snapshot = await tenant.snapshot(rootVolume);
  let listings = 0;
  let isFree = false;
  setTimeout(() => tenant.delete('snapshot', snapshot).then(() => (isFree = true)), 20_000);
  sandbox.intercept(async ({ path }, proceed) => {
    if (path !== '/volumes/detail' || !isFree || ++listings > count) return undefined;
    const { volumes } = await (await proceed()).json();
    return answer(200, { volumes: volumes.map((volume) => ({ ...volume, metadata: {} })) });
  });
  const { outcome } = await destroyModel({ patienceMs: 180_000 });
  return [outcome, !!(await tenant.get('volume', rootVolume))];
}

test.serial('a listing too old to show a stamp does not end the run as done', async (t) => {
  t.deepEqual(await withVanishingStamp(t, 4), ['done', false]);
});

test.serial('a volume whose stamp someone takes off during the run is left, and reported', async (t) => {
  t.deepEqual(await withVanishingStamp(t, Infinity), ['stuck', true]);
});

test.serial("a stamp is not claimed for another controller's side", async (t) => {
  const { destroyModel, rootVolume } = await stamped(t);
  t.is(outcomeFor(await destroyModel({ controllerUuid: OTHER_CONTROLLER }), rootVolume), 'keep done');
});

for (const [first, second] of [
  ['destroyModel', 'killController'],
  ['killController', 'destroyModel'],
]) {
  test.serial(`${second} finds what ${first} stamped and left`, async (t) => {
    const project = await inProcess(t);
    const { tenant } = project;
    const [{ rootVolume }] = (await addModel(tenant, [{ rootVolume: true }])).machines;
    const snapshot = await tenant.snapshot(rootVolume);
    t.is((await project[first]()).outcome, 'stuck');
    await tenant.delete('snapshot', snapshot);
    t.is(outcomeFor(await project[second](), rootVolume), 'delete done');
  });
}

test.serial('kill-controller keeps a link to each model while load balancers cannot be listed', async (t) => {
  const { tenant, sandbox, killController } = await inProcess(t);
  const before = await idsIn(tenant);
  const { servers, groups } = await addModel(tenant);
  await addServiceBalancer(tenant);
  const calm = sandbox.intercept(({ service }) => (service === 'load-balancer' ? answer(503) : undefined));
  t.is((await killController({ patienceMs: 20_000 })).outcome, 'stuck');
  calm();
  t.is((await idsIn(tenant)).filter((id) => [...servers, ...groups].includes(id)).length, 1);
  t.is((await killController()).outcome, 'done');
  t.deepEqual(await idsIn(tenant), before);
});

test.serial(
  'a restored volume with only a stamp may be a copy or a root volume, so it is left and reported',
  async (t) => {
    const { tenant, destroyModel } = await inProcess(t);
    const volume = await tenant.volume({ metadata: { 'unmoor-claim': MODEL, src_backup_id: 'b-1' } });
    t.is(outcomeFor(await destroyModel({ storage: 'destroy' }), volume), 'keep left');
    t.truthy(await tenant.get('volume', volume));
  },
);
