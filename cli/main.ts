#!/usr/bin/env node
import { runProgram } from './program.js';

// A reader that has gone, such as `head`, must not stop a teardown half way.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode ||= 1;
  });
}

const status = await runProgram(process.argv.slice(2), process.env);
process.exitCode ||= status;
