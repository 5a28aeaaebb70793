import { askBuilder } from '../../statecharts/ask-builder.js';
import { askHeat } from '../../statecharts/ask-heat.js';
import { askJuju } from '../../statecharts/ask-juju.js';
import { clusterMachine } from '../../statecharts/cluster.js';
import { controllerMachine } from '../../statecharts/controller.js';
import { hostedModel } from '../../statecharts/hosted-model.js';
import { managedMachine } from '../../statecharts/managed.js';
import { modelMachine } from '../../statecharts/model.js';
import { nodeMachine } from '../../statecharts/node.js';
import { oneNode } from '../../statecharts/one-node.js';
import { projectMachine, stackMachine } from '../../statecharts/stack.js';

/** Every machine. One that is listed here is drawn in docs/statecharts.md and walked by the specs. */
export const MACHINES = [
  modelMachine,
  askJuju,
  controllerMachine,
  hostedModel,
  clusterMachine,
  managedMachine,
  askBuilder,
  stackMachine,
  askHeat,
  projectMachine,
  nodeMachine,
  oneNode,
];

/** All that leaves a state. `toDirectedGraph` would leave out the `always` transitions. */
export const transitionsOf = (node) => [...[...node.transitions.values()].flat(), ...(node.always ?? [])];
