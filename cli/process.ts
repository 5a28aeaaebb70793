import { say } from './output/write.js';
import { runProgram } from './program.js';

/** Runs this process's command line. */
export async function runProcess(name: string): Promise<void> {
  // A full disk, or a reader that has gone, such as `head`, must not stop a teardown half way.
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    // A script must not go on with a report or a saved plan that was cut off.
    say(`Error: Standard output could not be written: ${error.message}.`);
    process.exitCode ||= 1;
  });

  const status = await runProgram(process.argv.slice(2), process.env, name);
  if (status !== 0) process.exitCode = status;
}
