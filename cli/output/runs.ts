import type { RunSummary } from '../../lib/runs/list.js';
import type { Format } from '../flags.js';
import { print, printData } from './write.js';

function lineOf({ id, outcome, target, cloud }: RunSummary): string {
  const subject = target ? `${target.type} ${target.name ?? target.id}` : '';
  return `${id}  ${outcome.padEnd(11)}  ${subject}${cloud ? ` in ${cloud.project.name}` : ''}`.trimEnd();
}

export async function printRuns(runs: RunSummary[], format: Format): Promise<void> {
  if (format !== 'text') return printData({ version: 1, runs }, format);
  if (runs.length === 0) return print(['No run is recorded. Every teardown leaves one; try: unmoor demo']);
  print([...runs.map(lineOf), '', 'To see one again: unmoor why --run ID, or unmoor inspect ID']);
}
