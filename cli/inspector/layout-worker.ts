import { parentPort, workerData } from 'node:worker_threads';
import { layoutChart } from './page/index.js';

parentPort!.postMessage(await layoutChart(workerData as Parameters<typeof layoutChart>[0]));
