// npm run bench [-- SCENE...]. RUNS sets how many times each contender runs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { labModel, labPlainStack, labStack } from './lab-scenes.js';
import { alternate, MAIN, RUNS } from './measure.js';
import { limitedModel, limitedStack } from './limit-scenes.js';
import { labProject, labProjectLeft, surveyProjects } from './project-scenes.js';
import { largeCloud, scale, scaleInterrupt, waiting } from './sandbox-scenes.js';
import { stackHeld, stackInterrupt, stackNamespaces, stackNested, stackNodes } from './stack-scenes.js';

function help() {
  const time = (args: string[]) => async () => {
    const began = performance.now();
    assert.equal(spawnSync(process.execPath, args).status, 0);
    return { seconds: (performance.now() - began) / 1000 };
  };
  return alternate(RUNS * 4 + 1, { 'unmoor --help': time([MAIN, '--help']), 'node -e 0': time(['-e', '0']) });
}

const SCENES = {
  help,
  'large-cloud': largeCloud,
  scale,
  'scale-interrupt': scaleInterrupt,
  waiting,
  'limited-model': limitedModel,
  'limited-stack': limitedStack,
  'stack-namespaces': stackNamespaces,
  'stack-nodes': stackNodes,
  'stack-nested': stackNested,
  'stack-held': stackHeld,
  'stack-interrupt': stackInterrupt,
  'survey-projects': surveyProjects,
  'lab-project': labProject,
  'lab-project-left': labProjectLeft,
  'lab-model': labModel,
  'lab-plain-stack': labPlainStack,
  'lab-stack': labStack,
};
const asked = process.argv.slice(2);
for (const name of asked) assert.ok(name in SCENES, `The scenes are ${Object.keys(SCENES).join(', ')}`);

// Those on the lab need it running, so they run only by name.
for (const name of asked.length > 0 ? asked : Object.keys(SCENES).filter((one) => !one.startsWith('lab-'))) {
  console.log(name);
  console.table(await SCENES[name]());
}
