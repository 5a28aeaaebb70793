import test from 'ava';
import pLimit from 'p-limit';
import { labTenant } from '../support/lab-tenant.js';

// An application credential takes its roles from the token that Keystone thinks the caller has.
async function rolesSeenFor({ tenant }, name: string) {
  const path = `/users/${tenant.userId}/application_credentials`;
  const made = await tenant.must('identity', 'POST', path, { application_credential: { name } });
  return made.application_credential.roles.map((role) => role.name);
}

test("the lab's Keystone does not mix up callers who ask at the same time", async (t) => {
  const member = await labTenant();
  const admin = await member.asAdmin();
  // A steady stream, since requests in one burst move in step and seldom cross.
  const limit = pLimit(12);
  const callers = Array.from({ length: 120 }, (_, index) => (index % 2 ? admin : member));
  const roles = await Promise.all(callers.map((caller, index) => limit(rolesSeenFor, caller, `credential-${index}`)));
  t.deepEqual(
    roles.map((names) => names.includes('admin')),
    callers.map((caller) => caller === admin),
  );
});
