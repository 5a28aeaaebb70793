import test from 'ava';
import { unmoorJson } from '../../support/command.js';
import { labTenant } from '../../support/lab-tenant.js';
import { scenarios } from './scenarios.js';

const EXIT_CODES = { done: 0, failed: 1, stuck: 3 };

for (const [title, scenario] of Object.entries(scenarios)) {
  test(title, async (t) => {
    const { tenant, env } = await labTenant();
    async function run(words: string[]) {
      const { exitCode, report, stderr } = await unmoorJson(t, words, env);
      t.is(exitCode, EXIT_CODES[report.outcome], stderr);
      return report;
    }
    await scenario(t, { tenant, run });
  });
}
