import test from 'ava';
import { inflict } from '../properties/faults.js';
import { unmoorJson } from '../support/command.js';
import { gateway } from '../support/gateway.js';
import { answer } from '../support/in-process.js';
import { labTenant } from '../support/lab-tenant.js';
import { isWrite } from '../support/requests.js';
import { addModel, idsIn, LOOK_ALIKE, MODEL } from '../support/scene.js';

const DESTROY = ['destroy-model', MODEL, '--destroy-storage'];
const FAULTS = ['reply lost', '500', 'dropped', 'stale', 'marker deleted'];
// These two come once, since each slows all later requests.
const SCHEDULE = ['429', '503', ...Array(8).fill(FAULTS).flat()].map((fault, at) => ({ at: at * 2, lasts: 1, fault }));
const LISTING = /\/(detail|ports|security-groups|trunks|floatingips)$/;

test("behind a faulty gateway, an administrator's run removes the model and nothing else", async (t) => {
  const project = await labTenant();
  const { tenant } = project;
  const other = (await project.neighbour()).tenant;
  const spared = await Promise.all([addModel(other, []), addModel(tenant, [{}], { modelUuid: LOOK_ALIKE })]);
  const before = [await idsIn(tenant), await idsIn(other)];
  await addModel(tenant, [{ premadePort: true, volume: true }, { rootVolume: true }]);
  const proxy = await gateway(t, await project.asAdmin());

  const untrusted = await unmoorJson(t, DESTROY, { ...proxy.env, OS_CACERT: undefined });
  t.deepEqual([untrusted.exitCode, proxy.requests], [1, []]);
  t.regex(untrusted.stderr, /name the cloud's CA file/);

  // Until the first write, only faults that a retry hides: a refusal to start would be right, and prove nothing.
  let weather;
  let late;
  const appear = async () => void (late = await tenant.port({ name: `juju-${MODEL}-late0000` }));
  inflict({ intercept: (handler) => (weather = handler) }, SCHEDULE, undefined);
  const met = new Set<string>();
  const once = (fault: string) => met.size < met.add(fault).size;
  let expired;
  proxy.intercept(async (request, proceed) => {
    const { method, path, query, headers } = request;
    if (method === 'GET' && LISTING.test(path)) {
      query.set('limit', '4');
      // The filter is not dropped, since an administrator would then page through every other spec's project.
      if (query.has('project_id') && request.service === 'network') query.append('project_id', other.projectId);
    }
    if (isWrite(request) && once('token expired')) expired = headers.get('x-auth-token');
    if (expired && headers.get('x-auth-token') === expired) return answer(401);
    if (method === 'DELETE' && path.includes('/security-groups/') && once('late port')) await appear();
    if (method === 'DELETE' && path.includes('/servers/') && once('hung')) return new Promise(() => {});
    if (method === 'DELETE' && once(`reply lost by ${request.service}`)) return proceed().then(() => Promise.reject());
    if (!expired) return once(`busy ${request.service}`) ? answer(503) : undefined;
    // No client could see through a stale listing that hides what was made since.
    return late ? undefined : weather(request, proceed);
  });

  const { exitCode, stderr } = await unmoorJson(t, DESTROY, { ...proxy.env, OS_API_TIMEOUT: '20' });
  t.is(exitCode, 0, stderr);
  t.deepEqual([await idsIn(tenant), await idsIn(other)], before);
  t.truthy(late);
  t.true(['hung', 'reply lost by compute', 'reply lost by network'].every((fault) => met.has(fault)));
  t.true(proxy.requests.some(({ query }) => query.has('marker')));
  const foreign = [...before.flat(), ...spared.map(({ baseGroup }) => baseGroup)];
  t.deepEqual(
    proxy.requests.filter((request) => isWrite(request) && foreign.some((id) => request.path.includes(id))),
    [],
  );
});
