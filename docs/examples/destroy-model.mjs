// Removes a model but keeps its data. Usage: node destroy-model.mjs MODEL_UUID
import { destroyModel } from 'unmoor';

const report = await destroyModel(process.argv[2], {
  storage: 'release',
  confirm: (plan) => plan.resources.filter(({ kind }) => kind === 'server').length <= 10,
});

for (const { action, result, kind, id } of report.resources) console.log(action, result, kind, id);
if (report.outcome !== 'done') {
  console.error(report.reason, ...report.refusals);
  process.exitCode = 1;
}
