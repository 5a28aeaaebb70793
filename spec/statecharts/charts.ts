import { clusterChart } from '../../statecharts/cluster.js';
import { controllerChart } from '../../statecharts/controller.js';
import { modelChart } from '../../statecharts/model.js';

import { nodeChart } from '../../statecharts/node.js';

/** Every chart. One that is listed here is drawn in docs/statecharts.md and walked by the specs. */
const CHARTS = [modelChart, controllerChart, clusterChart, nodeChart];

const idleWork = {
  round: () => new Promise<never>(() => {}),
  hostedParts: () => ['hosted'],
  notify() {},
  deadlineMs: 60_000,
};

/** Fresh machines that touch nothing. */
export const machines = () => CHARTS.map((chart) => chart(idleWork));

/** All that leaves a state. `toDirectedGraph` would leave out the `always` transitions. */
export const transitionsOf = (node) => [...[...node.transitions.values()].flat(), ...(node.always ?? [])];
