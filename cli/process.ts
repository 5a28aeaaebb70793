import { runProgram } from './program.js';

/** Runs this process's command line. */
export async function runProcess(name: string): Promise<void> {
  // A reader that has gone, such as `head`, must not stop a teardown half way.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') process.exitCode ||= 1;
    });
  }

  const status = await runProgram(process.argv.slice(2), process.env, name);
  process.exitCode ||= status;
}
