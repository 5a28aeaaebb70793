import test from 'ava';
import { taggedOwn } from '../../properties/worlds.js';
import { killAfter } from '../../support/kill.js';
import { everythingIn } from '../../support/project-scene.js';
import { addEveryKind } from './scenarios.js';
import { projectWorld } from './world.js';

const SHAPE = { machines: [{ rootVolume: true }], trunk: true };
const CASES = {
  'empty-project': { build: addEveryKind, words: ({ projectId }) => [projectId], writes: 50 },
  'destroy-tagged': { build: (tenant) => taggedOwn(tenant, SHAPE), words: () => ['job=7'], writes: 10 },
};

for (const [name, { build, words, writes }] of Object.entries(CASES)) {
  test.serial(`stopped after each write in turn, ${name} finishes in a second run with no memory`, async (t) => {
    const world = await projectWorld(t, { deleteSeconds: 0 });
    const step = name === 'empty-project' && !process.env.UNMOOR_EVERY_KIND ? 9 : 1;
    let [limit, outcome] = [0, ''];
    do {
      const project = await world.neighbour();
      await project.tenant.homeRouter();
      const staying = name === 'empty-project' ? {} : await everythingIn(project.tenant);
      await build(project.tenant, world);
      const run = (signal?: AbortSignal) =>
        world.run([name, ...words(project), '--destroy-storage'], project.env, { signal });
      ({ outcome } = await killAfter(world.sandbox, (limit += step), run));
      t.is((await run()).outcome, 'done');
      t.deepEqual(await everythingIn(project.tenant), staying, `after write ${limit}`);
    } while (outcome === 'interrupted');
    t.true(limit > writes, `${limit}`);
  });
}
