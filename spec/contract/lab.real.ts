import test from 'ava';
import pLimit from 'p-limit';
import { labHasOvn, labTenant } from '../support/lab-tenant.js';
import { clauses } from './clauses.js';
import { ovn } from './ovn.js';

// Enough to overlap the waits, and few enough that a passing state can still be seen.
const limit = pLimit(5);

for (const [title, clause] of Object.entries(clauses)) {
  (title in ovn && !labHasOvn() ? test.skip : test)(title, (t) =>
    limit(async () => clause(t, await labTenant({ eager: true }))),
  );
}
