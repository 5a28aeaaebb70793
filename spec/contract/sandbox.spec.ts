import test from 'ava';
import sinon from 'sinon';
import { createSandbox } from '../../lib/sandbox/index.js';
import { sandboxTenant } from '../support/sandbox-tenant.js';
import { clauses } from './clauses.js';

for (const [title, clause] of Object.entries(clauses)) {
  test.serial(title, async (t) => {
    const clock = sinon.useFakeTimers({ now: Date.now(), toFake: ['Date'] });
    t.teardown(() => clock.restore());
    await clause(t, await sandboxTenant(createSandbox(), { pause: (milliseconds) => clock.tick(milliseconds) }));
  });
}
