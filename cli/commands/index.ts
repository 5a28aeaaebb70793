import { completion } from './completion.js';
import { demo } from './demo.js';
import { destroyCluster } from './destroy-cluster.js';
import { destroyController } from './destroy-controller.js';
import { destroyModel } from './destroy-model.js';
import { destroyStack } from './destroy-stack.js';
import { destroyTagged } from './destroy-tagged.js';
import { emptyProject } from './empty-project.js';
import { inspect } from './inspect.js';
import { killController } from './kill-controller.js';
import { removeMachine } from './remove-machine.js';
import { removeNode } from './remove-node.js';
import { runs } from './runs.js';
import { survey } from './survey.js';
import { sweep } from './sweep.js';
import { why } from './why.js';

export const JUJU = [destroyModel, destroyController, killController, removeMachine];

/** As `--help` shows them. */
export const GROUPS = {
  "In place of Juju's commands:": JUJU,
  'To remove other things:': [destroyCluster, destroyStack, removeNode, emptyProject, destroyTagged, sweep],
  'To look, with no change to any cloud:': [survey, why, runs, inspect, demo],
  'Help:': [completion],
};

export const COMMANDS = Object.values(GROUPS).flat();
