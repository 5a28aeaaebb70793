import test from 'ava';
import { answerView } from '../../cli/inspector/page/browser/answer.js';
import { sceneOf } from '../../cli/inspector/page/browser/run.js';
import { killControllerWith } from '../../cli/library/teardowns.js';
import { follow } from '../../lib/runs/replay.js';
import { answer, inProcess } from '../support/in-process.js';
import { addController, addModel, CONTROLLER, MODEL } from '../support/scene.js';

const textOf = (content) => content.children?.map(textOf).join(' ') ?? content;

/** Runs kill-controller, and gives what the page then says of the whole or of one model. */
async function watched({ drive }, options = {}) {
  const events = [];
  const run = (uuid, all, hooks) => killControllerWith(uuid, all, { ...hooks, watch: (event) => events.push(event) });
  const { outcome } = await drive(run, CONTROLLER, { patienceMs: 30_000, ...options });
  return { outcome, says: (actor = '') => textOf(answerView(sceneOf(events.reduce(follow, undefined), actor, 0))) };
}

test.serial('a model is verified gone only once the whole run is', async (t) => {
  const project = await inProcess(t);
  await addController(project.tenant);
  await addModel(project.tenant, [{ volume: true }]);
  const restore = project.sandbox.intercept(({ service }) => (service === 'volume' ? answer(403) : undefined));
  const blind = await watched(project);
  t.is(blind.outcome, 'stuck');
  t.notRegex(blind.says(MODEL), /listing .*shows nothing/);

  restore();
  t.regex((await watched(project)).says(MODEL), /Done a complete listing shows nothing/);
});

test.serial('a run that found nothing does not say that anything has gone', async (t) => {
  const { outcome, says } = await watched(await inProcess(t));
  t.is(outcome, 'done');
  t.regex(says(), /^Nothing to remove .* nothing found in project/);
});

test.serial('what is kept, or in a skipped service, is not said to have gone', async (t) => {
  const project = await inProcess(t);
  await addController(project.tenant);
  const { servers } = await addModel(project.tenant);
  t.regex((await watched(project, { keep: servers })).says(), /shows nothing .*, apart from what is kept/);
  t.regex((await watched(project, { keep: servers })).says(), /Nothing was removed/);
  t.regex((await watched(project, { skipServices: ['block-storage'] })).says(), /of the services that were checked/);
});
