import fc from 'fast-check';
import { answer } from '../support/in-process.js';

const FAULTS = ['429', '500', '503', 'dropped', 'reply lost', 'hung', 'stale', 'marker deleted', 'appears'];

export const weather = fc.record({
  cloud: fc.record({
    pageSize: fc.constantFrom(undefined, 3),
    ignoreFilters: fc.boolean(),
    tokenSeconds: fc.constantFrom(3600, 130),
    deleteSeconds: fc.constantFrom(0, 2, 20),
    trunks: fc.constantFrom('ovs', 'ovn'),
  }),
  admin: fc.boolean(),
  /** Each begins at the request with this number, and lasts for that many. */
  faults: fc.array(
    fc.record({ at: fc.nat(120), lasts: fc.integer({ min: 1, max: 8 }), fault: fc.constantFrom(...FAULTS) }),
    { maxLength: 6 },
  ),
});

/** Plays a schedule of faults. `appear` makes something new, at most once, and only while there is a write to follow it. */
export function inflict(sandbox, faults, appear: () => Promise<void>) {
  const firstAnswers = new Map<string, string>();
  let count = 0;
  let appeared = false;
  return sandbox.intercept(async ({ service, method, path, query }, proceed) => {
    const number = count++;
    const { fault } = faults.find(({ at, lasts }) => number >= at && number < at + lasts) ?? {};
    if (fault === '429') return answer(429, {}, { 'retry-after': '2' });
    if (fault === '500' || fault === '503') return answer(Number(fault));
    if (fault === 'hung') return new Promise(() => {});
    if (fault === 'reply lost') await proceed();
    if (fault === 'dropped' || fault === 'reply lost') throw new Error('dropped');
    if (fault === 'marker deleted' && query.has('marker') && service !== 'object-store') return answer(404);
    if (fault === 'appears' && method === 'DELETE' && !appeared) {
      appeared = true;
      await appear();
      // No client could see through a listing that hides what was made since.
      firstAnswers.clear();
    }
    if (method !== 'GET' || service === 'identity' || service === 'object-store') return undefined;

    const key = `${sandbox.requests?.at(-1).projectId} ${service} ${path} ${query}`;
    if (fault === 'stale' && firstAnswers.has(key)) return answer(200, JSON.parse(firstAnswers.get(key)));
    const response = await proceed();
    if (response.status === 200 && !firstAnswers.has(key)) firstAnswers.set(key, await response.clone().text());
    return response;
  });
}
