import { command } from '../declare/command.js';
import { text } from '../declare/flag.js';
import { INSPECTOR_FLAGS } from '../flags.js';

export const inspect = command({
  name: 'inspect',
  description: 'show a run or a saved plan in the browser',
  example: 'inspect --export run.html',
  argument: {
    usage: '[run]',
    help: 'the id of a run, the start of one, or the path of a record or a saved plan (default: the latest run)',
  },
  flags: {
    file: text('--export <file>', 'write one self-contained HTML file instead'),
    noOpen: INSPECTOR_FLAGS.noOpen,
  },
  async run(name: string | undefined, { file, noOpen }, { env }) {
    const { readRun } = await import('../../lib/runs/read.js');
    const { exportRun, serveRun } = await import('../inspector/recorded.js');
    const run = await readRun(env, name);
    await (file === undefined ? serveRun(run, !noOpen) : exportRun(run, file));
  },
});
