import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import test from 'ava';
import { emptyReport } from '../../lib/engine/report.js';
import { eventsOf, STORIES } from '../inspector/story-runs.js';
import { unmoorJson } from '../support/command.js';
import { listeningProject } from '../support/juju-world.js';
import { addModel } from '../support/scene.js';

const schema = createRequire(import.meta.url)('unmoor/report.schema.json');
/** The schema allows the fields of later releases. This release must have none that it does not describe. */
const closed = JSON.parse(JSON.stringify(schema), (_, part) =>
  part?.type === 'object' ? { ...part, additionalProperties: false } : part,
);
const isValid = new Ajv({ allowUnionTypes: true }).compile(closed);
const check = (t, report) => t.true(isValid(JSON.parse(JSON.stringify(report))), JSON.stringify(isValid.errors));

for (const [name, story] of Object.entries(STORIES)) {
  test.serial(`the schema describes the plan and each report of a run: ${name}`, async (t) => {
    for (const { report } of (await eventsOf(story)).filter((event) => event.report)) check(t, report);
  });
}

test.serial('the schema describes what the command prints for a project, a doubtful name and bad usage', async (t) => {
  const { tenant, env, projectId } = await listeningProject(t);
  await addModel(tenant);
  for (const [words, field] of [
    [['empty-project', projectId, '--dry-run'], 'unlisted'],
    [['destroy-model', 'web'], 'matches'],
    [['destroy-model'], 'reason'],
  ]) {
    const { report } = await unmoorJson(t, words, env);
    t.truthy(report[field], field);
    check(t, report);
  }
});

test.serial('the schema rejects what is no report', (t) => {
  for (const wrong of [{ outcome: 'finished' }, { resources: [{ id: 1 }] }, { novel: true }])
    t.false(isValid({ ...emptyReport('done'), ...wrong }));
});
