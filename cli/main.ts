#!/usr/bin/env node
import { runProcess } from './process.js';

await runProcess('unmoor');
