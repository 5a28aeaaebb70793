import { command } from '../declare/command.js';
import { format } from '../flags.js';

export const runs = command({
  name: 'runs',
  description: 'list the recorded runs, newest first',
  example: 'runs',
  flags: { format },
  async run(_, flags, { env }) {
    const { listRuns } = await import('../../lib/runs/list.js');
    const { printRuns } = await import('../output/runs.js');
    await printRuns(await listRuns(env), flags.format);
  },
});
